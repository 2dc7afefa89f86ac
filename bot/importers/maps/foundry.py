"""Scenes exported from Foundry VTT."""

import math
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from bot.importers.maps.foundry_levels import choose_level
from bot.importers.maps.foundry_scene import (
    FRIENDLY,
    GRIDLESS,
    HEX_COLUMNS,
    HEX_ROWS,
    NEUTRAL,
    SQUARE,
    STOPS_SIGHT,
    FoundryScene,
    FoundryToken,
)
from bot.importers.maps.parsed_map import SIZE_SPANS, MapToken, ParsedMap, counts, parse, token_name
from rules.geometry.board import GridName
from rules.geometry.cells import Point
from rules.geometry.grids import HEX_COLUMN, HEX_RADIUS
from rules.geometry.hexes import transposed
from rules.geometry.walls import Wall
from rules.scenario.loading import check_wall_count
from rules.scenario.roster import PARTY
from rules.words import counted, one_line

GRIDS: dict[int, GridName] = {
    GRIDLESS: "gridless",
    SQUARE: "square",
    **dict.fromkeys(HEX_ROWS, "pointy-hex"),
    **dict.fromkeys(HEX_COLUMNS, "hex"),
}
# In these grid types, the first row or column of hexes starts half a hex outside the canvas.
ODD_HEXES = (2, 4)
SIDES: dict[int | None, str] = {FRIENDLY: PARTY, NEUTRAL: "neutral"}
SIZES = {span: size for size, span in SIZE_SPANS.items()}
EXTRAS = ("light", "tile", "drawing", "note", "sound", "template", "region")
EPSILON = 1e-6


def read_foundry(values: Mapping[str, Any], level_name: str | None = None) -> ParsedMap:
    check_wall_count(_count(values, "walls"))
    scene = parse(FoundryScene, values, "Foundry scene")
    level, notes = choose_level(scene, level_name)
    cell = scene.cell * (HEX_COLUMN if scene.legacy_hexes else 1)
    padding = Point(*(pixels / cell for pixels in _padding(scene)))
    origin = _board_origin(scene, padding)

    def point(x: float, y: float) -> Point:
        return Point(x / cell - origin.x, y / cell - origin.y)

    segments = list(filter(level.has_wall, scene.walls))
    tokens = list(filter(level.has_token, scene.tokens))
    walls = [Wall(point(*s.c[:2]), point(*s.c[2:]), s.kind) for s in segments if s.kind]
    left, top = padding.x - origin.x, padding.y - origin.y
    size = Point(scene.width / cell, scene.height / cell)
    if any(segment.dir for segment in segments):
        notes.append("One-way walls were imported as ordinary walls, which block both ways.")
    if gates := sum(bool(s.door) and s.sight not in STOPS_SIGHT for s in segments):
        notes.append(f"{counted(gates, 'see-through door')} will block sight while closed.")
    return ParsedMap(
        "a Foundry scene",
        Point(size.x + left, size.y + top),
        grid=GRIDS[scene.grid_type],
        cell_feet=scene.distance if (scene.units or "ft").lower().startswith("f") else None,
        walls=walls,
        tokens=[_token(scene, token, point(token.x, token.y)) for token in tokens],
        picture_name=one_line(PurePosixPath(unquote(level.picture or scene.picture or "")).name),
        art_corner=Point(left - (scene.shift_x or 0) / cell, top - (scene.shift_y or 0) / cell),
        art_size=size,
        left_out=[
            *counts((_count(values, f"{noun}s"), noun) for noun in EXTRAS),
            *counts([(len(segments) - len(walls), "passable see-through wall")]),
            *(
                f"{count} on other levels"
                for count in counts(
                    [
                        (len(scene.walls) - len(segments), "wall"),
                        (len(scene.tokens) - len(tokens), "token"),
                    ]
                )
            ),
        ],
        notes=notes,
    )


def _count(values: Mapping[str, Any], key: str) -> int:
    return len(found) if isinstance(found := values.get(key), list) else 0


def _token(scene: FoundryScene, token: FoundryToken, corner: Point) -> MapToken:
    width, height = token.width, token.height
    # Along the staggered axis, each hex after the first adds only three quarters of its length.
    if scene.grid_type in HEX_COLUMNS:
        width = width * HEX_COLUMN + HEX_RADIUS / 2
    elif scene.grid_type in HEX_ROWS:
        height = height * HEX_COLUMN + HEX_RADIUS / 2
    return MapToken(
        token_name(token.name or ""),
        SIDES.get(token.disposition),
        Point(corner.x + width / 2, corner.y + height / 2),
        SIZES.get(min(round(max(token.width, token.height)), max(SIZES))),
        token.hidden,
        # Foundry links a player's token to its character, and rarely links a friendly extra's.
        claimable=token.linked and token.disposition == FRIENDLY and not token.hidden,
    )


def _padding(scene: FoundryScene) -> Point:
    """The pixels from the canvas's corner to the picture's, rounded up to whole cells."""
    staggered = scene.hexes and not scene.legacy_hexes
    pitch = 0.75 * (2 * scene.cell / math.sqrt(3))
    across = pitch if staggered and scene.grid_type in HEX_COLUMNS else scene.cell
    down = pitch if staggered and scene.grid_type in HEX_ROWS else scene.cell
    # Multiply by the reciprocal, as Foundry does: its rounding error can add a whole cell.
    columns = math.ceil(scene.padding * scene.width * (1 / across))
    rows = math.ceil(scene.padding * scene.height * (1 / down))
    # After an odd number of staggered lines, Foundry adds half a hex the other way.
    return Point(
        (columns + (rows % 2 / 2 if down != scene.cell else 0)) * across,
        (rows + (columns % 2 / 2 if across != scene.cell else 0)) * down,
    )


def _board_origin(scene: FoundryScene, picture: Point) -> Point:
    """Where on the canvas the board starts, so that its cells lie exactly on the scene's."""
    if not scene.hexes:
        return picture
    rows = scene.grid_type in HEX_ROWS
    x, y = transposed(picture) if rows else picture
    column = math.floor(x / HEX_COLUMN + EPSILON)
    stagger = (column + (scene.grid_type in ODD_HEXES)) % 2 / 2
    origin = Point(column * HEX_COLUMN, math.floor(y - stagger + EPSILON) + stagger)
    return transposed(origin) if rows else origin
