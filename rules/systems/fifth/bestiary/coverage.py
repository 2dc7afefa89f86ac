"""Counts how much of the bestiary plays with no GM."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from rules.state.stat_block import Entry
from rules.systems.fifth.bestiary import srd
from rules.systems.fifth.bestiary.actions import read_heading
from rules.systems.fifth.bestiary.monsters import monster_fields, stat_block
from rules.systems.fifth.bestiary.wording import CONDITION, DICE, Fields, every, find

# An entry that rolls, wherever in its prose it does so.
ROLLS = r"Attack Roll:|Saving Throw:"
# In a note, these show that the GM must apply damage, give or end a condition, or change a roll.
UNAPPLIED = (
    rf"{DICE}|\b(?:takes?|deals?|dealing|halves|reduces|equal to)\b[^.]*(?<! no) damage"
    rf"|\b(?:has|have|with|give it) the {CONDITION}|\bis {CONDITION} until"
    r"|\b(?:dis)?advantage\b|\bautomatically\b|\bcan make one [\w ]+? attack"
)


class Verdict(NamedTuple):
    """`miss` says why the entry needs the GM. `note` is all that is left to the GM."""

    monster: str
    entry: str
    miss: str
    note: str


def actions() -> Iterator[Verdict]:
    """Every action, bonus action, reaction and legendary action with an attack roll or a save."""
    for name in srd.monsters():
        deeds = {deed["name"]: deed for deed in monster_fields(name).get("attacks", ())}
        for entry in stat_block(name).entries:
            if entry.section != "traits" and find(ROLLS, entry.text):
                deed = deeds[read_heading(entry)["name"]]
                yield Verdict(name, deed["name"], unapplied(entry, deed), deed.get("note", ""))


def unapplied(entry: Entry, deed: Fields) -> str:
    """The first die, damage or condition in the entry's prose that the deed does not apply."""
    if not deed.keys() & {"bonus", "save"}:
        return "its roll"
    applied = json.dumps({key: deed[key] for key in deed.keys() - {"name", "note", "roll"}})
    named = (words.replace(" ", "") for words in every(rf"{DICE}|{CONDITION}", entry.text))
    missing = next((words for words in named if words not in applied), None)
    left = find(UNAPPLIED, deed.get("note", ""))
    return missing or (left[0] if left else "")


def multiattacks() -> Iterator[Verdict]:
    """One counts only if its routines say all that its prose does."""
    for name in srd.monsters():
        fields = monster_fields(name)
        for entry in stat_block(name).entries:
            if entry.name.startswith("Multiattack"):
                note = next((n for n in fields.get("notes", ()) if n.startswith(entry.name)), "")
                yield Verdict(name, "Multiattack", note.partition(": ")[2], note)


def report(*, misses: bool) -> list[str]:
    rolls, routines = list(actions()), list(multiattacks())
    lines = [
        f"{len(srd.monsters())} monsters.",
        _share(
            [not each.miss for each in rolls],
            "attack and saving-throw actions need no GM for dice, damage and standard conditions",
        ),
        _share([not each.note for each in rolls], "leave nothing at all to the GM"),
        _share([not each.miss for each in routines], "multiattacks are enforced"),
    ]
    if misses:
        lines += [f"{v.monster}, {v.entry}: {v.miss}" for v in (*rolls, *routines) if v.miss]
    return lines


def _share(results: list[bool], words: str) -> str:
    return f"{sum(results)} of {len(results)} ({sum(results) / len(results):.1%}) {words}."
