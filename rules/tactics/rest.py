"""A rest, for games whose rules say nothing finer: health comes back, and passing ills end."""

from collections.abc import Collection, Sequence

from rules.engine.context import AnyContext
from rules.state.pieces import Piece
from rules.tactics.battlefield import visible_first
from rules.tactics.durations import count_down_zones, shorten
from rules.tactics.health import PoolPiece
from rules.words import listed

FULL_REST = {"full": "All health comes back, and conditions that last some rounds end"}
# Eight hours, at ten rounds to the minute.
NIGHT_ROUNDS = 4800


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


def pass_time_elsewhere(
    context: AnyContext, resting: Sequence[Piece], rounds: int = NIGHT_ROUNDS
) -> None:
    """While the whole party rests, zones and the other pieces' timed conditions run out too."""
    state, names = context.state, {piece.name for piece in resting}
    others = visible_first(piece for piece in state.pieces.values() if piece.name not in names)
    if any(piece.in_party and not piece.secret for piece in others):
        return
    for piece in others:
        for held in [held for held in piece.conditions if held.rounds]:
            shorten(context, piece, held, rounds)
    for anchor in dict.fromkeys(zone.anchor for zone in state.zones):
        count_down_zones(context, anchor, rounds)
