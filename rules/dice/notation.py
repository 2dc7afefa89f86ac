"""Dice as people write them: `4d6kh3`, `2d20kl1 + 5`, `1d6 + -1`, `(1d8 + 2) * 2 fire`."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BeforeValidator

from rules.dice.source import Dice
from rules.refusals import Unreadable
from rules.words import quoted

MOST_DICE = 200
MOST_SIDES = 1000
LONGEST = 200
DEEPEST = 10
DICE = re.compile(
    r"(?P<count>\d*)d(?P<sides>\d+|%)(?P<explode>!)?(?:ro?(?P<below><)?(?P<reroll>\d+))?"
    r"(?:(?P<select>k[hl]?|[dp][hl])(?P<selected>\d*))?",
    re.IGNORECASE,
)
TOKEN = re.compile(rf"\s*({DICE.pattern}|\d+|[-+*/()])(?![^\W\d_])", re.IGNORECASE)
EXAMPLE = "Try 1d20 + 5, 4d6kh3 or 2d20kl1."


class Rolled(NamedTuple):
    total: int
    shown: str


@dataclass(frozen=True)
class Pool:
    count: int
    sides: int
    keep: int
    highest: bool
    explodes: bool
    rerolled: range
    written: str

    def roll(self, dice: Dice) -> Rolled:
        faces = [self._one(dice) for _ in range(self.count)]
        ranked = sorted(range(self.count), key=faces.__getitem__, reverse=self.highest)
        kept = set(ranked[: self.keep])
        shown = ", ".join(str(f) if i in kept else f"{f} dropped" for i, f in enumerate(faces))
        return Rolled(sum(faces[i] for i in kept), f"{self.written} ({shown})")

    def _one(self, dice: Dice) -> int:
        face = dice.roll(self.sides)
        if face in self.rerolled:
            face = dice.roll(self.sides)
        total = face
        while self.explodes and face == self.sides:
            face = dice.roll(self.sides)
            total += face
        return total


@dataclass(frozen=True)
class Operation:
    """An operator and its operands. `(` stands for brackets, and a lone `-` for a minus sign."""

    sign: str
    left: "Term | None"
    right: "Term"


Term = int | Pool | Operation


@dataclass(frozen=True)
class Expression:
    term: Term
    comment: str

    def roll(self, dice: Dice) -> Rolled:
        return _roll(self.term, dice)

    @property
    def average(self) -> float:
        """Exact for plain dice, sums and products; refused for anything else."""
        return _average(self.term)


def read_dice(text: str) -> Expression:
    """Any words after the dice are a comment."""
    if len(text) > LONGEST:
        raise Unreadable(f"A roll can be {LONGEST} characters long at most.")
    text = text.replace("−", "-").replace("×", "*")
    tokens, position = [], 0
    while found := TOKEN.match(text, position):
        tokens.append(found[1].lower())
        position = found.end()
    comment = text[position:]
    if not tokens or comment[:1].strip():
        raise Unreadable(f"{quoted(text)} is not a roll. {EXAMPLE}")
    parser = _Parser(tokens)
    term = parser.sum(0)
    if parser.tokens:
        raise Unreadable(f"{quoted(parser.tokens[0])} needs a + or - before it. {EXAMPLE}")
    return Expression(term, comment.strip())


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens
        self.dice = 0

    def sum(self, depth: int) -> Term:
        term = self._product(depth)
        while self.tokens and self.tokens[0] in "+-":
            term = Operation(self.tokens.pop(0), term, self._product(depth))
        return term

    def _product(self, depth: int) -> Term:
        term = self._single(depth)
        while self.tokens and self.tokens[0] in "*/":
            sign, operand = self.tokens.pop(0), self._single(depth)
            # Known before any die falls, so that a refusal never follows a roll.
            if sign == "/" and (not isinstance(operand, int) or operand == 0):
                raise Unreadable("A roll can only be divided by a plain number above 0.")
            term = Operation(sign, term, operand)
        return term

    def _single(self, depth: int) -> Term:
        if depth > DEEPEST:
            raise Unreadable(f"A roll can nest {DEEPEST} deep at most.")
        token = self.tokens.pop(0) if self.tokens else ")"
        if token in "+-":
            operand = self._single(depth + 1)
            return operand if token == "+" else Operation("-", None, operand)
        if token == "(":
            inner = self.sum(depth + 1)
            if not self.tokens or self.tokens.pop(0) != ")":
                raise Unreadable("A bracket in the roll is never closed.")
            return Operation("(", None, inner)
        if token.isdecimal():
            return int(token)
        if found := DICE.fullmatch(token):
            return self._pool(found)
        raise Unreadable(f"The roll lacks a number or dice after a sign. {EXAMPLE}")

    def _pool(self, found: re.Match[str]) -> Pool:
        count = int(found["count"] or 1)
        sides = 100 if found["sides"] == "%" else int(found["sides"])
        self.dice += count
        if not 1 <= count <= self.dice <= MOST_DICE or not 2 <= sides <= MOST_SIDES:
            raise Unreadable(f"A roll has 1 to {MOST_DICE} dice, of 2 to {MOST_SIDES} sides.")
        select, selected = found["select"] or "", int(found["selected"] or 1)
        if select and selected > count:
            raise Unreadable(f"{found[0]} picks {selected} dice out of {count}.")
        keep = selected if select.startswith("k") else count - selected if select else count
        face = int(found["reroll"] or 0)
        rerolled = range(face) if found["below"] else range(face, face + 1)
        highest = select in ("k", "kh", "dl", "pl")
        return Pool(count, sides, keep, highest, bool(found["explode"]), rerolled, found[0])


def _roll(term: Term, dice: Dice) -> Rolled:
    if isinstance(term, int):
        return Rolled(term, str(term))
    if isinstance(term, Pool):
        return term.roll(dice)
    if term.left is None:
        total, shown = _roll(term.right, dice)
        return Rolled(total, f"({shown})") if term.sign == "(" else Rolled(-total, f"−{shown}")
    (a, left), (b, right) = _roll(term.left, dice), _roll(term.right, dice)
    total = a // b if term.sign == "/" else {"+": a + b, "-": a - b, "*": a * b}[term.sign]
    sign = {"-": "−", "*": "×"}.get(term.sign, term.sign)
    return Rolled(total, f"{left} {sign} {right}")


def _average(term: Term) -> float:
    if isinstance(term, int):
        return term
    if isinstance(term, Pool):
        if term.keep != term.count or term.explodes or any(term.rerolled):
            raise Unreadable(f"{term.written} has no simple average. Use plain dice, like 2d6.")
        return term.count * (term.sides + 1) / 2
    right = _average(term.right)
    if term.left is None:
        return right if term.sign == "(" else -right
    if term.sign == "/":
        raise Unreadable("A division has no simple average. Use plain dice, like 2d6.")
    left = _average(term.left)
    return {"+": left + right, "-": left - right, "*": left * right}[term.sign]


@lru_cache(maxsize=1024)
def _checked(text: str) -> str:
    try:
        read_dice(text)
    except Unreadable as refusal:
        raise ValueError(str(refusal)) from refusal
    return text


# A sheet field that holds dice.
DiceText = Annotated[str, BeforeValidator(str), AfterValidator(_checked)]
