"""Frames, windows, double doors and narrow doors, as a GM imports them and players use them."""

import json
import re

import pytest

from rules.geometry.cells import Point
from tests.bot.importers.samples import case, flood, foundry, imported, load, universal, with_doors


def alone(at, grid="square", size="medium", **walls):
    runs = "".join(f"{key} = {json.dumps(value)}\n" for key, value in walls.items())
    piece = f'[[pieces]]\nname = "Aria"\nat = "{at}"\nsize = "{size}"\nowner = "alice"\n'
    return f'system = "d20"\n[map]\ngrid = "{grid}"\n{runs}{piece}'


def kinds(desk):
    return [door.kind for door in desk.state.board.doors]


def portals(*doors):
    return [
        {"bounds": [{"x": x, "y": y} for x, y in ends], "closed": closed} for *ends, closed in doors
    ]


@pytest.mark.parametrize("grid", ["square", "hex", "pointy-hex", "gridless"])
@pytest.mark.parametrize("name", ["frame.dd2vtt", "frame-open.dd2vtt"])
def test_a_door_and_its_frame_are_one_closed_door(name, grid):
    result = imported(case(name), grid=grid)
    assert [door.kind for door in result.board.doors] == ["door"]
    across = [(Point(3, y / 100), Point(5, y / 100)) for y in range(150, 350)]
    assert all(result.board.opaque.blocks_each(across))
    assert "window" not in "".join(result.report)


def test_a_framed_door_opens_with_one_command(desk):
    desk.start(alone("D3"), begin=False)
    load(desk, case("frame.dd2vtt"))
    desk.do("encounter begin")
    desk.refused("@alice move E3")
    desk.do("@alice door open")
    desk.do("@alice move E3")


@pytest.mark.parametrize(
    "doors",
    [
        pytest.param([((4, 2), (4, 4), True), ((4, 4), (4, 2), False)], id="drawn twice"),
        pytest.param([((4, 2), (4, 4), True), ((4.1, 1.9), (4.1, 4.1), False)], id="off the wall"),
        pytest.param(
            [((4, 2), (4, 3), True), ((4, 3), (4, 4), True), ((4, 1.9), (4, 4.1), False)],
            id="round two leaves",
        ),
    ],
)
def test_any_frame_makes_one_door_with_no_gap_beside_it(doors):
    walls = [[(4, 0), (4, 2)], [(4, 4), (4, 8)]]
    board = imported(universal(walls, portals=portals(*doors))).board
    assert [door.kind for door in board.doors] == ["door"]
    assert len(flood(board, "A1")) == 4 * 8
    assert len(flood(with_doors(board, *board.doors), "A1")) == 12 * 8
    assert board.opaque.blocks(Point(3.95, 2.6), Point(4.09, 1.4))


def test_the_gm_is_told_which_open_doors_may_be_windows_and_switches_them_all(desk):
    walls = [[(4, 0), (4, 2)], [(4, 3), (4, 5)], [(4, 7), (4, 8)]]
    doors = ((4, 2), (4, 3), False), ((4, 5), (4, 6), False), ((4, 6), (4, 7), True)
    told = load(desk, universal(walls, portals=portals(*doors))).private
    assert "2 open doors, at E3 and E6" in told
    assert "E3 and E6" in desk.do(re.search("`/(gm wall .*?)`", told)[1]).private
    board = desk.state.board
    assert kinds(desk) == ["door"]
    assert len(flood(board, "A1")) == 4 * 8
    assert not board.opaque.blocks(Point(3.5, 2.5), Point(4.5, 2.5))
    assert "no open doors" in desk.refused("gm wall open-doors window")
    desk.do("gm wall windows open-door")
    assert kinds(desk) == ["open", "open", "door"]


def test_only_a_format_that_confuses_them_gets_the_warning():
    assert "1 open door, at E3" in imported(case("window.dd2vtt")).report[-1]
    scene = foundry({"c": [400, 200, 400, 300], "door": 1, "ds": 1})
    assert "window" not in "".join(imported(scene).report)


def test_switching_walls_under_fog_does_not_tell_the_channel_where_they_are(desk):
    desk.start(alone("A1"), begin=False)
    load(desk, case("window.dd2vtt"))
    desk.do("encounter begin")
    assert "E3" not in desk.do("gm wall open-doors window").channel


@pytest.mark.parametrize("words", ["open", "open E4", "open E5", "open D5"])
def test_a_double_door_opens_whole_for_a_large_piece(desk, words):
    desk.start(case("double-door.toml").decode())
    desk.do(f"@alice door {words}")
    assert kinds(desk) == ["open", "open"]
    desk.do("@alice move E4")
    desk.do("@alice door close")
    assert kinds(desk) == ["door", "door"]


def test_one_leaf_is_named_by_its_corners(desk):
    desk.start(case("double-door.toml").decode())
    desk.do("@alice door open E4-E5")
    assert kinds(desk) == ["open", "door"]


@pytest.mark.parametrize(
    "scenario",
    [
        alone("C4", size="large", walls=["E1-E9", "E5-H5"], doors=["E4-E5", "E5-E6"]),
        alone("C4", size="large", doors=["C4-D4", "C4-C5"]),
        alone("D4", doors=["D4-D5", "E4-E5", "F4-F5"]),
        alone("A4", doors=["A4-B4", "B4-B5"]),
        alone("D4", "gridless", doors=["D4-D5", "E4-E5", "F4-F5"]),
    ],
    ids=["two rooms", "a corner", "a corridor", "by the edge", "gridless"],
)
def test_each_cell_that_the_question_offers_opens_a_different_door(desk, scenario):
    desk.start(scenario)
    offered = re.findall(r"[A-Z]\d+", desk.refused("@alice door open"))
    assert len(offered) == 2
    for count, cell in enumerate(offered, 1):
        desk.do(f"@alice door open {cell}")
        assert kinds(desk).count("open") == count


def test_a_narrow_door_on_a_gridless_map_can_be_walked(desk):
    desk.start(alone("C2", "gridless"), begin=False)
    load(desk, case("gridless-narrow-door.json"))
    desk.do("gm option fog off")
    desk.do("encounter begin")
    desk.do("@alice move F2")
    assert desk["Aria"].at == "27.5,7.5"


@pytest.mark.parametrize("width", [15, 40, 60])
@pytest.mark.parametrize("thickness", [0, 25])
def test_so_can_one_in_a_thick_wall_under_fog_but_only_while_open(desk, width, thickness):
    top, bottom, left, right = 250 - width / 2, 250 + width / 2, 400 - thickness, 400 + thickness
    walls = [
        {"c": ends}
        for edge, post in ((0, top), (800, bottom))
        for ends in (
            [left, edge, left, post],
            [left, post, right, post],
            [right, post, right, edge],
        )
    ]
    desk.start(alone("D3", "gridless"), begin=False)
    door = {"c": [400, top, 400, bottom], "door": 1}
    load(desk, foundry(*walls, door, grid={"type": 0, "size": 100}))
    desk.do("encounter begin")
    desk.refused("@alice move F3")
    desk.do("@alice door open")
    desk.do("@alice move F3")


def test_a_large_piece_does_not_squeeze_through(desk):
    desk.start(alone("B3", "gridless", "large"), begin=False)
    load(desk, case("gridless-narrow-door.json"))
    desk.do("gm option fog off")
    desk.do("encounter begin")
    desk.refused("@alice move F3")
