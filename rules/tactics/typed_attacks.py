"""Sorting out the words after an attack's target, as in `attack Orc 1d20+5 adv 1d8+3`."""

import re
from collections.abc import Collection
from typing import NamedTuple

from rules.dice.comments import ANY_ADVANTAGE
from rules.refusals import Unreadable
from rules.tactics.bonuses import as_d20_roll
from rules.words import fold

UNCLEAR = (
    "It is unclear which dice are to hit and which are the damage. "
    "Name both, with no spaces in the dice: `roll:1d20+5 damage:1d8+3`."
)


class TypedAttack(NamedTuple):
    """`advantage` is a word like `adv` or `dis`, or empty."""

    name: str | None
    roll: str | None
    damage: str | None
    advantage: str

    def to_hit(self, sheet_roll: str | None) -> str | None:
        """The typed roll or else the sheet's, with any advantage."""
        if roll := self.roll or sheet_roll:
            return f"{self.advantage} {as_d20_roll(roll)}".strip()
        if self.advantage:
            raise Unreadable("This attack has no roll to hit. Give it one, like `roll:1d20+5`.")
        return None


def read_typed_attack(
    own: Collection[str], name: str | None, roll: str | None, damage: str | None
) -> TypedAttack:
    """Bare words fill `with`, `roll` and `damage` in that order, whatever they are meant as."""
    is_own = name is not None and fold(name) in map(fold, own)
    words = (None if is_own else name, roll, damage)
    advantages = [word for word in words if word and ANY_ADVANTAGE.fullmatch(word)]
    name, roll, damage = (None if word in advantages else word for word in (name, roll, damage))
    if name and not is_own and re.search(r"\d", name):
        swapped = roll and "d20" in roll.lower() and "d20" not in name.lower()
        if swapped or (roll and damage):
            raise Unreadable(UNCLEAR)
        name, roll, damage = None, name, damage or roll
    if damage and damage.startswith("+"):
        raise Unreadable(UNCLEAR)
    if len(advantages) > 1:
        raise Unreadable("Give advantage or disadvantage only once.")
    return TypedAttack(name, roll, damage, "".join(advantages))
