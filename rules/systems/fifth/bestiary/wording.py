"""The patterns that stat blocks are written in, and readers for the smallest of them."""

import re
from typing import Any

from rules.systems.fifth.terms import ABILITY_NAMES, CONDITIONS, DAMAGE_TYPES, SIZES

# A deed, an effect or a status, as the fields that it will be validated from.
Fields = dict[str, Any]

CREATURE_TYPES = (
    *("aberration", "beast", "celestial", "construct", "dragon", "elemental", "fey", "fiend"),
    *("giant", "humanoid", "monstrosity", "ooze", "plant", "undead"),
)
NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

ABILITY = f"(?:{'|'.join(ABILITY_NAMES.values())})"
CONDITION = rf"(?:{'|'.join(CONDITIONS)})\b"
CONDITION_LIST = rf"{CONDITION}(?:(?:,? and |, ){CONDITION})*"
CREATURE_TYPE = rf"(?:{'|'.join(CREATURE_TYPES)})\b"
DAMAGE_TYPE = f"(?:{'|'.join(DAMAGE_TYPES)})"
SIZE = f"(?:{'|'.join(SIZES)})"
NUMBER = rf"(?:{'|'.join(NUMBERS)}|\d{{1,2}})\b"
FEET = r"(?:feet|ft\b\.?)"
DICE = r"\d{1,3}d\d{1,3}(?: ?[-+] ?\d{1,3})?"
# Like `7 (2d4 + 2)`, `2d4 + 2` or `1`.
AMOUNT = rf"(?:\d{{1,4}} ?\({DICE}\)|{DICE}|\d{{1,4}})"
# `chosen` stands for a type that is picked when the deed is used.
ONE_DAMAGE = rf"{AMOUNT} (?:(?:{DAMAGE_TYPE}|chosen) )?damage"
DAMAGE = rf"{ONE_DAMAGE}(?:,? (?:plus|and) {ONE_DAMAGE})*"
TARGET = r"(?:the target|the creature|that creature|a creature|a target|it)"
# The stat block's own creature, like `the goblin` or `the pit fiend`.
USER = r"(?:the (?!target|creature)[\w-]+(?: [\w-]+)??)"


class NotUnderstood(Exception):
    """The prose is left to the GM, as a note."""


def whole(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.IGNORECASE)


def start(pattern: str, text: str) -> re.Match[str] | None:
    return re.match(pattern, text, re.IGNORECASE)


def find(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.IGNORECASE)


def every(pattern: str, text: str) -> list[str]:
    """All matches, in lower case."""
    return [found.lower() for found in re.findall(pattern, text, re.IGNORECASE)]


def sentences(text: str) -> list[str]:
    """Each without its full stop."""
    parts = re.split(r"(?<=\.) (?=[A-Z0-9•])", text.strip())
    return [part.removesuffix(".") for part in parts if part.strip(". ")]


def read_number(word: str) -> int:
    return int(word) if word.isdigit() else NUMBERS.index(word.lower()) + 1


def read_ability(name: str) -> str:
    return name[:3].lower()


def read_amount(text: str) -> str:
    """`7 (2d4 + 2)` as `2d4+2`."""
    dice = find(DICE, text)
    return dice[0].replace(" ", "") if dice else text.split()[0]


def read_damage(text: str) -> str:
    """`7 (2d6) Fire damage plus 1 Cold damage` as `2d6 fire + 1 cold`."""
    parts = every(ONE_DAMAGE, text)
    return " + ".join(" ".join([read_amount(p), *every(r"\b[a-z]+(?= damage)", p)]) for p in parts)
