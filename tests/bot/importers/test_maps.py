"""Each format of map, and what `/gm map` does to an encounter."""

import random

import pytest

from bot.importers.maps.importer import File
from bot.importers.maps.plain_picture import GridAlignment
from bot.importers.scenarios import bundled_scenarios
from rules.geometry.walls import Wall
from rules.refusals import Refusal
from tests.bot.importers.samples import foundry, imported, load, picture, universal

DUEL = """
system = "d20"
[[pieces]]
name = "Aria"
at = "D4"
owner = "alice"
initiative = 20
[[pieces]]
name = "Orc"
at = "L8"
initiative = 5
"""


def box(art):
    return pytest.approx((art.left, art.top, art.right, art.bottom))


def test_a_cropped_export_is_shifted_to_its_origin_and_clipped():
    data = universal(
        [[(12, 22), (40, 22)], [(0, 0), (5, 0)]], [[(50, 1), (50, 2)]], origin=(10, 20), lights=[{}]
    )
    result = imported(data)
    assert result.board.walls == (Wall((2, 2), (12.05, 2)),)
    assert "Left out: 1 light; its picture" in result.report[1]
    assert "1 wall and 1 door outside the map" in result.report[1]


def test_a_portal_that_is_not_closed_is_an_open_door():
    portal = {"bounds": [{"x": 4, "y": 3}, {"x": 4, "y": 4}], "closed": False}
    assert [wall.kind for wall in imported(universal(portals=[portal])).board.walls] == ["open"]


def test_foundry_padding_is_rounded_up_to_whole_cells():
    data = foundry({"c": [1000, 800, 1200, 800]}, width=4000, height=3000, padding=0.25)
    board = imported(data, picture=File("a.png", picture(400, 300))).board
    assert board.walls == (Wall((0, 0), (2, 0)),)
    assert box(board.art) == (0, 0, 40, 30)


@pytest.mark.parametrize(
    ("fields", "kinds"),
    [
        ({"sight": 0}, ["window"]),
        ({"sight": 10}, ["limited"]),
        ({"sight": 10, "move": 0}, ["foliage"]),
        ({"move": 1, "sense": 2}, ["limited"]),
        ({"sight": 30}, ["window"]),
        ({"move": 0}, ["object"]),
        ({"move": 0, "sight": 0}, []),
        ({"move": 1, "sense": 1}, ["wall"]),
        ({"door": 1}, ["door"]),
        ({"door": 1, "ds": 1}, ["open"]),
        ({"door": 1, "ds": 2}, ["locked"]),
        ({"door": 2}, ["secret"]),
    ],
)
def test_foundry_walls_keep_their_kind(fields, kinds):
    board = imported(foundry({"c": [400, 300, 400, 400], **fields})).board
    assert [wall.kind for wall in board.walls] == kinds


def test_an_older_scene_has_its_grid_in_flat_fields():
    result = imported(foundry(grid=50, gridType=0, gridDistance=10))
    assert (result.board.grid_kind, result.board.columns, result.board.rows) == ("gridless", 24, 16)
    assert "A cell is 5 ft here, where the map has 10." in result.report


@pytest.mark.parametrize(("system", "form", "grid"), [("wuxia", 1, "hex"), ("wars", 4, "square")])
def test_a_grid_that_the_rules_cannot_use_is_converted(system, form, grid):
    result = imported(foundry(grid={"type": form, "size": 100}), system, grid)
    assert result.board.grid_kind == grid
    assert f"A {grid} grid is laid over it, in place of its own." in result.report


@pytest.mark.parametrize(
    ("name", "ruler", "size", "art"),
    [
        ("file/cave_30x20.jpg", GridAlignment(), (30, 20), (0, 0, 30, 20)),
        ("Cave 1200x800 [6 X 4].png", GridAlignment(), (6, 4), (0, 0, 6, 4)),
        ("cave_20x30.jpg", GridAlignment(), (30, 20), (0, 0, 30, 20)),
        ("cave_30x20.jpg", GridAlignment("12x8"), (12, 8), (0, 0, 12, 8)),
        ("cave.png", GridAlignment("11x7", "10,10"), (11, 7), (-1, -1, 11, 7)),
        ("cave.png", GridAlignment("10x6", "5", 10), (10, 6), (-0.5, -0.5, 11.5, 7.5)),
        ("cave.png", GridAlignment(cell=20), (6, 4), (0, 0, 6, 4)),
    ],
)
def test_a_plain_picture_is_measured_by_its_options_or_its_name(name, ruler, size, art):
    board = imported(picture(), name=name, ruler=ruler).board
    assert ((board.columns, board.rows), box(board.art)) == (size, art)


