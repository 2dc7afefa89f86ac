"""Pointy-topped hexes and limited-sight walls, as drawn."""

import pytest
from PIL import Image, ImageChops

from renderers.board.layers import draw_board
from renderers.grid.framing import viewport_for
from renderers.grid.pixel_grid import cell_mask
from renderers.paint.theme import FOG
from rules.geometry.board import Board
from rules.geometry.cells import Cell, Point
from rules.geometry.walls import Wall
from rules.view.model import Focus
from tests.renderers.views import cell_picture, view_of

POINTY = Board.blank("pointy-hex", 9, 7)


@pytest.mark.parametrize("grid", ["square", "hex", "pointy-hex"])
def test_tiles_are_drawn_where_the_rules_put_them(grid):
    board = Board.blank(grid, 60, 60)
    centre = board.tiles.centre(Cell(41, 47))
    viewport = viewport_for(view_of(board), Focus((centre,)))
    assert viewport.shows(centre, -1)
    for cell in map(Cell._make, viewport.cells()):
        assert viewport.middle(cell) == pytest.approx(viewport.pixel(board.tiles.centre(cell)))
        offsets = viewport.grid.neighbour_offsets(cell)
        assert {(cell.x + dx, cell.y + dy) for dx, dy in offsets} == set(board.tiles.around(cell))


def test_pointy_tiles_cover_each_pixel_once():
    viewport = viewport_for(view_of(POINTY), Focus(whole=True))
    counts, inset = Image.new("L", viewport.size), viewport.cell
    for cell in viewport.cells():
        layer = Image.new("L", viewport.size)
        layer.paste(1, viewport.corner(cell), cell_mask(viewport.grid))
        counts = ImageChops.add(counts, layer)
    assert counts.crop(
        (inset, inset, counts.width - inset, counts.height - inset)
    ).getextrema() == (1, 1)


def test_fog_covers_a_pointy_hex_to_its_tips():
    view = view_of(POINTY, fog=frozenset({Cell(3, 3)}))
    viewport = viewport_for(view, Focus(whole=True))
    image, _ = draw_board(view, viewport, None)
    x, y = POINTY.tiles.centre(Cell(3, 3))
    spots = (x, y - 0.52), (x, y + 0.52), (x - 0.6, y)
    fogged = [image.getpixel(tuple(map(round, viewport.pixel(spot)))) == FOG for spot in spots]
    assert fogged == [True, True, False]


def test_each_kind_of_wall_looks_different_even_in_grey():
    kinds = ("wall", "window", "object", "limited", "foliage")
    boards = [Board(), *(Board(walls=[Wall(Point(1.5, 0), Point(1.5, 8), k)]) for k in kinds)]
    looks = {cell_picture(view_of(board), "B2").convert("L").tobytes() for board in boards}
    assert len(looks) == len(boards)
