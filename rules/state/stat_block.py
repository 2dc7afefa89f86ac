"""A d20-style creature as a file describes it, before any system makes a piece of it.

A figure that the file does not give is None or empty. Lengths are in feet. Keys and damage types
are in lower case, and names keep the file's spelling.
"""

from typing import Any, Literal, NamedTuple, get_args

from rules.model import Model

Ability = Literal["str", "dex", "con", "int", "wis", "cha"]
Size = Literal["tiny", "small", "medium", "large", "huge", "gargantuan"]
Section = Literal["traits", "actions", "bonus actions", "reactions", "legendary actions"]
ABILITIES: tuple[Ability, ...] = get_args(Ability)
SIZES: tuple[Size, ...] = get_args(Size)
SECTIONS: tuple[Section, ...] = get_args(Section)
ABILITY_NAMES: dict[Ability, str] = {
    "str": "Strength",
    "dex": "Dexterity",
    "con": "Constitution",
    "int": "Intelligence",
    "wis": "Wisdom",
    "cha": "Charisma",
}
SKILLS: dict[str, Ability] = {
    "acrobatics": "dex",
    "animal handling": "wis",
    "arcana": "int",
    "athletics": "str",
    "deception": "cha",
    "history": "int",
    "insight": "wis",
    "intimidation": "cha",
    "investigation": "int",
    "medicine": "wis",
    "nature": "int",
    "perception": "wis",
    "performance": "cha",
    "persuasion": "cha",
    "religion": "int",
    "sleight of hand": "dex",
    "stealth": "dex",
    "survival": "wis",
}


class Damage(Model):
    """`dice` is like `1d8+3`, or a plain number. `type` is like `slashing`, or empty."""

    dice: str
    type: str = ""


class SheetAttack(Model):
    """An attack that the file gives as figures. A thrown weapon has a reach and a range."""

    name: str
    bonus: int
    damage: list[Damage] = []
    reach: int | None = None
    range: int | None = None
    long_range: int | None = None
    # Like `finesse`, `light` and `two-handed`.
    properties: list[str] = []
    # Set only if the creature can use it.
    mastery: str | None = None


class Entry(Model):
    """A named paragraph, as plain text on one line, with no Markdown or HTML.

    The name keeps its brackets, as in `Fire Breath (Recharge 5-6)`. Minus signs, dashes between
    numbers and apostrophes are ASCII.
    """

    section: Section
    name: str
    text: str


class StatBlock(Model):
    """A monster's attacks are usually prose in `entries`, and a character's are in `attacks`.

    No attack is in both.
    """

    name: str
    # A player's character, as opposed to a monster.
    is_character: bool = False
    level: int | None = None
    # Levels by class, like {"fighter": 5}.
    classes: dict[str, int] = {}
    # Like `1/4`.
    challenge: str | None = None
    proficiency: int | None = None
    # Like `humanoid`, without its tags.
    type: str | None = None
    size: Size | None = None
    ac: int | None = None
    # The maximum.
    hp: int | None = None
    # By `walk`, `fly`, `swim`, `climb` and `burrow`.
    speeds: dict[str, int] = {}
    hover: bool = False
    scores: dict[Ability, int] = {}
    # Saves, skills (like `sleight of hand`) and initiative are total bonuses.
    saves: dict[Ability, int] = {}
    skills: dict[str, int] = {}
    initiative: int | None = None
    # Each is a damage type, with any qualifier: `slashing from nonmagical attacks`.
    resistances: list[str] = []
    immunities: list[str] = []
    vulnerabilities: list[str] = []
    condition_immunities: list[str] = []
    # By `darkvision`, `blindsight`, `tremorsense` and `truesight`.
    senses: dict[str, int] = {}
    passive_perception: int | None = None
    attacks: list[SheetAttack] = []
    # With Extra Attack. A monster's Multiattack is an entry.
    attacks_per_action: int | None = None
    # A monster's spells are usually prose in `entries`.
    spells: list[str] = []
    # From level 1 up.
    slots: list[int] = []
    spell_dc: int | None = None
    spell_attack: int | None = None
    spell_mod: int | None = None
    # The names of a character's class features, feats and species traits.
    features: list[str] = []
    entries: list[Entry] = []
    # Legendary actions in a round.
    legendary_uses: int | None = None


class Conversion(NamedTuple):
    """What a system makes of a stat block.

    `fields` are for `make_piece`, without the name. `left_out` names what the piece lacks, in
    short phrases like `swim speed`. `notes` are whole sentences, about anything that was assumed.
    """

    fields: dict[str, Any]
    left_out: list[str]
    notes: list[str]


def modifier(score: int) -> int:
    return (score - 10) // 2
