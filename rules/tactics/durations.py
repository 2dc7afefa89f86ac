"""Counting down the conditions that last a number of rounds."""

from collections.abc import Iterable
from typing import Literal

from rules.engine.context import AnyContext
from rules.state.pieces import Piece

Edge = Literal["start", "end"]


def count_down(context: AnyContext, anchor: Piece, edge: Edge) -> None:
    """Call at each edge of every piece's turn, even a turn that is skipped."""
    for bearer in context.state.pieces.values():
        for held in bearer.conditions:
            if held.rounds is not None and (held.anchor, held.edge) == (anchor.name, edge):
                held.rounds -= 1
                if held.rounds <= 0:
                    bearer.lose(held.name)
                    context.say(f"{bearer.name} is no longer {held.name}.", bearer, style="note")


def count_down_all(context: AnyContext, anchors: Iterable[Piece], edge: Edge) -> None:
    """The same for many pieces that share a turn. It skips those that no condition counts on."""
    counted = {held.anchor for piece in context.state.pieces.values() for held in piece.conditions}
    for anchor in anchors:
        if anchor.name in counted:
            count_down(context, anchor, edge)
