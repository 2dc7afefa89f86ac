"""What each kind of terrain looks like. Motifs are in hundredths of a cell, centred on (0, 0)."""

import math
import zlib
from collections.abc import Callable
from typing import NamedTuple

from PIL import Image

from renderers.paint.cache import SPRITES
from renderers.paint.pen import XY, Pen
from renderers.paint.theme import INK, PARCHMENT, WHITE, Colour, faded, mix

SCATTERS: tuple[tuple[XY, ...], ...] = (
    ((-20, -20), (22, -6), (-8, 24)),
    ((16, -24), (-24, -2), (14, 22)),
    ((-4, -24), (-22, 18), (22, 14)),
)
Motif = Callable[[Pen, Colour, tuple[XY, ...]], None]


class Texture(NamedTuple):
    """`fill` colours the region and `edge` its border. With no `edge`, only the motif is drawn."""

    fill: Colour
    edge: Colour | None
    ink: Colour
    motif: Motif


def _tufts(pen: Pen, ink: Colour, spots: tuple[XY, ...]) -> None:
    for x, y in spots:
        pen.line([(x - 8, y - 3), (x, y + 6), (x + 8, y - 3)], 2.6, ink)
        pen.line([(x, y + 6), (x, y - 8)], 2.6, ink)


def _grass(pen: Pen, ink: Colour, spots: tuple[XY, ...]) -> None:
    for x, y in spots[:2]:
        pen.line([(x - 5, y - 3), (x - 2, y + 3)], 2.6, ink)
        pen.line([(x + 5, y - 5), (x + 3, y + 3)], 2.6, ink)


def _waves(pen: Pen, ink: Colour, spots: tuple[XY, ...]) -> None:
    for x, y in spots:
        pen.line([(x + n * 2, y + 2.6 * math.sin(n * 0.8)) for n in range(-6, 7)], 3, ink)


def _reeds(pen: Pen, ink: Colour, spots: tuple[XY, ...]) -> None:
    for x, y in spots:
        pen.box((x - 15, y + 3, x + 15, y + 11), (116, 170, 176), 4)
        for lean in (-7, 0, 7):
            pen.line([(x + lean / 2, y + 6), (x + lean, y - 11 + abs(lean) / 2)], 2.6, ink)
        pen.line([(x, y - 13), (x, y - 7)], 5, (104, 72, 44))


def _dunes(pen: Pen, ink: Colour, spots: tuple[XY, ...]) -> None:
    for x, y in spots:
        pen.line([(x - 14, y + 4), (x - 5, y - 1), (x + 2, y - 3), (x + 13, y + 3)], 2.8, ink)
        pen.disc((x + 2, y + 8), 1.6, ink)


def _trees(pen: Pen, ink: Colour, spots: tuple[XY, ...]) -> None:
    for x, y in sorted(((x * 0.9, y * 0.75) for x, y in spots), key=lambda spot: spot[1]):
        pen.box((x - 2.5, y + 12, x + 2.5, y + 22), (92, 66, 42))
        for top, half, foot in ((-10, 16, 15), (-23, 12, 2)):
            pen.polygon([(x, y + top), (x + half, y + foot), (x - half, y + foot)], ink)
            lit = [(x, y + top), (x, y + foot), (x - half, y + foot)]
            pen.polygon(lit, mix(ink, (150, 210, 110), 0.3))


def _hills(pen: Pen, ink: Colour, spots: tuple[XY, ...]) -> None:
    side = math.copysign(12, spots[0][0])
    for x, y in ((side, -2), (-side, 24)):
        arc = [(x + n * 3.3, y - 24 * math.cos(n * math.pi / 16)) for n in range(-8, 9)]
        pen.polygon(arc, mix(ink, (226, 218, 150), 0.75))
        pen.polygon([*arc[8:], (x + 6, y)], mix(ink, (226, 218, 150), 0.4))
        pen.line(arc, 2.6, ink)


def _peaks(pen: Pen, ink: Colour, spots: tuple[XY, ...]) -> None:
    side = math.copysign(1, spots[0][0])
    for x, foot, tall in ((17 * side, 20, 42), (-7 * side, 32, 66)):
        top, half = (x, foot - tall), tall * 0.5
        pen.polygon([top, (x + half, foot), (x - half, foot)], mix(ink, WHITE, 0.3))
        pen.polygon([top, (x + half, foot), (x + 5, foot)], ink)
        y, cap = foot - tall * 0.66, half * 0.34
        pen.polygon([top, (x + cap, y), (x + 3, y - 4), (x - 1, y + 3), (x - cap, y)], WHITE)


