"""Fitting a map's walls to the board, and noting what did not fit."""

from collections.abc import Sequence

import shapely

from bot.importers.maps.door_parts import join_door_parts
from bot.importers.maps.doorways import fit_doors
from bot.importers.maps.parsed_map import ParsedMap, counts
from rules.geometry.board import Board
from rules.geometry.cells import Point, cell_name
from rules.geometry.doors import door_name
from rules.geometry.walls import DOOR_KINDS, Wall
from rules.refusals import Unreadable
from rules.scenario.loading import check_wall_count
from rules.words import counted, listed

MOST_DOORS = 2000
# In cells. Walls up to this far outside the map are kept.
BORDER = 0.05


def fitted_walls(parsed: ParsedMap, board: Board) -> list[Wall]:
    right, bottom = (
        max(sides) + BORDER for sides in zip(parsed.size, board.tiles.extent, strict=True)
    )
    drawn = [wall for wall in parsed.walls if wall.start != wall.end]
    clipped = [_clipped(wall, right, bottom) for wall in drawn]
    outside = [wall for wall, part in zip(drawn, clipped, strict=True) if not part]
    if outside:
        doors = sum(wall.kind in DOOR_KINDS for wall in outside)
        lost = counts([(len(outside) - doors, "wall"), (doors, "door")])
        parsed.left_out.append(f"{listed(lost)} outside the map")
    walls = list({(frozenset(w[:2]), w.kind): w for w in clipped if w}.values())
    if (doors := sum(wall.kind in DOOR_KINDS for wall in walls)) > MOST_DOORS:
        raise Unreadable(f"That map has {doors:,} doors, and the limit is {MOST_DOORS:,}.")
    walls = join_door_parts(walls)
    if board.grid_kind != "gridless":
        walls = _widened(parsed, board, walls)
    check_wall_count(len(walls))
    ajar = [door_name(board, wall) for wall in walls if wall.kind == "open"]
    if ajar and parsed.open_may_be_window:
        parsed.notes.append(
            f"Check the {counted(len(ajar), 'open door')}, at {listed(ajar)}: Dungeondraft marks "
            "windows the same way. `/gm wall open-doors window` makes them all windows."
        )
    return walls


def _widened(parsed: ParsedMap, board: Board, walls: list[Wall]) -> list[Wall]:
    walls, impassable = fit_doors(walls, board.tiles)
    cells = (board.tiles.at(door.middle) for door in impassable)
    if inside := [cell_name(cell) for cell in cells if board.tiles.contains(cell)]:
        parsed.notes.append(
            f"No step fits through {counted(len(inside), 'door')}, at {listed(inside)}: "
            "the doorway does not line up with the grid. "
            "`/gm place` can put a piece on the other side."
        )
    return walls


def _clipped(wall: Wall, right: float, bottom: float) -> Wall | None:
    ends: Sequence[Sequence[float]] = wall[:2]
    if not all(-BORDER <= x <= right and -BORDER <= y <= bottom for x, y in ends):
        part = shapely.LineString(ends).intersection(shapely.box(-BORDER, -BORDER, right, bottom))
        if part.length <= 2 * BORDER:
            return None
        ends = part.coords[0], part.coords[-1]
    start, end = (Point(round(x, 6), round(y, 6)) for x, y in ends)
    return Wall(start, end, wall.kind) if start != end else None
