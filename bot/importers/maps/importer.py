"""Turns the GM's upload into a board, with a report of what was imported and left out."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import shapely

from bot.importers.maps.doorways import fit_doors
from bot.importers.maps.foundry import read_foundry
from bot.importers.maps.otfbm import read_address
from bot.importers.maps.parsed_map import MapToken, ParsedMap, counts, same_shape
from bot.importers.maps.plain_picture import GridAlignment, read_plain_picture
from bot.importers.maps.universal_vtt import read_universal_vtt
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
# In cells. Walls up to BORDER outside the map are kept, and a partial row or column
# narrower than SLIVER is dropped.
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


class MapUpload(NamedTuple):
    file: File | None = None
    picture: File | None = None
    address: str | None = None
    ruler: GridAlignment = GridAlignment()
    grid: str | None = None


class ImportedMap(NamedTuple):
    board: Board
    picture: bytes | None
    markers: list[MapToken]
    report: list[str]


def read_map(system: AnySystem, current_grid: GridKind, upload: MapUpload) -> ImportedMap:
    """The encounter keeps `current_grid` unless the map or the GM names another."""
    usual = system.grids[0] if current_grid == "none" else current_grid
    grid = read_grid(system, upload.grid) if upload.grid else usual
    parsed = _parse_upload(upload, grid)
    if not upload.grid and parsed.grid and parsed.grid in system.grids:
        grid = parsed.grid
    board = _empty_board(parsed, grid)
    walls = _fitted_walls(parsed, board)
    picture, art = _art(parsed)
    if (parsed.grid or "square") != grid and grid != "gridless":
        parsed.notes.append(f"A {grid} grid is laid over it, in place of its own.")
    if parsed.cell_feet not in (None, system.cell_feet):
        feet = f"{system.cell_feet} ft here, where the map has {parsed.cell_feet:g}"
        parsed.notes.append(f"A cell is {feet}.")
    board = board.changed(walls=walls, art=art)
    return ImportedMap(board, picture, parsed.markers, _report(parsed, board))


def _parse_upload(upload: MapUpload, grid: GridKind) -> ParsedMap:
    file, picture = upload.file, upload.picture
    if file and not picture and _is_picture(file):
        file, picture = None, file
    if file and upload.address:
        raise Unreadable("Give a map file or an address, not both.")
    if file or upload.address:
        if any(upload.ruler):
            raise Unreadable("This map has its own size. Leave out `size`, `offset` and `cell`.")
        parsed = _read_file(file.data) if file else read_address(upload.address or "")
        parsed.picture = picture.data if picture else parsed.picture
        if file and not parsed.picture:
            parsed.left_out.append("its picture (send the file again, with that as `picture:`)")
        return parsed
    if picture is None:
        raise Unreadable("Attach a map as `file:` or `picture:`, or paste an OTFBM `address:`.")
    return read_plain_picture(picture.data, picture.name, upload.ruler, grid)


def _is_picture(file: File) -> bool:
    signed = file.data.startswith((b"\x89PNG", b"\xff\xd8", b"RIFF", b"GIF8"))
    return signed or file.name.lower().endswith(PICTURE_ENDINGS)


def _read_file(data: bytes) -> ParsedMap:
    values = read_json(data) if is_json(data) else {}
    if values.keys() & {"resolution", "line_of_sight", "portals"}:
        return read_universal_vtt(values)
    if values.keys() & {"grid", "walls"}:
        return read_foundry(values)
    raise Unreadable(
        "That file is not a map. Send a Universal VTT file, a Foundry scene's JSON, or a PNG, "
        "JPEG or WebP picture. Scenarios and exports go to `/encounter start file:`."
    )


def _empty_board(parsed: ParsedMap, grid: GridKind) -> Board:
    width, height = parsed.size
    if grid == "hex":
        width, height = (width - HEX_RADIUS / 2) / HEX_COLUMN, max(height - 0.5, min(height, 1))
    columns, rows = math.ceil(width - SLIVER), math.ceil(height - SLIVER)
    check_board_size(columns, rows)
    return Board(grid_kind=grid, columns=columns, rows=rows)


def _fitted_walls(parsed: ParsedMap, board: Board) -> list[Wall]:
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
    if board.grid_kind == "gridless":
        return walls
    walls, impassable = fit_doors(walls, board.tiles)
    check_wall_count(len(walls))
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


def _art(parsed: ParsedMap) -> tuple[bytes | None, Art | None]:
    if parsed.picture is None:
        return None, None
    (left, top), (width, height) = parsed.art_corner, parsed.art_size or parsed.size
    if max(abs(left), abs(top)) > 2 * LONGEST_SIDE or min(width, height) < SLIVER:
        raise Unreadable(
            "The picture would be off the board, or too small to see. Check its size and offset."
        )
    picture = read_backdrop(parsed.picture) if isinstance(parsed.picture, bytes) else parsed.picture
    if not same_shape((width, height), (picture.width, picture.height)):
        pixels = f"{picture.width}x{picture.height} pixels"
        parsed.notes.append(f"The picture is another shape ({pixels}), so it is stretched to fit.")
    box = {"left": left, "top": top, "right": left + width, "bottom": top + height}
    return picture.data, Art(picture=content_hash(picture.data), **box)


def _report(parsed: ParsedMap, board: Board) -> list[str]:
    kinds = Counter[str](wall.kind for wall in board.walls)
    parts = ["its picture"] if board.art and parsed.source != "a picture" else []
    parts += counts((kinds[kind], noun) for kind, noun in WALL_NOUNS.items())
    holding = f", with {listed(parts)}" if parts else ""
    return [
        f"Imported {parsed.source}: {board.columns}x{board.rows} {board.grid_kind}{holding}.",
        *([f"Left out: {'; '.join(parsed.left_out)}."] if parsed.left_out else []),
        *parsed.notes,
    ]
