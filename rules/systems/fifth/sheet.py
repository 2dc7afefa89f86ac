"""The fields of a fifth edition sheet, apart from its six scores."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from rules.state.pieces import Bonus, Count, Name, Pooled, Running
from rules.systems.fifth.effects import Note
from rules.systems.fifth.entries import Attack, Routine, Spell
from rules.systems.fifth.terms import ABILITY_NAMES, Ability
from rules.tactics.state import Creature
from rules.words import fold

Word = Annotated[Name, BeforeValidator(lambda v: fold(v) if isinstance(v, str) else v)]
Feature = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
Slots = Annotated[list[Annotated[int, Field(ge=0, le=20)]], Field(max_length=9)]


def _as_text(value: Any) -> Any:
    return str(value) if type(value) in (int, float) else value


def _ability(name: Any) -> Any:
    """`Dexterity` and `DEX` are `dex`."""
    full = {fold(long): short for short, long in ABILITY_NAMES.items()}
    return full.get(fold(name), fold(name)) if isinstance(name, str) else name


def _named(entries: Any) -> Any:
    if not isinstance(entries, list):
        return entries
    return [{"name": entry} if isinstance(entry, str) else entry for entry in entries]


class Sheet(Creature):
    """It holds all of its own figures, so a stored game never depends on the bestiary.

    monster: the bestiary's name for it. level: a character's, or a monster's caster level.
    proficiency: by default, the bonus of its level. initiative_bonus: by default, from `dex`.
    saves, skills: total bonuses. Those left out use the ability's modifier.
    immune: damage types and conditions.
    attacks: every action, bonus action, reaction and legendary action but its spells.
    slots: those left, from level 1. `max_hp` and `max_slots` default to what it starts with.
    features: names, some with an amount: `Pack Tactics`, `Legendary Resistance 3`,
        `Regeneration 10 (acid, fire)`, `Sneak Attack 2d6`, `Potion of Healing 2`.
    notes: its traits that are left to the GM, each with its name.
    """

    evident = ("size",)

    monster: Annotated[str, StringConstraints(max_length=60)] | None = None
    level: Annotated[int, Field(ge=1, le=30)] = 1
    cr: Annotated[str, StringConstraints(max_length=4), BeforeValidator(_as_text)] | None = None
    type: Word = "humanoid"
    ac: Count = 10
    hp: Annotated[Count, Pooled] = 10
    max_hp: Count = 10
    temp_hp: Annotated[Count, Pooled] = 0
    hit_die: Annotated[int, Field(ge=4, le=20)] = 8
    speed: Count = 30
    fly: Count = 0
    hover: bool = False
    darkvision: Count = 0
    blindsight: Count = 0
    truesight: Count = 0
    proficiency: Bonus | None = None
    initiative_bonus: Bonus | None = None
    saves: dict[Annotated[Ability, BeforeValidator(_ability)], Bonus] = {}
    skills: Annotated[dict[Word, Bonus], Field(max_length=30)] = {}
    resist: Annotated[list[Word], Field(max_length=30)] = []
    immune: Annotated[list[Word], Field(max_length=30)] = []
    vulnerable: Annotated[list[Word], Field(max_length=30)] = []
    attacks: Annotated[list[Attack], Field(max_length=40)] = []
    attacks_per_action: Annotated[int, Field(ge=1, le=12)] = 1
    multiattack: Annotated[list[Routine], Field(max_length=8)] = []
    legendary_actions: Annotated[int, Field(ge=0, le=9)] = 0
    spells: Annotated[list[Spell], BeforeValidator(_named), Field(max_length=100)] = []
    slots: Slots = []
    max_slots: Slots = []
    spell_dc: Count | None = None
    spell_attack: Bonus | None = None
    spell_mod: Bonus | None = None
    features: Annotated[list[Feature], Field(max_length=60)] = []
    notes: Annotated[list[Note], Field(max_length=40)] = []

    exhaustion: Annotated[int, Field(ge=0, le=6), Running, Pooled] = 0
    death_successes: Annotated[int, Field(ge=0, le=3), Running] = 0
    death_failures: Annotated[int, Field(ge=0, le=3), Running] = 0
    dead: Annotated[bool, Running] = False
    movement: Annotated[int | float, Field(ge=0, le=99_999), Running] = 0
    action: Annotated[int, Field(ge=0, le=9), Running] = 0
    bonus_action: Annotated[int, Field(ge=0, le=9), Running] = 0
    reaction: Annotated[int, Field(ge=0, le=9), Running] = 1

    @model_validator(mode="after")
    def _fill_maximums(self) -> Self:
        given = set(self.model_fields_set)
        if "max_hp" not in given:
            self.max_hp = max(1, self.hp)
        if "hp" not in given:
            self.hp = 0 if self.dead else self.max_hp
        if "max_slots" not in given:
            self.max_slots = list(self.slots)
        return self
