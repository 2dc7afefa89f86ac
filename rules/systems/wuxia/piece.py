"""A warrior's sheet."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from rules.geometry.cells import Cell
from rules.state.pieces import Bonus, Count, Internal, Piece, Running

HEX_FEET = 5
Skill = Literal["athletics", "tactics", "melee", "fight", "ranged", "dodge", "speed"]
SKILLS: tuple[Skill, ...] = get_args(Skill)
CLOSE_SKILLS: tuple[Skill, ...] = ("melee", "fight")
Pool = Annotated[int, Field(ge=1, le=20)]
Face = Annotated[int, Field(ge=0, le=9)]


class Warrior(Piece):
    # A River needs its size to load. A GM's piece has its health blurred before any export.
    evident = ("river_size", "health")

    athletics: Pool = 1
    tactics: Pool = 1
    melee: Pool = 1
    fight: Pool = 1
    ranged: Pool = 1
    dodge: Pool = 1
    speed: Pool = 1
    river_size: Annotated[int, Field(ge=0, le=10)] = 2
    river: Annotated[list[Face], Running] = []
    lightfoot: Annotated[int, Field(ge=0, le=9)] = 0
    chi: Count = 0
    health: Count = 10
    strike: Bonus = 0
    weapon_damage: Annotated[int, Field(ge=0, le=99)] = 0

    # What is left of its turn.
    full_action: Annotated[bool, Running] = False
    free_move: Annotated[bool, Running] = False
    free_constraint: Annotated[bool, Running] = False

    most_health: Annotated[int, Field(ge=1), Internal] = 1
    round_initiative: Annotated[int, Internal] = 0

    @model_validator(mode="after")
    def _river_fits(self) -> Self:
        if len(self.river) > self.river_size:
            raise ValueError(f"a river_size of {self.river_size} is too small for its river")
        return self

    @property
    def defeated(self) -> bool:
        return not self.health

    @property
    def cell(self) -> Cell:
        """Its hex. These rules always have a map."""
        assert self.at is not None
        return self.at

    def dice(self, skill: Skill) -> int:
        pool: int = getattr(self, skill)
        return pool

    def opposes(self, other: "Warrior") -> bool:
        return self.side != other.side and not self.defeated
