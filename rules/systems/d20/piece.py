"""A d20 piece, its attacks, and the table's options."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from rules.dice.notation import DiceText
from rules.geometry.areas import AreaText
from rules.geometry.space import Diagonal
from rules.scenario.amounts import is_negative
from rules.state.options import TurnOptions
from rules.state.pieces import Bonus, Count, Internal, Pooled, Running
from rules.tactics.attack_lines import NamedAttack, no_negative_damage
from rules.tactics.attack_terms import NotUnderstood, Term
from rules.tactics.health import Pool
from rules.tactics.state import Creature
from rules.words import fold, pick, quoted

ACTIONS = 2
DEFAULT_HP = 10
Feet = Annotated[int, Field(ge=0, le=1000)]
Reach = Annotated[int, Field(ge=0, le=60)]
NOT_A_CURE = no_negative_damage("give an attack like `Cure: heals 1d8+3`, or use `/gm heal`")
COMMON_ATTACKS = ("melee", "ranged", "trip", "disarm")
ADVICE = {
    "ac, armor, armour, armor class, armour class, defence": (
        "d20 uses `defense`: Defense is 10 + `defense` + `dex`, so for AC 15 write defense:5."
    ),
    "attack, atk, to hit, attack bonus, bab, thac0, prof, proficiency": (
        "d20 uses `melee` and `ranged` for bonuses to hit, and `attacks` for named attacks."
    ),
    "weapon, weapons, spell, spells, heal, healing": (
        'd20 uses `attacks`, like attacks:"Longsword +5 1d8+3; Cure: heals 1d8+3".'
    ),
    "init, initiative bonus, dexterity, agility": (
        "d20 uses `dex`, a modifier like 2, which adds to initiative and Defense."
    ),
    "str, strength": "d20 uses `melee` to hit, `effect` to harm, and `maneuver` to wrestle.",
    "con, constitution, fort, fortitude, save, saves": "d20 uses `toughness` to resist harm.",
    "health, hit points, hitpoints, temp hp": (
        "d20 uses `toughness`, or `hp` when the option `harm` is `hit_points`."
    ),
    "dmg": "d20 uses `effect`, or `damage` when the option `harm` is `hit_points`.",
    "move, movement": "d20 uses `speed`, in feet.",
    "int, intelligence, wis, wisdom, cha, charisma, level, class, race, cr, xp": (
        "d20 has no use for it, so leave it out."
    ),
}


class Attack(NamedAttack):
    """An attack, or with `heal` a cure. What it leaves out, it takes from its owner's sheet."""

    examples = (
        "Longsword +5 1d8+3 slashing",
        "Bow +4, range 80, effect 3",
        "Cure: heals 1d8+3",
    )

    range: Literal["touch", "ranged", "perception"] = "touch"
    bonus: Bonus | None = None
    effect: Bonus | None = None
    damage: Annotated[DiceText | None, NOT_A_CURE] = None
    reach: Reach | None = None
    increment: Annotated[int, Field(ge=5, le=5000)] | None = None
    area: AreaText | None = None
    requires_combat_advantage: bool = False
    surprise: bool = False
    special: Literal["trip", "disarm"] | None = None
    heal: DiceText | None = None

    @model_validator(mode="after")
    def _only_heals(self) -> Self:
        if self.heal is None:
            return self
        if is_negative(self.heal):
            raise ValueError("write what it heals with no minus sign")
        if fold(self.name) in COMMON_ATTACKS:
            raise ValueError(f"{self.name} is a common attack, so give the cure another name")
        harms = (self.damage, self.area, self.special, self.surprise)
        if any(harms) or self.requires_combat_advantage or {self.bonus, self.effect} != {None}:
            raise ValueError(f"{self.name} heals one piece, so it takes only a reach or a range")
        return self

    @model_validator(mode="after")
    def _melee_stays_plain(self) -> Self:
        if fold(self.name) == "melee" and not self.plain:
            raise ValueError("an attack called melee is a touch attack on one foe")
        return self

    @property
    def plain(self) -> bool:
        """A melee attack on one foe. An attack of opportunity must be one of these."""
        return self.range == "touch" and not self.area and not self.special

    def beyond_range(self, feet: float) -> str | None:
        """The refusal, if that distance is past its `long_range`."""
        if self.long_range is None or feet <= self.long_range:
            return None
        return f"That is {feet:g} ft away, and {self.name} goes {self.long_range:g} ft at most."

    @classmethod
    def fields_from(cls, terms: dict[str, Term]) -> dict[str, Any]:
        fields: dict[str, Any] = {key: term.value for key, term in terms.items()}
        if roll := fields.pop("roll", None):
            if not (bonus := re.fullmatch(r"1?d20([-+]\d+)?|([-+]?\d+)", roll)):
                raise NotUnderstood(f"{quoted(roll)} must be one bonus to a d20, like +5")
            fields["bonus"] = bonus[1] or bonus[2] or 0
        if "range" in fields:
            fields["increment"] = fields.pop("range")
        at_a_distance = "increment" in fields or ("area" in fields and "reach" not in fields)
        kind = fields.pop("kind", "ranged" if at_a_distance else "touch").replace("melee", "touch")
        if clash := terms.get("range" if kind == "touch" else "reach"):
            both = f"{quoted(terms['kind'].written)} and {quoted(clash.written)}"
            raise NotUnderstood(f"{both} do not go together: make them two attacks")
        flags = {key: True for key in ("surprise", "requires_combat_advantage") if key in fields}
        return fields | flags | {"range": kind}

    def phrases(self) -> list[str | None]:
        implied = "ranged" if self.increment else None if self.area else "touch"
        return [
            self.heal and f"heals {self.heal}",
            None if self.bonus is None else f"{self.bonus:+} to hit",
            self.damage_phrase(),
            None if self.effect is None else f"effect {self.effect}",
            None if self.range == implied else self.range,
            None if self.reach is None else f"reach {self.reach}",
            self.range_phrase(self.increment),
            self.area,
            self.special,
            "surprise" if self.surprise else None,
            "requires advantage" if self.requires_combat_advantage else None,
        ]


class Fighter(Creature):
    evident = ("size", "reach")
    foreign_fields = {name: text for names, text in ADVICE.items() for name in names.split(", ")}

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
    damage: Annotated[DiceText, NOT_A_CURE] = "1d6"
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

    def fill_pools(self) -> None:
        self.set_pool(self.pool.left)

    @property
    def threat_reach(self) -> int:
        if not self.attacks:
            return self.reach
        return max(self.reach_of(attack) for attack in self.all_attacks if attack.range == "touch")

    def reach_of(self, attack: Attack) -> int:
        return self.reach if attack.reach is None else attack.reach

    @property
    def all_attacks(self) -> list[Attack]:
        """The common attacks, then its own, less cures. Its own replace those of the same name."""
        common = [MELEE, *([RANGED] if self.ranged is not None else []), TRIP, DISARM]
        own = [attack for attack in self.attacks if not attack.heal]
        return list({fold(attack.name): attack for attack in [*common, *own]}.values())

    @property
    def cures(self) -> list[Attack]:
        return [attack for attack in self.attacks if attack.heal]

    def attack_named(self, text: str) -> Attack:
        attacks = {attack.name: attack for attack in self.all_attacks + self.cures}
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
