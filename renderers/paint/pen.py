"""Smooth shapes. Pillow does not anti-alias, so sprites are drawn large and reduced."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import cast

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFilter
from shapely.geometry.base import BaseGeometry

from renderers.paint.cache import SPRITES
from renderers.paint.theme import TRANSPARENT, Colour

XY = tuple[float, float]
PixelXY = tuple[int, int]
Box = tuple[float, float, float, float]
PixelBox = tuple[int, int, int, int]
STROKE_SEGMENT = 64
THIN_LINE = 4


class Pen:
    """Draws on a transparent sprite, in units of `unit` pixels from the pixel `origin`.

    A shape replaces what is under it, so drawing in TRANSPARENT cuts a hole.
    """

    def __init__(self, width: float, height: float, unit: float = 1, origin: XY = (0, 0)) -> None:
        width, height = max(1, math.ceil(width)), max(1, math.ceil(height))
        area = width * height
        self._zoom = 4 if area < 20_000 else 3 if area < 100_000 else 2 if area < 2e6 else 1
        self._image = Image.new("RGBA", (width * self._zoom, height * self._zoom))
        self._draw = ImageDraw.Draw(self._image)
        self._unit = unit * self._zoom
        self._origin = origin[0] * self._zoom, origin[1] * self._zoom

    @classmethod
    def centred(cls, size: float, unit: float = 1) -> "Pen":
        side = 2 * math.ceil(size / 2)
        return cls(side, side, unit, (side / 2, side / 2))

    def polygon(self, points: Iterable[Sequence[float]], colour: Colour) -> None:
        self._draw.polygon(self._placed(points), colour)

    def box(self, box: Box, colour: Colour, radius: float = 0) -> None:
        corners = self._placed([box[:2], box[2:]])
        self._draw.rounded_rectangle(corners, radius * self._unit, colour)

    def disc(self, centre: XY, radius: float, colour: Colour) -> None:
        x, y = centre
        self._draw.ellipse(
            self._placed([(x - radius, y - radius), (x + radius, y + radius)]), colour
        )

    def line(self, points: Sequence[Sequence[float]], width: float, colour: Colour) -> None:
        """Draws a line with round ends and corners."""
        self._draw.line(self._placed(points), colour, max(1, round(width * self._unit)))
        for point in points:
            self.disc((point[0], point[1]), max(0, width / 2 - 0.5 / self._unit), colour)

    def lines(self, geometry: BaseGeometry, width: float, colour: Colour) -> None:
        for part in shapely.get_parts(geometry):
            if isinstance(part, shapely.LineString) and not part.is_empty:
                self.line(shapely.get_coordinates(part).tolist(), width, colour)

    def shape(self, geometry: BaseGeometry, colour: Colour) -> None:
        for part in shapely.get_parts(geometry):
            if not isinstance(part, shapely.Polygon) or part.is_empty:
                continue
            if not part.interiors:
                self.polygon(shapely.get_coordinates(part).tolist(), colour)
                continue
            mask = Image.new("1", self._image.size)
            for index, ring in enumerate([part.exterior, *part.interiors]):
                ImageDraw.Draw(mask).polygon(self._placed(ring.coords), int(index == 0))
            self._image.paste(colour, mask=mask)

    def finish(self) -> Image.Image:
        return self._image.reduce(self._zoom)

    def _placed(self, points: Iterable[Sequence[float]]) -> list[XY]:
        (left, top), unit = self._origin, self._unit
        return [(left + point[0] * unit, top + point[1] * unit) for point in points]


def stamp(image: Image.Image, sprite: Image.Image, centre: XY) -> None:
    """Pastes a sprite, centred on a point, onto a picture or another sprite."""
    corner = round(centre[0] - sprite.width / 2), round(centre[1] - sprite.height / 2)
    if image.mode == "RGBA":
        image.alpha_composite(sprite, corner)
    else:
        image.paste(sprite, corner, sprite)


def stamp_inside(image: Image.Image, sprite: Image.Image, centre: XY) -> Box:
    """As `stamp`, but nudged so that the picture's edge does not cut it. Returns its box."""
    x = min(max(centre[0], sprite.width / 2), image.width - sprite.width / 2)
    y = min(max(centre[1], sprite.height / 2), image.height - sprite.height / 2)
    stamp(image, sprite, (x, y))
    return box_around((x, y), *sprite.size)


def box_around(centre: XY, width: float, height: float) -> Box:
    x, y = centre
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def mask_of(shape: BaseGeometry, box: PixelBox, zoom: int) -> Image.Image:
    """How much of each pixel in the box a shape covers."""
    left, top, right, bottom = box
    mask = Image.new("L", ((right - left) * zoom, (bottom - top) * zoom))
    draw, parts = ImageDraw.Draw(mask), shapely.get_parts(shape)
    # Draw the largest part first, since a smaller one may lie in its hole.
    parts = parts[np.argsort(-shapely.area(shapely.envelope(parts)), kind="stable")]
    rings, part_of = shapely.get_rings(parts, return_index=True)
    for ring, outer in zip(rings, np.diff(part_of, prepend=-1).tolist(), strict=True):
        points = (shapely.get_coordinates(ring) - (left, top)) * zoom
        draw.polygon(points.ravel().tolist(), 255 if outer else 0)
    return mask.reduce(zoom)


