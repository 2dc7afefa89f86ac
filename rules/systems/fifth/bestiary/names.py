"""Finds a monster by what people type: any case, a plural, a number after it, or its 2014 name."""

import difflib
import re
from functools import cache

from rules.systems.fifth.bestiary import srd
from rules.words import fold

# The 2014 names, and short names, of monsters that the 2024 rules call something else.
OTHER_NAMES = {
    "Acolyte": "Priest Acolyte",
    "Androsphinx": "Sphinx of Valor",
    "Azer": "Azer Sentinel",
    "Bugbear": "Bugbear Warrior",
    "Centaur": "Centaur Trooper",
    "Cult Fanatic": "Cultist Fanatic",
    "Flying Sword": "Animated Flying Sword",
    "Giant Poisonous Snake": "Giant Venomous Snake",
    "Gnoll": "Gnoll Warrior",
    "Goblin": "Goblin Warrior",
    "Gynosphinx": "Sphinx of Lore",
    "Half-Red Dragon Veteran": "Half-Dragon",
    "Hobgoblin": "Hobgoblin Warrior",
    "Horse": "Riding Horse",
    "Kobold": "Kobold Warrior",
    "Merfolk": "Merfolk Skirmisher",
    "Minotaur": "Minotaur of Baphomet",
    "Poisonous Snake": "Venomous Snake",
    "Quipper": "Piranha",
    "Rug of Smothering": "Animated Rug of Smothering",
    "Sahuagin": "Sahuagin Warrior",
    "Shrieker": "Shrieker Fungus",
    "Spectre": "Specter",
    "Swarm of Poisonous Snakes": "Swarm of Venomous Snakes",
    "Swarm of Quippers": "Swarm of Piranhas",
    "T-Rex": "Tyrannosaurus Rex",
    "Thug": "Tough",
    "Tribal Warrior": "Warrior Infantry",
    "Tyrannosaurus": "Tyrannosaurus Rex",
    "Veteran": "Warrior Veteran",
}
# Monsters that people ask for and the source lacks, each with the nearest stat block that it has.
STAND_INS = {
    "drow": "Priest Acolyte",
    "duergar": "Spy",
    "lizardfolk": "Scout",
    "orc": "Tough",
}
PLURALS = (("ves", "f"), ("ies", "y"), ("es", ""), ("s", ""), ("i", "us"))
# What tells copies apart: Goblin2, Goblin #2 or Goblin B.
COPY_MARK = re.compile(r"\s*#?\d+$|\s+[A-Za-z]$")
MOST_SUGGESTED = 6


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", fold(name))


@cache
def _by_key() -> dict[str, str]:
    names = {**OTHER_NAMES, **{name: name for name in srd.monsters()}}
    return {_key(typed): name for typed, name in names.items()}


def _singulars(text: str) -> list[str]:
    """The text as typed, and then with each way of making it singular."""
    case = str.upper if text.isupper() else str.lower
    ends = (pair for pair in PLURALS if text.lower().endswith(pair[0]))
    swarm = re.sub(r"(?i)^(swarm)s\b", r"\1", text)
    return [text, *(text[: -len(end)] + case(one) for end, one in ends), swarm]


def _spellings(text: str) -> list[str]:
    return [_key(each) for each in _singulars(COPY_MARK.sub("", text.strip()))]


def singular_name(text: str) -> str | None:
    """In the spelling that was typed. None unless all of the text is a monster's name."""
    return next((each for each in _singulars(text) if _key(each) in _by_key()), None)


def find_monster(text: str) -> str | None:
    """The bestiary's name for what the text plainly means. A near miss is never taken."""
    return next((_by_key()[key] for key in _spellings(text) if key in _by_key()), None)


def near_names(text: str) -> list[str]:
    """Monsters with all of the text's words, or else with a like spelling or one of its words."""
    spellings = _spellings(text)
    if stand_ins := [STAND_INS[key] for key in spellings if key in STAND_INS]:
        return stand_ins[:1]
    words = {word.removesuffix("s") for word in fold(text).split()} - {"of", "the"}
    shared = {name: len(words & set(fold(name).split())) for name in srd.monsters()}
    whole = [name for name, count in shared.items() if words and count == len(words)]
    close = difflib.get_close_matches(spellings[0], _by_key(), n=3, cutoff=0.75)
    partly = sorted((name for name in shared if shared[name]), key=lambda name: -shared[name])
    found = whole or [_by_key()[key] for key in close] or partly
    return list(dict.fromkeys(found))[:MOST_SUGGESTED]
