"""Peak memory, each figure in a fresh process. It needs Linux, for /proc."""

import re
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

from renderers.picture import draw_map
from tests.bench.figures import Figure
from tests.bench.scenes import as_toml, load_tomb, new_desk, scenario, tomb_file
from tests.bench.walks import wandering

CHANNELS = 200
IMPORT_MB, CHANNELS_MB = 400, 500
MOVES_TRIED = 2


def run() -> Iterator[Figure]:
    if tomb_file():
        yield _measured("Importing the tomb, and drawing it", _import_the_tomb, IMPORT_MB)
    what = f"{CHANNELS} channels, each with its own 200x200 board under fog"
    yield _measured(what, _play_large_boards, CHANNELS_MB)


def _measured(what, work, limit):
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        before, peak = fresh.submit(_peaks, work).result()
    return Figure(what, peak, limit, f"MB; {before:.0f} MB at the start")


def _peaks(work):
    # A real bot has the Discord library in memory too.
    import_module("bot.chat.client")
    with new_desk() as desk:
        before = _peak_megabytes()
        work(desk)
    return before, _peak_megabytes()


def _peak_megabytes():
    status = Path("/proc/self/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) / 1024


def _import_the_tomb(desk):
    reply = load_tomb(desk).reply
    draw_map(reply.view, reply.focus, desk.service.art_of(reply.encounter))


def _play_large_boards(desk):
    for channel in range(CHANNELS):
        desk.channel = str(channel)
        posts = desk.start(as_toml(scenario("d20", 200, 200, 12, fog="sight", seed=channel))).posts
        for seat, place in islice(wandering(desk), MOVES_TRIED):
            posts += desk.send(f"move {place}", seat=seat).posts
        for view in filter(None, map(desk.service.view_in, posts)):
            draw_map(view)
