"""Whether a command slows down as an encounter's journal grows."""

from collections import deque
from collections.abc import Iterator
from itertools import cycle, islice
from statistics import median

from tests.bench.figures import Figure, timed, times
from tests.bench.scenes import new_desk

EARLY, LATE = 50, 5000
LIMIT = 1.2
# The commands on either side of the one named are timed with it, since one alone is noise.
AROUND = 20


def run() -> Iterator[Figure]:
    with new_desk() as young, new_desk() as old:
        games = [_aged(young, EARLY - AROUND), _aged(old, LATE - AROUND)]
        pairs = [[timed(next, game)[0] for game in games] for _ in range(2 * AROUND)]
    ratio = median(late / early for early, late in pairs)
    baseline = times(median(early for early, _ in pairs), f"for the {EARLY}th")
    yield Figure(f"The {LATE:,}th command", ratio, LIMIT, baseline)


def _aged(desk, commands):
    desk.start("bridge")
    game = _playing(desk)
    deque(islice(game, commands), maxlen=0)
    return game


def _playing(desk):
    """Aria paces to and fro, and the other four pass."""
    for cell in cycle(("D4", "C4")):
        for line in (f"@alice move {cell}", *["end"] * 5):
            heard = desk.do(line)
            yield [desk.service.view_in(post) for post in heard.posts]
