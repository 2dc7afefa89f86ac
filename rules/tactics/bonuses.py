"""What a piece's conditions add to its rolls."""

import operator
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from math import fsum

from rules.dice.modifiers import Modifiers
from rules.dice.notation import Expression, read_dice
from rules.dice.odds import D20_FACES, distribution
from rules.dice.source import Dice
from rules.refusals import Illegal
from rules.state.pieces import Piece

Chances = Mapping[int, float]


@dataclass(frozen=True)
class RollBonus:
    """All that is added to a roll: fixed numbers, and dice like `+1d4`, each with its source."""

    fixed: Modifiers = field(default_factory=Modifiers)
    dice: Sequence[tuple[str, str]] = ()

    def plus(self, amount: int, source: str = "") -> "RollBonus":
        return replace(self, fixed=self.fixed.plus(amount, source))

    def roll(self, dice: Dice) -> Modifiers:
        """The fixed numbers, and then what each condition's dice show."""
        return self.fixed + Modifiers(tuple(roll_part(dice, *part) for part in self.dice))

    def d20(self, dice: Dice) -> tuple[int, int, str]:
        """The face, the total, and the sum written out. The d20 falls first."""
        face, added = dice.roll(20), self.roll(dice)
        return face, face + added.total, added.after(f"d20 ({face})", face)

    def chances(self) -> Chances:
        """The chance of each amount that it can add."""
        fixed: Chances = {self.total: 1.0}
        return combined(_chances_of_sum(tuple(text for text, _ in self.dice)), fixed)

    def d20_mean(self, value: Callable[[int, int], float]) -> float:
        """The mean of `value(face, total)` over a d20 roll. For a yes or no, that is its chance."""
        outcomes = self.chances().items()
        weighted = (p * value(face, face + added) for added, p in outcomes for face in D20_FACES)
        return fsum(weighted) / len(D20_FACES)

    def chance_to_meet(self, target: int) -> float:
        return self.d20_mean(lambda _, total: total >= target)

    def chance_against(self, other: "RollBonus") -> float:
        """The chance that a d20 with this bonus equals or beats a d20 with the other."""
        theirs = combined(dict.fromkeys(D20_FACES, 1 / len(D20_FACES)), other.chances())
        leads = combined(self.chances(), theirs, operator.sub)
        wins = (p for lead, p in leads.items() for face in D20_FACES if face + lead >= 0)
        return min(1.0, fsum(wins) / len(D20_FACES))

    @property
    def total(self) -> int:
        """The sum of the fixed numbers, without the dice."""
        return self.fixed.total

    @property
    def signed(self) -> str:
        """`+5`, or `+5+1d4`."""
        return f"{self.total:+}" + "".join(text for text, _ in self.dice)

    def __str__(self) -> str:
        """`6 melee + 1d4 blessed`."""
        dice = (
            f" {'−' if text[0] == '-' else '+'} {text.lstrip('+-')} {_source(name)}"
            for text, name in self.dice
        )
        fixed = str(self.fixed) if self.fixed.parts else ""
        return (fixed + "".join(dice)).removeprefix(" + ").strip() or "0"


def roll_part(dice: Dice, text: str, name: str) -> tuple[int, str]:
    """Rolls one condition's dice. Returns the amount, and words like `blessed [1d4 (3)]`."""
    total, shown = read_dice(text.lstrip("+-")).roll(dice)
    return -total if text[0] == "-" else total, f"{_source(name)} [{shown}]"


def _source(name: str) -> str:
    """A condition with no name is called by its bonus, which would read as more arithmetic."""
    return "condition" if name[0] in "+-" else name


def chances_of(text: str) -> Chances:
    """For one condition's dice, with their sign."""
    if (chances := distribution(read_dice(text))) is None:
        raise Illegal(f"A condition adds {text}, which is too many dice. The GM can remove it.")
    return chances


@lru_cache(maxsize=16)
def _chances_of_sum(texts: tuple[str, ...]) -> Chances:
    nothing: Chances = {0: 1.0}
    return reduce(combined, map(chances_of, texts), nothing)


def combined(
    left: Chances, right: Chances, operate: Callable[[int, int], int] = operator.add
) -> Chances:
    """The chances of an operation on two independent results."""
    chances: dict[int, float] = defaultdict(float)
    for a, p in left.items():
        for b, q in right.items():
            chances[operate(a, b)] += p * q
    return dict(chances)


def with_bonuses(dice: str, piece: Piece, stat: str) -> Expression:
    """The dice, plus the numbers and dice that the piece's conditions add to that stat."""
    extras = [(f"{amount:+}", name) for amount, name in piece.bonuses(stat)]
    return read_dice(dice).plus([*extras, *piece.bonus_dice(stat)])


def as_d20_roll(dice: str) -> str:
    """A plain bonus, like `+5`, as a d20 roll with that bonus. Dice stay as they are."""
    bonus = read_dice(dice)
    if bonus.minimum != bonus.maximum:
        return dice
    return f"1d20{bonus.minimum:+}" if bonus.minimum else "1d20"
