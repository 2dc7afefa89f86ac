"""A freeform piece, its attacks, and the table's options. Lengths are in the table's `unit`."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from rules.dice.notation import DiceText
from rules.geometry.areas import ShapeText
from rules.geometry.space import Diagonal
from rules.state.options import TurnOptions
from rules.state.pieces import Count, Internal, Name, Pooled, Running
from rules.tactics.attack_lines import Length, NamedAttack
from rules.tactics.health import Pool
from rules.tactics.state import Creature

LENGTHS = {"speed", "reach"}
Counters = Annotated[dict[Name, Annotated[int, Field(ge=-999, le=9999)]], Field(max_length=20)]


class Attack(NamedAttack):
    roll: DiceText | None = None
    range: Length | None = None
    area: ShapeText | None = None


class Figure(Creature):
    evident = ("size", "reach")

    hp: Annotated[Count | None, Pooled] = None
    max_hp: Annotated[Count | None, Pooled] = None
    temp_hp: Annotated[Count, Pooled] = 0
    ac: Count | None = None
    init: DiceText = "0"
    speed: Length = 30
    fly: Length | None = None
    reach: Length = 5
    attacks: Annotated[list[Attack], Field(max_length=20)] = []
    counters: Annotated[Counters, Running, Pooled] = {}
    moved: Annotated[int | float, Field(ge=0), Running] = 0
    attacked: Annotated[bool, Internal] = False

    @model_validator(mode="after")
    def _both_or_neither(self) -> Self:
        if self.hp is not None or self.max_hp:
            self.hp, self.max_hp = self.pool
        return self

    @property
    def pool(self) -> Pool:
        left = (self.max_hp or 0) if self.hp is None else self.hp
        return Pool(left, max(left, self.max_hp or 0, self.hp is not None))

    def set_pool(self, left: int) -> None:
        self.hp = None if self.hp is None else left

    def absorb(self, amount: int) -> int:
        self.temp_hp, amount = max(0, self.temp_hp - amount), max(0, amount - self.temp_hp)
        return amount

    @property
    def defeated(self) -> bool:
        return self.hp == 0

    @property
    def takes_turns(self) -> bool:
        return self.in_party or not self.defeated


class FreeformOptions(TurnOptions):
    side_initiative: bool = Field(True, description="Each side acts together, in any order")
    diagonal: Diagonal = Field("equal", description="A diagonal is 1 cell, 1 and 2 by turns, or 2")
    cell_size: Length = Field(5, ge=0.01, description="The width of a cell, in the unit")
    unit: Name = Field("ft", description="What lengths are measured in")
    players_adjudicate: bool = Field(True, description="Players can damage, heal and keep count")
