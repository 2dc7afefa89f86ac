from itertools import combinations

import pytest
from PIL import Image, ImageChops, ImageStat

from renderers.describe import describe
from rules.geometry.board import Art, Board
from rules.geometry.cells import Point
from rules.view.model import Zone
from tests.renderers.views import cell_picture, cells, encoded, piece, view_of

BOARDS = [Board.blank(grid, 10, 8) for grid in ("square", "hex", "pointy-hex", "gridless")]
RING = (Point(2, 2), Point(6, 2), Point(6, 6), Point(2, 6))
on_every_board = pytest.mark.parametrize("board", BOARDS, ids=lambda board: board.grid_name)


def region(board, style, **fields):
    if board.grid_kind == "gridless":
        return Zone(style, "", "foes", rings=(RING,), **fields)
    return Zone(style, "", "foes", cells(board, "C3:F6"), **fields)


def showing(board, zone, *tokens):
    return view_of(board, *tokens, overlay={"zones": (zone,)})


@on_every_board
@pytest.mark.parametrize("shade", [0, 128, 255])
def test_regions_differ_in_pattern_on_any_art_without_colour(board, shade):
    board = board.changed(art=Art(picture=f"grey{shade}", left=0, top=0, right=10, bottom=9))
    art = encoded(Image.new("L", (50, 50), shade))

    def pattern(style):
        grey = cell_picture(showing(board, region(board, style)), "D4", lambda _: art).convert("L")
        usual = ImageStat.Stat(grey).median[0]
        return grey.point(lambda level: 255 * (abs(level - usual) > 12))

    for a, b in combinations(("zone", "threat", "blast", "safe", "risky"), 2):
        differing = ImageStat.Stat(ImageChops.difference(pattern(a), pattern(b))).mean[0] / 255
        assert differing > 0.04, (a, b)


@on_every_board
def test_a_hidden_zone_has_another_edge(board):
    plain, hidden = (showing(board, region(board, "zone", hidden=h)) for h in (False, True))
    assert cell_picture(plain, "C4") != cell_picture(hidden, "C4")


@on_every_board
def test_a_label_is_drawn_and_covers_no_piece(board):
    crowd = [piece(board, at, at) for at in ("C6", "D6", "E6", "F6", "D5", "E5")]
    bare, named = (
        showing(board, region(board, "zone", label=label), *crowd) for label in ("", "Web · 9")
    )
    names = [f"{column}{row}" for column in "BCDEFG" for row in range(2, 8)]
    assert any(cell_picture(bare, at) != cell_picture(named, at) for at in names)
    for token in crowd:
        before, after = (cell_picture(v, token.at).crop((25, 15, 75, 85)) for v in (bare, named))
        assert before == after


def test_zones_are_in_the_alt_text():
    board = BOARDS[0]
    web = region(board, "zone", label="Web · 9 rounds")
    pit = Zone("zone", "", cells=cells(board, "H2"), label="Pit", hidden=True)
    assert describe(view_of(board, overlay={"zones": (web, pit)})) == (
        "The bridge. Web · 9 rounds: within C3 to F6. Pit (hidden): at H2."
    )
