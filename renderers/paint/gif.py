"""Writes a GIF frame by frame. Each frame holds only the pixels that have changed."""

import struct
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from renderers.paint.encoding import with_palette
from renderers.paint.pen import PixelXY

# The palette index that leaves a pixel as it was.
UNCHANGED = 255
LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
# The flags for one palette of 256 colours that all frames share.
SHARED_PALETTE = 0xF7
# Colours are looked up by the top six bits of red, green and blue.
LEVELS = 64


class Palette:
    """Colours chosen from some sample frames, with a table that finds the nearest at once."""

    def __init__(self, samples: Sequence[Image.Image]) -> None:
        sheet = Image.fromarray(np.concatenate([np.asarray(sample) for sample in samples]))
        chosen = with_palette(sheet, UNCHANGED)
        self.colours = bytes(chosen.getpalette() or []).ljust(3 * 256, b"\0")
        blue, green, red = np.indices((LEVELS,) * 3, np.uint8).reshape(3, 1, -1) * 4
        every = Image.fromarray(np.dstack([red, green, blue]))
        self._nearest = np.asarray(every.quantize(palette=chosen, dither=Image.Dither.NONE))[0]

    def indices(self, pixels: NDArray[np.uint32]) -> NDArray[np.uint8]:
        key = (pixels >> 2 & 0x3F) | (pixels >> 4 & 0xFC0) | (pixels >> 6 & 0x3F000)
        found: NDArray[np.uint8] = self._nearest.take(key)
        return found


class GifWriter:
    def __init__(self, size: PixelXY, palette: Palette) -> None:
        self._palette = palette
        # No pixel is ever 0, since its fourth byte is 255. So the first frame is written whole.
        self._screen = np.zeros(size[::-1], np.uint32)
        header = b"GIF89a" + struct.pack("<HHBBB", *size, SHARED_PALETTE, 0, 0)
        self._data = bytearray(header + palette.colours + LOOP_FOREVER)

    def __len__(self) -> int:
        return len(self._data) + 1

    def add(self, image: Image.Image, milliseconds: int, corner: PixelXY = (0, 0)) -> None:
        """Adds a frame in which the image replaces the part of the picture at `corner`."""
        (left, top), (width, height) = corner, image.size
        pixels = np.frombuffer(image.tobytes("raw", "RGBX"), "<u4").reshape(height, width)
        screen = self._screen[top : top + height, left : left + width]
        changed = pixels != screen
        rows, columns = (np.flatnonzero(changed.any(axis)).tolist() or [0] for axis in (1, 0))
        box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        changed, pixels = changed[box], pixels[box]
        indices = np.full(changed.shape, UNCHANGED, np.uint8)
        indices[changed] = self._palette.indices(pixels[changed])
        screen[box] = pixels
        parts = GifImagePlugin.getdata(
            Image.fromarray(indices),
            (left + columns[0], top + rows[0]),
            duration=milliseconds,
            transparency=UNCHANGED,
            disposal=1,
        )
        self._data += b"".join(parts)

    def finish(self) -> bytes:
        return bytes(self._data) + b";"
