"""Sizes scale with the page's width, so that text is equally legible when shrunk for a phone."""

from typing import NamedTuple

from PIL import Image

from renderers.paint.pen import stamp

USUAL_WIDTH = 1104
NARROWEST = 760
MARGIN = 48


class Page(NamedTuple):
    width: int

    @classmethod
    def around(cls, board_width: int) -> "Page":
        margin = max(MARGIN, round(board_width * MARGIN / (USUAL_WIDTH - 2 * MARGIN)))
        return cls(max(NARROWEST, board_width + 2 * margin))

    def px(self, usual: float) -> int:
        return round(usual * max(0.85, round(self.width / USUAL_WIDTH, 1)))

    @property
    def margin(self) -> int:
        return self.px(MARGIN - 4)

    @property
    def inner(self) -> int:
        return self.width - 2 * self.margin


def stamp_from_left(image: Image.Image, sprite: Image.Image, left: float, middle: float) -> int:
    """Pastes a sprite with its left edge at `left`, and returns the x of its right edge."""
    stamp(image, sprite, (round(left) + sprite.width / 2, middle))
    return round(left) + sprite.width
