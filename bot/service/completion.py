"""Building the context for autocomplete, with the secrets taken out."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bot.commands.base import CompletionContext
from bot.table.context import RequestContext
from bot.table.gm_look import must_announce_look
from rules.state.events import without_narration
from rules.state.seats import PUBLIC, Viewer
from rules.visibility.known import AnyKnown
from rules.visibility.redaction import known_to

RECENT_ENTRIES = 200


def completion_context(context: RequestContext) -> CompletionContext:
    parsing, encounter = context.parse_context, context.loaded
    viewer = context.viewer if encounter else PUBLIC
    if encounter and must_announce_look(encounter, context.seat):
        # Autocomplete cannot announce a look, so leave the players' secrets out of it.
        unplayed = Viewer(context.seat.id, _unplayed_sides(parsing.known))
        known = known_to(encounter.system, encounter.state, unplayed)
        parsing, viewer = replace(parsing, game=(encounter.system, known)), PUBLIC
    recent = partial(_recent_commands, context, viewer)
    library = context.store.library
    return CompletionContext(context.request, parsing, context.registry, library, recent)


def _unplayed_sides(known: AnyKnown) -> frozenset[str]:
    played = {piece.side for piece in known.pieces.values() if piece.owner}
    return frozenset(known.state.sides) - played


def _recent_commands(context: RequestContext, viewer: Viewer) -> Iterator[tuple[int, str]]:
    record = context.encounter.record
    entries = context.store.encounters.entries(record.id, max(0, record.head - RECENT_ENTRIES))
    for entry in reversed(list(entries)):
        if entry.kind == "command" and (events := without_narration(entry.heard_by(viewer))):
            yield entry.sequence, events[0].text
