"""Which doors a place is next to."""

import math
from collections.abc import Sequence

import shapely

from rules.geometry.board import Board
from rules.geometry.cells import Cell, Point, Stand, cell_name
from rules.geometry.sight import stretches_near
from rules.geometry.walls import Barrier, Wall, barrier

# In cells, from the edge of a piece's space: enough to reach a door at one of its corners.
ARMS_LENGTH = 0.1
# In cells. Two leaves are in line if going by their joint is less than this much further.
STRAIGHT = 0.01


def within_reach(board: Board, stand: Stand, door: Wall) -> bool:
    centre = board.grid.centre(stand.at, stand.span)
    if math.dist(centre, door.middle) > stand.span + 1 + math.dist(door.start, door.middle):
        return False
    near = _distance(centre, door) <= stand.span / 2 * math.sqrt(2) + ARMS_LENGTH
    if near and not board.solid.blocks(centre, _toward(centre, door, 0.9)):
        return True
    lean = (stand.span - 1) / 2
    corners = {Point(centre.x + x, centre.y + y) for x in (-lean, lean) for y in (-lean, lean)}
    return any(_bars_a_step(board, corner, door) for corner in corners)


def doors_beside(board: Board, point: Point, doors: Sequence[Wall]) -> list[Wall]:
    near = [door for door in doors if _distance(point, door) <= 1]
    return near or [door for door in doors if _bars_a_step(board, point, door)]


def nearest_doors(point: Point, doors: Sequence[Wall]) -> list[Wall]:
    """The nearest one, and any others that are just as near."""
    least = min(math.dist(point, door.middle) for door in doors)
    return [door for door in doors if math.dist(point, door.middle) < least + 1e-6]


def door_name(board: Board, door: Wall) -> str:
    return _cell_near(board, door.middle)


def far_side(board: Board, point: Point, door: Wall, doors: Sequence[Wall]) -> str:
    """The name of a cell that picks this door out of `doors`, beyond it if possible."""
    beyond = _toward(point, door, 1 + 0.5 / max(math.dist(point, door.middle), ARMS_LENGTH))
    tiles = board.tiles
    near = [each for each in doors if _distance(door.middle, each) <= 4]
    cells = tiles.within(tiles.at(door.middle), 1)
    for cell in sorted(cells, key=lambda cell: math.dist(tiles.centre(cell), beyond)):
        beside = doors_beside(board, tiles.centre(cell), near)
        if beside and nearest_doors(tiles.centre(cell), beside) == [door]:
            return cell_name(cell)
    return _cell_near(board, beyond)


def leaves_of(board: Board, door: Wall) -> list[Wall]:
    """The door, and the other leaf if it is half of a double door."""
    others = _in_line_with(board, door)
    is_pair = len(others) == 1 and _in_line_with(board, others[0]) == [door]
    return [door, *others] if is_pair else [door]


def _in_line_with(board: Board, door: Wall) -> list[Wall]:
    """The doors of the same kind that continue this one, with no wall at the joint."""
    found = []
    for joint, post in ((door.start, door.end), (door.end, door.start)):
        for other in board.doors:
            if other == door or other.kind != door.kind or joint not in other[:2]:
                continue
            far = other.end if other.start == joint else other.start
            bend = math.dist(post, joint) + math.dist(joint, far) - math.dist(post, far)
            if bend < STRAIGHT and not _has_wall_at(board, joint, (door, other)):
                found.append(other)
    return found


def _has_wall_at(board: Board, joint: Point, leaves: Sequence[Wall]) -> bool:
    """Two doors with a wall between them lead to different rooms."""
    own = sum(leaf.stops_movement for leaf in leaves)
    return len(stretches_near(board.solid, joint, ARMS_LENGTH)) > own


def _cell_near(board: Board, point: Point) -> str:
    """A door in the board's edge is named by the cell inside it."""
    x, y = board.tiles.at(point)
    return cell_name(Cell(min(max(x, 0), board.columns - 1), min(max(y, 0), board.rows - 1)))


def _toward(point: Point, door: Wall, share: float) -> Point:
    return Point(*(c + (m - c) * share for c, m in zip(point, door.middle, strict=True)))


def _bars_a_step(board: Board, centre: Point, door: Wall) -> bool:
    """Whether the door alone blocks a step from this cell. An off-grid one can, from afar."""
    if board.grid_kind == "gridless" or _distance(centre, door) > math.sqrt(2):
        return False
    leaf = Barrier([(door.start, door.end)])
    rest = barrier(tuple((w.start, w.end) for w in board.walls if w.stops_movement and w != door))
    onward = map(board.tiles.centre, board.tiles.neighbours(board.tiles.at(centre)))
    return any(leaf.blocks(centre, to) and not rest.blocks(centre, to) for to in onward)


def _distance(point: Point, door: Wall) -> float:
    return float(shapely.Point(point).distance(shapely.LineString([door.start, door.end])))