def line_mask(lines: BaseGeometry, width: float, box: PixelBox, zoom: int) -> Image.Image:
    """How much of each pixel in the box some lines cover."""
    left, top, right, bottom = box
    mask = Image.new("L", ((right - left) * zoom, (bottom - top) * zoom))
    draw, thickness = ImageDraw.Draw(mask), max(1, round(width * zoom))
    points, line_of = shapely.get_coordinates(shapely.get_parts(lines), return_index=True)
    points = (points - (left, top)) * zoom
    starts, flat = (np.flatnonzero(np.diff(line_of)) + 1).tolist(), points.ravel().tolist()
    for start, end in pairwise([0, *starts, len(points)]):
        draw.line(flat[2 * start : 2 * end], 255, thickness)
    # Only in a thick line do the gaps at its corners show.
    for point in points.tolist() if width > THIN_LINE else ():
        draw.circle(point, thickness / 2 - 0.5, 255)
    return mask.reduce(zoom)


def coloured(mask: Image.Image, colour: Colour) -> Image.Image:
    sprite = Image.new("RGBA", mask.size, colour[:3])
    sprite.putalpha(mask if len(colour) == 3 else mask.point(_scaled_levels(colour[3] / 255)))
    return sprite


@lru_cache(maxsize=64)
def _scaled_levels(share: float) -> list[int]:
    return [round(level * share) for level in range(256)]


def with_opacity(sprite: Image.Image, opacity: float) -> Image.Image:
    result = sprite.copy()
    result.putalpha(sprite.getchannel("A").point(_scaled_levels(opacity)))
    return result


def shadowed(sprite: Image.Image, drop: float) -> Image.Image:
    mask = Image.new("L", sprite.size)
    mask.paste(sprite.getchannel("A"), (0, round(drop)))
    shadow = coloured(mask.filter(ImageFilter.GaussianBlur(drop * 0.8)), (16, 14, 20, 120))
    shadow.alpha_composite(sprite)
    return shadow


def side_by_side(sprites: Sequence[Image.Image], gap: int) -> Image.Image:
    width = sum(sprite.width + gap for sprite in sprites) - gap
    strip = Image.new("RGBA", (width, max(sprite.height for sprite in sprites)), TRANSPARENT)
    x = 0
    for sprite in sprites:
        strip.alpha_composite(sprite, (x, (strip.height - sprite.height) // 2))
        x += sprite.width + gap
    return strip


def between(a: XY, b: XY, share: float) -> XY:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def toward(a: XY, b: XY, distance: float) -> XY:
    return between(a, b, distance / (math.dist(a, b) or 1))


def stroke(image: Image.Image, a: XY, b: XY, width: float, colour: Colour) -> None:
    """Draws an opaque line in short segments, so cost grows with length, not bounding area."""
    count = max(1, math.ceil(math.dist(a, b) / STROKE_SEGMENT))
    for index in range(count):
        start, end = between(a, b, index / count), between(a, b, (index + 1) / count)
        left = math.floor(min(start[0], end[0]) - width / 2) - 1
        top = math.floor(min(start[1], end[1]) - width / 2) - 1
        if -STROKE_SEGMENT * 2 < left < image.width and -STROKE_SEGMENT * 2 < top < image.height:
            ends = tuple(
                (round(4 * (x - left)) / 4, round(4 * (y - top)) / 4) for x, y in (start, end)
            )
            image.paste(colour, (left, top), _stroke_mask(ends, width))


@SPRITES.keep
def _stroke_mask(ends: tuple[XY, ...], width: float) -> Image.Image:
    size = [math.ceil(max(axis) + width / 2) + 1 for axis in zip(*ends, strict=True)]
    mask = Image.new("L", (size[0] * 3, size[1] * 3))
    draw = ImageDraw.Draw(mask)
    points = [(x * 3, y * 3) for x, y in ends]
    draw.line(points, 255, round(width * 3))
    for point in points:
        draw.circle(point, max(0, width * 1.5 - 0.5), 255)
    return mask.reduce(3)


def dashed(lines: BaseGeometry, period: float) -> BaseGeometry:
    """Each line cut into even dashes, with half a gap at its ends so that lines can be joined."""
    dashes = []
    for line in shapely.get_parts(lines):
        if isinstance(line, shapely.LineString) and line.length:
            count = max(1, round(line.length / period))
            corners = shapely.get_coordinates(line)
            along = np.append(0, np.hypot(*np.diff(corners, axis=0).T).cumsum())
            stops = (np.arange(count)[:, None] + (0.25, 0.5, 0.75)) * along[-1] / count
            dashes.append(np.stack([np.interp(stops, along, axis) for axis in corners.T], -1))
    if not dashes:
        return shapely.MultiLineString()
    return cast(BaseGeometry, shapely.multilinestrings(np.concatenate(dashes)))