def test_a_picture_on_hexes_has_the_size_asked_for():
    for columns, rows in ((1, 1), (13, 7), (200, 200)):
        board = imported(picture(), "wuxia", "hex", ruler=GridAlignment(f"{columns}x{rows}")).board
        assert (board.columns, board.rows) == (columns, rows)


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({}, "Attach a map"),
        ({"data": picture()}, "size:30x20"),
        ({"data": b"\x89PNG never decoded", "ruler": GridAlignment("201x5")}, "200x200"),
        ({"data": universal(size=(300, 4), image=b"never decoded")}, "200x200"),
        ({"data": universal([[(n % 2, 0) for n in range(20_002)]])}, "20,000"),
        ({"data": foundry(*[{}] * 20_001)}, "20,000"),
        ({"data": universal([[(0, 0), ("far", 1)]])}, "line_of_sight.1.2.x"),
        ({"data": foundry({"c": [1, 2, 3]})}, "walls.1.c"),
        ({"data": b'{\n"walls": [,]}'}, "line 2"),
        ({"data": b"system = 'd20'"}, "/encounter start"),
        ({"data": universal(), "ruler": GridAlignment("3x3")}, "its own size"),
        ({"data": universal(), "system": "wars", "grid": "hex"}, "The grid for wars is square"),
        ({"address": "https://example.com/cave.png"}, "Nothing is fetched"),
        ({"address": "otfbm.io/" + "A1/" * 501}, "500"),
    ],
)
def test_a_map_that_cannot_be_used_is_refused_with_the_cause(sent, cause):
    with pytest.raises(Refusal, match=cause):
        imported(**sent)


def test_an_address_gives_walls_doors_and_pieces(desk):
    desk.start(DUEL, begin=False)
    address = "https://otfbm.io/26x14/@dc60/G8Lr-OG1/A1G/B1G/C9b-aria/_B2G2-dG4_H4-sH6/F7$pr/?bg=x"
    heard = desk.do(f'gm map address:"{address}"')
    assert "26x14 square, with 1 wall, 1 closed door and 1 secret door" in heard.private
    assert "Left out: the display options “@d”; what follows the “?”" in heard.private
    assert "pillar at F7 (obstacle)" in heard.private
    assert (desk["OG1"].at, desk["OG1"].side, desk["OG1"].span) == ("G8", "red", 2)
    assert [(desk[n].side, desk[n].span) for n in ("Token", "Token2")] == [("green", 1)] * 2
    assert desk["Aria"].at == "C9"


def test_a_map_with_walls_is_prepared_unseen_and_starts_under_fog(desk):
    desk.start(DUEL, begin=False)
    heard = load(desk, universal([[(4, 0), (4, 6)]], size=(6, 6), image=picture(60, 60)))
    assert not heard.posts
    assert heard.reply.view.board.art
    assert "Moved to fit: Orc to F6." in heard.private
    assert (desk.state.options.fog, desk.state.explored) == ("sight", "")
    desk.do("encounter begin")
    assert [token.name for token in desk.view("alice").tokens] == ["Aria"]


def test_a_broken_file_or_a_player_changes_nothing(desk):
    desk.start(DUEL)
    desk.files |= {"bad": universal(image=picture()[:90]), "good": universal()}
    assert "damaged" in desk.refused("gm map bad")
    assert "GM" in desk.refused("@alice gm map good")


def test_a_board_too_small_for_the_pieces_is_refused(desk):
    desk.start(DUEL)
    assert "no room" in desk.refused("gm map address:1x1")


@pytest.mark.parametrize("x", [4, 4.45])
@pytest.mark.parametrize("words", ["", "open", "open E4", "E4 open"])
def test_a_piece_opens_a_narrow_door_off_the_grid_and_walks_through(desk, x, words):
    desk.start(DUEL, begin=False)
    load(desk, universal([[(x, 0), (x, 3.6)], [(x, 3.9), (x, 8)]], [[(x, 3.6), (x, 3.9)]]))
    desk.do("encounter begin")
    desk.refused("@alice move E4")
    assert "Aria opens the door at E4." in desk.do(f"@alice door {words}").channel
    desk.do("@alice move E4")
    desk.do("@alice door close")
    desk.refused("@alice move D4")


def test_under_fog_a_corridor_with_walls_through_centres_can_be_walked(desk):
    desk.start(DUEL, begin=False)
    load(desk, universal([[(0, 2.5), (12, 2.5)], [(0, 3.5), (12, 3.5)]]))
    desk.do("encounter begin")
    desk.do("@alice move H4")
    desk.refused("@alice move H5")


@pytest.mark.parametrize("scenario", bundled_scenarios())
def test_a_fight_in_any_system_goes_on_after_its_map_is_changed(desk, scenario):
    dice = random.Random(scenario)

    def play_a_little():
        for _ in range(12):
            if desk.state.waiting:
                question = desk.state.waiting[0]
                desk.do(f'react "{question.default}" piece:"{question.piece}"')
            elif desk.active:
                name = dice.choice(desk.active)
                encounter = desk.service.context(desk.request("gm", "")).encounter
                known = encounter.known(encounter.seat("gm"))
                offers = encounter.system.suggestions(known, known.pieces[name])
                line = dice.choice(["end", *(offer.command for offer in offers)])
                desk.send(f'{line} piece:"{name}"')

    desk.start(scenario)
    play_a_little()
    while desk.state.waiting:
        question = desk.state.waiting[0]
        desk.do(f'react "{question.default}" piece:"{question.piece}"')
    desk.files["map"] = universal([[(5, 0), (5, 3)]], size=(11, 10))
    if desk.state.board.grid_kind == "none":
        assert "no map" in desk.refused("gm map map")
        return
    if scenario == "the-strait":
        assert "no room" in desk.refused("gm map map")
        return
    desk.do("gm map map")
    assert not desk.state.trails
    assert all(desk.state.board.grid.fits(p.at) for p in desk.state.pieces.values() if p.at)
    play_a_little()
