"""Small files made for the tests, and ways to walk a board."""

import base64
import io
import json
from pathlib import Path

from PIL import Image

from bot.importers.maps.importer import File, MapUpload, read_map
from rules.geometry.cells import read_cell
from rules.geometry.walls import DOOR_KINDS
from rules.systems import system_named
from tests.bot.shared import shared_file

RED, BLUE = (220, 30, 30), (30, 30, 220)


def shared_map(name):
    return shared_file(f"maps/{name}").read_bytes()


def case(name):
    return (Path(__file__).parent / "cases" / name).read_bytes()


def load(desk, data, more="", system="d20"):
    """Runs `gm map`, on an empty board if nothing has been started."""
    if not desk.record:
        desk.do(f"encounter start system:{system}")
    desk.files["map"] = data
    return desk.do(f"gm map map {more}")


def picture(width=120, height=80, form="PNG", mode="RGB", **options):
    """Red on the left and blue on the right."""
    image = Image.new("RGB", (width, height), RED)
    image.paste(BLUE, (width // 2, 0, width, height))
    return encoded(image.convert(mode), form, **options)


def encoded(image, form="PNG", **options):
    image.save(written := io.BytesIO(), form, **options)
    return written.getvalue()


def opened(data):
    return Image.open(io.BytesIO(data))


def universal(walls=(), doors=(), size=(12, 8), origin=(0, 0), image=None, **more):
    def points(line):
        return [{"x": x, "y": y} for x, y in line]

    corner, extent = points([origin, size])
    export = {
        "format": 0.3,
        "resolution": {"map_origin": corner, "map_size": extent, "pixels_per_grid": 10},
        "line_of_sight": [points(line) for line in walls],
        "portals": [{"bounds": points(door), "closed": True} for door in doors],
        "image": base64.b64encode(image or b"").decode(),
    }
    return json.dumps(export | more).encode()


def foundry(*walls, **more):
    scene = {"width": 1200, "height": 800, "padding": 0, "grid": {"type": 1, "size": 100}}
    return json.dumps(scene | {"walls": list(walls)} | more).encode()


def imported(data=None, system="d20", present="square", name="map", **sent):
    return read_map(system_named(system), present, MapUpload(data and File(name, data), **sent))


def with_doors(board, *ajar):
    """Those doors open, and all the others closed."""
    return board.changed(
        walls=[
            w._replace(kind="open" if w in ajar else "door") if w.kind in DOOR_KINDS else w
            for w in board.walls
        ]
    )


def flood(board, start, *, diagonals=True):
    start = read_cell(start) if isinstance(start, str) else start
    reached, edge = {start}, [start]
    while edge:
        here = edge.pop()
        for there in board.tiles.neighbours(here):
            straight = diagonals or here.x == there.x or here.y == there.y
            if straight and there not in reached and board.can_step(here, there):
                reached.add(there)
                edge.append(there)
    return reached
