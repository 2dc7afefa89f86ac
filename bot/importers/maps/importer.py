"""Turns the GM's upload into a board, with a report of what was imported and left out."""

import math
import re
from collections import Counter
from typing import NamedTuple

from bot.importers.maps.foundry import read_foundry
from bot.importers.maps.foundry_packs import choose_scene, is_pack, scenes_in_json, scenes_in_pack
from bot.importers.maps.otfbm import read_address
from bot.importers.maps.parsed_map import MapToken, ParsedMap, counts, same_shape
from bot.importers.maps.plain_picture import GridAlignment, read_plain_picture
from bot.importers.maps.scenery import object_terrain, revealed_tiles, tokens_on_board
from bot.importers.maps.universal_vtt import read_universal_vtt
from bot.importers.maps.walls import fitted_walls
from bot.importers.pictures import read_backdrop
from bot.importers.text import read_json
from bot.store.snapshots import content_hash
from rules.engine.system import AnySystem
from rules.geometry.board import LONGEST_SIDE, Art, Board, GridName, kind_of
from rules.geometry.cells import Cell
from rules.geometry.grids import HEX_COLUMN, HEX_RADIUS
from rules.refusals import Unreadable
from rules.scenario.loading import check_board_size, check_piece_count, read_grid
from rules.words import counted, listed, quoted

