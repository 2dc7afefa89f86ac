"""Dice text stored in format 1, where anything at all could follow the dice as a comment."""

import re
from contextlib import suppress

from rules.dice.notation import read_dice
from rules.refusals import Unreadable

FORMAT_1_DICE = re.compile(
    r"(?:\s*(?:\d*d(?:\d+|%)!?(?:ro?<?\d+)?(?:(?:k[hl]?|[dp][hl])\d*)?|\d+|[-+*/()−×])"
    r"(?![^\W\d_]))*",
    re.IGNORECASE,
)
# Skirmish sheets accept no damage with a higher average.
HIGHEST_AVERAGE = 9999


def upgraded_dice(text: str) -> str:
    """Text that can be read today, and that every sheet which held `text` still accepts.

    Text that today's notation reads is left alone, so `1d8 slashing + 2d6 fire` now rolls in full.
    Other text rolls as it did, with its comment put after a `#`.
    """
    found = FORMAT_1_DICE.match(text)
    dice = found[0].rstrip("-+*/(−× ") if found else ""
    comment = text[len(dice) :].strip()
    with suppress(Unreadable):
        read_dice(text)
        if _suits_an_army(text) or not _suits_an_army(dice):
            return text
    if not dice:
        return text
    # An underscore stops a number in the comment from looking like part of the roll.
    defused = re.sub(r"\d+", r"_\g<0>", comment)
    for candidate in (f"{dice} # {comment}", f"{dice} # {defused}", dice):
        with suppress(Unreadable):
            if read_dice(candidate).term == read_dice(dice).term:
                return candidate
    return _within_limits(dice)


def _suits_an_army(text: str) -> bool:
    try:
        return read_dice(text).average <= HIGHEST_AVERAGE
    except Unreadable:
        return False


def _within_limits(dice: str) -> str:
    """Format 1 had no limit on extra dice or on numbers, so these have no exact equivalent."""
    plain = re.sub(r"!|ro?<?\d+|\s", "", dice, flags=re.IGNORECASE)
    try:
        read_dice(plain)
    except Unreadable:
        return f"{HIGHEST_AVERAGE} # the stored dice were too large to roll"
    return plain
