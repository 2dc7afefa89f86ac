"""A d20 piece, its attacks, and the table's options."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from rules.dice.notation import DiceText
from rules.geometry.areas import AreaText
from rules.geometry.space import Diagonal
from rules.model import Model
from rules.state.options import TurnOptions
from rules.state.pieces import Bonus, Count, Internal, Name, Pooled, Running
from rules.tactics.health import Pool
from rules.tactics.state import Creature
from rules.words import fold, pick

ACTIONS = 2
DEFAULT_HP = 10
Feet = Annotated[int, Field(ge=0, le=1000)]
Reach = Annotated[int, Field(ge=0, le=60)]


class Attack(Model):
    """What an attack leaves out, it takes from its owner's sheet."""

    name: Name
    range: Literal["touch", "ranged", "perception"] = "touch"
    bonus: Bonus | None = None
    effect: Bonus | None = None
    damage: DiceText | None = None
    reach: Reach | None = None
    increment: Annotated[int, Field(ge=5, le=5000)] | None = None
    area: AreaText | None = None
    requires_combat_advantage: bool = False
    surprise: bool = False
    special: Literal["trip", "disarm"] | None = None

    @model_validator(mode="after")
    def _melee_stays_plain(self) -> Self:
        if fold(self.name) == "melee" and not self.plain:
            raise ValueError("an attack called melee is a touch attack on one foe")
        return self

    @property
    def plain(self) -> bool:
        """One blow at one foe, which is all that an attack of opportunity can be."""
        return self.range == "touch" and not self.area and not self.special


class Fighter(Creature):
    evident = ("size", "reach")

    speed: Feet = 30
    reach: Reach = 5
    melee: Bonus = 0
    ranged: Bonus | None = None
    range: Annotated[int, Field(ge=5, le=5000)] = 60
    defense: Bonus = 0
    dex: Bonus = 0
    toughness: Bonus = 0
    effect: Bonus = 0
    maneuver: Bonus = 0
    hero_dice: Annotated[Count, Pooled] = 0
    opportunities: Count = 1
    sneak_attack: Bonus = 0
    fly: Feet | None = None
    darkvision: bool = False
    hp: Annotated[Count | None, Pooled] = None
    max_hp: Annotated[Count | None, Pooled] = None
    damage: DiceText = "1d6"
    attacks: Annotated[list[Attack], Field(max_length=20)] = []
    actions: Annotated[int, Field(ge=0, le=20), Running, Pooled] = 0
    injuries: Annotated[Count, Running, Pooled] = 0
    used_fast_maneuver: Annotated[bool, Internal] = False
    # Whether it was stunned or tripped during its present move or action, which spoils that.
    reeling: Annotated[bool, Internal] = False
    # Whether it has yet to take its first turn.
    unready: Annotated[bool, Internal] = False

    @model_validator(mode="before")
    @classmethod
    def _fly_at_walking_speed(cls, values: Any) -> Any:
        word = str(values.get("fly")).lower() if isinstance(values, dict) else ""
        if word in ("true", "yes", "on"):
            return values | {"fly": values.get("speed", cls.model_fields["speed"].default)}
        if word in ("false", "no", "off"):
            return values | {"fly": None}
        return values

    @model_validator(mode="after")
    def _tidy(self) -> Self:
        if self.hp is not None:
            self.max_hp = max(self.hp, self.max_hp or 0)
        if len({fold(attack.name) for attack in self.attacks}) < len(self.attacks):
            raise ValueError("two of its attacks have the same name")
        return self

    @property
    def defeated(self) -> bool:
        return self.has("helpless")

    @property
    def pool(self) -> Pool:
        full = self.max_hp or DEFAULT_HP
        return Pool(full if self.hp is None else self.hp, full)

    def set_pool(self, left: int) -> None:
        self.hp, self.max_hp = left, self.pool.full

    def current(self, stat: str) -> int:
        return {"hp": self.pool.left, "max_hp": self.pool.full}.get(stat, super().current(stat))

    @property
    def threat_reach(self) -> int:
        if not self.attacks:
            return self.reach
        return max(self.reach_of(attack) for attack in self.all_attacks if attack.range == "touch")

    def reach_of(self, attack: Attack) -> int:
        return self.reach if attack.reach is None else attack.reach

    @property
    def all_attacks(self) -> list[Attack]:
        """The common attacks, then its own. Its own replaces a common one of the same name."""
        common = [MELEE, *([RANGED] if self.ranged is not None else []), TRIP, DISARM]
        return list({fold(attack.name): attack for attack in [*common, *self.attacks]}.values())

    def attack_named(self, text: str) -> Attack:
        attacks = {attack.name: attack for attack in self.all_attacks}
        return attacks[pick(text, attacks, f"attack of {self.name}'s called")]


MELEE = Attack(name="melee")
RANGED = Attack(name="ranged", range="ranged")
TRIP = Attack(name="trip", special="trip")
DISARM = Attack(name="disarm", special="disarm")


class D20Options(TurnOptions):
    combat_advantage: bool = Field(True, description="Combat advantage, and all that rests on it")
    movement_trigger: bool = Field(True, description="Full pace through threat gives advantage")
    risky_trigger: bool = Field(True, description="A risky action under threat gives advantage")
    attacks_of_opportunity: bool = Field(True, description="Openings draw a free melee attack")
    reaction_attacks: bool = Field(True, description="A Hero Die buys an action on a foe's turn")
    flat_footed_start: bool = Field(False, description="All are flat-footed until their first turn")
    diagonal: Diagonal = Field(
        "double", description="A diagonal step is 10 ft, 5 ft, or 5 and 10 by turns"
    )
    harm: Literal["toughness", "hit_points"] = Field(
        "toughness", description="Hits roll against Toughness, or take off hit points"
    )
