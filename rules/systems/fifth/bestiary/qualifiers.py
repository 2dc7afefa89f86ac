"""Reads what limits an effect: the "if" that it depends on, and how long it lasts."""

import re
from collections.abc import Callable

from rules.systems.fifth.bestiary.wording import (
    CONDITION,
    CREATURE_TYPE,
    FEET,
    SIZE,
    TARGET,
    USER,
    Fields,
    NotUnderstood,
    every,
    start,
    whole,
)

IS = rf"(?:{TARGET}|target) is"
TYPES = rf"(?:an? )?{CREATURE_TYPE}(?:,? (?:or )?(?:an? )?{CREATURE_TYPE})*"
TESTS: tuple[tuple[str, Callable[[re.Match[str]], Fields]], ...] = (
    (rf"{IS} (?:an? )?({SIZE}) or smaller(?: creature)?", lambda m: {"max_size": m[1].lower()}),
    (
        rf"{IS} a (?:non-|creature (?:that isn't|other than) )({TYPES})(?: creature)?",
        lambda m: {"not_types": every(CREATURE_TYPE, m[1])},
    ),
    (
        rf"{IS} a creature (?:that isn't an Undead or elf|other than an elf or undead)",
        lambda m: {"not_types": ["undead", "elf"]},
    ),
    (rf"{IS} a creature(?: or a flammable object(?: that isn't [\w ]+ carried)?)?", lambda m: {}),
    (rf"{IS} ({TYPES})", lambda m: {"types": every(CREATURE_TYPE, m[1])}),
    (r"doesn't already have an infernal wound", lambda m: {"not_conditions": ["wounded"]}),
    (rf"{IS} bloodied", lambda m: {"bloodied": True}),
    (
        rf"{USER} (?:is bloodied|has half (?:of )?its hit points or fewer)",
        lambda m: {"user_bloodied": True},
    ),
    (rf"{TARGET} doesn't have all its hit points", lambda m: {"wounded": True}),
    (rf"{TARGET} has (\d{{1,4}}) hit points or fewer", lambda m: {"max_hp": int(m[1])}),
    (
        rf"{IS} ({CONDITION})( by {USER})?(?= and |$)",
        lambda m: {"conditions": [m[1].lower()], "from_user": bool(m[2])},
    ),
    (
        rf"the attack roll had advantage|{USER} had advantage on the attack roll",
        lambda m: {"advantage": True},
    ),
    (
        rf"{USER} moved (\d{{1,3}})\+ {FEET} straight toward {TARGET} immediately before the hit",
        lambda m: {"charge": int(m[1])},
    ),
)

TURN = rf"the (start|end) of (its|the target's|your|{USER}'s) next turn"
TIME = r"(\d{1,2}) (round|minute|hour|day)s?"
DURATION = rf"(?:until {TURN}|until the end of (?:its|this) turn|for {TIME})"
ROUNDS_IN = {"round": 1, "minute": 10, "hour": 600, "day": 14_400}


def read_requirement(text: str) -> Fields:
    """The words after "if". Every part of them must be understood."""
    for pattern, read in TESTS:
        if found := start(rf"(?:{pattern})(?: and |$)", text):
            rest = text[found.end() :]
            return read(found) | (read_requirement(rest) if rest else {})
    raise NotUnderstood


def read_rounds(text: str) -> int | None:
    found = whole(TIME, text)
    return int(found[1]) * ROUNDS_IN[found[2].lower()] if found else None


def read_duration(text: str) -> Fields:
    """For text that matches `DURATION`."""
    if found := whole(f"until {TURN}", text):
        theirs = found[2].lower() in ("its", "the target's")
        return {"edge": found[1].lower(), "of": "target" if theirs else "user"}
    return {"rounds": read_rounds(text[len("for ") :]) or 0}
