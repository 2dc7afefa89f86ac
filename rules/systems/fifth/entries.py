"""The entries of a sheet's lists: attacks, spells and multiattacks."""

import re
from typing import Annotated, Any, ClassVar

from pydantic import Field

from rules.refusals import Unreadable
from rules.state.entries import LineModel
from rules.state.pieces import Name
from rules.systems.fifth.bestiary.weapons import split_weapons, with_weapon_traits
from rules.systems.fifth.deed_lines import deed_line, read_deed
from rules.systems.fifth.effects import Data, Deed
from rules.tactics.attack_terms import NotUnderstood, split_lines
from rules.words import listed, quoted

ANY_SPELL = "Spellcasting"


class TypedDeed(Deed, LineModel):
    @classmethod
    def read_lines(cls, text: str) -> list[dict[str, Any]]:
        return [cls._read_line(line) for line in split_lines(text)]

    @classmethod
    def _read_line(cls, line: str) -> dict[str, Any]:
        try:
            return read_deed(line)
        except NotUnderstood as fault:
            raise Unreadable(f"In {quoted(line)}, {fault}. {cls.how_to_write()}") from fault

    def line(self) -> str:
        return deed_line(self)


class Attack(TypedDeed):
    """An entry of `attacks`: a weapon, or any other action of a stat block but a listed spell."""

    examples: ClassVar[tuple[str, ...]] = (
        "Longsword +5 1d8+3 slashing, sap",
        "Shortbow +4 1d6+2 piercing, range 80/320",
        "Fire Breath: cone 15, DC 13 dex save for half, 2d10 fire, 2/day",
    )

    @classmethod
    def read_lines(cls, text: str) -> list[dict[str, Any]]:
        """A weapon can be given by its name alone, and several with commas between them."""
        lines = (part for line in split_lines(text) for part in split_weapons(line))
        return [with_weapon_traits(cls._read_line(line)) for line in lines]


class Spell(TypedDeed):
    """An entry of `spells`. It can be given as a bare name.

    One that does nothing itself stands for the spell of that name in the spell book. It can still
    set `uses`, `recharge` or `at_will`, which take the place of slots, a `cost`, and the `level` at
    which it is cast. One that does something is homebrew.
    """

    examples: ClassVar[tuple[str, ...]] = (
        "Fire Bolt, Shield, Misty Step (1/day)",
        "Frost Lance: level 1, spell attack, range 60, 2d8 cold, +1d8 per level",
    )

    at_will: bool = False

    @classmethod
    def read_lines(cls, text: str) -> list[dict[str, Any]]:
        """A line with no colon and no figures, other than in brackets, is a list of names."""
        entries: list[dict[str, Any]] = []
        for line in split_lines(text):
            described = re.search(r"[:\d]", re.sub(r"\([^)]*\)", "", line))
            for part in [line] if described else filter(None, map(str.strip, line.split(","))):
                entries.append(cls._read_line(part) if described or "(" in part else {"name": part})
        return entries

    def line(self) -> str:
        line = deed_line(self)
        return (
            f"{self.name}: at will,{line.partition(':')[2]}".rstrip(",") if self.at_will else line
        )


class Part(Data):
    """`count` uses of any of the attacks or spells named. `Spellcasting` is any spell."""

    names: Annotated[tuple[Name, ...], Field(min_length=1, max_length=12)]
    count: Annotated[int, Field(ge=1, le=12)] = 1


class Routine(Data, LineModel):
    """An entry of `multiattack`: all that one action can hold, in any order.

    "Three Rends, and one can be replaced by Roar" has two parts: 2 of Rend, and 1 of Rend or Roar.
    "Two Claws, or three Rays" is two routines.
    """

    examples: ClassVar[tuple[str, ...]] = ("2 Claw and 1 Bite or Tail",)

    parts: Annotated[tuple[Part, ...], Field(min_length=1, max_length=6)]

    @classmethod
    def read_lines(cls, text: str) -> list[dict[str, Any]]:
        lines = (re.split(r" ?(?:, and |,|\+| and ) ?", line) for line in split_lines(text))
        return [{"parts": [_read_part(part) for part in parts]} for parts in lines]

    def line(self) -> str:
        return listed(f"{part.count} {' or '.join(part.names)}" for part in self.parts)


def _read_part(text: str) -> dict[str, Any]:
    counted = re.fullmatch(r"(\d+) ?[x×]? (.+)", text)
    count, names = counted.groups() if counted else (1, text)
    return {"count": count, "names": names.split(" or ")}
