"""A warrior's stats."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from rules.geometry.cells import Cell
from rules.state.pieces import Bonus, Count, Internal, Pooled, Running
from rules.tactics.health import Pool, PoolPiece

HEX_FEET = 5
HEALTH_WORDS = ("down", "near defeat", "badly hurt", "hurt", "unhurt")
Skill = Literal["athletics", "tactics", "melee", "fight", "ranged", "dodge", "speed"]
SKILLS: tuple[Skill, ...] = get_args(Skill)
CLOSE_SKILLS: tuple[Skill, ...] = ("melee", "fight")
DiceCount = Annotated[int, Field(ge=1, le=20)]
Face = Annotated[int, Field(ge=0, le=9)]


class Warrior(PoolPiece):
    # An export cannot load a River without its size. `conceal` blurs the health of a GM's piece.
    evident = ("river_size", "health")

    athletics: DiceCount = 1
    tactics: DiceCount = 1
    melee: DiceCount = 1
    fight: DiceCount = 1
    ranged: DiceCount = 1
    dodge: DiceCount = 1
    speed: DiceCount = 1
    river_size: Annotated[int, Field(ge=0, le=10)] = 2
    river: Annotated[list[Face], Running] = []
    lightfoot: Annotated[int, Field(ge=0, le=9)] = 0
    chi: Annotated[Count, Pooled] = 0
    health: Annotated[Count, Pooled] = 10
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
    def pool(self) -> Pool:
        return Pool(self.health, self.most_health)

    def set_pool(self, left: int) -> None:
        self.health = left

    @property
    def cell(self) -> Cell:
        """Its hex. These rules always have a map."""
        assert self.at is not None
        return self.at

    def dice(self, skill: Skill) -> int:
        count: int = getattr(self, skill)
        return count

    def opposes(self, other: "Warrior") -> bool:
        return self.side != other.side and not self.defeated
