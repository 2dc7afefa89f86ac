"""The order in which turns will really come, for showing to people."""

from rules.state.options import TurnOptions
from rules.state.position import AnyState


def by_side(state: AnyState) -> bool:
    return isinstance(state.options, TurnOptions) and state.options.side_initiative


def turn_order(state: AnyState) -> list[str]:
    """Those who take turns. Where sides act together, each goes at its first visible piece."""
    pieces = [piece for name in state.order if (piece := state.pieces[name]).takes_turns]
    if not by_side(state):
        return [piece.name for piece in pieces]
    started = {*state.active, *state.done}
    # A latecomer may wait for the next round, and so cannot bring its side forward in this one.
    waiting = [piece for piece in pieces if piece.name not in started]
    rank: dict[tuple[bool, str], int] = {}
    for has_started, group in ((True, pieces), (False, waiting)):
        for piece in sorted(group, key=lambda piece: piece.secret):
            rank.setdefault((has_started, piece.side), len(rank))
    return [p.name for p in sorted(pieces, key=lambda p: rank[p.name in started, p.side])]
