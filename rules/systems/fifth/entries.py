"""The entries of a sheet's lists: attacks, spells and multiattacks."""

from typing import Annotated

from pydantic import Field

from rules.state.pieces import Name
from rules.systems.fifth.effects import Data, Deed

ANY_SPELL = "Spellcasting"


class Attack(Deed):
    """An entry of `attacks`: a weapon, or any other action of a stat block but a listed spell."""


class Spell(Deed):
    """An entry of `spells`. It can be given as a bare name.

    One that does nothing itself stands for the spell of that name in the spell book. It can still
    set `uses`, `recharge` or `at_will`, which take the place of slots, a `cost`, and the `level` at
    which it is cast. One that does something is homebrew.
    """

    at_will: bool = False


class Part(Data):
    """`count` uses of any of the attacks or spells named. `Spellcasting` is any spell."""

    names: Annotated[tuple[Name, ...], Field(min_length=1, max_length=12)]
    count: Annotated[int, Field(ge=1, le=12)] = 1


class Routine(Data):
    """An entry of `multiattack`: all that one action can hold, in any order.

    "Three Rends, and one can be replaced by Roar" has two parts: 2 of Rend, and 1 of Rend or Roar.
    "Two Claws, or three Rays" is two routines.
    """

    parts: Annotated[tuple[Part, ...], Field(min_length=1, max_length=6)]
