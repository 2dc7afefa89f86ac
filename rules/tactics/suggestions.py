"""Suggestions that suit most systems. Those that would be refused are dropped later."""

from collections.abc import Iterable, Iterator

from rules.commands.command import Suggestion
from rules.commands.lexer import quote
from rules.geometry.doors import door_name, far_side, leaves_of, within_reach
from rules.state.pieces import Piece
from rules.tactics.movement import altitude_beside
from rules.tactics.routes import AnyPlanner, Goal
from rules.visibility.known import AnyKnown

# How many foes get buttons of their own.
NEAREST = 4


def for_each(pieces: Iterable[Piece], label: str, command: str) -> Iterator[Suggestion]:
    """A suggestion for each piece, whose name fills the `{}` in the label and in the command."""
    for piece in pieces:
        yield Suggestion(label.format(piece.name), command.format(quote(piece.name)))


def with_any_target(attack: str) -> Suggestion:
    """A named attack with no target, so that its button asks for one."""
    return Suggestion(f"{attack}…", f"attack with:{quote(attack)}")


def advance_on(planner: AnyPlanner, foe: Piece) -> Iterator[Suggestion]:
    """As far as one move goes toward a foe that is too far to get next to."""
    route = planner.route(Goal(beside=foe.name, altitude=altitude_beside(planner, foe)))
    if route and not planner.fits(route) and (stop := planner.furthest(route)):
        yield Suggestion(f"Advance on {foe.name}", f"move {quote(planner.board.grid.name(stop))}")


def doors(known: AnyKnown, piece: Piece) -> Iterator[Suggestion]:
    """Opening or closing each door within reach. The panel adds these in every system."""
    board = known.board
    near = [door for door in board.doors if piece.at and within_reach(board, piece.stand, door)]
    for door in near:
        # One button stands for both leaves of a double door.
        if door != min(leaf for leaf in leaves_of(board, door) if leaf in near):
            continue
        beyond = far_side(board, board.grid.centre(piece.stand.at, piece.span), door, near)
        action = "close" if door.kind == "open" else "open"
        yield Suggestion(
            f"{action.capitalize()} the door at {door_name(board, door)}",
            f"door at:{quote(beyond)} action:{action}",
        )
