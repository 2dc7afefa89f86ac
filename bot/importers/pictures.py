"""Uploaded pictures, checked before they are decoded, and scaled down once for storage."""

import io
import math
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from PIL import ExifTags, Image, JpegImagePlugin, UnidentifiedImageError, WebPImagePlugin

from bot.importers.limits import check_size
from renderers.paint.theme import FOG
from rules.refusals import Unreadable

MOST_PIXELS = 100_000_000
# A WebP takes 12 bytes a pixel to decode, and a progressive JPEG up to 8. Others take 4 at most.
MOST_COSTLY_PIXELS = 32_000_000
LONGEST_SIDE = 30_000
MOST_SCANS = 100
# The start of a JPEG scan: its marker, its length and its number of colour components.
SCAN = re.compile(rb"\xff\xda\x00(?:\x08\x01|\x0a\x02|\x0c\x03|\x0e\x04)")
ART_PIXELS = 4096
TOKEN_PIXELS = 256
FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
TOO_MANY_PIXELS = f"That picture is over {MOST_PIXELS // 10**6} megapixels. Make it smaller."
BAND_ROWS = 256
# The radius of the Lanczos filter, in output pixels.
FILTER_REACH = 3
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
SIDEWAYS = (5, 6, 7, 8)
# Pillow's own threshold is a little lower, and would warn of pictures that are allowed.
Image.MAX_IMAGE_PIXELS = MOST_PIXELS


class Backdrop(NamedTuple):
    """`width` and `height` are those of the upload, the right way up."""

    data: bytes
    width: int
    height: int


def read_backdrop(data: bytes) -> Backdrop:
    """Scales it down to a JPEG, which is quick to decode at a smaller size when a map is drawn."""
    with _refusing():
        source = _opened(data)
        width, height = source.size
        orientation = _orientation(source)
        scale = min(1, ART_PIXELS / max(width, height))
        size = max(1, round(width * scale)), max(1, round(height * scale))
        source = _decoded(source, size)
        small = Image.new("RGB", size, FOG)
        for top, band in _bands(source, size):
            small.paste(band, (0, top), band if band.mode == "RGBA" else None)
        source.close()
        written = _written(small, orientation, "JPEG")
    return Backdrop(written, *((height, width) if orientation in SIDEWAYS else (width, height)))


def read_portrait(data: bytes) -> bytes:
    """The square in the picture's middle, with its transparency."""
    size = TOKEN_PIXELS, TOKEN_PIXELS
    with _refusing():
        source = _opened(data)
        orientation = _orientation(source)
        source = _decoded(source, size)
        small = Image.new("RGBA", size)
        for top, band in _bands(source, size, square=True):
            small.paste(band, (0, top))
        return _written(small, orientation, "WEBP")


def check_stored(data: bytes, longest_side: int) -> None:
    """Checks a picture from an export, which should already have been scaled down."""
    with _refusing():
        source = _opened(data)
        if max(source.size) > longest_side:
            raise Unreadable(f"it is over {longest_side} pixels across.")
        _decoded(source, (1, 1))


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise Unreadable(TOO_MANY_PIXELS) from error
    except UnidentifiedImageError as error:
        raise Unreadable("That is not a PNG, JPEG, WebP or GIF picture.") from error
    except (OSError, EOFError, SyntaxError, ValueError, struct.error) as error:
        raise Unreadable("That picture is damaged or cut short. Save it again.") from error


def _opened(data: bytes) -> Image.Image:
    check_size(len(data))
    source = Image.open(io.BytesIO(data), formats=FORMATS)
    if source.width * source.height > MOST_PIXELS:
        raise Unreadable(TOO_MANY_PIXELS)
    if max(source.size) > LONGEST_SIDE:
        raise Unreadable(f"That picture is over {LONGEST_SIDE:,} pixels across. Make it smaller.")
    progressive = isinstance(source, JpegImagePlugin.JpegImageFile) and _is_in_passes(source, data)
    if (progressive or source.format == "WEBP") and math.prod(source.size) > MOST_COSTLY_PIXELS:
        raise Unreadable(
            f"A {'progressive JPEG' if progressive else 'WebP'} can have "
            f"{MOST_COSTLY_PIXELS // 10**6} megapixels at most. Make it smaller, or save it as a "
            "plain JPEG or a PNG."
        )
    return source


def _is_in_passes(source: Image.Image, data: bytes) -> bool:
    """Whether a JPEG is decoded in several passes over the whole picture. Refuses too many."""
    components = [scan[0][-1] for scan in islice(SCAN.finditer(data), MOST_SCANS + 1)]
    if len(components) > MOST_SCANS:
        raise Unreadable(f"That JPEG has over {MOST_SCANS} scans. Save it again.")
    return "progressive" in source.info or any(n < len(source.getbands()) for n in components)


def _orientation(source: Image.Image) -> int:
    value = source.getexif().get(ExifTags.Base.Orientation)
    return value if isinstance(value, int) else 1


def _decoded(source: Image.Image, at_least: tuple[int, int]) -> Image.Image:
    if isinstance(source, WebPImagePlugin.WebPImageFile):
        # Pillow has no public way to get a WebP's pixels without copying them. `load` holds four
        # whole copies at once and this holds three, which saves 80 MB on a 21-megapixel map.
        pixels, _ = source._decoder.get_next()
        return Image.frombuffer(source.rawmode, source.size, pixels, "raw", source.rawmode, 0, 1)
    source.draft("RGB", at_least)
    source.load()
    return source


def _bands(
    source: Image.Image, size: tuple[int, int], *, square: bool = False
) -> Iterator[tuple[int, Image.Image]]:
    """The picture at another size, a strip at a time, so that it is never converted whole."""
    width, height = (min(source.size),) * 2 if square else source.size
    left, top = (source.width - width) // 2, (source.height - height) // 2
    step = height / size[1]
    rows, margin = max(1, int(BAND_ROWS / step)), FILTER_REACH * max(1, step)
    for row in range(0, size[1], rows):
        count = min(rows, size[1] - row)
        start, end = row * step, min(height, (row + count) * step)
        first, last = max(0, int(start - margin)), min(height, math.ceil(end + margin))
        band = source.crop((left, top + first, left + width, top + last))
        if band.mode == "I;16":
            band = band.point(lambda level: level / 256)
        band = band.convert("RGBA" if source.has_transparency_data else "RGB")
        box = 0, start - first, width, end - first
        yield row, band.resize((size[0], count), Image.Resampling.LANCZOS, box)


def _written(image: Image.Image, orientation: int, form: str) -> bytes:
    if orientation in UPRIGHT:
        image = image.transpose(UPRIGHT[orientation])
    image.save(written := io.BytesIO(), form, quality=85)
    return written.getvalue()
