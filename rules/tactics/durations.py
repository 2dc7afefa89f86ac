"""Counting down the conditions that last so many rounds."""

from typing import Literal

from rules.engine.context import AnyContext
from rules.state.pieces import Piece


def count_down(context: AnyContext, anchor: Piece, edge: Literal["start", "end"]) -> None:
    """Call at each edge of every piece's turn, even a turn that is skipped."""
    for bearer in context.state.pieces.values():
        for held in bearer.conditions:
            if held.rounds is not None and (held.anchor, held.edge) == (anchor.name, edge):
                held.rounds -= 1
                if held.rounds <= 0:
                    bearer.lose(held.name)
                    context.say(f"{bearer.name} is no longer {held.name}.", bearer, style="note")
