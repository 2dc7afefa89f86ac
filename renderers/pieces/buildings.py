"""Buildings: pale squares with an icon in their owner's colour, so that units stand out on them."""

from PIL import Image

from renderers.paint.cache import SPRITES
from renderers.paint.pen import XY, Pen, stamp, stamp_inside, with_opacity
from renderers.paint.text import condensed
from renderers.paint.theme import GOLD, INK, WHITE, SideStyle, mix
from renderers.pieces.badges import bar, draw_badges, health_bar, name_that_fits
from renderers.pieces.icons import icon
from renderers.pieces.shapes import silhouette
from renderers.pieces.style import SMALLEST_DETAILED_PIECE, Face, PieceStyle

# The share of an occupied building's height that stays clear of the unit, for its icon and number.
ROOF = 0.36


def draw_building(image: Image.Image, style: PieceStyle, centre: XY, occupied: bool) -> None:
    stamp(image, _building(style, occupied), centre)


def draw_sign(image: Image.Image, style: PieceStyle, centre: XY) -> None:
    """An empty building's name and badges. They go over any arrow that crosses it."""
    face, (x, y) = style.face, centre
    if face.size >= SMALLEST_DETAILED_PIECE:
        stamp(image, _sign(style.name, style.short_name, face), (x, y + face.size * 0.2))
        stamp(image, _owner(face.side, face.size), (x - face.size * 0.41, y + face.size * 0.45))
        draw_badges(image, style._replace(face=face._replace(size=round(face.size * 0.9))), centre)


def draw_roof(image: Image.Image, style: PieceStyle, centre: XY) -> None:
    """An occupied building's icon and hit points, above the unit that stands in it."""
    roof = _roof(style)
    stamp_inside(image, roof, (centre[0], centre[1] - style.face.size * 0.62 + roof.height / 2))


def building_icon(face: Face) -> Image.Image:
    sprite = _walls(face).copy()
    middle = sprite.width / 2
    stamp(sprite, icon(face.icon or "", round(face.size * 0.7), face.fill), (middle, middle))
    return sprite


@SPRITES.keep
def _sign(name: str, short_name: str, face: Face) -> Image.Image:
    room = round(face.size * 0.9)
    words = name_that_fits(name, short_name, face.letters, room)
    label = condensed(words, face.letters, room, face.side.dark)
    sign = Image.new("RGBA", (label.width, face.letters), mix(face.side.colour, WHITE, 0.85))
    stamp(sign, label, (sign.width / 2, sign.height / 2))
    return sign


@SPRITES.keep
def _owner(side: SideStyle, size: int) -> Image.Image:
    """The owner's shape, for colour-blind players."""
    pen, shape = Pen.centred(size * 0.3), silhouette(side.shape, size * 0.095)
    pen.shape(shape.buffer(1), WHITE)
    pen.shape(shape, side.dark)
    return pen.finish()


@SPRITES.keep
def _walls(face: Face) -> Image.Image:
    pen = Pen.centred(face.size + 2, face.size)
    pen.box((-0.5, -0.5, 0.5, 0.5), face.fill, 0.1)
    pen.box((-0.455, -0.455, 0.455, 0.455), mix(face.side.colour, WHITE, 0.85), 0.07)
    return pen.finish()


@SPRITES.keep
def _building(style: PieceStyle, occupied: bool) -> Image.Image:
    face = style.face
    if face.size < SMALLEST_DETAILED_PIECE:
        return building_icon(face)
    sprite = _walls(face._replace(icon=None)).copy()
    middle, size = sprite.width / 2, face.size
    if not occupied:
        drawing = icon(face.icon or "", round(size * 0.44), face.fill)
        stamp(sprite, drawing, (middle - size * 0.22, middle - size * 0.2))
        if gauge := _gauge(style, round(size * 0.64)):
            stamp(sprite, gauge, (middle + size * 0.09, middle + size * 0.41))
    return with_opacity(sprite, 0.55) if face.hidden or face.defeated else sprite


def _gauge(style: PieceStyle, width: int) -> Image.Image | None:
    """How far its capture has got, or else its health."""
    thick = max(3, round(style.face.size * 0.09))
    if style.progress is not None:
        return bar(style.progress, width, thick, GOLD, INK)
    return health_bar(style.health, width, thick) if style.health else None


@SPRITES.keep
def _roof(style: PieceStyle) -> Image.Image:
    face = style.face
    width, height = face.size, max(8, round(face.size * ROOF))
    pen = Pen(width, height)
    pen.box((0, 0, width, height), face.fill, height / 4)
    fill = GOLD if style.progress is not None else mix(face.side.colour, WHITE, 0.85)
    pen.box((2, 2, width - 2, height - 2), fill, height / 5)
    roof = pen.finish()
    drawing = icon(face.icon or "", height - 5, face.side.dark)
    stamp(roof, drawing, (width * 0.26, height / 2))
    if style.health and style.health.number is not None:
        number = condensed(str(style.health.number), face.letters, width // 2, INK)
        stamp(roof, number, (width * 0.7, height / 2))
    return roof
