"""Reads one entry of a stat block into a deed. What it cannot read is the deed's `note`."""

import re
from contextlib import suppress

from pydantic import ValidationError

from rules.state.stat_block import Entry
from rules.systems.fifth.bestiary.multiattack import Names
from rules.systems.fifth.bestiary.rolls import read_roll, without_round_limit
from rules.systems.fifth.bestiary.targets import read_area
from rules.systems.fifth.bestiary.wording import (
    DAMAGE_TYPE,
    FEET,
    USER,
    Fields,
    NotUnderstood,
    find,
    read_amount,
    whole,
)
from rules.systems.fifth.entries import Attack
from rules.words import clipped

COSTS = {"bonus actions": "bonus_action", "reactions": "reaction", "legendary actions": "legendary"}
LONGEST_NAME, LONGEST_NOTE = 32, 1500
# No published entry is this long, and the patterns would be slow on one.
LONGEST_PARSED = 2500
MOVE = rf"(?P<move>{USER} (?:moves|can teleport) up to [^,.]+), and it"
PERFORMS = (
    rf"(?:{MOVE}|{USER}) (?:makes (?:one|an?) (?P<attack>[\w ]+?) attack"
    r"|makes one attack with (?P<weapon>[\w ]+)|uses (?P<other>[\w ]+))\."
)
# Magic that only cures or ends the effect, as in "until it receives magical healing", is not this.
MAGICAL = (
    rf"(?:^|\. ){USER} (?:magically|\w+s (?:an? |its )?magical)\b|against this magic"
    r"|\b(?:or be|or become|the target is) magically (?!heal|cure)|this (?:effect )?is magical"
)
TELEPORT = rf"{USER} teleports up to (\d{{1,3}}) {FEET} to an unoccupied space it can see\."


def read_heading(entry: Entry) -> Fields:
    """The name, cost and limits of `Fire Breath (Recharge 5-6)`. Other brackets are `notes`."""
    name, _, brackets = entry.name.strip(" .").partition(" (")
    deed: Fields = {"name": clipped(name, LONGEST_NAME), "notes": []}
    if entry.section in COSTS:
        deed["cost"] = COSTS[entry.section]
    for words in filter(None, re.split(r"; |\) \(", brackets.removesuffix(")"))):
        if found := whole(r"recharge ([2-6])(?: ?- ?6)?", words):
            deed["recharge"] = int(found[1])
        elif found := whole(r"([1-9]\d?)/day(?: each)?(, or \d+/day in lair)?", words):
            deed["uses"] = int(found[1])
            deed["notes"] += [f"{words}."] if found[2] else []
        elif found := whole(r"recharges? after a (short or )?long rest", words):
            deed |= {"uses": 1, "short_rest": bool(found[1])}
        elif found := whole(r"costs ([1-9]) actions", words):
            deed["legendary_cost"] = int(found[1])
        elif found := whole(r"one of its (.+)", words):
            deed["pool"] = clipped(found[1], LONGEST_NAME)
        else:
            deed["notes"].append(f"{words}.")
    if without_round_limit(entry.text)[1]:
        deed["once_a_round"] = True
    return deed


def read_action(entry: Entry) -> Fields:
    heading, text = read_heading(entry), without_round_limit(entry.text)[0]
    if len(text) <= LONGEST_PARSED:
        if found := whole(TELEPORT, text):
            return finished(heading | {"teleport": int(found[1])})
        with suppress(NotUnderstood, ValidationError):
            rolled = read_roll(text)
            deed = finished(heading | rolled | {"notes": heading["notes"] + rolled["notes"]})
            if "damage" not in deed and not any("damage" in e for e in deed.get("effects", ())):
                deed |= _dice(deed.get("note", ""))
            if _is_magical(entry, deed):
                deed["magical"] = True
            Attack.model_validate(deed)
            return deed
    return finished(heading | _for_the_gm(text) | {"notes": [*heading["notes"], text]})


def _is_magical(entry: Entry, deed: Fields) -> bool:
    """Whether it has a save, and its text labels it as magical or has it made by a magic item."""
    saves = any("save" in each for each in (deed, *deed.get("effects", ())))
    return saves and bool(find(MAGICAL, entry.text) or find(r"\(requires magic ", entry.name))


def read_performing(entry: Entry, names: Names) -> Fields:
    """For an entry that is one use of another, like most legendary actions."""
    heading, found = read_heading(entry), whole(PERFORMS, without_round_limit(entry.text)[0])
    if found is None:
        raise NotUnderstood
    heading["performs"] = names.any_of(found["attack"] or found["weapon"] or found["other"])
    heading["notes"] += [f"{found['move']}."] if found["move"] else []
    return finished(heading)


def finished(deed: Fields) -> Fields:
    """With its `notes` joined into one `note`."""
    note = clipped(" ".join(deed["notes"]), LONGEST_NOTE)
    return {
        key: value
        for key, value in (deed | {"note": note}).items()
        if key != "notes" and value not in (None, "", [])
    }


def _for_the_gm(text: str) -> Fields:
    """Its first dice are rolled and its area is drawn, but nothing is applied."""
    area = read_area(text)
    drawn = area is not None and area[0]["shape"] in ("cone", "line", "emanation")
    return _dice(text) | ({"area": area[0]} if area and drawn else {})


def _dice(text: str) -> Fields:
    found = find(rf"\b([1-9]\d?d[1-9]\d?(?: ?[-+] ?\d{{1,3}})?)\b\)?( {DAMAGE_TYPE})?", text)
    return {"roll": read_amount(found[1]) + (found[2] or "").lower()} if found else {}
