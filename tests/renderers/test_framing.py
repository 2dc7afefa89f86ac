from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageChops

from renderers.grid.framing import viewport_for
from renderers.grid.pixel_grid import PixelGrid, cell_mask
from renderers.picture import draw_map
from rules.geometry.board import Board
from rules.geometry.cells import Cell, cell_name
from rules.geometry.walls import read_walls
from rules.view.model import Arrow, Focus, Zone
from tests.renderers.views import cells, piece, view_of

BIG = Board(columns=60, rows=60)
places = st.builds(Cell, st.integers(0, 59), st.integers(0, 59)).map(cell_name)


def test_a_small_board_is_shown_whole():
    board = Board(columns=16, rows=16)
    assert viewport_for(view_of(board, piece(board, "Aria", "A1")), Focus()).whole


@given(st.sampled_from(["square", "hex", "gridless"]), st.lists(places, min_size=1, max_size=8))
def test_a_big_board_is_framed_readably_on_the_active_piece(kind, names):
    board = BIG.changed(grid_kind=kind)
    tokens = [piece(board, f"P{n}", at) for n, at in enumerate(names)]
    viewport = viewport_for(view_of(board, *tokens, active=(tokens[-1].name,)), Focus())
    assert viewport.shows(tokens[-1].centre, -0.45)
    assert viewport.cell * 400 / viewport.size[0] >= 20


def test_the_last_move_and_near_pieces_come_before_far_ones():
    aria, near, far = (piece(BIG, at, at) for at in ("AD30", "AH33", "B2"))
    start = BIG.tiles.centre(BIG.tiles.read("V30"))
    overlay = {"arrows": (Arrow("heroes", (start, aria.centre)),)}
    viewport = viewport_for(
        view_of(BIG, far, near, aria, active=("AD30",), overlay=overlay), Focus()
    )
    shown = [viewport.shows(point) for point in (aria.centre, start, near.centre, far.centre)]
    assert shown == [True, True, True, False]


def test_a_focus_shows_its_points_or_everything():
    view = view_of(BIG, piece(BIG, "Aria", "A1"))
    viewport = viewport_for(view, Focus((BIG.tiles.centre(Cell(59, 59)),)))
    assert viewport.caption == "Showing AW51:BH60 of 60×60"
    assert viewport_for(view, Focus(whole=True)).whole


def test_a_piece_outside_the_viewport_is_pointed_at():
    def with_orc(*at):
        orcs = [piece(BIG, "Orc", place, "foes") for place in at]
        return draw_map(view_of(BIG, piece(BIG, "Aria", "AD30"), *orcs, active=("Aria",)))

    assert len({with_orc(), with_orc("A30"), with_orc("BH30")}) == 3


@pytest.mark.parametrize("size", [12, 26, 56, 82, 112])
def test_hex_tiles_cover_every_pixel_once(size):
    grid = PixelGrid(hexes=True, size=size)
    total = Image.new("L", (size * 6, size * 6))
    for cell in Board(columns=6, rows=6).tiles.cells():
        layer = Image.new("L", total.size)
        layer.paste(1, grid.corner(cell), cell_mask(grid))
        total = ImageChops.add(total, layer)
    assert total.crop((size, size, size * 4, size * 4)).getextrema() == (1, 1)


def shown(view):
    viewport = viewport_for(view, Focus())
    return {token.name for token in view.tokens if viewport.shows(token.centre)}


def all_but(board, text):
    return frozenset(board.tiles.cells()) - cells(board, text)


def test_a_battle_of_armies_is_shown_whole_on_a_larger_board():
    board = Board(columns=20, rows=20)
    assert viewport_for(view_of(board, piece(board, "Pikes", "A1", form="body")), Focus()).whole


@pytest.mark.parametrize("kind", ["square", "hex", "gridless"])
def test_unexplored_fog_is_trimmed(kind):
    board = BIG.changed(grid_kind=kind)
    view = view_of(board, piece(board, "Aria", "L12"), fog=all_but(board, "K11:S17"))
    assert viewport_for(view, Focus()).caption == "Showing K11:S17 of 60×60"


def test_fog_is_trimmed_from_the_frame_in_a_large_dungeon():
    fog = all_but(BIG, "A20:AZ26,AZ1:AZ60")
    view = view_of(BIG, piece(BIG, "Aria", "L20"), active=("Aria",), fog=fog)
    assert viewport_for(view, Focus()).rows == range(19, 26)


def test_the_party_comes_before_nearer_bystanders():
    party = [piece(BIG, at, at, in_party=True) for at in ("T30", "F30", "G31", "H32")]
    foes = [piece(BIG, at, at, "foes") for at in ("U30", "Y30", "Z30")]
    assert shown(view_of(BIG, *foes, *party, active=("T30",))) == {
        "T30",
        "F30",
        "G31",
        "H32",
        "U30",
    }


def test_a_target_comes_before_the_party():
    archer, friend = (piece(BIG, at, at, in_party=True) for at in ("T30", "M30"))
    near, far = (piece(BIG, at, at, "foes") for at in ("U31", "AH30"))
    view = view_of(BIG, archer, friend, near, far, active=("T30",))
    assert shown(view) == {"T30", "M30", "U31"}
    assert shown(replace(view, targets=("AH30",))) == {"T30", "U31", "AH30"}


def test_a_blast_is_kept_in_view():
    blast = Zone("blast", "Fireball", cells=cells(BIG, "AC28:AG32"))
    view = view_of(BIG, piece(BIG, "Mira", "T30"), active=("Mira",), overlay={"zones": (blast,)})
    assert len(viewport_for(view, Focus()).visible_cells(blast.cells)) == 25


def test_an_exploring_party_is_shown_the_door_ahead():
    board = BIG.changed(
        walls=tuple(w._replace(kind="door") for w in read_walls("T30-T31", BIG.tiles))
    )
    view = view_of(board, piece(board, "Aria", "J30", in_party=True), exploring=True)
    assert viewport_for(view, Focus()).shows(board.tiles.centre(board.tiles.read("T30")), -0.45)
