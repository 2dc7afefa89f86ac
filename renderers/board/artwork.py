"""Stored pictures, decoded once at the size they are shown."""

import io
from collections.abc import Callable

from PIL import Image, ImageOps

from renderers.board.frame import Frame
from renderers.paint.cache import LAYERS, SPRITES
from renderers.paint.theme import FOG
from rules.geometry.board import Art

ArtLoader = Callable[[str], bytes]


def lay_art(image: Image.Image, frame: Frame, art: Art, load: ArtLoader) -> None:
    left, top = map(round, frame.pixel((art.left, art.top)))
    width = round((art.right - art.left) * frame.scale[0])
    height = round((art.bottom - art.top) * frame.scale[1])
    x0, y0 = max(left, 0), max(top, 0)
    x1, y1 = min(left + width, image.width), min(top + height, image.height)
    if x0 >= x1 or y0 >= y1:
        return
    source = LAYERS.get(
        ("art", art.picture, width, height), lambda: _decoded(load(art.picture), width, height)
    )
    if source.size == (width, height):
        image.paste(source, (left, top))
        return
    across, down = source.size
    box = (
        (x0 - left) * across / width,
        (y0 - top) * down / height,
        (x1 - left) * across / width,
        (y1 - top) * down / height,
    )
    image.paste(source.resize((x1 - x0, y1 - y0), Image.Resampling.BICUBIC, box), (x0, y0))


def portrait(picture: str, size: int, load: ArtLoader) -> Image.Image:
    def decoded() -> Image.Image:
        source = Image.open(io.BytesIO(load(picture))).convert("RGBA")
        return ImageOps.fit(source, (size, size), Image.Resampling.LANCZOS)

    return SPRITES.get(("portrait", picture, size), decoded)


def _decoded(data: bytes, width: int, height: int) -> Image.Image:
    """Never enlarged: stretched over a big board, a picture could take gigabytes."""
    source: Image.Image = Image.open(io.BytesIO(data))
    size = min(width, source.width), min(height, source.height)
    source.draft("RGB", size)
    mode = "RGBA" if source.has_transparency_data else "RGB"
    if source.mode != mode:
        source = source.convert(mode)
    source = source.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)
    if mode == "RGB":
        return source
    flat = Image.new("RGB", size, FOG)
    flat.paste(source, mask=source)
    return flat
