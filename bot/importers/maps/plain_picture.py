"""A map that is only a picture, with a grid placed from the GM's options or the file name."""

import math
import re
from pathlib import PurePath
from typing import NamedTuple

from bot.importers.maps.parsed_map import ParsedMap, same_shape
from bot.importers.pictures import read_backdrop
from rules.geometry.board import LONGEST_SIDE, Board, GridName
from rules.geometry.cells import Point
from rules.refusals import Unreadable
from rules.scenario.loading import check_board_size, read_size
from rules.words import quoted

SIZE_IN_A_NAME = re.compile(r"(?<![0-9])([0-9]{1,3})[ _]?[x×][ _]?([0-9]{1,3})(?![0-9])")
PIXELS = r"(-?[0-9]{1,5}(?:\.[0-9]+)?)\s*(?:px)?"
OFFSET = re.compile(rf"{PIXELS}(?:\s*[,;x ]\s*{PIXELS})?")


class GridAlignment(NamedTuple):
    """The GM's options: `size` in cells; the grid's `offset` and one `cell`'s width in pixels."""

    size: str | None = None
    offset: str | None = None
    cell: int | None = None


def read_plain_picture(data: bytes, name: str, ruler: GridAlignment, grid: GridName) -> ParsedMap:
    """Without `cell`, the grid runs from the offset to the picture's far edges."""
    left, top = _read_offset(ruler.offset or "0")
    cells = read_size(ruler.size) if ruler.size else None if ruler.cell else _size_in(name)
    if cells:
        check_board_size(*cells)
    picture = read_backdrop(data)
    if abs(left) > picture.width / 2 or abs(top) > picture.height / 2:
        pixels = f"{picture.width}x{picture.height}"
        raise Unreadable(f"The offset is over half of the picture, which is {pixels} pixels.")
    across, down = picture.width - left, picture.height - top
    notes = []
    if cells and not ruler.size and _is_swapped(cells, (across, down)):
        cells = cells[1], cells[0]
        notes.append("The file name's width and height were swapped to match the picture.")
    if cells:
        size = Board.blank(grid, *cells).tiles.extent
    else:
        size = Point(*(math.floor(n / (ruler.cell or 1) + 0.5) for n in (across, down)))
    wide, high = (ruler.cell, ruler.cell) if ruler.cell else (across / size.x, down / size.y)
    if max(picture.width / wide, picture.height / high) > 2 * LONGEST_SIDE:
        raise Unreadable(f"Cells that small make the picture over {LONGEST_SIDE} cells across.")
    return ParsedMap(
        "a picture",
        size,
        grid=grid,
        picture=picture,
        art_corner=Point(-left / wide, -top / high),
        art_size=Point(picture.width / wide, picture.height / high),
        notes=notes,
    )


def _is_swapped(cells: tuple[int, int], pixels: tuple[float, float]) -> bool:
    return not same_shape(cells, pixels) and same_shape((cells[1], cells[0]), pixels)


def _size_in(name: str) -> tuple[int, int]:
    """The size in cells from a file name. Larger pairs are skipped, as they are pixel sizes."""
    for columns, rows in SIZE_IN_A_NAME.findall(PurePath(name).name.lower()):
        if all(1 <= int(side) <= LONGEST_SIDE for side in (columns, rows)):
            return int(columns), int(rows)
    raise Unreadable(
        "Say how many cells the picture shows, like `size:30x20`, or how many pixels wide one "
        "is, like `cell:70`. A file name like cave_30x20.jpg works too."
    )


def _read_offset(text: str) -> tuple[float, float]:
    found = OFFSET.fullmatch(text.strip().lower())
    if not found:
        raise Unreadable(f"{quoted(text)} is not an offset. Write pixels across and down: 35,20.")
    return float(found[1]), float(found[2] or found[1])
