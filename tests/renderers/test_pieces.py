"""What is written on pieces."""

import pytest
from PIL import Image

from renderers.grid.framing import viewport_for
from renderers.pieces.layer import PieceLayer
from renderers.pieces.placement import place_pieces
from rules.geometry.board import Board
from rules.view.model import Focus, Health
from tests.renderers.views import piece, view_of

BOARD = Board(columns=16, rows=11)


def written(*tokens):
    """The picture of the pieces' writing alone, and its boxes."""
    view = view_of(BOARD, *tokens)
    viewport = viewport_for(view, Focus())
    image = Image.new("RGB", viewport.size, "blue")
    return image, PieceLayer(view, viewport, None).draw_writing(image)


def test_a_units_hit_points_are_tall_enough_for_a_phone():
    image, (_, badge) = written(
        piece(BOARD, "Pike", "C3", form="unit", health=Health(9, 9, "", 10))
    )
    left, top, right, bottom = badge
    inside = image.crop((left + 4, top + 2, right - 4, bottom - 2)).convert("L")
    _, first, _, last = inside.point(lambda shade: 255 * (shade < 128)).getbbox()
    # Digits 7 pixels tall are those of a 10-pixel font.
    assert (last - first) * 400 / 1088 >= 7


@pytest.mark.parametrize("count", [3, 4])
def test_names_in_a_shared_cell_do_not_run_into_each_other(count):
    _, plates = written(*(piece(BOARD, f"Goblin{n}", "C3", label=f"Gobl{n}") for n in range(count)))
    assert plates[0][2] <= plates[1][0] + 1


def test_a_crowd_in_one_cell_is_counted_and_the_party_is_named():
    rats = [piece(BOARD, f"Rat{n}", "C3", "foes") for n in range(5)]
    view = view_of(BOARD, *rats, piece(BOARD, "Aria", "C3", in_party=True))
    places = place_pieces(view, viewport_for(view, Focus()))
    assert places["Aria"].named
    assert len({place.centre for place in places.values() if place.named}) == 4
    assert sum(place.crowd for place in places.values()) == 6
