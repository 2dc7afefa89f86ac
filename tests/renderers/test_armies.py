from dataclasses import replace

import pytest

from renderers.grid.framing import viewport_for
from renderers.pieces.army_plates import army_plate, plate_room
from renderers.pieces.layer import PieceLayer
from rules.geometry.board import Board
from rules.view.model import Focus, Health
from tests.renderers.views import cells, piece, view_of

BOARD = Board(columns=18, rows=12)


@pytest.mark.parametrize("shape", ["C3", "C3:C6", "C3:F3", "C3:D4", "C3:C5,C5:F5", "C3:H8"])
@pytest.mark.parametrize("facing", ["n", "e", "all"])
def test_a_plate_stays_inside_its_army(shape, facing):
    held = cells(BOARD, shape)
    army = piece(BOARD, "The Duke's Own Halberdiers", "C3", form="body", cells=tuple(held))
    army = replace(army, facing=facing, conditions=("routing",), health=Health(900, 999, "", 900))
    view = view_of(BOARD, army)
    viewport = viewport_for(view, Focus())
    left, top, right, bottom = plate_room(viewport, army.cells, facing)
    width, height = round(right - left), round(bottom - top)
    style = PieceLayer(view, viewport, None).style(army)
    plate = army_plate(style, "closed · Overwhelming Onslaught", width, height).image
    assert plate.width <= width
    assert plate.height <= height
    corners = {
        (x // viewport.cell, y // viewport.cell) for x in (left, right) for y in (top, bottom)
    }
    assert corners <= held
