"""Puts the 2014 wording of attacks and saving throws into the 2024 form, for one parser to read."""

import re

from rules.state.stat_block import Entry
from rules.systems.fifth.bestiary.wording import ABILITY, DAMAGE, TARGET, USER, start, whole

SAVE = re.compile(
    rf"(?P<who>[^.:]+?) must (?:succeed on|make) an? DC (?P<dc>\d{{1,2}}) (?P<ability>{ABILITY}) "
    r"saving throw(?: against (?:this magic|disease|being \w+))?(?P<then> or |, taking |\. )"
)
HALF = r",? or half as much damage on a success(?:ful one|ful save)?"
REWRITES = (
    (r"^(Melee or Ranged|Melee|Ranged) (?:Weapon |Spell )?Attack:", r"\1 Attack Roll:"),
    (rf" on a failed save{HALF}\.", ". Success: Half damage."),
    (rf"(Failure: {DAMAGE}) on a failed save\.", r"\1."),
    (r"The target must (its|the) ", r"\1 "),
    (r"Failure: On a fail(?:ed save|ure), ", "Failure: "),
    (
        r"On a success(?:ful save)?, (?:the creature|the target|a creature|it) "
        r"takes (?:only )?half "
        r"(?:as much|the \w+|the) damage(?: only| and isn't [\w ]+)?\.",
        "Success: Half damage.",
    ),
    (
        r"If (?:a creature's|the target's) saving throw is successful or the effect ends for it, "
        r"((?:the creature|the target) is immune to [^.]+\.)",
        r"Success: \1 Also: A creature is immune too once the effect ends for it.",
    ),
    # What follows in the older wording is not about a successful save.
    (r"(Success: Half damage\.) (?!Also:)", r"\1 Also: "),
)


def in_newer_wording(text: str) -> str:
    """Prose that is already in the 2024 form comes back as it was."""
    if "Saving Throw:" in text:
        return text
    is_attack = "Hit:" in text
    text = SAVE.sub(lambda found: _save(found, rider=is_attack), text, count=1)
    for old, new in REWRITES:
        text = re.sub(old, new, text, flags=re.IGNORECASE)
    return text


def with_breaths_apart(entries: list[Entry]) -> list[Entry]:
    """Makes each of a dragon's Breath Weapons an entry, with the recharge that they share."""
    found, limit = [], ""
    for entry in entries:
        opening, *breaths = re.split(r"(?<=[.:]) ([A-Z][a-z]+ Breath)\. ", entry.text)
        if whole(rf"{USER} uses one of the following breath weapons[.:]", opening):
            name, _, brackets = entry.name.partition(" (")
            limit = f" (one of its {name}; {brackets.rstrip(')')})"
            found += [
                Entry(section=entry.section, name=breath + limit, text=text)
                for breath, text in zip(breaths[::2], breaths[1::2], strict=True)
            ]
        elif entry.name.endswith(" Breath"):
            found.append(entry.model_copy(update={"name": entry.name + limit}))
        else:
            found.append(entry)
    return found


def _save(found: re.Match[str], *, rider: bool) -> str:
    who, header = found["who"], f"{found['ability']} Saving Throw: DC {found['dc']}"
    failure = "Failure: The target must " if found["then"] == " or " else "Failure: "
    if rider:
        return f"{who} is subjected to the following effect. {header}. {failure}"
    # In "When it dies, each creature ...", the opening is not part of who makes the save.
    parts = re.fullmatch(r"(.*?)\b((?:each|any|one|up to) (?!of ).*)", who, re.IGNORECASE)
    if parts is None or start(rf" ?{TARGET}\b", who):
        return f" {header}, {who.strip()[0].lower()}{who.strip()[1:]}. {failure}"
    opening = f"{parts[1].rstrip(', ')}." if parts[1].strip() else ""
    return f"{opening} {header}, {parts[2][0].lower()}{parts[2][1:]}. {failure}"
