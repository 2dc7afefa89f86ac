"""Opening and closing doors."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from rules.actions.gm_board import require_map, rule_on_board
from rules.commands.parameters import MINE, AnyParseContext, Choice, Text
from rules.engine.action import Action
from rules.engine.context import AnyContext
from rules.engine.planning import AnyPlanContext
from rules.geometry.board import Board
from rules.geometry.doors import (
    door_name,
    doors_beside,
    far_side,
    leaves_of,
    nearest_doors,
    within_reach,
)
from rules.geometry.walls import Wall, WallKind, read_walls
from rules.refusals import Ambiguous, Forbidden, Illegal
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.visibility.redaction import known_board
from rules.words import listed, pick


class Change(NamedTuple):
    kind: WallKind
    verb: str
    result: str


CHANGES = {
    "open": Change("open", "opens", "open"),
    "close": Change("door", "closes", "closed"),
    "lock": Change("locked", "locks", "locked"),
    "unlock": Change("door", "unlocks", "unlocked"),
    "hide": Change("secret", "hides", "secret"),
    "reveal": Change("door", "reveals", "in plain sight"),
}


def _is_place(text: str | None) -> bool:
    return any(map(str.isdigit, text or ""))


@dataclass(frozen=True)
class DoorAction(Choice):
    """Also accepts a cell, since `door open G4` puts the action first and the cell second."""

    def read(self, text: str, context: AnyParseContext) -> str:
        return text if _is_place(text) else super().read(text, context)


class Door(Action[AnyState, tuple[list[Wall], Change]]):
    """Open or close a door next to your piece. The GM can also lock, hide or reveal any door."""

    path = "door"
    when = "always"

    at: Annotated[str | None, Text("A cell beside the door; by default the nearest door")] = None
    action: Annotated[str | None, DoorAction("By default, open or close it", tuple(CHANGES))] = None
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: AnyPlanContext) -> tuple[list[Wall], Change]:
        board = require_map(context.known.board)
        at, action = self._place_and_action()
        if action not in (None, "open", "close") and not context.seat.gm:
            raise Forbidden(f"Only the GM can {action} a door.")
        if action not in (None, "open", "close") and not at:
            raise Ambiguous(f"Say which door to {action}, with a cell beside it: `at:G4`.")
        by_ruling = context.seat.gm and at and not self.piece
        leaves = _find(board, at, None if by_ruling else self._opener(context))
        door = leaves[0]
        action = action or ("close" if door.kind == "open" else "open")
        change, where = CHANGES[action], door_name(board, door)
        if door.kind == change.kind or (action == "close" and door.kind != "open"):
            raise Illegal(f"The door at {where} is already {change.result}.")
        if not context.seat.gm:
            context.require(door.kind != "locked", f"The door at {where} is locked.")
        return leaves, change

    def apply(self, context: AnyContext, plan: tuple[list[Wall], Change]) -> None:
        (leaves, change), piece, board = plan, context.commanded, context.state.board
        door = leaves[0]
        where = door_name(board, door)
        walls = tuple(w._replace(kind=change.kind) if w in leaves else w for w in board.walls)
        changed = board.changed(walls=walls)
        context.revealed = door.kind == "secret"
        if change.kind == "secret":
            context.state.board = changed
            context.whisper(f"The door at {where} is now secret.", style="ruling")
        elif piece is None:
            rule_on_board(context, changed, f"The GM {change.verb} the door at {where}.")
        else:
            seen = door in known_board(context.state).doors
            context.state.board = changed
            context.say(f"{piece.name} {change.verb} the door at {where}.", piece)
            if piece.secret and seen:
                context.announce(f"The door at {where} {change.verb}.", "action")

    def _place_and_action(self) -> tuple[str | None, str | None]:
        words = [word for word in (self.at, self.action) if word]
        places = [word for word in words if _is_place(word)]
        actions = [pick(word, CHANGES, "cell or action") for word in words if word not in places]
        if len(places) > 1 or len(actions) > 1:
            raise Ambiguous("Give one cell and one action, like `door open G4`.")
        return next(iter(places), None), next(iter(actions), None)

    def _opener(self, context: AnyPlanContext) -> Piece:
        if context.known.state.phase != "playing" or context.known.waiting:
            raise Illegal(
                "A piece uses a door on its own turn or while exploring, and with no question open."
            )
        return context.actor(self.piece)


def _find(board: Board, at: str | None, piece: Piece | None) -> list[Wall]:
    """Both leaves of a double door, unless `at` gives the corners of one."""
    doors, point = list(board.doors), None
    if piece:
        doors = [door for door in doors if piece.at and within_reach(board, piece.stand, door)]
        if not doors:
            raise Illegal(f"{piece.name} is not next to a door. Move beside one first.")
        point = board.grid.centre(piece.stand.at, piece.span)
    usable, by_corners = doors, "-" in (at or "")
    if at:
        corners = read_walls(at, board.tiles) if by_corners else None
        point = corners[0].middle if corners else board.grid.centre(board.grid.read(at))
        doors = doors_beside(board, point, doors)
    if not doors or point is None:
        raise Illegal(f"There is no door at {at}{' within reach' if piece else ''}.")
    door, *tied = nearest_doors(point, doors)
    leaves = [door] if by_corners and not tied else leaves_of(board, door)
    if not set(tied) <= set(leaves):
        cells = listed((far_side(board, point, each, usable) for each in (door, *tied)), "or")
        raise Ambiguous(f"Which door? Name the cell on its far side: {cells}.")
    return leaves
