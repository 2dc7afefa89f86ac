"""A pool is dice of one kind, like `4d6r1kh3`. This is how one is rolled and shown."""

from dataclasses import dataclass, field
from functools import cached_property

from rules.dice.source import Dice

# A pool stops throwing extra dice at a number that it has less than this chance of needing.
NEGLIGIBLE = 1e-12
MOST_EXTRA_DICE = 750
FUDGE_SIGNS = {1: "−", 2: "0", 3: "+"}
SHORT_MARKS = {"": "", " dropped": "✗", " success": "✓", " failure": "↯"}


@dataclass(frozen=True)
class DieRules:
    """What happens to one die, in this order: rerolls, explosions, then limits on each face."""

    rerolled: frozenset[int] = frozenset()
    reroll_repeats: bool = False
    exploding: frozenset[int] = frozenset()
    at_least: int | None = None
    at_most: int | None = None

    def limited(self, face: int) -> int:
        face = face if self.at_least is None else max(face, self.at_least)
        return face if self.at_most is None else min(face, self.at_most)

    def possible(self, faces: set[int], sides: int) -> set[int]:
        """What can stand after the rerolls, for a die that shows one of `faces`."""
        if not faces & self.rerolled:
            return faces
        every = set(range(1, sides + 1))
        return every - self.rerolled if self.reroll_repeats else every


@dataclass
class _Die:
    """`faces` has one face, and one more for each explosion."""

    faces: list[int]
    shown: str
    mark: str = ""


@dataclass(frozen=True)
class Pool:
    """`before` acts on every die. `after` acts on the dice that are kept."""

    written: str
    count: int
    sides: int
    keep: int
    highest: bool = True
    before: DieRules = field(default_factory=DieRules)
    after: DieRules = field(default_factory=DieRules)
    successes: frozenset[int] = frozenset()
    failures: frozenset[int] = frozenset()
    fudge: bool = False

    def score(self, value: int) -> int:
        """What a die adds to the total."""
        if self.successes:
            return (value in self.successes) - (value in self.failures)
        return value - 2 if self.fudge else value

    @cached_property
    def most_rerolls(self) -> int:
        rules = self.before if self.before.rerolled else self.after
        repeated = most_extra_dice(self.count, len(rules.rerolled) / self.sides)
        # A limit can put every kept die on a face that is rerolled.
        repeated += self.keep if self.after.rerolled else 0
        return repeated if rules.reroll_repeats else min(self.count, repeated)

    @cached_property
    def most_explosions(self) -> int:
        exploding = self.before.exploding | self.after.exploding
        # Rerolls and limits can put every die on a face that explodes.
        certain = self.after.exploding or (exploding and self.most_rerolls)
        first = self.count if certain else 0
        return first + most_extra_dice(self.count, len(exploding) / self.sides)

    @cached_property
    def bounds(self) -> tuple[int, int]:
        """The lowest and highest totals. Explosions can make them wider than any real roll."""
        every = set(range(1, self.sides + 1))
        faces = every
        for rules in (self.before, self.after):
            faces = rules.possible(faces, self.sides)
            faces = {rules.limited(face) for face in (every if rules.exploding else faces)}
        scores = [self.score(face) for face in faces]
        low, high, extra = min(scores), max(scores), self.most_explosions
        return self.keep * low + extra * min(low, 0), self.keep * high + extra * max(high, 0)

    @property
    def longest_shown(self) -> int:
        """The most characters that the faces can take up in the short form."""
        limits = [
            len(str(limit)) + 1
            for rules in (self.before, self.after)
            for limit in (rules.at_least, rules.at_most)
            if limit is not None
        ]
        faces = self.count + self.most_rerolls + self.most_explosions
        marks = self.count if self.successes else self.count - self.keep
        return faces * (len(str(self.sides)) + 1 + sum(limits)) + marks

    def roll(self, dice: Dice) -> tuple[int, str, str]:
        """The total, the faces in words, and the faces in a short form for large rolls."""
        thrower = _Thrower(self, dice)
        rolled = [thrower.apply(self.before, thrower.first()) for _ in range(self.count)]
        ranked = sorted(range(self.count), key=lambda i: sum(rolled[i].faces), reverse=self.highest)
        kept, total = set(ranked[: self.keep]), 0
        for index, die in enumerate(rolled):
            if index not in kept:
                die.mark = " dropped"
                continue
            score = sum(map(self.score, thrower.apply(self.after, die).faces))
            total += score
            if self.successes and score:
                die.mark = " success" if score > 0 else " failure"
        full = ", ".join(die.shown + die.mark for die in rolled)
        short = ",".join(die.shown + SHORT_MARKS[die.mark] for die in rolled)
        return total, f"{self.written} ({full})", f"{self.written} ({short})"


class _Thrower:
    """Throws a pool's dice, and counts the extra ones against the pool's limits."""

    def __init__(self, pool: Pool, dice: Dice) -> None:
        self.pool = pool
        self.dice = dice
        self.rerolls = pool.most_rerolls
        self.explosions = pool.most_explosions

    def first(self) -> _Die:
        face = self.dice.roll(self.pool.sides)
        return _Die([face], FUDGE_SIGNS[face] if self.pool.fudge else str(face))

    def apply(self, rules: DieRules, die: _Die) -> _Die:
        face = self._rerolled(rules, die, die.faces.pop())
        while True:
            value = rules.limited(face)
            die.faces.append(value)
            if value != face:
                die.shown += f"{'↑' if value > face else '↓'}{value}"
            if face not in rules.exploding or not self.explosions:
                return die
            self.explosions -= 1
            face = self.dice.roll(self.pool.sides)
            die.shown += f"+{face}"

    def _rerolled(self, rules: DieRules, die: _Die, face: int) -> int:
        while face in rules.rerolled and self.rerolls:
            self.rerolls -= 1
            face = self.dice.roll(self.pool.sides)
            die.shown += f"→{face}"
            if not rules.reroll_repeats:
                break
        return face


def most_extra_dice(count: int, chance: float) -> int:
    """How many extra dice to allow, when each die has this chance of calling for another."""
    # The number of extra dice has a negative binomial distribution.
    exactly = covered = (1 - chance) ** count
    for extra in range(MOST_EXTRA_DICE):
        if 1 - covered < NEGLIGIBLE:
            return extra
        exactly *= chance * (count + extra) / (extra + 1)
        covered += exactly
    return MOST_EXTRA_DICE
