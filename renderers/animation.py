"""A replay as a GIF, written frame by frame so that only two frames are ever in memory."""

import io
import struct
from collections.abc import Iterator, Sequence

from PIL import Image, ImageChops

from renderers.grid.viewport import (
    LARGEST_UNCROPPED_BOARD,
    Viewport,
    fight_points,
    viewport_around,
    viewport_for,
)
from renderers.page.layout import draw_page
from renderers.paint.artwork import ArtLoader
from renderers.paint.encoding import with_palette
from renderers.paint.pen import PixelXY
from renderers.paint.theme import PAGE
from renderers.picture import Picture
from rules.view.model import Focus, View

MOST_FRAMES = 300
WIDTHS = (800, 640, 480, 400, 280, 160)
READABLE_WIDTH = 400
UNCHANGED = 255
LAST_FRAME_MS = 3000
# In a GIF file, frames follow a 13-byte header and a palette of 256 colours.
PALETTE_BYTES = 768
FIRST_FRAME_OFFSET = 13 + PALETTE_BYTES
# In a frame, its position follows an 8-byte control block and a separator.
FRAME_CORNER_OFFSET = 9
LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"


def animate(views: Sequence[View], limit_bytes: int, art: ArtLoader | None = None) -> Picture:
    """Reduces the width, then drops frames, until the GIF fits. The last view is always kept.

    Raises ValueError with no views, or when not even one small frame fits.
    """
    if not views:
        raise ValueError("There is nothing to replay.")
    count, widths = min(len(views), MOST_FRAMES), list(WIDTHS)
    viewports = _fixed_viewports(_evenly_sampled(views, count))
    while widths:
        data, done = _encode(_evenly_sampled(views, count), viewports, widths[0], limit_bytes, art)
        if data:
            return Picture(data, "gif")
        if widths[0] <= READABLE_WIDTH and count > 1:
            count = max(1, min(count - 1, int(done * 0.85)))
            continue
        # File size falls a little slower than area, so skip widths that would still be too big.
        wanted = max(READABLE_WIDTH, widths[0] * (done / count) ** 0.6)
        widths = [width for width in widths[1:] if width <= wanted]
    raise ValueError(f"No replay fits in {limit_bytes} bytes.")


def _evenly_sampled(views: Sequence[View], count: int) -> list[View]:
    if count == 1:
        return [views[-1]]
    return [views[round(n * (len(views) - 1) / (count - 1))] for n in range(count)]


def _shape(view: View) -> tuple[str, int, int]:
    return view.board.grid_name, view.board.columns, view.board.rows


def _fixed_viewports(views: Sequence[View]) -> dict[tuple[str, int, int], Viewport]:
    """For each board that the fight was on, one viewport that shows all of its action."""
    viewports = {}
    for shape, view in {_shape(view): view for view in views}.items():
        if max(shape[1:]) <= LARGEST_UNCROPPED_BOARD:
            viewports[shape] = viewport_for(view, Focus(whole=True))
        else:
            points = [p for other in views if _shape(other) == shape for p in fight_points(other)]
            viewports[shape] = viewport_around(view.board, points)
    return viewports


def _encode(
    views: Sequence[View],
    viewports: dict[tuple[str, int, int], Viewport],
    width: int,
    limit: int,
    art: ArtLoader | None,
) -> tuple[bytes | None, int]:
    """The GIF, or None as soon as it passes the limit; and how many frames did fit."""

    def pictures() -> Iterator[Image.Image]:
        for view in views:
            page = draw_page(view, viewports.get(_shape(view)) or viewport_for(view, Focus()), art)
            yield _shrunk(page, width)

    def duration(index: int) -> int:
        return LAST_FRAME_MS if index == len(views) - 1 else 900 if len(views) <= 60 else 500

    stream = pictures()
    first = before = next(stream)
    blocks = [_block(first, None, duration(0))]
    size = len(blocks[0])
    for index, picture in enumerate(stream, 1):
        if size > limit:
            return None, index - 1
        height = max(before.height, picture.height)
        now = _padded(picture, height)
        blocks.append(_block(now, _padded(before, height), duration(index)))
        before, size = now, size + len(blocks[-1])
    # Frames vary in height. The first must cover the tallest, which is known only now.
    blocks[0] = _block(_padded(first, before.height), None, duration(0))
    screen = b"GIF89a" + struct.pack("<HHBBB", width, before.height, 0x70, 0, 0)
    data = b"".join([screen, LOOP_FOREVER, *blocks, b";"])
    return (data, len(views)) if len(data) <= limit else (None, len(views) - 1)


def _shrunk(page: Image.Image, width: int) -> Image.Image:
    """Scales both axes by exactly the same factor, or a taller panel would shift the whole map."""
    factor = page.width / width
    height = int(page.height / factor)
    box = 0, 0, page.width, min(page.height, height * factor)
    return page.resize((width, height), Image.Resampling.HAMMING, box)


def _padded(picture: Image.Image, height: int) -> Image.Image:
    if picture.height == height:
        return picture
    padded = Image.new("RGB", (picture.width, height), PAGE)
    padded.paste(picture)
    return padded


def _block(picture: Image.Image, before: Image.Image | None, duration: int) -> bytes:
    """One frame, transparent wherever it repeats the one before."""
    box, options = (0, 0, *picture.size), {}
    if before is None:
        indexed = with_palette(picture, UNCHANGED)
    else:
        change = ImageChops.difference(picture, before)
        box, options = change.getbbox() or (0, 0, 1, 1), {"transparency": UNCHANGED}
        indexed = with_palette(picture.crop(box), UNCHANGED)
        changed = change.crop(box).point([0, *[255] * 255] * 3).convert("L")
        indexed.paste(UNCHANGED, mask=changed.point([255, *[0] * 255], "1"))
    indexed.putpalette(bytes(indexed.getpalette() or []).ljust(PALETTE_BYTES, b"\0"))
    return _frame_bytes(indexed, box[:2], duration=duration, **options)


def _frame_bytes(indexed: Image.Image, corner: PixelXY, **options: int) -> bytes:
    """Saves a one-frame GIF and cuts the frame out, since `save_all` holds every frame at once."""
    file = io.BytesIO()
    indexed.save(
        file,
        "GIF",
        disposal=1,
        include_color_table=True,
        interlace=False,
        optimize=False,
        **options,
    )
    frame = bytearray(file.getvalue()[FIRST_FRAME_OFFSET:-1])
    struct.pack_into("<HH", frame, FRAME_CORNER_OFFSET, *corner)
    return bytes(frame)
