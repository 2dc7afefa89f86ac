"""A rest, for games whose rules say nothing finer: health comes back, and passing ills end."""

from collections.abc import Collection

from rules.engine.context import AnyContext
from rules.state.pieces import Piece
from rules.tactics.health import PoolPiece
from rules.words import listed

FULL_REST = {"full": "All health comes back, and conditions that last some rounds end"}


def heal_fully(context: AnyContext, piece: PoolPiece) -> None:
    if missing := piece.pool.full - piece.pool.left:
        context.system.heal(context, piece, missing)


def end_conditions(context: AnyContext, piece: Piece, names: Collection[str] = ()) -> None:
    """Ends those named, and any that last a number of rounds."""
    if ended := [held.name for held in piece.conditions if held.rounds or held.name in names]:
        for name in ended:
            piece.lose(name)
        context.say(f"{piece.name} is no longer {listed(ended, 'or')}.", piece, style="result")
        context.system.changed(context, piece, "conditions")
