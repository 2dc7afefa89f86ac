"""Exact chances, for previews."""

import operator
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from math import comb, fsum

from rules.dice.notation import Expression
from rules.dice.pools import DieRules, Pool, most_extra_dice
from rules.dice.terms import OPERATIONS, Labelled, Number, Term

D20_FACES = range(1, 21)
MOST_STEPS = 300_000
# Arithmetic on fractions is about this many times slower than on whole numbers.
FRACTION_STEPS = 20
Chances = dict[Number, float]


def d20_chance(succeeds: Callable[[int], object]) -> float:
    """The chance that a d20 shows a face that succeeds."""
    return sum(bool(succeeds(face)) for face in D20_FACES) / 20


def distribution(expression: Expression) -> dict[int, float] | None:
    """The chance of each total, lowest first, or None if that is too much work.

    Endless explosions are followed until what remains has less than one chance in a trillion.
    """
    try:
        chances = _Calculation().term(expression.term)
    except _TooMuchWork:
        return None
    return {int(total): chance for total, chance in sorted(chances.items())}


def chance_at_least(expression: Expression, target: int) -> float | None:
    """The chance of a total of `target` or more, or None if that is too much work."""
    if not expression.minimum < target <= expression.maximum:
        return float(target <= expression.minimum)
    if (chances := distribution(expression)) is None:
        return None
    return min(1.0, fsum(chance for total, chance in chances.items() if total >= target))


class _TooMuchWork(Exception):
    pass


class _Calculation:
    """Works out chances, and counts its steps so that it can give up."""

    def __init__(self) -> None:
        self.steps = 0

    def term(self, term: Term) -> Chances:
        if isinstance(term, int):
            return {term: 1.0}
        if isinstance(term, Labelled):
            return self.term(term.term)
        if isinstance(term, Pool):
            low, high = term.bounds
            return {total: p for total, p in self._pool(term).items() if low <= total <= high}
        chances, *others = map(self.term, term.operands)
        operate = OPERATIONS[term.name]
        for other in others:
            exact = term.name == "divide exactly" or Fraction in map(type, chances | other)
            self._spend(exact * FRACTION_STEPS * len(chances) * len(other))
            chances = self._combined(chances, other, operate)
        if others:
            return chances
        self._spend(FRACTION_STEPS * len(chances) * (Fraction in map(type, chances)))
        return self._combined(chances, {0: 1.0}, lambda value, _: operate(value))

    def _pool(self, pool: Pool) -> Chances:
        fresh = dict.fromkeys(range(1, pool.sides + 1), 1 / pool.sides)
        if pool.keep < pool.count or pool.after != DieRules():
            return self._kept(pool, self._die(pool.before, fresh, pool.sides, int))
        die = self._die(pool.before, fresh, pool.sides, pool.score)
        total: Chances = {0: 1.0}
        for _ in range(pool.count):
            total = self._combined(total, die)
        return total

    def _die(
        self, rules: DieRules, faces: dict[int, float], sides: int, score: Callable[[int], int]
    ) -> Chances:
        """What one die scores under the rules, given the chances of its first face."""
        standing = defaultdict(float, {f: p for f, p in faces.items() if f not in rules.rerolled})
        if again := fsum(p for face, p in faces.items() if face in rules.rerolled):
            possible = rules.possible(set(faces), sides)
            for face in possible:
                standing[face] += again / len(possible)
        done: Chances = defaultdict(float)
        exploding: Chances = {0: 1.0}
        throw: dict[int, float] = standing
        for _ in range(most_extra_dice(1, len(rules.exploding) / sides) + 2):
            self._spend(len(exploding) * len(throw) * 3)
            earlier, exploding = exploding, defaultdict(float)
            for face, chance in throw.items():
                into = exploding if face in rules.exploding else done
                scored = score(rules.limited(face))
                for so_far, reached in earlier.items():
                    into[so_far + scored] += reached * chance
            if not exploding:
                break
            throw = dict.fromkeys(range(1, sides + 1), 1 / sides)
        return done

    def _kept(self, pool: Pool, die: Chances) -> Chances:
        """Goes through the values in the order of keeping, choosing how many dice show each."""
        # The chances of the kept total so far, by how many dice have been given a value.
        totals: dict[int, Chances] = {0: {0: 1.0}}
        finished: Chances = defaultdict(float)
        values = sorted(die, reverse=pool.highest)
        later_chance = 0.0
        later = {}
        for value in reversed(values):
            later[value], later_chance = later_chance, later_chance + die[value]
        for value in values:
            scored = self._die(pool.after, {int(value): 1.0}, pool.sides, pool.score)
            earlier, totals = totals, defaultdict(lambda: defaultdict(float))
            for placed, so_far in earlier.items():
                left, wanted = pool.count - placed, pool.keep - placed
                self._spend(left * 3)
                ways = [comb(left, n) * die[value] ** n for n in range(left + 1)]
                for showing in range(wanted):
                    _add(totals[placed + showing], so_far, ways[showing])
                    so_far = self._combined(so_far, scored)
                # With enough dice on this value, the rest are dropped whatever they show.
                enough = (ways[n] * later[value] ** (left - n) for n in range(wanted, left + 1))
                _add(finished, so_far, fsum(enough))
        return finished

    def _combined(
        self, left: Chances, right: Chances, operate: Callable[..., Number] = operator.add
    ) -> Chances:
        self._spend(len(left) * len(right) + 5)
        combined: Chances = defaultdict(float)
        for a, p in left.items():
            for b, q in right.items():
                combined[operate(a, b)] += p * q
        return combined

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MOST_STEPS:
            raise _TooMuchWork


def _add(into: Chances, chances: Chances, weight: float) -> None:
    for total, chance in chances.items():
        into[total] += chance * weight
