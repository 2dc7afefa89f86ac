"""The whole of `/encounter replay` for a long fight, in seconds, with no picture cached."""

import io
import random
from collections.abc import Iterator

from PIL import Image

from renderers.paint.cache import LAYERS, SPRITES
from tests.bench.figures import Figure, timed
from tests.bench.scenes import as_toml, load_tomb, new_desk, scenario, tomb_file
from tests.bench.walks import exploring, wandering

MOVES = 150
LIMIT_SECONDS = 3
LIMIT_MEGABYTES = 8


def run() -> Iterator[Figure]:
    for grid in ("square", "hex", "gridless"):
        with new_desk() as desk:
            desk.start(as_toml(scenario("d20", 26, 14, 12, grid=grid)), *_initiative(12))
            yield from _figures(f"26x14 {grid}", desk, wandering(desk))
    if tomb_file():
        with new_desk() as desk:
            load_tomb(desk)
            desk.do("encounter begin", *_initiative(len(desk.state.pieces)))
            yield from _figures("Tomb with fog", desk, exploring(desk))


def _initiative(pieces):
    return random.Random(0).choices(range(1, 21), k=pieces)


def _figures(name, desk, moves):
    made = 0
    while made < MOVES:
        seat, place = next(moves)
        made += bool(desk.send(f"move {place}", seat=seat).posts)
    SPRITES.clear()
    LAYERS.clear()
    seconds, heard = timed(desk.do, "encounter replay")
    gif = heard.reply.files["replay.gif"]
    frames = Image.open(io.BytesIO(gif)).n_frames
    yield Figure(f"{name}: replay of {MOVES} moves", seconds, LIMIT_SECONDS, f"s; {frames} frames")
    yield Figure(f"{name}: its size", len(gif) / 2**20, LIMIT_MEGABYTES, "MB")
