"""The rules that are data: weapons, called shots and burden."""

import tomllib
from importlib.resources import files
from typing import Annotated, Any, Literal

from pydantic import Field

from rules.model import Frozen
from rules.state.pieces import Name

Stance = Literal["forward", "open", "defensive", "rearward"]
STANCES: tuple[Stance, ...] = ("forward", "open", "defensive", "rearward")
CLOSE, NOT_FORWARD = STANCES[:3], STANCES[1:]
Group = Literal["dagger", "sword", "spear", "axe", "mattock", "hammer", "bow", "natural", "other"]
Rating = Annotated[int, Field(ge=0, le=99)]


class Weapon(Frozen):
    """A `great` close weapon takes both hands, and a great bow is too slow for a volley."""

    name: Name
    group: Group = "other"
    damage: Rating = 5
    edge: Annotated[int, Field(ge=1, le=10)] | Literal["G"] = "G"
    injury: Rating = 14
    encumbrance: Rating = 0
    great: bool = False

    @property
    def ranged(self) -> bool:
        return self.group == "bow"

    @property
    def one_handed(self) -> bool:
        return not self.great and not self.ranged


class Shot(Frozen):
    groups: tuple[Group, ...] = ()
    targets: int = 1

    def suits(self, weapon: Weapon) -> bool:
        return weapon.group in self.groups if self.groups else not weapon.ranged


class Burden(Frozen):
    encumbrance: tuple[int, ...]
    body: tuple[int, ...]
    lost: tuple[tuple[int, ...], ...]


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__name__) / f"{name}.toml").read_text(encoding="utf-8"))


WEAPONS = tuple(Weapon(**row) for row in _table("weapons")["weapons"])
SHOTS = {shot: Shot(**row) for shot, row in _table("called_shots").items()}
BURDEN = Burden(**_table("burden"))
