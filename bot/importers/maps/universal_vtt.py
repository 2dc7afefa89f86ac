"""Universal VTT files: .dd2vtt, .uvtt and .df2vtt."""

import base64
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from pydantic import Field

from bot.importers.maps.parsed_map import (
    Coordinate,
    Entries,
    ExternalModel,
    ParsedMap,
    PictureText,
    counts,
    parse,
)
from rules.geometry.cells import Point
from rules.geometry.walls import Wall, WallKind
from rules.refusals import Unreadable
from rules.scenario.loading import check_wall_count


class Pair(ExternalModel):
    x: Coordinate
    y: Coordinate


class Resolution(ExternalModel):
    map_origin: Pair = Pair(x=0, y=0)
    map_size: Pair


class Portal(ExternalModel):
    bounds: list[Pair] = Field(min_length=2, max_length=2)
    closed: bool = True


class Export(ExternalModel):
    resolution: Resolution
    line_of_sight: Entries[Entries[Pair]] | None = None
    objects_line_of_sight: Entries[Entries[Pair]] | None = None
    portals: Entries[Portal] | None = None
    lights: Entries[Any] | None = None
    image: PictureText | None = None


def read_universal_vtt(values: Mapping[str, Any]) -> ParsedMap:
    export = parse(Export, values, "Universal VTT file")
    origin, size = export.resolution.map_origin, export.resolution.map_size
    runs: list[tuple[list[Pair], WallKind]] = [
        *((line, "wall") for line in export.line_of_sight or ()),
        *((line, "object") for line in export.objects_line_of_sight or ()),
    ]
    for portal in export.portals or ():
        runs.append((portal.bounds, "door" if portal.closed else "open"))
    check_wall_count(sum(len(line) - 1 for line, _ in runs if line))
    walls = [
        Wall(a, b, kind)
        for line, kind in runs
        for a, b in pairwise(Point(p.x - origin.x, p.y - origin.y) for p in line)
    ]
    try:
        picture = base64.b64decode(export.image.rpartition(",")[2]) if export.image else None
    except ValueError as error:
        raise Unreadable("Universal VTT file: image is not base64. Export it again.") from error
    return ParsedMap(
        "a Universal VTT map",
        Point(size.x, size.y),
        walls=walls,
        open_may_be_window=True,
        picture=picture,
        left_out=counts([(len(export.lights or ()), "light")]),
    )
