"""Reading one pool, like `4d6r1kh3` or `6d10>=8`."""

import operator
import re
from dataclasses import replace
from typing import NoReturn

from rules.dice.pools import DieRules, Pool
from rules.refusals import Unreadable
from rules.words import quoted

MOST_DICE = 200
MOST_SIDES = 1000
DICE_LIMITS = f"A roll has 1 to {MOST_DICE} dice, of 2 to {MOST_SIDES} sides."
DICE = re.compile(r"(?P<count>\d*)d(?P<sides>\d+|%|f)", re.IGNORECASE)
COMPARISONS = {
    "": operator.eq,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "≤": operator.le,
    "≥": operator.ge,
}
SIGN = r"(?:[<>]=?|[=≤≥])"
FACES = rf"(?:{SIGN}?\d+)"
MODIFIER = re.compile(
    rf"(?P<reroll>r[ro]?)(?P<rerolled>{FACES})"
    rf"|(?P<explode>!!?|e(?={FACES})|x(?!\s*[\d(]|\s*d[\d%]))(?P<exploding>{FACES})?"
    r"|(?P<limit>min?|max?)(?P<value>\d+)"
    r"|(?P<select>k[hl]?|[dp][hl]|d(?=\d))(?P<selected>\d*)"
    rf"|(?P<successes>cs{FACES}|{SIGN}\s*\d+)"
    rf"|f(?P<failures>{FACES})"
    # Roll20's sorting changes no total. Dice are always shown in the order rolled.
    r"|s[ad]?(?![^\W\d])",
    re.IGNORECASE,
)
# Only these may follow a space. Most need lower case, since `E6` and `K3` are also cells.
SPACED = re.compile(
    r"\s+(?=(?:(?i:k[hl])\d*|[dp][hl]\d*|(?i:[dp][hl]|min|max)\d+"
    rf"|(?:k|mi|ma)\d+|(?:r[ro]?|e){FACES}|!!?)(?![^\W\d]|\d)|[<>≤≥])"
)


def read_pool(found: re.Match[str]) -> tuple[Pool, int]:
    """The pool that a match of `DICE` begins, and where it ends in the text."""
    text, end, modifiers = found.string, found.end(), []
    while True:
        space = SPACED.match(text, end)
        if not (modifier := MODIFIER.match(text, space.end() if space else end)):
            break
        modifiers.append(modifier)
        end = modifier.end()
    builder = _PoolBuilder(found, text[found.start() : end])
    for modifier in modifiers:
        builder.add(modifier)
    return builder.finished(), end


class _PoolBuilder:
    def __init__(self, found: re.Match[str], written: str) -> None:
        kind = found["sides"].lower()
        count, sides = int(found["count"] or 1), {"%": 100, "f": 3}.get(kind) or int(kind)
        if not 1 <= count <= MOST_DICE or not 2 <= sides <= MOST_SIDES:
            raise Unreadable(f"{quoted(found[0])} cannot be rolled. {DICE_LIMITS}")
        written = " ".join(written.lower().replace("df", "dF").split())
        self.pool = Pool(written, count, sides, keep=count, fudge=kind == "f")
        self.used: dict[str, str] = {}

    def add(self, found: re.Match[str]) -> None:
        if self.pool.fudge and not found["select"]:
            self._refuse("changes Fudge dice, which can only be kept or dropped.")
        if found["reroll"]:
            self._reroll(found["reroll"].lower() == "rr", self._faces(found["rerolled"]))
        elif found["explode"]:
            self._use("explode", found["explode"].lower())
            faces = self._faces(found["exploding"] or str(self.pool.sides))
            if not 0 < len(faces) < self.pool.sides:
                self._refuse("would explode for ever." if faces else "could never explode.")
            self._change(replace(self._rules, exploding=faces))
        elif found["limit"]:
            self._limit(found["limit"].lower().startswith("mi"), int(found["value"]))
        elif found["select"]:
            self._select(found["select"].lower(), int(found["selected"] or 1))
        elif found["successes"]:
            self._count(found["successes"].lower())
        elif found["failures"]:
            self._use("count failures", "f")
            self.pool = replace(self.pool, failures=self._faces(found["failures"]))

    def finished(self) -> Pool:
        pool, explosion = self.pool, self.used.get("explode")
        if "count failures" in self.used and not pool.successes:
            self._refuse("counts failures but no successes. Try 6d10>=8f1.")
        if pool.before.exploding and "keep or drop" in self.used:
            if explosion not in ("!", "!!"):
                self._refuse("explodes before it keeps. Write 4d6!kh3 or 4d6kh3!.")
            if pool.successes or pool.after != DieRules():
                self._refuse("explodes and then keeps, so nothing more can be done to its dice.")
        if explosion == "!!" and pool.successes:
            self._refuse("cannot count dice that add up their explosions. Use a single !.")
        if self.used.get("count successes") == "cs" and pool.keep == 1:
            self._refuse("is a critical range in Roll20 and a count in Foundry. Leave out cs.")
        return pool

    def _reroll(self, repeats: bool, faces: frozenset[int]) -> None:
        rules = self._rules
        # `r1r2` names two faces for one reroll.
        if not rules.rerolled or rules.reroll_repeats != repeats:
            self._use("reroll", "r")
        faces |= rules.rerolled
        if repeats and len(faces) == self.pool.sides:
            self._refuse("would be rerolled for ever.")
        self._change(replace(rules, rerolled=faces, reroll_repeats=repeats))

    def _limit(self, lower: bool, value: int) -> None:
        self._use("have a minimum" if lower else "have a maximum", "m")
        if not 1 <= value <= self.pool.sides:
            self._refuse(f"limits each die to {value}, which is not on a d{self.pool.sides}.")
        rules = self._rules
        rules = replace(rules, at_least=value) if lower else replace(rules, at_most=value)
        if (rules.at_least or 1) > (rules.at_most or self.pool.sides):
            self._refuse("has a minimum above its maximum.")
        self._change(rules)

    def _select(self, how: str, selected: int) -> None:
        self._use("keep or drop", how)
        count = self.pool.count
        if selected > count:
            self._refuse(f"picks {selected} dice out of {count}.")
        keep = selected if how.startswith("k") else count - selected
        self.pool = replace(self.pool, keep=keep, highest=how in ("k", "kh", "d", "dl", "pl"))

    def _count(self, written: str) -> None:
        self._use("count successes", "cs" if written.startswith("cs") else "")
        faces = self._faces(written.removeprefix("cs"))
        if not 0 < len(faces) < self.pool.sides:
            self._refuse(
                f"counts the dice that pass, and {'every' if faces else 'no'} face would. "
                "To note a target for the total, write it like 2d6 vs 7."
            )
        self.pool = replace(self.pool, successes=faces)

    def _faces(self, written: str) -> frozenset[int]:
        number = written.lstrip("<>=≤≥")
        compare, target = COMPARISONS[written.removesuffix(number)], int(number)
        return frozenset(face for face in range(1, self.pool.sides + 1) if compare(face, target))

    @property
    def _rules(self) -> DieRules:
        return self.pool.after if "keep or drop" in self.used else self.pool.before

    def _change(self, rules: DieRules) -> None:
        if "keep or drop" in self.used:
            self.pool = replace(self.pool, after=rules)
        else:
            self.pool = replace(self.pool, before=rules)

    def _use(self, action: str, spelling: str) -> None:
        if action in self.used:
            self._refuse(f"can only {action} in one way.")
        self.used[action] = spelling

    def _refuse(self, problem: str) -> NoReturn:
        raise Unreadable(f"{quoted(self.pool.written)} {problem}")
