"""From what the GM sent to a board, and an account of what became of it."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import shapely

from bot.importers.maps.doorways import fit_doors
from bot.importers.maps.foundry import read_foundry
from bot.importers.maps.otfbm import read_address
from bot.importers.maps.plain import Ruler, read_plain
from bot.importers.maps.plan import Marker, Plan, counts, same_shape
from bot.importers.maps.universal import read_universal
from bot.importers.pictures import read_backdrop
from bot.importers.text import is_json, read_json
from bot.store.snapshots import content_hash
from rules.engine.system import AnySystem
from rules.geometry.board import LONGEST_SIDE, Art, Board, GridKind
from rules.geometry.cells import Point, cell_name
from rules.geometry.grids import HEX_COLUMN, HEX_RADIUS
from rules.geometry.walls import DOOR_KINDS, Wall
from rules.refusals import Unreadable
from rules.scenario.loading import check_board_size, check_wall_count, read_grid
from rules.words import counted, listed

MOST_DOORS = 2000
# In cells. A wall in the map's very edge is kept, and a sliver of a cell makes no column.
BORDER = 0.05
SLIVER = 0.25
PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".gif")
WALL_NOUNS = {
    "wall": "wall",
    "window": "window",
    "object": "furniture edge",
    "door": "closed door",
    "open": "open door",
    "locked": "locked door",
    "secret": "secret door",
}


class File(NamedTuple):
    name: str
    data: bytes


class Sent(NamedTuple):
    file: File | None = None
    picture: File | None = None
    address: str | None = None
    ruler: Ruler = Ruler()
    grid: str | None = None


class Imported(NamedTuple):
    board: Board
    picture: bytes | None
    markers: list[Marker]
    report: list[str]


def read_map(system: AnySystem, present: GridKind, sent: Sent) -> Imported:
    """`present` is the encounter's grid, which stays unless the map or the GM names another."""
    usual = system.grids[0] if present == "none" else present
    grid = read_grid(system, sent.grid) if sent.grid else usual
    plan = _plan(sent, grid)
    if not sent.grid and plan.grid and plan.grid in system.grids:
        grid = plan.grid
    board = _bare_board(plan, grid)
    walls = _fitted_walls(plan, board)
    picture, art = _art(plan)
    if (plan.grid or "square") != grid and grid != "gridless":
        plan.notes.append(f"A {grid} grid is laid over it, in place of its own.")
    if plan.cell_feet not in (None, system.cell_feet):
        feet = f"{system.cell_feet} ft here, where the map has {plan.cell_feet:g}"
        plan.notes.append(f"A cell is {feet}.")
    board = board.changed(walls=walls, art=art)
    return Imported(board, picture, plan.markers, _report(plan, board))


def _plan(sent: Sent, grid: GridKind) -> Plan:
    file, picture = sent.file, sent.picture
    if file and not picture and _is_picture(file):
        file, picture = None, file
    if file and sent.address:
        raise Unreadable("Give a map file or an address, not both.")
    if file or sent.address:
        if any(sent.ruler):
            raise Unreadable("This map has its own size. Leave out `size`, `offset` and `cell`.")
        plan = _read_file(file.data) if file else read_address(sent.address or "")
        plan.picture = picture.data if picture else plan.picture
        if file and not plan.picture:
            plan.left_out.append("its picture (send the file again, with that as `picture:`)")
        return plan
    if picture is None:
        raise Unreadable("Attach a map as `file:` or `picture:`, or paste an OTFBM `address:`.")
    return read_plain(picture.data, picture.name, sent.ruler, grid)


def _is_picture(file: File) -> bool:
    signed = file.data.startswith((b"\x89PNG", b"\xff\xd8", b"RIFF", b"GIF8"))
    return signed or file.name.lower().endswith(PICTURE_ENDINGS)


def _read_file(data: bytes) -> Plan:
    values = read_json(data) if is_json(data) else {}
    if values.keys() & {"resolution", "line_of_sight", "portals"}:
        return read_universal(values)
    if values.keys() & {"grid", "walls"}:
        return read_foundry(values)
    raise Unreadable(
        "That file is not a map. Send a Universal VTT file, a Foundry scene's JSON, or a PNG, "
        "JPEG or WebP picture. Scenarios and exports go to `/encounter start file:`."
    )


def _bare_board(plan: Plan, grid: GridKind) -> Board:
    width, height = plan.size
    if grid == "hex":
        width, height = (width - HEX_RADIUS / 2) / HEX_COLUMN, max(height - 0.5, min(height, 1))
    columns, rows = math.ceil(width - SLIVER), math.ceil(height - SLIVER)
    check_board_size(columns, rows)
    return Board(grid_kind=grid, columns=columns, rows=rows)


def _fitted_walls(plan: Plan, board: Board) -> list[Wall]:
    right, bottom = (
        max(sides) + BORDER for sides in zip(plan.size, board.tiles.extent, strict=True)
    )
    drawn = [wall for wall in plan.walls if wall.start != wall.end]
    clipped = [_clipped(wall, right, bottom) for wall in drawn]
    outside = [wall for wall, part in zip(drawn, clipped, strict=True) if not part]
    if outside:
        doors = sum(wall.kind in DOOR_KINDS for wall in outside)
        lost = counts([(len(outside) - doors, "wall"), (doors, "door")])
        plan.left_out.append(f"{listed(lost)} outside the map")
    walls = list({(frozenset(w[:2]), w.kind): w for w in clipped if w}.values())
    if (doors := sum(wall.kind in DOOR_KINDS for wall in walls)) > MOST_DOORS:
        raise Unreadable(f"That map has {doors:,} doors, and the limit is {MOST_DOORS:,}.")
    if board.grid_kind == "gridless":
        return walls
    walls, blind = fit_doors(walls, board.tiles)
    check_wall_count(len(walls))
    cells = (board.tiles.at(door.middle) for door in blind)
    if inside := [cell_name(cell) for cell in cells if board.tiles.contains(cell)]:
        plan.notes.append(
            f"No step fits through {counted(len(inside), 'door')}, at {listed(inside)}. "
            "`/gm place` can take a piece past."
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


def _art(plan: Plan) -> tuple[bytes | None, Art | None]:
    if plan.picture is None:
        return None, None
    (left, top), (width, height) = plan.art_corner, plan.art_size or plan.size
    if max(abs(left), abs(top)) > 2 * LONGEST_SIDE or min(width, height) < SLIVER:
        raise Unreadable("The picture would not lie on the board. Check its size and offset.")
    picture = read_backdrop(plan.picture) if isinstance(plan.picture, bytes) else plan.picture
    if not same_shape((width, height), (picture.width, picture.height)):
        pixels = f"{picture.width}x{picture.height} pixels"
        plan.notes.append(f"The picture is another shape ({pixels}), so it is stretched to fit.")
    box = {"left": left, "top": top, "right": left + width, "bottom": top + height}
    return picture.data, Art(picture=content_hash(picture.data), **box)


def _report(plan: Plan, board: Board) -> list[str]:
    kinds = Counter[str](wall.kind for wall in board.walls)
    parts = ["its picture"] if board.art and plan.source != "a picture" else []
    parts += counts((kinds[kind], noun) for kind, noun in WALL_NOUNS.items())
    holding = f", with {listed(parts)}" if parts else ""
    return [
        f"Imported {plan.source}: {board.columns}x{board.rows} {board.grid_kind}{holding}.",
        *([f"Left out: {'; '.join(plan.left_out)}."] if plan.left_out else []),
        *plan.notes,
    ]
