"""Reads the entries with which a monster casts spells."""

import re
from dataclasses import dataclass, field
from functools import cache

from rules.systems.fifth.bestiary import srd
from rules.systems.fifth.bestiary.wording import (
    ABILITY,
    USER,
    Fields,
    NotUnderstood,
    find,
    read_ability,
    whole,
)
from rules.words import fold

HEADING = re.compile(
    r"(At will|Cantrips(?: \(at will\))?|\d/day(?: each)?"
    r"|\d(?:st|nd|rd|th)[- ]level \(\d slots?\)):",
    re.IGNORECASE,
)
# A comma or an "or" between spells, but not inside brackets.
BETWEEN_SPELLS = r"(?:,? or |, )(?![^(]*\))"
# Many spells are printed with a wizard's name in front, which the source leaves off.
OWNER = r"^\w+'s "
CASTS = (
    rf"{USER} (?:can innately cast|casts|uses Spellcasting to cast) "
    r"(?:the )?(?P<spells>.+?)(?: spell)?"
    r"(?P<self> on itself)?(?P<twice> twice)?(?: in response to (?:the|that) spell's trigger)?"
    r"(?:, (?:requiring|using) [^.]*?(?:Spellcasting|ability(?: \([^)]*\))?))?"
    r"(?:\.|(?P<also>, and [^.]+\.))(?P<more>.*)"
)


@dataclass
class Casting:
    """`figures` has the piece's `spell_dc` and `spell_attack`, where the prose gives them."""

    spells: list[Fields] = field(default_factory=list)
    slots: dict[int, int] = field(default_factory=dict)
    figures: Fields = field(default_factory=dict)
    ability: str | None = None
    notes: list[str] = field(default_factory=list)


@cache
def _spell_names() -> dict[str, str]:
    return {fold(name): name for name in srd.spells()}


def find_spell(text: str) -> str | None:
    """The source's name for a spell."""
    key = fold(text.replace("’", "'"))
    return _spell_names().get(key) or _spell_names().get(re.sub(OWNER, "", key))


def is_spell_list(text: str) -> bool:
    return bool(HEADING.search(text))


def read_spell_list(text: str) -> Casting:
    opening, *lists = HEADING.split(text)
    casting = _with_figures(opening)
    if level := find(r"(\d{1,2})(?:st|nd|rd|th)-level spellcaster", opening):
        casting.figures["level"] = int(level[1])
    for heading, names in zip(lists[::2], lists[1::2], strict=True):
        limit: Fields = {"at_will": True}
        if slots := whole(r"(\d).*\((\d) slots?\)", heading):
            casting.slots[int(slots[1])], limit = int(slots[2]), {}
        elif heading[0].isdigit():
            limit = {"uses": int(heading[0])}
        for words in re.split(BETWEEN_SPELLS, names.strip(" .•")):
            try:
                casting.spells.append(_spell(words, casting.notes) | limit)
            except NotUnderstood:
                casting.notes.append(f"{heading}: {words}.")
    return casting


def read_casts(text: str) -> Casting:
    """For an entry that casts one spell, or one of a few."""
    found = whole(CASTS, text)
    if found is None:
        raise NotUnderstood
    casting = _with_figures(text)
    casting.spells = [_spell(w, casting.notes) for w in re.split(BETWEEN_SPELLS, found["spells"])]
    if found["twice"]:
        casting.notes.append("One use casts it twice. The second casting is left to the GM.")
    if found["self"]:
        casting.notes.append("On itself only.")
    if rest := f"{(found['also'] or '').removeprefix(', and ')}{found['more']}".strip():
        casting.notes.append(rest[0].upper() + rest[1:])
    return casting


def _with_figures(text: str) -> Casting:
    casting = Casting()
    if dc := find(r"spell save DC (\d{1,2})", text):
        casting.figures["spell_dc"] = int(dc[1])
    if attack := find(r"([-+]\d{1,2}) to hit with spell attacks", text):
        casting.figures["spell_attack"] = int(attack[1])
    if ability := find(ABILITY, text):
        casting.ability = read_ability(ability[0])
    return casting


def _spell(words: str, notes: list[str]) -> Fields:
    found = whole(r"([^(]+?)\*?(?: \((.*)\))?\*?", words.strip())
    name = found and find_spell(found[1])
    if not found or not name:
        raise NotUnderstood
    if level := whole(r"level (\d) version", found[2] or ""):
        return {"name": name, "level": int(level[1])}
    if found[2]:
        notes.append(f"{name}: {found[2]}.")
    return {"name": name}
