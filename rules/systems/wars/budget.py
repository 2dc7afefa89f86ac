"""A piece's two actions. Call a `require_` function in `plan`, and its `spend_` one in `apply`."""

from rules.systems.wars.piece import ACTIONS, Unit
from rules.systems.wars.state import WarsPlanContext


def has_standard(piece: Unit) -> bool:
    """Whether it still has its standard action."""
    return piece.actions > 0 and not piece.acted


def require_move(context: WarsPlanContext, piece: Unit) -> None:
    context.require(piece.actions, f"{piece.name} has no action left until its side's next turn.")


def require_standard(context: WarsPlanContext, piece: Unit) -> None:
    require_move(context, piece)
    used = f"{piece.name} has had its standard action. It can move."
    context.require(piece.building or not piece.acted, used)


def require_whole_turn(context: WarsPlanContext, piece: Unit, what: str) -> None:
    require_move(context, piece)
    used = f"{what} takes a whole turn, and {piece.name} has already moved or acted."
    context.require(piece.actions == ACTIONS, used)


def _spend(piece: Unit, actions: int) -> None:
    piece.actions = max(0, piece.actions - actions)
    piece.feat_unchosen = False


def spend_move(piece: Unit) -> None:
    _spend(piece, 1)


def spend_standard(piece: Unit) -> None:
    """A building cannot move, so this is its whole turn."""
    _spend(piece, ACTIONS if piece.building else 1)
    piece.acted = True


def spend_whole_turn(piece: Unit) -> None:
    _spend(piece, ACTIONS)
    piece.acted = True
