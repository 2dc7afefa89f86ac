"""Scenes exported from Foundry VTT."""

import math
from collections.abc import Mapping
from typing import Any

from pydantic import AliasChoices, AliasPath, Field

from bot.importers.maps.parsed_map import Coordinate, ExternalModel, ParsedMap, counts, parse
from rules.geometry.board import GridKind
from rules.geometry.cells import Point
from rules.geometry.grids import HEX_COLUMN
from rules.geometry.walls import Wall, WallKind
from rules.scenario.loading import check_wall_count

GRIDLESS, SQUARE = 0, 1
HEX_ROWS, HEX_COLUMNS = (2, 3), (4, 5)
# In this grid type, the first column of hexes starts half a hex above the top edge.
RAISED_COLUMNS = 4
SECRET_DOOR = 2
DOOR_STATES: dict[int, WallKind] = {0: "door", 1: "open", 2: "locked"}
# Sight values that block fully: 20, or 1 in older Foundry versions.
STOPS_SIGHT = (1, 20)
EXTRAS = ("token", "light", "tile", "drawing", "note", "sound", "template", "region")


def _new_or_old(table: str, key: str, flat: str) -> AliasChoices:
    return AliasChoices(AliasPath(table, key), flat)


class FoundryWall(ExternalModel):
    c: list[Coordinate] = Field(min_length=4, max_length=4)
    move: int = 20
    sight: int = Field(20, validation_alias=AliasChoices("sight", "sense"))
    door: int = 0
    ds: int = 0
    dir: int = 0

    @property
    def kind(self) -> WallKind | None:
        if self.door:
            state = DOOR_STATES.get(self.ds, "door")
            return "secret" if self.door == SECRET_DOOR and state != "open" else state
        if self.sight in STOPS_SIGHT:
            return "wall" if self.move else "object"
        return "window" if self.move else None


class FoundryScene(ExternalModel):
    width: Coordinate = Field(gt=0)
    height: Coordinate = Field(gt=0)
    padding: float = Field(0.25, ge=0, le=1)
    cell: float = Field(ge=1, le=1e5, validation_alias=_new_or_old("grid", "size", "grid"))
    grid_type: int = Field(
        SQUARE, ge=0, le=5, validation_alias=_new_or_old("grid", "type", "gridType")
    )
    distance: float | None = Field(
        None, validation_alias=_new_or_old("grid", "distance", "gridDistance")
    )
    units: str | None = Field(None, validation_alias=_new_or_old("grid", "units", "gridUnits"))
    shift_x: Coordinate | None = Field(
        None, validation_alias=_new_or_old("background", "offsetX", "shiftX")
    )
    shift_y: Coordinate | None = Field(
        None, validation_alias=_new_or_old("background", "offsetY", "shiftY")
    )
    walls: list[FoundryWall] = []


def read_foundry(values: Mapping[str, Any]) -> ParsedMap:
    check_wall_count(_count(values, "walls"))
    scene = parse(FoundryScene, values, "Foundry scene")
    size, margin = Point(scene.width / scene.cell, scene.height / scene.cell), _margin(scene)
    drop = 0.5 if scene.grid_type == RAISED_COLUMNS else 0

    def point(x: float, y: float) -> Point:
        return Point(x / scene.cell - margin.x, y / scene.cell - margin.y + drop)

    walls = [Wall(point(*s.c[:2]), point(*s.c[2:]), s.kind) for s in scene.walls if s.kind]
    grids: dict[int, GridKind] = {GRIDLESS: "gridless", SQUARE: "square"}
    parsed = ParsedMap(
        "a Foundry scene",
        Point(size.x, size.y + drop),
        grid=grids.get(scene.grid_type, "hex"),
        cell_feet=scene.distance if (scene.units or "ft").lower().startswith("f") else None,
        walls=walls,
        art_corner=Point(
            -(scene.shift_x or 0) / scene.cell, drop - (scene.shift_y or 0) / scene.cell
        ),
        art_size=size,
        left_out=counts(
            [
                *((_count(values, f"{noun}s"), noun) for noun in EXTRAS),
                (len(scene.walls) - len(walls), "passable see-through wall"),
            ]
        ),
    )
    if any(segment.dir for segment in scene.walls):
        parsed.notes.append("One-way walls were imported as ordinary walls, which block both ways.")
    if scene.grid_type in HEX_ROWS:
        parsed.notes.append("The bot's hexes are flat-topped, so they will not match the scene's.")
    return parsed


def _count(values: Mapping[str, Any], key: str) -> int:
    return len(found) if isinstance(found := values.get(key), list) else 0


def _margin(scene: FoundryScene) -> Point:
    """The padding around the picture, in cells: rounded up to whole columns and rows."""
    across = HEX_COLUMN if scene.grid_type in HEX_COLUMNS else 1
    down = HEX_COLUMN if scene.grid_type in HEX_ROWS else 1
    columns = math.ceil(round(scene.padding * scene.width / scene.cell / across, 9))
    rows = math.ceil(round(scene.padding * scene.height / scene.cell / down, 9))
    # After an odd number of staggered lines, add half a hex to keep the grids aligned.
    return Point(
        columns * across + (rows % 2 / 2 if scene.grid_type in HEX_ROWS else 0),
        rows * down + (columns % 2 / 2 if scene.grid_type in HEX_COLUMNS else 0),
    )
