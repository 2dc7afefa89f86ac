"""Finding room for a label among the things already drawn."""

from collections.abc import Iterable

from PIL import Image

from renderers.paint.pen import XY, Box, box_around, stamp


def overlap(a: Box, b: Box) -> float:
    across = min(a[2], b[2]) - max(a[0], b[0])
    return across * max(0, min(a[3], b[3]) - max(a[1], b[1])) if across > 0 else 0


def stamp_clear(
    image: Image.Image, sprite: Image.Image, spots: Iterable[XY], taken: list[Box]
) -> None:
    """Stamps at the first spot that covers nothing in `taken`, or else the one that covers least.

    The sprite is kept inside the picture, and its box is added to `taken`.
    """
    (width, height), covered = sprite.size, {}
    for x, y in spots:
        x = min(max(x, width / 2), image.width - width / 2)
        y = min(max(y, height / 2), image.height - height / 2)
        box = box_around((x, y), width, height)
        covered[x, y] = sum(overlap(box, other) for other in taken)
        if not covered[x, y]:
            break
    if covered:
        spot = min(covered, key=covered.__getitem__)
        stamp(image, sprite, spot)
        taken.append(box_around(spot, width, height))
