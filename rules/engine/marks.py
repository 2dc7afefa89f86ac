"""Arrows and blasts explain one turn, and go when the next turn's first command is played.

They outlast `/end` itself, so that a whole turn played in one post is drawn with its moves.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from rules.engine.context import AnyContext
from rules.state.position import AnyState


@contextmanager
def expiring_marks(context: AnyContext) -> Iterator[None]:
    """Around a command: drops the marks of earlier turns, and keeps those that it makes."""
    state, turn = context.state, context.state.turn
    # A secret piece may already have moved in this turn, since that drops nothing.
    trails = {id(t): t for t in state.trails if not (t.audience and t.piece in state.active)}
    others = {name: getattr(state, name) for name in state.mark_fields}
    yield
    # Players would notice if a secret command changed the map.
    public = context.rehearsal or any(event.audience is None for event in context.events)
    if not public or state.marked_turn == turn:
        return
    state.marked_turn = turn
    state.trails = [trail for trail in state.trails if id(trail) not in trails]
    for name, old in others.items():
        if getattr(state, name) is old:
            setattr(state, name, type(state).model_fields[name].get_default())


def keep_trails(before: AnyState, after: AnyState, names: Collection[str]) -> None:
    """Puts back those pieces' public moves, without labels, if they still stand where they went."""
    drawn = {trail.piece for trail in after.trails if trail.cells}
    kept = [
        trail.model_copy(update={"label": ""})
        for trail in before.trails
        if trail.piece in names and trail.piece not in drawn and not trail.audience
        if (piece := after.pieces.get(trail.piece)) and not piece.secret
        if trail.cells[-1:] == (piece.at,)
    ]
    after.trails = [*kept, *after.trails]
