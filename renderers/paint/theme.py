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
MUTED = (180, 187, 201)
GOLD = (255, 197, 49)
PARCHMENT = (236, 229, 212)
PLATE = (18, 20, 27)
# For a quarter or less, half or less, and more than half.
HEALTH_COLOURS = ((255, 98, 84), (255, 182, 46), (80, 218, 122))
TRANSPARENT = (0, 0, 0, 0)


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    return tuple(round(a + (b - a) * share) for a, b in zip(colour[:3], other, strict=False))


def faded(colour: Colour, opacity: float) -> Colour:
    return (*colour[:3], round(255 * opacity))


class SideStyle(NamedTuple):
    """How a side is drawn. `light` is its text colour, and `rank` its index in SIDE_STYLES."""

    colour: Colour
    light: Colour
    shape: str
    rank: int

    @property
    def dark(self) -> Colour:
        return mix(self.colour, (8, 8, 20), 0.55)


SIDE_STYLES = (
    SideStyle((29, 108, 212), (125, 183, 255), "circle", 0),
    SideStyle((203, 60, 30), (255, 155, 122), "octagon", 1),
    SideStyle((24, 130, 70), (116, 216, 150), "square", 2),
    SideStyle((128, 66, 196), (201, 163, 255), "hexagon", 3),
    SideStyle((172, 106, 0), (240, 190, 104), "shield", 4),
    SideStyle((0, 128, 142), (98, 214, 224), "diamond", 5),
    SideStyle((196, 42, 126), (255, 148, 202), "pentagon", 6),
    SideStyle((62, 58, 84), (196, 192, 226), "cog", 7),
)
COLOUR_NAMES = ("blue", "red", "green", "purple", "yellow", "teal", "pink", "black")
NEUTRAL_STYLE = SideStyle((108, 114, 124), (198, 203, 212), "barrel", 2)


def side_style(sides: tuple[str, ...], side: str | None) -> SideStyle:
    return _side_styles(sides).get(side, NEUTRAL_STYLE)


@lru_cache(maxsize=256)
def _side_styles(sides: tuple[str, ...]) -> dict[str | None, SideStyle]:
    """Assigns styles in order, except that a side named after a colour gets that colour."""
    teams = [side for side in sides if side != NEUTRAL]
    side_at = {COLOUR_NAMES.index(s.lower()): s for s in teams if s.lower() in COLOUR_NAMES}
    free = (position for position in range(len(teams)) if position not in side_at)
    side_at |= dict(zip(free, [s for s in teams if s not in side_at.values()], strict=False))
    styles: dict[str | None, SideStyle] = {}
    for position, side in side_at.items():
        lap, rank = divmod(position, len(SIDE_STYLES))
        styles[side] = SIDE_STYLES[rank]._replace(
            shape=SIDE_STYLES[(rank + lap) % len(SIDE_STYLES)].shape
        )
    return styles
