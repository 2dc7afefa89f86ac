"""Finding where, in a request's public reports, one turn stops and the next begins."""

from itertools import takewhile
from typing import NamedTuple

from bot.store.records import Entry
from bot.table.encounter import Encounter
from rules.state.events import NARRATION_STYLES, Event
from rules.state.position import AnyState
from rules.state.seats import PUBLIC


class Closing(NamedTuple):
    """How many public events finish the old turn, and the entry whose map shows them."""

    events: int = 0
    sequence: int | None = None


def closing_of(encounter: Encounter, before: AnyState) -> Closing:
    events, sequence = 0, None
    for entry, state in encounter.entries:
        if state and (state.round, state.turn) != (before.round, before.turn):
            own = _before_next_turn(entry)
            acted = any(event.style == "action" for event in own) and entry.command != "pass"
            return Closing(events + len(own), entry.sequence if acted else sequence)
        events += len(entry.heard_by(PUBLIC))
        if entry.public and entry.kind != "note":
            sequence = entry.sequence
    return Closing(events, sequence)


def _before_next_turn(entry: Entry) -> list[Event]:
    """After `/end`, anything but narration and notes is taken to be the next turn starting."""
    events = entry.heard_by(PUBLIC)
    if entry.command.partition(" ")[0] == "end":
        return list(takewhile(lambda event: event.style in (*NARRATION_STYLES, "note"), events))
    return list(takewhile(lambda event: event.style not in ("turn", "ruling"), events))
