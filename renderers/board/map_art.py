"""A map's background picture. It is decoded once, and scaled in patches as they come into view."""

import io
from functools import partial
from itertools import product

from PIL import Image

from renderers.grid.viewport import Viewport
from renderers.paint.artwork import ArtLoader
from renderers.paint.cache import LAYERS
from renderers.paint.pen import PixelBox, PixelXY
from renderers.paint.theme import FOG
from rules.geometry.board import Art

PATCH = 192


def draw_map_art(image: Image.Image, viewport: Viewport, art: Art, load: ArtLoader) -> None:
    left, top = map(round, viewport.pixel((art.left, art.top)))
    width = round((art.right - art.left) * viewport.scale[0])
    height = round((art.bottom - art.top) * viewport.scale[1])
    xs = range(max(0, -left) // PATCH * PATCH, min(width, image.width - left), PATCH)
    ys = range(max(0, -top) // PATCH * PATCH, min(height, image.height - top), PATCH)
    for x, y in product(xs, ys):
        box = x, y, min(x + PATCH, width), min(y + PATCH, height)
        scaled = partial(_patch, art.picture, load, (width, height), box)
        patch = LAYERS.get(("art patch", art.picture, width, height, box), scaled)
        image.paste(patch, (left + x, top + y))


def _patch(picture: str, load: ArtLoader, size: PixelXY, box: PixelBox) -> Image.Image:
    """The part in `box` of the picture as it would be if scaled to `size`."""
    source = LAYERS.get(("art", picture), lambda: _decoded(load(picture)))
    factor = min(source.width // size[0], source.height // size[1])
    if factor > 1:
        source = LAYERS.get(("art", picture, factor), partial(source.reduce, factor))
    left, top, right, bottom = (at * source.size[n % 2] / size[n % 2] for n, at in enumerate(box))
    patch_size = box[2] - box[0], box[3] - box[1]
    return source.resize(patch_size, Image.Resampling.BILINEAR, (left, top, right, bottom))


def _decoded(data: bytes) -> Image.Image:
    source = Image.open(io.BytesIO(data))
    if not source.has_transparency_data:
        return source.convert("RGB")
    clear, flat = source.convert("RGBA"), Image.new("RGB", source.size, FOG)
    flat.paste(clear, mask=clear)
    return flat
