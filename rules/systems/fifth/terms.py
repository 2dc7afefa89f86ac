"""The words of fifth edition: abilities, skills, conditions, sizes and damage types."""

from typing import Literal, get_args

from rules.state import stat_block

Ability = Literal["str", "dex", "con", "int", "wis", "cha"]
ABILITIES: tuple[Ability, ...] = get_args(Ability)
ABILITY_NAMES, SKILLS = stat_block.ABILITY_NAMES, stat_block.SKILLS
CONDITIONS = (
    *("blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated"),
    *("invisible", "paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned"),
    "unconscious",
)
DAMAGE_TYPES = (
    *("acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic", "piercing"),
    *("poison", "psychic", "radiant", "slashing", "thunder"),
)
Size = Literal["tiny", "small", "medium", "large", "huge", "gargantuan"]
SIZES: tuple[Size, ...] = get_args(Size)
Mastery = Literal["cleave", "graze", "nick", "push", "sap", "slow", "topple", "vex"]
MASTERIES: tuple[Mastery, ...] = get_args(Mastery)
Property = Literal["finesse", "light", "heavy", "thrown", "loading", "monk"]
Cost = Literal["action", "bonus_action", "reaction", "legendary", "free"]


def steps_reached(level: int, *levels: int) -> int:
    return sum(level >= each for each in levels)
