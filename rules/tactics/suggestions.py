"""Suggestions that suit most systems. Those that would be refused are dropped later."""

from collections.abc import Iterable, Iterator

from rules.commands.command import Suggestion
from rules.commands.lexer import quote
from rules.state.pieces import Piece
from rules.tactics.movement import altitude_beside
from rules.tactics.routes import AnyPlanner, Goal

# How many foes get buttons of their own.
NEAREST = 4


def for_each(pieces: Iterable[Piece], label: str, command: str) -> Iterator[Suggestion]:
    """A suggestion for each piece, whose name fills the `{}` in the label and in the command."""
    for piece in pieces:
        yield Suggestion(label.format(piece.name), command.format(quote(piece.name)))


def advance_on(planner: AnyPlanner, foe: Piece) -> Iterator[Suggestion]:
    """As far as one move goes toward a foe that is too far to get next to."""
    route = planner.route(Goal(beside=foe.name, altitude=altitude_beside(planner, foe)))
    if route and not planner.fits(route) and (stop := planner.furthest(route)):
        yield Suggestion(f"Advance on {foe.name}", f"move {quote(planner.board.grid.name(stop))}")
