"""A map's background picture, decoded once at the size it is shown."""

import io

from PIL import Image

from renderers.grid.viewport import Viewport
from renderers.paint.artwork import ArtLoader
from renderers.paint.cache import LAYERS
from renderers.paint.theme import FOG
from rules.geometry.board import Art


def draw_map_art(image: Image.Image, viewport: Viewport, art: Art, load: ArtLoader) -> None:
    left, top = map(round, viewport.pixel((art.left, art.top)))
    width = round((art.right - art.left) * viewport.scale[0])
    height = round((art.bottom - art.top) * viewport.scale[1])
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


def _decoded(data: bytes, width: int, height: int) -> Image.Image:
    """Never enlarges the picture: stretched over a big board, it could take gigabytes."""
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
