"""An army, its commander, and the table's options."""

import math
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from rules.dice.notation import DiceText, read_dice
from rules.geometry.board import Board
from rules.geometry.cells import Cell
from rules.model import Model
from rules.refusals import Unreadable
from rules.state.options import TurnOptions
from rules.state.pieces import Bonus, Internal, Name, Pooled, Running
from rules.systems.skirmish.conditions import CONDITIONS
from rules.systems.skirmish.conduct import ACTIONS, Conduct, Order, Phase, Weapon
from rules.systems.skirmish.shapes import (
    AHEAD,
    CELL_FEET,
    Body,
    Facing,
    arranged,
    foremost,
    lifted,
    placed,
)
from rules.systems.skirmish.tactics import KNOWN_BY_ALL, TACTICS, read_lesson, slug
from rules.tactics.attack_lines import no_negative_damage
from rules.tactics.health import Pool, PoolPiece
from rules.words import counted, fold

MOST_SOLDIERS = 1000
Formation = Literal["closed", "open", "hedgehog", "scatter", "shaped"]
# The squares that each formation covers, as a multiple of the closed formation's.
SPREAD = {"closed": 1, "open": 2, "hedgehog": 0.5, "scatter": 4}
Trait = Literal[
    "mounted",
    "ride-by-attack",
    "shields",
    "tower-shields",
    "brace",
    "double",
    "reach",
    "combat-expertise",
    "caster",
    "quick-trapsmith",
]


# Every army's damage is checked each time that a state is loaded or copied.
@lru_cache(maxsize=256)
def average(damage: str) -> float:
    return max(0, read_dice(damage).average)


def _has_average(damage: str) -> str:
    try:
        too_great = average(damage) > 9999
    except Unreadable as refusal:
        raise ValueError(str(refusal)) from refusal
    if too_great:
        raise ValueError("its average can be 9999 at most")
    return damage


Damage = Annotated[DiceText, AfterValidator(_has_average)]
NOT_NEGATIVE = no_negative_damage("use `/gm heal`")
Lesson = Annotated[str, Field(max_length=60), AfterValidator(read_lesson)]
Lessons = Annotated[list[Lesson], Field(max_length=50)]
Soldiers = Annotated[int, Field(ge=0, le=MOST_SOLDIERS)]
Score = Annotated[int, Field(ge=0, le=99)]
Feet = Annotated[int, Field(ge=0, le=2000)]


class Commander(Model):
    name: Name = "The commander"
    charisma: Bonus = 0
    soldier_ranks: Score = 0
    command_range: Feet = 60
    bonus_tactics: Lessons = []


class Spell(Model):
    """What casters cast. With no `damage` of its own, it deals the army's."""

    name: Name = "spells"
    kind: Phase = "ranged"
    level: Annotated[int, Field(ge=0, le=9)] = 1
    dc: Score = 13
    damage: Annotated[Damage | None, NOT_NEGATIVE] = None


