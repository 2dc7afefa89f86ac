"""A replay's page: the header, the board and one line of turns, the same size in every frame."""

from collections.abc import Sequence
from dataclasses import replace

from PIL import Image

from renderers.board.engagements import draw_engagements
from renderers.board.layers import draw_board
from renderers.grid.viewport import Viewport
from renderers.page import header, rulers
from renderers.page.dimensions import Page
from renderers.page.rows import row_strips
from renderers.page.turn_strip import turn_strips
from renderers.paint.artwork import ArtLoader
from renderers.paint.pen import PixelXY
from renderers.paint.theme import PAGE
from rules.view.model import View

# The most that a fight with no map takes up.
MAPLESS_SIZE = (672, 480)
# Threat changes sides with every turn, so a replay leaves it out.
FLICKERING = ("threat", "outline")


class ReplayPage:
    def __init__(
        self, views: Sequence[View], viewports: Sequence[Viewport], art: ArtLoader | None
    ) -> None:
        self.art = art
        sizes = {
            MAPLESS_SIZE if view.board.grid_kind == "none" else viewport.size
            for view, viewport in zip(views, viewports, strict=True)
        }
        width, self._height = map(max, zip(*sizes, strict=True))
        page = self._page = Page.around(width)
        self._top = page.px(header.HEIGHT + rulers.THICKNESS)
        self._bottom = self._top + self._height + page.px(rulers.THICKNESS + 4)
        panel = max(sum(strip.height for strip in self._panel(v)) for v in (views[0], views[-1]))
        self.size = page.width, self._bottom + panel + page.px(header.HEIGHT) // 6

    def draw(
        self, view: View, viewport: Viewport, lifted: str | None = None
    ) -> tuple[Image.Image, PixelXY]:
        """The page, without the `lifted` piece, and where the board's corner is on it."""
        page, mapped = self._page, view.board.grid_kind != "none"
        if mapped:
            zones = tuple(zone for zone in view.overlay.zones if zone.style not in FLICKERING)
            calm = replace(view, overlay=replace(view.overlay, zones=zones))
            board, _ = draw_board(calm, viewport, self.art, lifted)
        else:
            board, _ = draw_engagements(view, self.art, MAPLESS_SIZE[0])
            board.thumbnail(MAPLESS_SIZE)
        image = Image.new("RGB", self.size, PAGE)
        corner = (page.width - board.width) // 2, self._top + (self._height - board.height) // 2
        y = self._bottom
        image.paste(board, corner)
        if mapped:
            rulers.draw_rulers(image, view, viewport, page, corner)
        header.draw_header(image, view, page)
        for strip in self._panel(view):
            image.paste(strip, (page.margin, y))
            y += strip.height
        return image, corner

    def _panel(self, view: View) -> list[Image.Image]:
        """Where whole sides take turns, there is no turn strip, and their rows take its place."""
        return turn_strips(view, self._page, self.art, lines=1) or row_strips(view, self._page)[:4]
