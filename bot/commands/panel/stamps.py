"""Telling whether a button that gives a command is from the present moment."""

from typing import NamedTuple

from bot.table.buttons import stamp_of, turn_stamp
from bot.table.context import RequestContext

PART_LENGTH = 6


class PositionStamp(NamedTuple):
    """Neither part depends on anything that the sender cannot see.

    own: changes with the turn and with each of the sender's commands, so it shows a second tap.
    seen: changes with what is on the map, whoever changed it.
    """

    own: str
    seen: str

    def __str__(self) -> str:
        return self.own + self.seen


def position_stamp(context: RequestContext) -> PositionStamp:
    encounter = context.encounter
    view = encounter.view(context.viewer)
    own = stamp_of(turn_stamp(encounter), context.seat.id, _last_command(context))
    seen = stamp_of(own, view.tokens, view.active, view.waiting, view.board.walls)
    return PositionStamp(own[:PART_LENGTH], seen[:PART_LENGTH])


def _last_command(context: RequestContext) -> tuple[float, str] | None:
    """Its time and text. Its number would show how many secret commands came before it."""
    encounter = context.encounter
    if (sequence := encounter.seating.last_posts.get(context.seat.id)) is None:
        return None
    unsaved = (entry for entry, _ in encounter.entries if entry.sequence == sequence)
    entry = next(unsaved, None) or context.store.encounters.entry(encounter.record.id, sequence)
    return entry.at, entry.command
