"""What Discord's errors mean for a post."""

import discord

UNKNOWN_CHANNEL, MISSING_ACCESS, MISSING_PERMISSION = 10003, 50001, 50013
SHUT_THREAD = {50083: "archived", 160005: "locked"}
TOO_MANY_THREADS = 160006
# Explicit, too large, empty, malformed, blocked by AutoMod, and holding a harmful link.
BAD_CONTENT = (20009, 40005, 50006, 50035, 200000, 240000)
TRIES_FOR_AN_UNKNOWN_ERROR = 8


def is_bad_message(error: discord.HTTPException, failures: int) -> bool:
    """Whether Discord objects to what was sent, so that waiting would not help.

    A 400 whose code is not known here may pass, so it is tried several times first.
    """
    if error.status == 413 or error.code in BAD_CONTENT:
        return True
    passing = error.code in SHUT_THREAD or error.code == TOO_MANY_THREADS
    return error.status == 400 and not passing and failures >= TRIES_FOR_AN_UNKNOWN_ERROR
