"""Dice as people write them: `4d6kh3`, `1d20+5 adv`, `1d8 slashing + 2d6 fire`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BeforeValidator

from rules.dice.evaluation import evaluate
from rules.dice.labels import labels_in
from rules.dice.parser import parse
from rules.dice.pool_parser import DICE_LIMITS, MOST_DICE
from rules.dice.source import Dice
from rules.dice.terms import Labelled, Operation, Term, average, bounds, pools_in
from rules.refusals import Unreadable

LONGEST = 200
LARGEST = 10**12
# Leaves room in a Discord message of 2,000 characters for a name, the comment and the total.
LONGEST_SHOWN = 1500
LONGEST_IN_WORDS = 900


class Rolled(NamedTuple):
    total: int
    shown: str


class RolledByLabel(NamedTuple):
    """`by_label` adds up to `total`. What has no label is under the empty string."""

    total: int
    shown: str
    by_label: dict[str, int]


@dataclass(frozen=True)
class Expression:
    term: Term
    comment: str

    def roll(self, dice: Dice) -> Rolled:
        total, shown, _ = self.roll_by_label(dice)
        return Rolled(total, shown)

    def roll_by_label(self, dice: Dice) -> RolledByLabel:
        total, shares, shown, short = evaluate(self.term, dice)
        by_label = dict.fromkeys(self.labels, 0) | {key: int(part) for key, part in shares.items()}
        return RolledByLabel(
            int(total), short if len(shown) > LONGEST_IN_WORDS else shown, by_label
        )

    def plus(self, extras: Sequence[tuple[str, str]]) -> "Expression":
        """With signed numbers or dice added, like `+1d4`, each shown with its source."""
        term = self.term
        for text, source in extras:
            part = read_dice(text.lstrip("+-")).term
            term = Operation("-" if text[0] == "-" else "+", (term, Labelled(part, source)))
        return Expression(term, self.comment)

    @property
    def labels(self) -> tuple[str, ...]:
        """In lower case, in the order written."""
        return labels_in(self.term)

    @property
    def minimum(self) -> int:
        """No roll is lower."""
        return int(bounds(self.term)[0])

    @property
    def maximum(self) -> int:
        """No roll is higher. Exploding dice are taken to explode as often as they may."""
        return int(bounds(self.term)[1])

    @property
    def average(self) -> float:
        """Exact for plain dice, sums and products; refused for anything else."""
        return average(self.term)


@lru_cache(maxsize=256)
def read_dice(text: str) -> Expression:
    """Every refusal is made here, so none follows a die."""
    if len(text) > LONGEST:
        raise Unreadable(f"A roll can be {LONGEST} characters long at most.")
    term, comment = parse(text)
    pools = pools_in(term)
    if (count := sum(pool.count for pool in pools)) > MOST_DICE:
        raise Unreadable(f"This roll has {count} dice. {DICE_LIMITS}")
    # Spacing and brackets at most triple the text around the faces.
    around_faces = 3 * (len(text) - len(comment)) + len("2kh1")
    if around_faces + sum(pool.longest_shown for pool in pools) > LONGEST_SHOWN:
        raise Unreadable(
            "This roll could throw more dice than one message can show. "
            "Use fewer dice, or reroll or explode on fewer faces."
        )
    bounds(term, LARGEST)
    return Expression(term, comment)


def _checked(text: str) -> str:
    try:
        read_dice(text)
    except Unreadable as refusal:
        raise ValueError(str(refusal)) from refusal
    return text


# A sheet field that holds dice.
DiceText = Annotated[
    str,
    BeforeValidator(lambda v: v if isinstance(v, bool | list | dict) else str(v)),
    AfterValidator(_checked),
]
