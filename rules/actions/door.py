"""Opening and closing doors."""

import math
from dataclasses import dataclass
from typing import Annotated

import shapely

from rules.actions.gm_board import mapped, rule_on_board
from rules.commands.command import Action
from rules.commands.parameters import MINE, AnyParseContext, Choice, Text
from rules.engine.context import AnyContext
from rules.geometry.board import Board
from rules.geometry.cells import Cell, Point, cell_name
from rules.geometry.walls import DOOR_KINDS, Barrier, Wall, WallKind, barrier, read_walls
from rules.refusals import Ambiguous, Forbidden, Illegal
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.visibility.redaction import known_board
from rules.words import listed, pick

CHANGES: dict[str, tuple[WallKind, str]] = {
    "open": ("open", "opens"),
    "close": ("door", "closes"),
    "lock": ("locked", "locks"),
    "unlock": ("door", "unlocks"),
    "hide": ("secret", "hides"),
    "reveal": ("door", "reveals"),
}
# From the edge of a piece's space, in cells: the doors of its own cell and those at its corners.
ARMS_LENGTH = 0.1


def _is_place(text: str | None) -> bool:
    return any(map(str.isdigit, text or ""))


@dataclass(frozen=True)
class Change(Choice):
    """Lets a place through, since `door open G4` has its words the other way round."""

    def read(self, text: str, context: AnyParseContext) -> str:
        return text if _is_place(text) else super().read(text, context)


class Door(Action[AnyState]):
    """Open or close a door next to your piece. The GM can also lock, hide or reveal any door."""

    path = "door"
    when = "always"

    at: Annotated[str | None, Text("A cell beside the door; by default the nearest door")] = None
    action: Annotated[str | None, Change("By default, open or close it", tuple(CHANGES))] = None
    piece: Annotated[str | None, MINE] = None

    def run(self, context: AnyContext) -> None:
        mapped(context)
        at, action = self._place_and_action()
        if action not in (None, "open", "close") and not context.seat.gm:
            raise Forbidden(f"Only the GM can {action} a door.")
        if action not in (None, "open", "close") and not at:
            raise Ambiguous(f"Say which door to {action}, with a cell beside it: `at:G4`.")
        by_ruling = context.seat.gm and at and not self.piece
        piece = None if by_ruling else self._opener(context)
        door = _find(_searched(context, piece), at, piece)
        action = action or ("close" if door.kind == "open" else "open")
        kind, verb = CHANGES[action]
        where = _cell_near(context.state.board, door.middle)
        if door.kind == kind or (action == "close" and door.kind != "open"):
            raise Illegal(f"The door at {where} is already as you want it.")
        if piece and not context.seat.gm:
            context.require(door.kind != "locked", f"The door at {where} is locked.")
        board = context.state.board
        walls = tuple(w._replace(kind=kind) if w == door else w for w in board.walls)
        changed = board.changed(walls=walls)
        context.revealed = door.kind == "secret"
        if piece is None and kind != "secret":
            rule_on_board(context, changed, f"The GM {verb} the door at {where}.")
            return
        seen = door in known_board(context.state).walls
        context.state.board = changed
        if kind == "secret":
            context.whisper(f"The door at {where} is now secret.", style="ruling")
        elif piece:
            context.say(f"{piece.name} {verb} the door at {where}.", piece)
            if piece.secret and seen:
                context.announce(f"The door at {where} {verb}.", "action")

    def _place_and_action(self) -> tuple[str | None, str | None]:
        words = [word for word in (self.at, self.action) if word]
        places = [word for word in words if _is_place(word)]
        actions = [pick(word, CHANGES, "cell or action") for word in words if word not in places]
        if len(places) > 1 or len(actions) > 1:
            raise Ambiguous("Give one cell and one action, like `door open G4`.")
        return next(iter(places), None), next(iter(actions), None)

    def _opener(self, context: AnyContext) -> Piece:
        if context.state.phase != "playing" or context.state.waiting:
            raise Illegal("A piece uses a door on its own turn, while no question is open.")
        return context.actor(self.piece)


def _searched(context: AnyContext, piece: Piece | None) -> Board:
    """A piece can find a door within its reach, even one that lies just under the fog."""
    known, board = context.known.board, context.state.board
    if not (piece and known.fog):
        return known
    walls = (w._replace(kind="wall") if w.kind == "secret" else w for w in board.walls)
    return board.changed(walls=tuple(walls))


def _find(board: Board, at: str | None, piece: Piece | None) -> Wall:
    doors = [wall for wall in board.walls if wall.kind in DOOR_KINDS]
    centre = board.grid.centre(piece.at, piece.span) if piece and piece.at else None
    if piece:
        doors = [door for door in doors if centre and _in_reach(board, centre, piece.span, door)]
        if not doors:
            raise Illegal(f"{piece.name} is not next to a door. Move beside one first.")
    if at:
        runs = "-" in at
        centre = (
            read_walls(at, board.tiles)[0].middle
            if runs
            else board.grid.centre(board.grid.read(at))
        )
        doors = [door for door in doors if _distance(centre, door) <= 1] or [
            door for door in doors if _bars_a_step(board, centre, door)
        ]
    if not doors or centre is None:
        raise Illegal(f"There is no door at {at}{' within reach' if piece else ''}.")
    doors.sort(key=lambda door: math.dist(centre, door.middle))
    tied = [
        d for d in doors if math.dist(centre, d.middle) < math.dist(centre, doors[0].middle) + 1e-6
    ]
    if len(tied) > 1:
        cells = listed((_cell_near(board, _beyond(centre, door)) for door in tied), "or")
        raise Ambiguous(f"Which door? Name the cell on its far side: {cells}.")
    return doors[0]


def _cell_near(board: Board, point: Point) -> str:
    """A door in the board's edge is named by the cell inside it."""
    x, y = board.tiles.at(point)
    return cell_name(Cell(min(max(x, 0), board.columns - 1), min(max(y, 0), board.rows - 1)))


def _beyond(centre: Point, door: Wall) -> Point:
    scale = max(2, 1 / max(math.dist(centre, door.middle), ARMS_LENGTH))
    return Point(*(c + (m - c) * scale for c, m in zip(centre, door.middle, strict=True)))


def _bars_a_step(board: Board, centre: Point, door: Wall) -> bool:
    """Off the grid lines, the cell that a door opens from can be most of a step away from it."""
    if board.grid_kind == "gridless" or _distance(centre, door) > math.sqrt(2):
        return False
    leaf = Barrier([(door.start, door.end)])
    rest = barrier(tuple((w.start, w.end) for w in board.walls if w.stops_movement and w != door))
    onward = map(board.tiles.centre, board.tiles.neighbours(board.tiles.at(centre)))
    return any(leaf.blocks(centre, to) and not rest.blocks(centre, to) for to in onward)


def _distance(point: Point, door: Wall) -> float:
    return float(shapely.Point(point).distance(shapely.LineString([door.start, door.end])))


def _in_reach(board: Board, centre: Point, span: int, door: Wall) -> bool:
    short_of_it = Point(*(c + (m - c) * 0.9 for c, m in zip(centre, door.middle, strict=True)))
    near = _distance(centre, door) <= span / 2 * math.sqrt(2) + ARMS_LENGTH
    if near and not board.solid.blocks(centre, short_of_it):
        return True
    lean = (span - 1) / 2
    corners = {Point(centre.x + x, centre.y + y) for x in (-lean, lean) for y in (-lean, lean)}
    return any(_bars_a_step(board, corner, door) for corner in corners)
