"""Making a region's tiles cheap: few different ones, and no empty pixels to blend."""

from typing import NamedTuple

from PIL import Image

from renderers.grid.pixel_grid import SQUARE_OFFSETS, Neighbours
from renderers.paint.pen import PixelXY


class Inked(NamedTuple):
    """The part of a sprite that is not transparent, and where that starts."""

    image: Image.Image
    offset: PixelXY

    @classmethod
    def of(cls, sprite: Image.Image) -> "Inked":
        box = sprite.getbbox() or (0, 0, 1, 1)
        return cls(sprite.crop(box), box[:2])

    def paste_on(self, image: Image.Image, corner: PixelXY) -> None:
        at = corner[0] + self.offset[0], corner[1] + self.offset[1]
        image.paste(self.image, at, self.image)


def simplified(near: Neighbours, open_side: bool) -> Neighbours:
    """On squares, a corner neighbour shows only between two sides that are `open_side`.

    Clearing the others leaves 47 different tiles to draw, not 256.
    """
    if len(near) != len(SQUARE_OFFSETS):
        return near
    return tuple(
        [
            flag and (n % 2 == 0 or near[n - 1] == near[(n + 1) % len(near)] == open_side)
            for n, flag in enumerate(near)
        ]
    )