# In cells. A partial row or column narrower than this is dropped.
SLIVER = 0.25
JSON_START = re.compile(rb"(\xef\xbb\xbf)?\s*(\[\s*)?\{")
PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".gif")
WALL_NOUNS = {
    "wall": "wall",
    "window": "window",
    "limited": "limited-sight wall",
    "foliage": "foliage edge",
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
    scene: str | None = None
    level: str | None = None
    # By default, an address's tokens are imported and a scene's are not.
    tokens: bool | None = None


class ImportedMap(NamedTuple):
    board: Board
    picture: bytes | None
    tokens: list[MapToken]
    revealed: set[Cell] | None
    report: list[str]


def read_map(system: AnySystem, current_grid: GridName, upload: MapUpload) -> ImportedMap:
    """The encounter keeps `current_grid` unless the map or the GM names another."""
    usual = system.grids[0] if current_grid == "none" else current_grid
    grid = read_grid(system, upload.grid) if upload.grid else usual
    parsed = _parse_upload(upload, grid)
    if not upload.grid and parsed.grid and kind_of(parsed.grid) in system.grids:
        grid = parsed.grid
    board = _empty_board(parsed, grid)
    walls, patches = fitted_walls(parsed, board), object_terrain(system, parsed, board)
    tokens = _wanted_tokens(parsed, board, upload)
    picture, art = _art(parsed)
    if (parsed.grid or "square") != grid and grid != "gridless":
        parsed.notes.append(f"A {grid} grid is laid over it, in place of its own.")
    if parsed.cell_feet not in (None, system.cell_feet):
        feet = f"{system.cell_feet} ft here, where the map has {parsed.cell_feet:g}"
        parsed.notes.append(f"A cell is {feet}.")
    board = board.changed(walls=walls, patches=patches, art=art)
    return ImportedMap(
        board, picture, tokens, revealed_tiles(parsed, board), _report(parsed, board)
    )


def _parse_upload(upload: MapUpload, grid: GridName) -> ParsedMap:
    file, picture = upload.file, upload.picture
    if file and not picture and _is_picture(file):
        file, picture = None, file
    if file and upload.address:
        raise Unreadable("Give a map file or an address, not both.")
    if not file:
        _refuse_scene_options(upload)
    if file or upload.address:
        if any(upload.ruler):
            raise Unreadable("This map has its own size. Leave out `size`, `offset` and `cell`.")
        parsed = _read_file(file, upload) if file else read_address(upload.address or "")
        parsed.picture = picture.data if picture else parsed.picture
        if file and not parsed.picture:
            which = quoted(parsed.picture_name) if parsed.picture_name else "that"
            parsed.left_out.append(f"its picture (send the file again, with {which} as `picture:`)")
        return parsed
    if picture is None:
        raise Unreadable("Attach a map as `file:` or `picture:`, or paste an OTFBM `address:`.")
    return read_plain_picture(picture.data, picture.name, upload.ruler, grid)


def _is_picture(file: File) -> bool:
    signed = file.data.startswith((b"\x89PNG", b"\xff\xd8", b"RIFF", b"GIF8"))
    return signed or file.name.lower().endswith(PICTURE_ENDINGS)


def _read_file(file: File, upload: MapUpload) -> ParsedMap:
    if file.name.lower().endswith(".ldb"):
        raise Unreadable(
            "That is part of a Foundry database. In Foundry, right-click the scene, choose Export "
            "Data, and send the JSON file."
        )
    if is_pack(file.data):
        scenes = scenes_in_pack(file.data)
    else:
        values = read_json(file.data) if JSON_START.match(file.data) else {}
        if isinstance(values, dict) and values.keys() & {"resolution", "line_of_sight", "portals"}:
            _refuse_scene_options(upload)
            return read_universal_vtt(values)
        scenes = scenes_in_json(values)
    if not scenes:
        raise Unreadable(
            "That file is not a map. Send a Universal VTT file, a Foundry scene or pack, or a PNG, "
            "JPEG or WebP picture. Scenarios and exports go to `/encounter start file:`."
        )
    scene = choose_scene(scenes, upload.scene)
    parsed = read_foundry(scene.load(), upload.level)
    if len(scenes) > 1:
        parsed.source = f"the Foundry scene {quoted(scene.name)}"
    return parsed


def _refuse_scene_options(upload: MapUpload) -> None:
    if upload.scene or upload.level:
        raise Unreadable(
            "Only a Foundry file has scenes and levels. Leave out `scene` and `level`."
        )


def _wanted_tokens(parsed: ParsedMap, board: Board, upload: MapUpload) -> list[MapToken]:
    if upload.tokens or (upload.tokens is None and upload.address):
        tokens = tokens_on_board(parsed, board)
        check_piece_count(len(tokens))
        if upload.tokens and not parsed.tokens:
            parsed.notes.append("This map has no tokens.")
        return tokens
    if parsed.tokens:
        count = counted(len(parsed.tokens), "token")
        parsed.left_out.append(f"{count} (add `tokens:true` to import tokens as pieces)")
    return []


def _empty_board(parsed: ParsedMap, grid: GridName) -> Board:
    width, height = parsed.size
    if grid == "hex":
        width, height = _hexes_across(width, height)
    elif grid == "pointy-hex":
        height, width = _hexes_across(height, width)
    columns, rows = math.ceil(width - SLIVER), math.ceil(height - SLIVER)
    check_board_size(columns, rows)
    return Board.blank(grid, columns, rows)


def _hexes_across(width: float, height: float) -> tuple[float, float]:
    """How many columns and rows of flat-topped hexes fill a box."""
    return (width - HEX_RADIUS / 2) / HEX_COLUMN, max(height - 0.5, min(height, 1))


def _art(parsed: ParsedMap) -> tuple[bytes | None, Art | None]:
    if parsed.picture is None:
        return None, None
    picture = read_backdrop(parsed.picture) if isinstance(parsed.picture, bytes) else parsed.picture
    (left, top), (width, height) = parsed.art_corner, parsed.art_size or parsed.size
    if parsed.art_scale:
        width, height = picture.width / parsed.art_scale, picture.height / parsed.art_scale
    if max(width, height) > 2 * LONGEST_SIDE:
        raise Unreadable(f"Cells that small make the picture over {LONGEST_SIDE} cells across.")
    if max(abs(left), abs(top)) > 2 * LONGEST_SIDE or min(width, height) < SLIVER:
        raise Unreadable(
            "The picture would be off the board, or too small to see. Check its size and offset."
        )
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
        f"Imported {parsed.source}: {board.columns}x{board.rows} {board.grid_name}{holding}.",
        *([f"Left out: {'; '.join(parsed.left_out)}."] if parsed.left_out else []),
        *parsed.notes,
    ]
