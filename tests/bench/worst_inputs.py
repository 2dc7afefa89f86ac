"""The costliest known inputs, as scripts for a channel's GM. A step is a line, or an `Upload`."""

import random
import struct
import zlib
from typing import NamedTuple

from PIL import Image

from tests.bench.scenes import as_toml, scenario
from tests.bot.importers.samples import encoded, universal

END = ("encounter end", "encounter forget")
# These never end, and stand for inputs that no limit yet catches. See `tests.process.planted`.
PLANTED = tuple(f"roll 1d6 planted-{fault}" for fault in ("stuck", "loop", "hog"))


class Upload(NamedTuple):
    path: str
    option: str
    name: str
    data: bytes


def _start(tables):
    return Upload("encounter start", "file", "fight.toml", as_toml(tables).encode())


def _runner(grid, walls=()):
    pieces = [
        {"name": "Runner", "side": "heroes", "at": "CV100", "size": "gargantuan"},
        {"name": "Foe", "at": "A1"},
    ]
    board = {"grid": grid, "size": "200x200", "walls": list(walls)}
    start = _start({"system": "d20", "map": board, "pieces": pieces})
    faster = (f"gm set Runner {stat} {n}" for n in (300, 1000) for stat in ("speed", "fly"))
    return start, "gm option diagonal alternating", *faster, "encounter begin"


def _walls(count):
    chance = random.Random(0)
    starts = [(chance.uniform(1, 198), chance.uniform(1, 198)) for _ in range(count)]
    lines = [[(x, y), (x + chance.random(), y + chance.random())] for x, y in starts]
    return Upload("gm map", "file", "walls.uvtt", universal(lines, size=(200, 200)))


def _thin_png():
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 100_000_000, 8, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes(200_000_000), 1))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def _rescanned_jpeg():
    data = encoded(Image.new("L", (8000, 8000)), "JPEG", progressive=True)
    return data[:-2] + data[data.rindex(b"\xff\xda") : -2] * 600 + data[-2:]


def scripts():
    """Eight of them. Each ends where it can begin again."""
    small = "encounter start", "join Hero"
    deep = Upload("gm roster", "file", "deep.toml", b"a." * 40_000 + b"a = 1")
    crowd = scenario("d20", 200, 200, 499, fog="sight")
    for piece in crowd["pieces"]:
        piece["side"] = "heroes"
    moves = "; ".join(f"move {('B2', 'GQ199')[n % 2]}" for n in range(60))
    queue = f'queue command:"{moves}" fallback:"{moves}" for:Runner'
    reach = ["map reach:Runner"] * 3
    army = _start(scenario("d20", 64, 64, 500)), "encounter begin", *["end"] * 20
    thin, rescanned = (
        Upload("token", "picture", name, data)
        for name, data in (("thin.png", _thin_png()), ("scans.jpg", _rescanned_jpeg()))
    )
    return [
        (*small, *PLANTED, deep, *END),
        (*small, *PLANTED[::-1], thin, *END),
        (*small, *PLANTED[1:], rescanned, *END),
        (*_runner("square"), *reach, *END),
        (*_runner("gridless"), _walls(1000), *reach, *END),
        (*_runner("gridless"), _walls(1000), queue, *END),
        (_start(crowd), _walls(19_000), "encounter begin", *END),
        (*army, "do encounter replay", "encounter export", *END),
    ]
