"""Reading d10s as sets of equal faces, and the exact odds of each reading."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import comb

FACES = range(10)
PER_DIE = 10


def set_values(faces: Iterable[int]) -> dict[int, int]:
    """What each face's set is worth. A lone die is a set of one."""
    return {face: PER_DIE * count + face for face, count in Counter(faces).items()}


def best_set(faces: Iterable[int]) -> int:
    return max(set_values(faces).values(), default=0)


def spaced(faces: Iterable[int]) -> str:
    return " ".join(map(str, faces))


@lru_cache(maxsize=512)
def odds(dice: int, river: tuple[int, ...] = ()) -> Mapping[int, float]:
    """The chance of each best set, when the best use is made of these River dice."""
    chances, below = {}, 0
    for value in range(PER_DIE, PER_DIE * (dice + len(river) + 1)):
        ways = _ways_at_most(value, dice, river)
        if ways > below:
            chances[value] = (ways - below) / len(FACES) ** dice
        below = ways
    return chances


def _ways_at_most(value: int, dice: int, river: Sequence[int]) -> int:
    """Deals the dice out one face at a time, never giving a face enough to beat the value."""
    ways = [1] + [0] * dice
    for face in FACES:
        room = (value - face) // PER_DIE - river.count(face)
        ways = [
            sum(comb(dealt, n) * ways[dealt - n] for n in range(min(room, dealt) + 1))
            for dealt in range(dice + 1)
        ]
    return ways[dice]


def average(dice: int) -> float:
    return sum(value * chance for value, chance in odds(dice).items())
