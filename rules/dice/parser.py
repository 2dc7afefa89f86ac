"""Reading the text of a roll into a syntax tree and a comment."""

import re

from rules.dice.advantage import with_advantage
from rules.dice.comments import ADVANTAGE, PLAIN_SIGNS, check_words, misplaced_comparison
from rules.dice.labels import BARE_LABEL, BRACKETED_LABEL, spread_labels
from rules.dice.pool_parser import DICE, read_pool
from rules.dice.pools import Pool
from rules.dice.terms import ROUNDINGS, Labelled, Operation, Term
from rules.refusals import Unreadable
from rules.words import quoted

DEEPEST = 10
EXAMPLE = "Try 1d20 + 5, 4d6kh3 or 2d20kl1."


def _pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


FUNCTION = r"(?P<function>floor|ceil|round|abs|min|max)\s*\("
OPERAND = rf"[-+(\s]*(?:\d|d(?:[\d%]|f\b)|\[\[|{FUNCTION})"
SPACE = _pattern(r"\s*")
OTHER_BOTS_COMMAND = _pattern(r"\s*[/!]r(?:oll)?\s")
ADVANTAGE_WORD = _pattern(
    rf"[\s,]*(?:(?P<round>\()|(?P<square>\[))?(?:with |at )?{ADVANTAGE}"
    r"(?(round)\))(?(square)\])"
)
OPENING = _pattern(rf"\(|\[\[|{FUNCTION}")
SIGN = _pattern(r"\s*(?P<sign>[-+])")
TIMES = _pattern(rf"\s*(?P<sign>\*|//?|x(?={OPERAND}))")
NUMBER = _pattern(r"\d+")
COMMA = _pattern(r"\s*,")
# What may not touch the end of a number or a pool: `1d8slashing`, `1.5`, `1,000`.
TOUCHING = _pattern(rf"(?!x{OPERAND}|{ADVANTAGE})[\w!%]|\.\d|,\d{{3}}")
# A bare label is followed by more of the roll. In `Goblin-2` the dash is part of a name.
AFTER_BARE_LABEL = _pattern(rf"(?:\s*[+*]|\s+-){OPERAND}")
CLOSING = _pattern(r"\s*(?:\)|\]\]|,)")
END_OF_PHRASE = _pattern(r"\s*(?:$|[,#])")
# A comment can begin with a long dash, or be in *italics*. A dash and `STR` lack a number.
PUNCTUATION = re.compile(r"\s+(?:[–—]\s*(?![A-Z]{2,4}\b)|\*+(?=.*\*))(?![dD][\d%])[^\W\d]")
LEFT_OVER = _pattern(
    r"(?P<number>\s*(?:\d+(?!\w)|\(\s*\d+\s*\))|[.,]\d+(?!\w))|\s*[)\]]|[^\s#,;:.?]"
)


def parse(text: str) -> tuple[Term, str]:
    parser = _Parser(text)
    term = parser.roll()
    comment = text[parser.position :]
    check_words(comment, "comment")
    if found := LEFT_OVER.match(comment):
        part = quoted(comment.split()[0])
        problem = "needs a + or - before it" if found["number"] else "cannot be read"
        raise Unreadable(f"{part} {problem}. {EXAMPLE}")
    term = with_advantage(term, parser.advantage, comment)
    return term, re.sub(r"^\s*(?:#|[,;:](?=\s|\w\w)|\.$)", "", comment).strip()


