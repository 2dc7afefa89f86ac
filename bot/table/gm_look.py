"""Telling the channel when a GM sees what the players keep secret from each other.

It applies only where the system's seat policy asks for it, as when each player runs a side.
"""

from bot.table.encounter import Encounter
from rules.state.seats import Seat

JOURNAL_COMMAND = "look"


def must_announce_look(encounter: Encounter, seat: Seat) -> bool:
    """Whether this seat sees every side's secrets, and the channel must be told when it does."""
    announced = encounter.system.seats.announces_looks(encounter.state)
    return announced and encounter.viewer(seat).all_seeing


def names_player_secret(encounter: Encounter, seat: Seat, text: str) -> bool:
    """Whether showing this text to the seat counts as a look: it names a player's secret piece."""
    pieces = encounter.state.pieces.values() if must_announce_look(encounter, seat) else ()
    return any(piece.secret and piece.owner and piece.name in text for piece in pieces)


def look_announcement(seat: Seat) -> str:
    return f"{seat.name}, as GM, looked at every side's secrets."


def announce_look(encounter: Encounter, seat: Seat) -> None:
    """Logs the look if it must be announced, at most once in a request."""
    logged = any(entry.command == JOURNAL_COMMAND for entry, _ in encounter.entries)
    if must_announce_look(encounter, seat) and not logged:
        encounter.announce(seat, JOURNAL_COMMAND, look_announcement(seat))
