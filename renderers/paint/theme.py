"""Colours, and the colour and shape that mark each side."""

from functools import lru_cache
from typing import NamedTuple

from rules.state.seats import NEUTRAL

Colour = tuple[int, ...]

PAGE = (26, 29, 37)
CARD = (40, 44, 56)
FOG = (15, 17, 23)
INK = (34, 37, 45)
WHITE = (255, 255, 255)
BRIGHT = (243, 244, 247)
MUTED = (168, 175, 190)
GOLD = (255, 197, 49)
PARCHMENT = (236, 229, 212)
NOTHING = (0, 0, 0, 0)


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    return tuple(round(a + (b - a) * share) for a, b in zip(colour[:3], other, strict=False))


def faded(colour: Colour, opacity: float) -> Colour:
    return (*colour[:3], round(255 * opacity))


class Livery(NamedTuple):
    """A side's look. `light` is its colour for text on the page; `rank` its place among sides."""

    colour: Colour
    light: Colour
    shape: str
    rank: int

    @property
    def deep(self) -> Colour:
        return mix(self.colour, (8, 8, 20), 0.55)


LIVERIES = (
    Livery((29, 108, 212), (125, 183, 255), "circle", 0),
    Livery((203, 60, 30), (255, 155, 122), "octagon", 1),
    Livery((24, 130, 70), (116, 216, 150), "square", 2),
    Livery((128, 66, 196), (201, 163, 255), "hexagon", 3),
    Livery((172, 106, 0), (240, 190, 104), "shield", 4),
    Livery((0, 128, 142), (98, 214, 224), "diamond", 5),
    Livery((196, 42, 126), (255, 148, 202), "pentagon", 6),
    Livery((62, 58, 84), (196, 192, 226), "cog", 7),
)
COLOUR_NAMES = ("blue", "red", "green", "purple", "yellow", "teal", "pink", "black")
UNALIGNED = Livery((108, 114, 124), (198, 203, 212), "barrel", 2)


def livery(sides: tuple[str, ...], side: str | None) -> Livery:
    return _liveries(sides).get(side, UNALIGNED)


@lru_cache(maxsize=256)
def _liveries(sides: tuple[str, ...]) -> dict[str | None, Livery]:
    """By position, except that a side named for a colour wears it."""
    rivals = [side for side in sides if side != NEUTRAL]
    wearers = {COLOUR_NAMES.index(s.lower()): s for s in rivals if s.lower() in COLOUR_NAMES}
    free = (position for position in range(len(rivals)) if position not in wearers)
    wearers |= dict(zip(free, [s for s in rivals if s not in wearers.values()], strict=False))
    liveries: dict[str | None, Livery] = {}
    for position, side in wearers.items():
        lap, rank = divmod(position, len(LIVERIES))
        liveries[side] = LIVERIES[rank]._replace(shape=LIVERIES[(rank + lap) % len(LIVERIES)].shape)
    return liveries
