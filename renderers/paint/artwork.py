"""Uploaded pictures: the type of their loader, and portraits cropped to a square."""

import io
from collections.abc import Callable

from PIL import Image, ImageOps

from renderers.paint.cache import SPRITES

# Returns the bytes of a stored picture, given its hash.
ArtLoader = Callable[[str], bytes]


def portrait(picture: str, size: int, load: ArtLoader) -> Image.Image:
    def decoded() -> Image.Image:
        source = Image.open(io.BytesIO(load(picture))).convert("RGBA")
        return ImageOps.fit(source, (size, size), Image.Resampling.LANCZOS)

    return SPRITES.get(("portrait", picture, size), decoded)
