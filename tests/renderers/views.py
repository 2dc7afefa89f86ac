"""Small views to draw."""

import io

from PIL import Image

from renderers.board.layers import draw_board
from renderers.grid.framing import viewport_for
from rules.geometry.board import Board
from rules.view.model import Focus, Health, Overlay, Token, View, Zone

UNHURT = Health(4, 4, "unhurt")


def piece(board, name, at, side="heroes", span=1, **fields):
    fields = {"label": name[:5], "health": UNHURT} | fields
    if at is None:
        return Token(name=name, side=side, at=None, centre=None, **fields)
    cell = board.grid.read(at)
    if board.grid_kind != "gridless":
        fields.setdefault("cells", board.tiles.footprint(cell, span))
    centre = board.grid.centre(cell, span)
    return Token(name=name, side=side, at=at, centre=centre, span=span, **fields)


def view_of(board=None, *tokens, sides=("heroes", "foes"), overlay=None, **fields):
    return View(
        title="The bridge",
        board=board or Board(),
        scale="1 square = 5 ft",
        round=1,
        sides=sides,
        tokens=tokens,
        overlay=Overlay(**(overlay or {})),
        **fields,
    )


def cells(board, text):
    return frozenset(board.tiles.read_many(text))


def threat(board, tokens, side, style="threat"):
    held = [cell for token in tokens if token.side == side for cell in token.cells]
    near = frozenset(other for cell in held for other in board.tiles.within(cell, 1))
    return Zone(style, f"{side} threaten", side, near)


def cell_picture(view, name, art=None):
    """The pixels of one cell of the whole board."""
    viewport = viewport_for(view, Focus(whole=True))
    left, top = viewport.corner(view.board.tiles.read(name))
    image, _ = draw_board(view, viewport, art)
    return image.crop((left, top, left + viewport.grid.tile_width, top + viewport.grid.tile_height))


def encoded(image):
    out = io.BytesIO()
    image.save(out, "PNG")
    return out.getvalue()


def opened(picture):
    return Image.open(io.BytesIO(picture.data))
