"""Counting down the conditions that last a number of rounds."""

from collections.abc import Iterable

from rules.engine.context import AnyContext
from rules.state.pieces import Condition, Edge, Piece
from rules.visibility.redaction import known_zones


def count_down(context: AnyContext, anchor: Piece, edge: Edge) -> None:
    """Call at each edge of every piece's turn, even a turn that is skipped."""
    for bearer in context.state.pieces.values():
        for held in bearer.conditions:
            if held.rounds is not None and (held.anchor, held.edge) == (anchor.name, edge):
                shorten(context, bearer, held, 1)
    if edge == "start":
        count_down_zones(context, anchor.name)


def shorten(context: AnyContext, bearer: Piece, held: Condition, rounds: int) -> None:
    """Takes rounds off a timed condition, and ends it if none is left."""
    held.rounds = max(0, (held.rounds or 0) - rounds)
    if not held.rounds:
        bearer.lose(held.name)
        # It may still have the condition from another source.
        if not bearer.has(held.name):
            context.say(f"{bearer.name} is no longer {held.name}.", bearer, style="note")


def count_down_zones(context: AnyContext, anchor: str | None, rounds: int = 1) -> None:
    """Call with no anchor as each later round starts, for zones that were placed in no turn."""
    state = context.state
    for zone in [zone for zone in state.zones if zone.rounds and zone.anchor == anchor]:
        seen = known_zones(state)
        zone.rounds = max(0, (zone.rounds or 0) - rounds)
        if not zone.rounds:
            state.zones = [other for other in state.zones if other is not zone]
            if len(known_zones(state)) < len(seen):
                context.announce(f"{zone.name} is gone.", "note")
            else:
                context.whisper(f"{zone.name} is gone.")


def count_down_all(context: AnyContext, anchors: Iterable[Piece], edge: Edge) -> None:
    """The same for many pieces that share a turn. It skips those that no condition counts on."""
    counted = {held.anchor for piece in context.state.pieces.values() for held in piece.conditions}
    counted |= {zone.anchor for zone in context.state.zones}
    for anchor in anchors:
        if anchor.name in counted:
            count_down(context, anchor, edge)
