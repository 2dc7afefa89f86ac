"""Each form of OTFBM address."""

import pytest

from bot.importers.maps.importer import File
from rules.geometry.cells import read_cell
from rules.geometry.walls import Wall
from tests.bot.importers.samples import case, imported


def paste(desk, address, more=""):
    desk.do("encounter start")
    return desk.do(f'gm map address:"otfbm.io/{address}" {more}').private


@pytest.mark.parametrize(
    ("address", "size"),
    [
        ("c3:16x12", (18, 14)),
        ("m3:q6", (17, 6)),
        ("Q6:M3", (17, 6)),
        ("5x4/2:3", (7, 7)),
        ("_B2N2N12", (13, 11)),
        ("8x8/_B2N2", (8, 8)),
        ("8x8/J9Lr-Ogre", (11, 10)),
    ],
)
def test_the_board_runs_from_a1_to_the_far_side_of_the_view(address, size):
    board = imported(address=address).board
    assert (board.columns, board.rows) == size


def test_tokens_in_a_panned_view_keep_their_cells(desk):
    assert "Moved" not in paste(desk, "c3:16x12/D4b-Aria/P12r-Orc")
    assert (desk["Aria"].at, desk["Orc"].at) == ("D4", "P12")


def test_whatever_is_enlarged_moved_or_left_out_is_said(desk):
    told = paste(desk, "4x4/B2Tr-Rat/B2Tr-Bat/F2-Imp/ZZ900-Far/*c20rD4/a1$tr")
    for words in ("enlarged from 4x4", "Bat from B2 to B1", "(Far)", "“*c20rD4”", "trap at A1"):
        assert words in told


@pytest.mark.parametrize("colour", ["", "-cb", "-cbk", "-cPU", "-c~f97", "-c~dadb0d"])
def test_a_walls_colour_is_ignored(colour):
    assert set(imported(address=f"8x8/_{colour}A3E3-d{colour}F3I3").board.walls) == {
        Wall((0, 2), (4, 2)),
        Wall((4, 2), (5, 2), "door"),
        Wall((5, 2), (8, 2)),
    }


@pytest.mark.parametrize(
    ("part", "cells", "kind"),
    [
        ("c3~f97$pu", "C3", "water"),
        ("c3r$pr", "C3", "obstacle"),
        ("b3c2$TA", "B2 B3 C2 C3", "cover"),
    ],
)
def test_an_object_is_terrain_and_never_a_piece(part, cells, kind):
    result = imported(address=f"8x8/{part}")
    assert not result.tokens
    terrain = {cell: ground.kind for cell, ground in result.board.terrain.items()}
    assert terrain == dict.fromkeys(map(read_cell, cells.split()), kind)


def test_an_object_that_the_rules_have_no_terrain_for_is_left_out():
    result = imported(address="8x8/c3$pr/d4$zz", system="wars")
    assert not result.board.terrain
    assert result.report[1] == "Left out: “d4$zz”; pillar at C3."


@pytest.mark.parametrize(
    ("part", "read"),
    [
        ("D4G", ("Token", "green", None)),
        ("D4Gy-Sun", ("Sun", "yellow", "gargantuan")),
        ("D4Mgy-Fog", ("Fog", "grey", "medium")),
        ("D4G~d20-Wyrm", ("Wyrm", "#d20", "gargantuan")),
        ("D4pu-Old_Tom~wcqj3~", ("Old Tom", "purple", None)),
        ("d3h-Urzer~6yts4", ("Urzer", None, "huge")),
    ],
)
def test_a_tokens_size_colour_and_label(part, read):
    (token,) = imported(address=part).tokens
    assert (token.name, token.side, token.size) == read


@pytest.mark.parametrize(
    ("options", "pixels", "cell"),
    [
        ("@c70o30:10", (-30, -10, 590, 430), 70),
        ("@do30:10/@c70", (-30, -10, 590, 430), 70),
        ("@z0.5", (0, 0, 310, 220), 40),
        ("b2:4x4", (0, 0, 620, 440), 40),
        ("@d", (0, 0, 8, 6), 1),
    ],
)
def test_options_place_the_background(options, pixels, cell):
    art = imported(address=f"8x6/{options}", picture=File("a.png", case("bordered.png"))).board.art
    assert (art.left, art.top, art.right, art.bottom) == pytest.approx([n / cell for n in pixels])


def test_fog_covers_all_but_what_the_address_reveals(desk):
    paste(desk, "6x6/*fb2c3/*ff6h9/B2-Seen/E2-Unseen")
    desk.do("encounter begin")
    view = desk.view("alice")
    assert set(view.board.tiles.cells()) - view.fog == set(view.board.tiles.read_many("B2:C3,F6"))
    assert [token.name for token in view.tokens] == ["Seen"]


def test_tokens_can_be_left_out(desk):
    assert "1 token" in paste(desk, "6x6/B2-Orc", "tokens:false")
    assert not desk.state.pieces