def _crates(pen: Pen, ink: Colour, spots: tuple[XY, ...]) -> None:
    side = math.copysign(1, spots[0][0])
    for x, y, half in ((-13 * side, -12, 20), (17 * side, 17, 16)):
        pen.box((x - half, y - half, x + half, y + half), ink, 3)
        inner = half - 3.5
        pen.box((x - inner, y - inner, x + inner, y + inner), (200, 158, 100))
        for flip in (-inner, inner):
            pen.line([(x - inner, y - flip), (x + inner, y + flip)], 3, ink)


def _pillar(pen: Pen, ink: Colour, spots: tuple[XY, ...]) -> None:
    pen.disc((3, 5), 40, faded(INK, 0.25))
    for radius, light in ((40, 0), (35, 0.3), (26, 0.12), (23, 0.42)):
        pen.disc((0, 0), radius, mix(ink, WHITE, light))


def _cracks(pen: Pen, ink: Colour, spots: tuple[XY, ...]) -> None:
    for x, y in spots[:2]:
        pen.line([(x - 11, y - 6), (x - 3, y + 1), (x + 3, y - 3), (x + 11, y + 6)], 2.2, ink)


def _bricks(pen: Pen, ink: Colour, spots: tuple[XY, ...]) -> None:
    for y, starts in ((-28, (-25, 2)), (-8, (-38, -12, 14)), (12, (-25, 2))):
        for x in starts:
            pen.box((x, y, x + 23, y + 16), ink, 2)


def _billows(pen: Pen, ink: Colour, spots: tuple[XY, ...]) -> None:
    for x, y in spots:
        for dx, dy, radius in ((-9, 2, 7), (0, -2, 10), (10, 2, 7)):
            pen.disc((x + dx, y + dy), radius, ink)


def _specks(pen: Pen, ink: Colour, spots: tuple[XY, ...]) -> None:
    for x, y in spots:
        pen.polygon([(x, y - 5), (x + 5, y), (x, y + 5), (x - 5, y)], ink)


TEXTURES = {
    "difficult": Texture((205, 212, 168), (176, 188, 132), (104, 124, 64), _tufts),
    "cover": Texture(PARCHMENT, None, (108, 74, 38), _crates),
    "obstacle": Texture(PARCHMENT, None, (56, 60, 70), _pillar),
    "impassable": Texture((38, 35, 46), (116, 100, 88), (74, 68, 84), _cracks),
    "water": Texture((160, 203, 226), (120, 172, 204), (226, 242, 250), _waves),
    "wall": Texture((76, 78, 88), (44, 46, 55), (112, 114, 125), _bricks),
    "smoke": Texture((142, 146, 156, 150), (124, 128, 138, 170), (236, 238, 242, 150), _billows),
    "darkness": Texture((28, 22, 56, 170), (28, 22, 56, 120), (170, 160, 220, 130), _specks),
    "plains": Texture((180, 208, 130), (180, 208, 130), (146, 182, 100), _grass),
    "aquatic": Texture((84, 152, 206), (226, 218, 172), (156, 204, 236), _waves),
    "river": Texture((124, 190, 228), (92, 152, 186), (214, 238, 250), _waves),
    "desert": Texture((236, 214, 152), (220, 198, 134), (198, 164, 96), _dunes),
    "forest": Texture((128, 174, 100), (112, 160, 88), (36, 100, 60), _trees),
    "hills": Texture((196, 198, 126), (176, 182, 110), (126, 122, 66), _hills),
    "marsh": Texture((142, 168, 128), (120, 150, 112), (62, 96, 62), _reeds),
    "mountains": Texture((174, 168, 152), (150, 146, 130), (92, 88, 92), _peaks),
}


def texture(kind: str) -> Texture:
    """An unknown kind gets a pale tint from its name, so that unknown kinds look different."""
    if kind in TEXTURES:
        return TEXTURES[kind]
    tint = tuple(180 + byte % 40 for byte in zlib.crc32(kind.encode()).to_bytes(4)[:3])
    return Texture(tint, mix(tint, INK, 0.15), mix(tint, INK, 0.4), _specks)


@SPRITES.keep
def motif(kind: str, size: int, variant: int = 0) -> Image.Image:
    pen, style = Pen.centred(size, size / 100), texture(kind)
    style.motif(pen, style.ink, SCATTERS[variant])
    return pen.finish()


def variant_at(cell: tuple[int, int]) -> int:
    return (cell[0] * 7 + cell[1] * 5 + cell[0] * cell[1] // 2) % len(SCATTERS)
