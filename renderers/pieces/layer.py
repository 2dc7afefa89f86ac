"""All the pieces in a picture, drawn in the passes that the board's other layers go between."""

import math

from PIL import Image

from renderers.grid.viewport import Viewport
from renderers.paint.artwork import ArtLoader
from renderers.paint.pen import Box, PixelXY, box_around, stamp, stamp_inside
from renderers.pieces.armies import draw_army
from renderers.pieces.badges import number_badge, shown_symbols
from renderers.pieces.buildings import draw_building, draw_roof, draw_sign
from renderers.pieces.figures import draw_writing, figure
from renderers.pieces.placement import is_army, occupants, place_pieces, shown_tokens
from renderers.pieces.style import PieceStyle, condition_symbols, piece_style
from rules.view.model import Token, View


class PieceLayer:
    """The `lifted` piece keeps its place, but is not drawn.

    `drawn_symbols` gathers the stances and conditions that there was room to draw.
    """

    def __init__(
        self, view: View, viewport: Viewport, load: ArtLoader | None, lifted: str | None = None
    ) -> None:
        self.placements = place_pieces(view, viewport)
        self.drawn_symbols: set[str] = set()
        self._view, self._viewport, self._load = view, viewport, load
        self._symbols = condition_symbols(view)
        self._shown = shown_tokens(view, viewport)
        self._occupants = occupants(self._shown)
        drawn = [(token, self.style(token)) for token in self._shown if token.name != lifted]
        self._buildings = [(token, style) for token, style in drawn if token.form == "building"]
        self._armies = [(token, style) for token, style in drawn if is_army(token)]
        self._figures = sorted(
            ((t, style) for t, style in drawn if t.form != "building" and not is_army(t)),
            key=lambda pair: self._height(*pair),
        )

    def style(self, token: Token) -> PieceStyle:
        place, cell = self.placements[token.name], self._viewport.cell
        return piece_style(self._view, token, 2 * place.radius, cell, self._symbols, place.outward)

    def _height(self, token: Token, style: PieceStyle) -> tuple[int, ...]:
        """A figure with a greater height is drawn over one with a lesser."""
        return not token.defeated, -token.span, self.placements[token.name].named, style.face.active

    def draw_buildings(self, image: Image.Image) -> None:
        for token, style in self._buildings:
            centre = self.placements[token.name].centre
            draw_building(image, style, centre, token.name in self._occupants)

    def draw_bodies(self, image: Image.Image) -> None:
        for token, style in self._armies:
            self.drawn_symbols.update(draw_army(image, self._viewport, token, style))
        for token, style in self._figures:
            place = self.placements[token.name]
            stamp(image, figure(style.face, self._load, place.named), place.centre)

    def draw_writing(self, image: Image.Image) -> list[Box]:
        """Comes after every figure, so that none covers a name. Returns the boxes written on."""
        boxes = []
        for token, style in self._figures:
            place = self.placements[token.name]
            if place.named:
                boxes += draw_writing(image, style, place.centre)
                self.drawn_symbols.update(shown_symbols(style))
            if place.crowd:
                count = number_badge(f"×{place.crowd}", style.face.letters)
                x, y = place.centre[0] - place.radius * 1.2, place.centre[1] - place.radius * 1.1
                boxes.append(stamp_inside(image, count, (x, y)))
        for token, style in self._buildings:
            draw = draw_roof if token.name in self._occupants else draw_sign
            draw(image, style, self.placements[token.name].centre)
            self.drawn_symbols.update(shown_symbols(style) if draw is draw_sign else ())
        return boxes

    def lift(self, name: str) -> tuple[Image.Image, PixelXY]:
        """One piece by itself, and where its corner is in the picture."""
        token = next(token for token in self._view.tokens if token.name == name)
        style, (centre, radius, named, *_) = self.style(token), self.placements[name]
        reach = math.ceil(radius + self._viewport.cell * 0.4)
        left, top = (max(0, round(at) - reach) for at in centre)
        if is_army(token):
            left, top, (right, bottom) = 0, 0, self._viewport.size
        else:
            right, bottom = (min(round(centre[n]) + reach, self._viewport.size[n]) for n in (0, 1))
        sprite = Image.new("RGBA", (max(1, right - left), max(1, bottom - top)))
        centre = centre[0] - left, centre[1] - top
        if is_army(token):
            draw_army(sprite, self._viewport, token, style)
        elif token.form == "building":
            draw_building(sprite, style, centre, occupied=False)
            draw_sign(sprite, style, centre)
        else:
            stamp(sprite, figure(style.face, self._load, named), centre)
            if named:
                draw_writing(sprite, style, centre)
        inked = sprite.getbbox() or (0, 0, 1, 1)
        return sprite.crop(inked), (left + inked[0], top + inked[1])

    def boxes(self) -> list[Box]:
        """What labels must keep clear of."""
        cell, boxes = self._viewport.cell, []
        for token in self._shown:
            if is_army(token):
                boxes += [box_around(self._viewport.middle(at), cell, cell) for at in token.cells]
            else:
                centre, radius = self.placements[token.name][:2]
                boxes.append(box_around(centre, 2 * radius + cell * 0.1, 2 * radius + cell * 0.1))
        return boxes
