"""Lays out the whole picture: header, board with rulers, turn strip, rows and legend."""

from PIL import Image

from renderers.board.engagements import draw_engagements
from renderers.board.layers import draw_board
from renderers.grid.viewport import Viewport
from renderers.page import header, rulers
from renderers.page.dimensions import Page
from renderers.page.legend import legend_strip
from renderers.page.rows import row_strips
from renderers.page.turn_strip import turn_strips
from renderers.paint.artwork import ArtLoader
from renderers.paint.theme import PAGE
from rules.view.model import View


def draw_page(view: View, viewport: Viewport, load: ArtLoader | None) -> Image.Image:
    mapped = view.board.grid_kind != "none"
    board, contents = draw_board(view, viewport, load) if mapped else draw_engagements(view, load)
    notes = [viewport.caption if mapped and not viewport.whole else "", view.scale]
    page = Page.around(board.width)
    strips = [*turn_strips(view, page, load), *row_strips(view, page)]
    strips.append(
        legend_strip(
            view, viewport if mapped else None, contents, " · ".join(filter(None, notes)), page
        )
    )

    ruler = page.px(rulers.THICKNESS if mapped else 4)
    corner = (page.width - board.width) // 2, page.px(header.HEIGHT) + ruler
    y = corner[1] + board.height + ruler + page.px(8)
    height = y + sum(strip.height for strip in strips) + page.px(16)
    image = Image.new("RGB", (page.width, height), PAGE)
    image.paste(board, corner)
    if mapped:
        rulers.draw_rulers(image, view, viewport, page, corner)
    header.draw_header(image, view, page)
    for strip in strips:
        image.paste(strip, (page.margin, y))
        y += strip.height
    return image
