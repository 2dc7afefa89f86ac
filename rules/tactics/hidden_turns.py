"""The turns of hidden pieces, which nobody waits for, and so are easy to forget."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from rules.engine.context import AnyContext
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.visibility.fog import explored, in_the_fog
from rules.words import counted, listed

MOST_NAMED = 6


def in_unexplored_ground(state: AnyState, piece: Piece) -> bool:
    return piece.fogged and in_the_fog(state, piece, explored(state))


def unused_turns(state: AnyState, pieces: Iterable[Piece]) -> list[Piece]:
    """The hidden ones with a turn that they have not used. One in an unexplored room is left be."""
    used = {*state.active, *state.done} - set(state.hidden_turns)
    hidden = (p for p in pieces if p.secret and p.takes_turns and p.name not in used)
    return [piece for piece in hidden if not in_unexplored_ground(state, piece)]


def some_names(pieces: Sequence[Piece]) -> str:
    """A short list, however many there are."""
    names, more = [piece.name for piece in pieces[:MOST_NAMED]], len(pieces) - MOST_NAMED
    return listed([*names, counted(more, "other")] if more > 0 else names)


def note_missed(context: AnyContext, pieces: Iterable[Piece]) -> None:
    """Before these pieces' turns are closed: tells the owner of any that was hidden and idle."""
    missed = sorted(unused_turns(context.state, pieces), key=lambda piece: piece.owner or "")
    for piece in missed:
        piece.missed_turns += 1
    for audience, group in groupby(missed, context.system.seats.audience):
        text = f"Hidden, and did not act in round {context.state.round}: {some_names([*group])}."
        advice = "" if audience.seat else " `/gm turn` gives a piece its turn back."
        context.whisper(text + advice, audience)