class Army(PoolPiece):
    evident = ("full_strength", "traits")

    soldiers: Annotated[Soldiers, Running, Pooled] = 36
    full_strength: Annotated[Soldiers, Pooled] = 0
    soldier_hp: Annotated[int, Field(ge=1, le=9999)] = 6
    ac: Score = 15
    dex: Bonus = 0
    dr: Score = 0
    melee: Bonus = 2
    ranged: Bonus | None = None
    range: Feet = 60
    damage: Annotated[Damage, NOT_NEGATIVE] = "1d8"
    speed: Annotated[int, Field(ge=0, le=200)] = 30
    morale: Bonus = 0
    rout_dc: Score = 15
    reflex: Bonus = 0
    cmb: Bonus = 0
    cmd: Score = 10
    bluff: Bonus = 0
    intimidate: Score = 0
    cr: Score = 2
    facing: Annotated[Facing, Running] = "n"
    formation: Annotated[Formation, Running] = "closed"
    tactics: Lessons = []
    traits: Annotated[list[Trait], Field(max_length=20)] = []
    commander: Commander | None = Commander()
    spell: Spell | None = None
    concentration: Bonus = 0
    traps: Annotated[Score, Pooled] = 0
    trap_damage: Annotated[Damage, NOT_NEGATIVE] = "2d6+3"
    tactic: Annotated[str, Running] = "standard"
    # Left at 0, these two follow from the soldiers and the formation.
    density: Annotated[Score, Running] = 0
    squares: Annotated[int, Field(ge=0, le=4 * MOST_SOLDIERS), Running] = 0
    carried: Annotated[float, Field(ge=0, le=9999), Running] = 0
    body: Annotated[Body, Internal] = ()
    # For a shaped formation: the formation that it was made from, and the name of the shape.
    parent: Annotated[Formation, Internal] = "closed"
    shape: Annotated[str, Internal] = "line"
    order: Annotated[Order, Internal] = Order()
    conduct: Annotated[Conduct, Internal] = Field(default_factory=Conduct)
    # The rounds in which Covering Fire helps it to get away, and a Furious Charge hinders it.
    covered_in: Annotated[list[int], Internal] = []
    shaken_in: Annotated[list[int], Internal] = []
    # The foes that its Retreat or Withdrawal gives no protection from.
    exposed_to: Annotated[list[str], Internal] = []

    @field_validator("commander", mode="before")
    @classmethod
    def _read_commander(cls, given: Any) -> Any:
        if not isinstance(given, bool | str):
            return given
        if fold(str(given)) in ("false", "no", "off"):
            return None
        return {} if fold(str(given)) in ("true", "yes", "on") else {"name": given}

    @field_validator("facing", mode="before")
    @classmethod
    def _read_facing(cls, given: Any) -> Any:
        return given[0] if given in ("north", "east", "south", "west") else given

    @field_validator("tactic")
    @classmethod
    def _is_a_tactic(cls, tactic: str) -> str:
        if slug(tactic) not in TACTICS or slug(tactic) == "change-formation":
            raise ValueError("name a tactic, like full-defense; a formation has its own field")
        return slug(tactic)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if len(learned := set(self.tactics) - KNOWN_BY_ALL) > self.cr // 2:
            most = counted(self.cr // 2, "tactic")
            raise ValueError(f"at cr {self.cr} it can learn {most}, not {len(learned)}")
        if self.spell and "caster" not in self.traits:
            self.traits.append("caster")
        if "caster" in self.traits:
            self.spell = self.spell or Spell()
        if self.order.tactic != self.tactic:
            self.order = Order(tactic=self.tactic)
        self.full_strength = max(self.full_strength, self.soldiers)
        self.density = self.density or self.density_in(self.formation)
        self.squares = self.squares or self.squares_in(self.formation)
        self.body = self.body or self.drawn_up()
        return self

    def density_in(self, formation: str) -> int:
        return math.ceil(self._closed_density / self._spread(formation))

    def squares_in(self, formation: str) -> int:
        return math.ceil(math.ceil(self.soldiers / self._closed_density) * self._spread(formation))

    @property
    def _closed_density(self) -> int:
        return 1 if "mounted" in self.traits else 4

    def _spread(self, formation: str) -> float:
        if formation == "shaped":
            formation = self.parent if self.formation == "shaped" else self.formation
        return SPREAD[formation]

    def drawn_up(self) -> Body:
        """A fresh body for its formation, squares and facing."""
        return arranged(self.shape * (self.formation == "shaped"), self.squares, self.facing)

    def adopt(self, order: Order) -> None:
        self.tactic, self.order, self.exposed_to = order.tactic, order, []

    @property
    def pool(self) -> Pool:
        """Counted in soldiers. Damage too small to remove one is kept in `carried`."""
        return Pool(self.soldiers, self.full_strength)

    def set_pool(self, left: int) -> None:
        self.conduct.lost += max(0, self.soldiers - left)
        self.soldiers = left
        self.shrink()

    def shrink(self) -> None:
        """Gives up the rearmost squares that its soldiers no longer fill."""
        filled = self.squares_in(self.formation)
        self.squares = min(self.squares or filled, filled)
        if self.squares:
            cells = placed(self.corner, self.body or self.drawn_up())
            self.at, self.body = lifted(foremost(cells, self.facing, self.squares))
        else:
            self.body = ()

    def stand_in(self, at: Cell) -> Self:
        """A copy to plan with, whose top left is there."""
        return self.model_copy(update={"at": at})

    @property
    def is_open(self) -> bool:
        return (self.parent if self.formation == "shaped" else self.formation) == "open"

    @property
    def defeated(self) -> bool:
        return not self.soldiers or bool(self.conditions and self.has("fled"))

    @property
    def corner(self) -> Cell:
        """Its top left. This is `at`, which is never None for an army."""
        assert self.at is not None
        return self.at

    @property
    def cells(self) -> Body:
        return placed(self.at, self.body) if self.at and not self.defeated else ()

    def tiles(self, board: Board) -> Body:
        return self.cells

    @property
    def fronts(self) -> tuple[Facing, ...]:
        return tuple(AHEAD) if self.formation == "hedgehog" else (self.facing,)

    @property
    def pace(self) -> int:
        return max(0, self.speed + sum(amount for amount, _ in self.bonuses("speed")))

    @property
    def backstep_feet(self) -> int:
        """How far it can withdraw without turning about."""
        return max(CELL_FEET, self.pace // 3)

    @property
    def reach_feet(self) -> int:
        """The furthest that one command can move it now."""
        if self.tactic == "withdrawal":
            return self.pace if self.conduct.actions >= ACTIONS else self.backstep_feet
        return self.pace * self.conduct.actions

    @property
    def has_standard(self) -> bool:
        return self.conduct.actions > 0 and not self.conduct.used_standard

    def spend_standard(self) -> None:
        self.conduct.actions = max(0, self.conduct.actions - 1)
        self.conduct.used_standard = True

    def phase_of(self, weapon: Weapon) -> Phase:
        if weapon == "spell":
            return self.spell.kind if self.spell else "ranged"
        return weapon

    def unable_to_use(self, weapon: Weapon) -> str | None:
        """Why it cannot attack that way, as words to follow its name."""
        if self.defeated or self.has("routing"):
            return "is out of the fight" if self.defeated else "is routing"
        if self.tactic == "retreat":
            return "makes no attacks while it retreats"
        if self.conduct.failed_retreat:
            return "tried to retreat, and makes no attacks this round"
        if weapon == "spell":
            return None if self.spell else "has no casters"
        if weapon == "ranged" and self.ranged is None:
            return "has no ranged attack"
        if weapon == "melee" and self.formation == "hedgehog" and "double" in self.traits:
            return "cannot use its double weapons in a hedgehog"
        return "is disarmed" if self.has("disarmed") else None

    @property
    def rooted(self) -> str | None:
        """Why it cannot move, as words to follow its name."""
        if self.formation == "hedgehog":
            return "cannot move in a hedgehog. Order another formation first"
        return self.pinned

    @property
    def pinned(self) -> str | None:
        """Why it can neither move nor change formation, as words to follow its name."""
        if self.conduct.held_fast:
            return "failed to withdraw, and cannot move this round"
        held = next(
            (name for name, effect in CONDITIONS.items() if effect.roots and self.has(name)), None
        )
        return held and f"is {held}, and cannot move this round"


class SkirmishOptions(TurnOptions):
    strike_back: bool = Field(
        False, description="An army that names no target fights a foe along its front"
    )
    mounted_charge: bool = Field(
        True, description="When a mounted army charges, its second rank strikes too"
    )
