"""Names for new pieces, such as Inf3, that say nothing of any secret piece."""

from itertools import count

from rules.systems.wars.commanding import WarsPlay
from rules.systems.wars.sheet import Unit
from rules.systems.wars.tables import KINDS
from rules.words import fold


def issue_name(play: WarsPlay, kind: str) -> str:
    """A number is never used twice, and is skipped only for a piece that everyone can see."""
    state, tag = play.state, KINDS[kind].tag
    holders = {fold(name): piece for name, piece in state.pieces.items()}
    for number in count(state.serials.get(kind, 0) + 1):
        holder = holders.get(fold(f"{tag}{number}"))
        if holder is None or holder.secret:
            break
    if holder:
        spare = (f"{holder.name}-{copy}" for copy in count(2))
        _rename(play, holder, next(name for name in spare if fold(name) not in holders))
    state.serials[kind] = number
    return f"{tag}{number}"


def _rename(play: WarsPlay, secret: Unit, name: str) -> None:
    state, old = play.state, secret.name
    play.say(f"{old} is now called {name}, since a new piece takes its name.", secret, style="note")
    secret.name = name
    state.pieces = {piece.name: piece for piece in state.pieces.values()}
    state.active = [name if active == old else active for active in state.active]
    state.trails = [trail for trail in state.trails if trail.piece != old]
    for piece in state.pieces.values():
        if piece.aboard == old:
            piece.aboard = name
        for held in piece.conditions:
            if held.anchor == old:
                held.anchor = name