class _Parser:
    def __init__(self, text: str) -> None:
        self.typed = text
        self.text = text.translate(PLAIN_SIGNS)
        self.position = 0
        self.advantage: list[str] = []
        self.has_dice = False
        self.has_bare_label = False
        self.has_uncounted_term = False
        self.rounding = False

    def roll(self) -> Term:
        self._take(OTHER_BOTS_COMMAND)
        self._advantage()
        return self._sum(0)

    def _sum(self, depth: int) -> Term:
        terms, signs = [self._product(depth)], []
        while found := self._operator(SIGN):
            signs.append(found["sign"])
            terms.append(self._product(depth))
        if depth == 0:
            terms[-1] = self._last_label(terms[-1])
        term, *others = spread_labels(terms)
        for sign, other in zip(signs, others, strict=True):
            term = Operation(sign, (term, other))
        return term

    def _product(self, depth: int) -> Term:
        term = self._labelled(self._single(depth), depth)
        while found := self._operator(TIMES):
            sign, after_dice = found["sign"].lower(), self.has_dice
            operand = self._single(depth)
            if sign == "x":
                self._check_times(term, operand, found, after_dice)
            name = "*"
            if sign.startswith("/"):
                # Known before any die falls, so that a refusal never follows a roll.
                if not isinstance(operand, int) or operand == 0:
                    raise Unreadable("A roll can only be divided by a plain number above 0.")
                name = "divide exactly" if self.rounding and sign == "/" else "divide down"
            term = self._labelled(Operation(name, (term, operand)), depth)
        return term

    def _check_times(self, left: Term, right: Term, sign: re.Match[str], after_dice: bool) -> None:
        if isinstance(left, int) and isinstance(right, int) and after_dice:
            raise Unreadable(
                f"It is unclear what “x{right}” multiplies. Use brackets, like (1d8 + 3) x 2."
            )
        if isinstance(left, Pool) and right == left.sides and sign[0].lower() == "x":
            raise Unreadable(
                f"“{left.written}x{right}” could multiply or explode. "
                f"Write {left.written}*{right} or {left.written}!."
            )

    def _single(self, depth: int) -> Term:
        if depth > DEEPEST:
            raise Unreadable(f"A roll can nest {DEEPEST} deep at most.")
        if found := self._take(SIGN):
            operand = self._single(depth + 1)
            return operand if found["sign"] == "+" else Operation("negate", (operand,))
        self._take(SPACE)
        if found := self._take(OPENING):
            return self._bracketed(found, depth + 1)
        start = self.position
        term = self._dice_or_number()
        if TOUCHING.match(self.text, self.position):
            word = self.typed[start:].split()[0]
            hint = "Use whole numbers, like 2d6*3/2." if re.search(r"\d[.,]\d", word) else EXAMPLE
            raise Unreadable(f"{quoted(word)} cannot be read. {hint}")
        return term

    def _dice_or_number(self) -> Term:
        if found := DICE.match(self.text, self.position):
            pool, self.position = read_pool(found)
            # In `1d20 + 1d4 >= 15` the writer means the total, and not the d4 alone.
            if pool.successes and self.has_uncounted_term and "cs" not in pool.written:
                raise misplaced_comparison(pool.written)
            self.has_dice = True
            self.has_uncounted_term |= not pool.successes
            return pool
        if found := self._take(NUMBER):
            self.has_uncounted_term = True
            return int(found[0])
        before, rest = self.typed[: self.position].strip(), self.typed[self.position :].strip()
        if rest.startswith("{"):
            raise Unreadable(f"{quoted(rest)} is a group. Write it like max(1d8, 1d6).")
        if not before:
            raise Unreadable(f"{quoted(rest)} is not a roll. {EXAMPLE}")
        instead = f", not {quoted(rest)}" if rest else ""
        raise Unreadable(f"A number or dice must follow {quoted(before)}{instead}. {EXAMPLE}")

    def _bracketed(self, opening: re.Match[str], depth: int) -> Term:
        name, inline = (opening["function"] or "brackets").lower(), opening[0] == "[["
        was_rounding = self.rounding
        self.rounding = name in ROUNDINGS or (was_rounding and not inline)
        if inline:
            self._take(OTHER_BOTS_COMMAND)
        operands = [self._sum(depth)]
        while name in ("min", "max") and self._take(COMMA):
            operands.append(self._sum(depth))
        self.rounding = was_rounding
        self._take(SPACE)
        closing, rest = "]]" if inline else ")", self.text[self.position :]
        if not rest.startswith(closing):
            where = f" before {quoted(rest)}" if rest else ""
            raise Unreadable(f"A bracket in the roll is never closed{where}.")
        self.position += len(closing)
        if name in ("min", "max") and len(operands) < 2:
            raise Unreadable(f"{name}() needs two or more parts, like {name}(1d6, 3).")
        return Operation(name, tuple(operands))

    def _labelled(self, term: Term, depth: int) -> Term:
        self._advantage()
        if found := self._take(BRACKETED_LABEL):
            term = self._label(term, found)
        elif (found := BARE_LABEL.match(self.text, self.position)) and (
            AFTER_BARE_LABEL.match(self.text, found.end())
            or (depth and CLOSING.match(self.text, found.end()))
        ):
            self.position, self.has_bare_label = found.end(), True
            term = self._label(term, found)
        self._advantage()
        return term

    def _last_label(self, term: Term) -> Term:
        """In `2d6 fire` the word is the comment, and also labels the dice."""
        found = BARE_LABEL.match(self.text, self.position)
        if not found or isinstance(term, Labelled):
            return term
        if self.has_bare_label:
            self.position = found.end()
            return self._label(term, found)
        if END_OF_PHRASE.match(self.text, found.end()):
            return Labelled(term, found["label"], written=False)
        return term

    def _label(self, term: Term, found: re.Match[str]) -> Term:
        label = " ".join(self.typed[slice(*found.span("label"))].split())
        check_words(label, "label")
        return Labelled(term, label)

    def _advantage(self) -> None:
        while found := self._take(ADVANTAGE_WORD):
            self.advantage.append(found["advantage"])

    def _operator(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if PUNCTUATION.match(self.typed, self.position):
            sign = pattern.match(self.text, self.position)
            if not sign or not re.match(OPERAND, self.text[sign.end() :], re.IGNORECASE):
                return None
        return self._take(pattern)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.position):
            self.position = found.end()
        return found
