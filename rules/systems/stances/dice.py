"""The Feat die and Success dice: rolling a test, and its exact odds."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import product
from math import fsum

from rules.dice.modifiers import Modifiers
from rules.dice.source import Dice
from rules.model import Frozen
from rules.tactics.bonuses import RollBonus
from rules.words import counted

EYE, GANDALF = 11, 12
TENGWAR = 6
# The rank of the face that always succeeds: Gandalf for a hero, and the Eye for an adversary.
AUTOMATIC = 11
MOST_WEARY_FACE = 3


class Result(Frozen):
    """`feat` is 0 to 10, or AUTOMATIC. A success counts only with the tengwars that it `needs`."""

    feat: int
    total: int
    target: int
    tengwars: int = 0
    needs: int = 0

    @property
    def beat_target(self) -> bool:
        return self.feat == AUTOMATIC or self.total >= self.target

    @property
    def success(self) -> bool:
        return self.beat_target and self.tengwars >= self.needs

    @property
    def verdict(self) -> str:
        if self.success:
            return ("success", "great success", "extraordinary success")[min(self.tengwars, 2)]
        if self.beat_target:
            return f"failure, for want of {counted(self.needs - self.tengwars, 'tengwar')}"
        return "failure"

    def plus(self, amount: int) -> "Result":
        return self.model_copy(update={"total": self.total + amount})


@dataclass(frozen=True)
class Trial:
    """A test about to be made. `favour` is 1 for Hi-Feat and -1 for Low-Feat.

    `skill` is set when it is a common skill, and `assured` when a trait stands in for the dice.
    """

    text: str
    dice: Modifiers
    target: Modifiers
    bonus: RollBonus = field(default_factory=RollBonus)
    adversary: bool = False
    weary: bool = False
    favour: int = 0
    needs: int = 0
    skill: str | None = None
    assured: bool = False

    @property
    def pool(self) -> int:
        return max(0, self.dice.total)

    def roll(self, dice: Dice) -> tuple[Result, str]:
        """The result, and the dice written out. Feat dice fall first, and conditions' dice last."""
        feats = [dice.roll(12) for _ in range(1 + abs(self.favour))]
        faces = [dice.roll(6) for _ in range(self.pool)]
        feat = self._kept(feats)
        rolled = feat % AUTOMATIC + sum(_worth(face, self.weary) for face in faces)
        added = self.bonus.roll(dice)
        result = self._result(feat, rolled + added.total, faces.count(TENGWAR))
        return result, self._written(feats, faces, rolled, added)

    def odds(self) -> dict[int | None, Fraction]:
        """The chance of a success with each number of tengwars. None is failure."""
        if self.assured:
            return {None if self.needs else 0: Fraction(1)}
        throws = product(range(1, 13), repeat=1 + abs(self.favour))
        feats = Counter(self._kept(list(faces)) for faces in throws)
        pools, added = _pools(self.pool, self.weary), self.bonus.chances()

        @cache
        def beats_target(rolled: int) -> float:
            short = self.target.total - rolled
            enough = [chance for amount, chance in added.items() if amount >= short]
            return 1.0 if len(enough) == len(added) else fsum(enough)

        ways: dict[int | None, float] = defaultdict(float)
        for (pips, tengwars), count in pools.items():
            for feat, times in feats.items():
                beats = 1.0 if feat == AUTOMATIC else beats_target(feat + pips)
                succeeds = beats * (tengwars >= self.needs)
                ways[tengwars] += count * times * succeeds
                ways[None] += count * times * (1 - succeeds)
        total = pools.total() * feats.total()
        return {outcome: Fraction(count) / total for outcome, count in ways.items() if count}

    def chance(self) -> Fraction:
        return 1 - self.odds().get(None, Fraction(0))

    def _kept(self, faces: list[int]) -> int:
        best, worst = (EYE, GANDALF) if self.adversary else (GANDALF, EYE)
        ranks = [{best: AUTOMATIC, worst: 0}.get(face, face) for face in faces]
        return min(ranks) if self.favour < 0 else max(ranks)

    def _result(self, feat: int, total: int, tengwars: int) -> Result:
        target = self.target.total
        return Result(feat=feat, total=total, target=target, tengwars=tengwars, needs=self.needs)

    def _written(self, feats: list[int], faces: list[int], rolled: int, added: Modifiers) -> str:
        shown = ", ".join({EYE: "Eye", GANDALF: "Gandalf"}.get(face, str(face)) for face in feats)
        text = f"{('Feat', 'Hi-Feat', 'Low-Feat')[self.favour]} ({shown})"
        if faces:
            text += f" + {len(faces)}d6 ({', '.join(map(str, faces))})"
        text = added.after(text, rolled) if added.parts else f"{text} = {rolled}"
        notes = [f"dice: {self.dice}"] if len(self.dice.parts) > 1 else []
        notes += ["automatic"] if self._kept(feats) == AUTOMATIC else []
        notes += ["Weary: 1-3 count 0"] if self.weary and faces else []
        return "; ".join([text, *notes])


def _worth(face: int, weary: bool) -> int:
    return 0 if weary and face <= MOST_WEARY_FACE else face


@cache
def _pools(dice: int, weary: bool) -> Counter[tuple[int, int]]:
    """The ways for so many Success dice to show each sum and number of tengwars."""
    if not dice:
        return Counter({(0, 0): 1})
    ways: Counter[tuple[int, int]] = Counter()
    for (pips, tengwars), count in _pools(dice - 1, weary).items():
        for face in range(1, 7):
            ways[pips + _worth(face, weary), tengwars + (face == TENGWAR)] += count
    return ways
