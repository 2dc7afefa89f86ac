"""An army's nameplate, which holds as much as fits inside the army, behind its front."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PIL import Image

from renderers.grid.pixel_grid import CellXY
from renderers.grid.viewport import Viewport
from renderers.paint.cache import SPRITES
from renderers.paint.pen import Box, side_by_side, stamp, with_opacity
from renderers.paint.text import condensed, text, text_width
from renderers.paint.theme import PLATE, WHITE, mix
from renderers.pieces.badges import (
    SQUEEZE,
    condition_badges,
    folded,
    health_bar,
    name_that_fits,
    number_badge,
    plate,
)
from renderers.pieces.icons import icon
from renderers.pieces.style import PieceStyle
from rules.geometry.grids import COMPASS

# In cells: the depth of an army's rim, and of its toothed front.
RIM, FRONT = 0.1, 0.33
# A plate needs no more columns and rows than these.
ROOMY = (4, 3)


class Plate(NamedTuple):
    """A nameplate or one line of it, and the conditions' symbols that are on it."""

    image: Image.Image
    symbols: Sequence[str] = ()


def plate_room(viewport: Viewport, cells: Sequence[CellXY], facing: str | None) -> Box:
    """The pixels of the best block of the army's cells, without its rim and its front."""
    held = set(cells)
    mean = [sum(axis) / len(cells) for axis in zip(*cells, strict=True)]

    def merit(block: tuple[CellXY, CellXY]) -> tuple[int, int, float]:
        (x, y), (right, bottom) = block
        off_centre = abs((x + right) / 2 - mean[0]) + abs((y + bottom) / 2 - mean[1])
        return (right - x + 1) * (bottom - y + 1), right - x, -off_centre

    first, last = max(_blocks(held), key=merit)
    (left, top), (right, bottom) = viewport.middle(first), viewport.middle(last)

    def reach(way: str) -> float:
        (dx, dy), (x, y) = COMPASS[way], first if way in "nw" else last
        at_front = facing == way and (x + dx, y + dy) not in held
        return viewport.cell * (0.5 - (FRONT if at_front else RIM))

    return left - reach("w"), top - reach("n"), right + reach("e"), bottom + reach("s")


def _blocks(held: set[CellXY]) -> Iterator[tuple[CellXY, CellXY]]:
    for x, y in sorted(held):
        widest = ROOMY[0]
        for row in range(y, y + ROOMY[1]):
            widest = next((n for n in range(widest) if (x + n, row) not in held), widest)
            if widest:
                yield (x, y), (x + widest - 1, row)


@SPRITES.keep
def army_plate(style: PieceStyle, caption: str, width: int, height: int) -> Plate:
    """No larger than `width` by `height`. In a single file, it is turned to run along the file."""
    face = style.face
    if width < face.cell < height:
        level = army_plate(style, caption, height, width)
        return level._replace(image=level.image.transpose(Image.Transpose.ROTATE_90))
    letters = round(min(28, face.cell * 0.44, height * 0.7))
    line, room = round(letters * 1.1), width - 4
    name = name_that_fits(style.name, style.short_name, letters, room)
    lines = [(condensed(name, letters, room, WHITE), line)]
    if style.health:
        thick = max(3, letters // 4)
        lines.append((health_bar(style.health, min(room - 4, letters * 4), thick), thick + 2))
    shown: list[str] = []
    for sprite, symbols in _details(style, caption, round(letters * 0.94), room):
        if sprite.width <= room and sum(step for _, step in lines) + line + 2 <= height:
            lines.append((sprite, line))
            shown += symbols
    fill = mix(face.side.dark, PLATE, 0.3)
    across = min(width, max(sprite.width for sprite, _ in lines) + 8)
    result = plate(
        across, min(height, sum(step for _, step in lines) + 3), letters / 4, fill
    ).copy()
    y = 1
    for sprite, step in lines:
        stamp(result, sprite, (across / 2, y + step / 2))
        y += step
    return Plate(with_opacity(result, 0.7) if face.hidden or face.defeated else result, shown)


def _details(style: PieceStyle, caption: str, letters: int, room: int) -> Iterator[Plate]:
    """Lines for under the name, the most needed first. The turn strip has the rest."""
    symbols = folded(style.conditions, max(1, room // letters - 1))
    badges = condition_badges(symbols, round(letters * 0.9))
    if badges := badges + [number_badge(words, letters) for words in style.badges]:
        yield Plate(side_by_side(badges, 1), symbols)
    parts = [icon(style.face.icon, letters, WHITE)] if style.face.icon else []
    if style.health and style.health.number is not None:
        parts.append(text(str(style.health.number), letters, WHITE))
    if parts:
        yield Plate(side_by_side(parts, 5))
    for clause in filter(None, caption.split(" · ")):
        if text_width(clause, letters, False) * SQUEEZE <= room:
            yield Plate(condensed(clause, letters, room, WHITE, bold=False))
