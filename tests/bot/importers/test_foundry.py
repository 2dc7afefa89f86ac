"""Foundry scenes: their hexes, floors, packs and tokens."""

import json
import math

import pytest

from bot.importers.maps.importer import File
from rules.geometry.cells import Point, read_cell
from rules.refusals import Refusal
from rules.systems import SYSTEM_IDS
from tests.bot.importers.samples import case, foundry, imported, load, picture, universal

ROOT3 = math.sqrt(3)


def hex_centre(form, size, row, column):
    """A hex's centre on Foundry's canvas. Types 2 and 4 start half a hex outside it."""
    line, along = (row, column) if form in (2, 3) else (column, row)
    pair = (line * 1.5 + 1) * size / ROOT3, (along + (line + form) % 2 / 2) * size
    return pair[::-1] if form in (2, 3) else pair


def token(name, x, y, **more):
    return {"name": name, "x": x, "y": y, **more}


@pytest.mark.parametrize("form", [2, 3, 4, 5])
@pytest.mark.parametrize("padding", [0, 0.05, 0.1, 0.25])
@pytest.mark.parametrize("legacy", [False, True])
def test_the_boards_hexes_lie_on_the_scenes(form, padding, legacy):
    size = 100 * (ROOT3 / 2 if legacy else 1)
    ends = hex_centre(form, size, 5, 6), hex_centre(form, size, 6, 7)
    grid = {"grid": 100, "gridType": form} if legacy else {"grid": {"type": form, "size": 100}}
    data = foundry({"c": [*ends[0], *ends[1]]}, padding=padding, **grid)
    result = imported(data, "wuxia", "hex", picture=File("a.png", picture()))
    board, art = result.board, result.board.art
    assert board.grid_name == ("pointy-hex" if form in (2, 3) else "hex")
    for end in board.walls[0][:2]:
        assert end == pytest.approx(board.tiles.centre(board.tiles.at(end)), abs=1e-5)
    assert -1e-6 < min(art.left, art.top) <= max(art.left, art.top) < 1
    assert board.tiles.extent == pytest.approx((art.right, art.bottom), abs=0.9)
    assert "laid over" not in "".join(result.report)


def test_pointy_hexes_are_padded_by_whole_rows():
    # 200 pixels round up to 3 rows of 86.6, and an odd count adds half a hex to the 300 across.
    corner = [350, 150 * ROOT3]
    data = foundry({"c": [*corner, 900, 900]}, padding=0.25, grid={"type": 3, "size": 100})
    assert imported(data).board.walls[0].start == pytest.approx((0, 0), abs=1e-5)


def test_the_gm_can_lay_either_kind_of_hex_on_any_map(desk):
    assert "pointy-hex" in load(desk, picture(), "size:9x6 grid:pointy-hex", "wuxia").private
    assert "pointy-hex" in load(desk, universal()).private
    load(desk, universal(), "grid:hex")
    assert desk.state.board.grid_name == "hex"


def test_a_limited_wall_shows_the_rock_and_hides_what_is_behind_it(desk):
    desk.start(
        'system = "d20"\npieces = [{name = "Aria", at = "A3", owner = "alice"}]', begin=False
    )
    assert "4 limited-sight walls" in load(desk, case("limited-sight-rock.json")).private
    desk.do("gm add Orc at:H3")
    desk.do("gm add Imp at:E3")
    desk.do("encounter begin")
    view = desk.view("alice")
    assert {token.name for token in view.tokens} == {"Aria", "Imp"}
    assert read_cell("F3") not in view.fog
    assert read_cell("G3") in view.fog


@pytest.mark.parametrize(("level", "walls"), [(None, 0), ("ground", 0), ("att", 1), ("2", 1)])
def test_only_one_floors_walls_are_imported(level, walls):
    result = imported(case("two-floors.json"), level=level)
    assert len(result.board.walls) == walls
    assert "1 “Ground” or 2 “Attic”" in result.report[-1]
    assert ("1 wall on other levels" in result.report[1]) == (not walls)


def test_the_opening_level_has_its_own_tokens_and_picture_and_the_shared_walls():
    scene = json.loads(case("two-floors.json")) | {"initialLevel": "attic"}
    scene["levels"][1]["background"] = {"src": "maps/the%20attic.webp"}
    scene["walls"].append({"c": [0, 300, 100, 300], "levels": []})
    scene["tokens"] = [token("Bat", 0, 0, level="attic"), token("Rat", 0, 0, level="ground")]
    result = imported(json.dumps(scene).encode(), tokens=True)
    assert (len(result.board.walls), [t.name for t in result.tokens]) == (2, ["Bat"])
    assert "“the attic.webp” as `picture:`" in result.report[1]


@pytest.mark.parametrize(("level", "columns"), [(None, [2, 4]), ("Cellar", [1, 4]), ("3", [3, 4])])
def test_floors_of_the_levels_module(level, columns):
    ranges = [(-10, 0), (0, 10), (10, None), ("", None)]
    walls = [
        {"c": [x * 100, 0, x * 100, 100], "flags": {"wall-height": {"bottom": low, "top": high}}}
        for x, (low, high) in enumerate(ranges, 1)
    ]
    floors = [["-10", "0", "Cellar"], ["0", "10", "Hall"], ["10", "Infinity", ""]]
    board = imported(foundry(*walls, flags={"levels": {"sceneLevels": floors}}), level=level).board
    assert [wall.start.x for wall in board.walls] == columns


SCENES = [
    foundry(name="Crypt", _id="a", width=300),
    foundry(name="Old Inn", _id="b", width=400),
    foundry(name="Inn Cellar", _id="c", width=500),
]
PACKS = {
    "db": b"\n".join(SCENES) + b"\n",
    "windows db": b"\xef\xbb\xbf" + b"\r\n\r\n".join(SCENES),
    "list": b"[" + b",\n".join(SCENES) + b"]",
    "adventure": b'{"scenes": [' + b",".join(SCENES) + b"]}",
}


@pytest.mark.parametrize("form", PACKS)
def test_a_pack_lists_its_scenes_and_one_is_chosen(desk, form):
    desk.do("encounter start")
    desk.files["map"] = PACKS[form]
    assert "1 “Crypt”, 2 “Old Inn”, 3 “Inn Cellar”" in desk.refused("gm map map")
    assert "2 “Old Inn” or 3 “Inn Cellar”" in desk.refused("gm map map scene:inn")
    assert "scene “Inn Cellar”: 5x8" in desk.do("gm map map scene:cellar").private
    assert "scene “Old Inn”: 4x8" in desk.do("gm map map scene:2").private


def test_later_lines_of_a_pack_replace_and_delete_earlier_ones():
    later = [foundry(name="Crypt", _id="a", width=900), foundry(name="#[CF_tempEntity]")]
    later += [b'{"$$deleted":true,"_id":"b"}', b'{"$$deleted":true,"_id":"c"}']
    assert imported(b"\n".join(SCENES + later)).board.columns == 9


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"data": PACKS["db"] + b'{"name": "cut'}, "Line 4: That file is not valid JSON"),
        ({"data": PACKS["db"], "scene": "tower"}, "no scene “tower”. Choose 1 “Crypt”"),
        ({"data": b"\n".join(foundry(name=f"Room {n}") for n in range(400))}, "” and more.$"),
        ({"data": b'{"name": "Sword"}\n{"name": "Axe"}'}, "not a map"),
        ({"data": b"\0\1", "name": "000005.ldb"}, "Export Data"),
        ({"data": foundry(), "level": "attic"}, "no levels"),
        ({"data": case("two-floors.json"), "level": "roof"}, "no level “roof”"),
        ({"data": universal(), "scene": "1"}, "Only a Foundry file"),
    ],
)
def test_a_wrong_choice_is_refused_with_the_cause(sent, cause):
    with pytest.raises(Refusal, match=cause):
        imported(**sent)


TOKENS = [
    token("Goblin", 500, 100, hidden=True),
    token("Goblin", 700, 100),
    token("Aria", 100, 200, disposition=1, actorLink=True),
    token("Ogre", 300, 400, width=2, height=2),
    token("Cook", 300, 400, disposition=0),
    token("Spare", -200, 0),
]


def test_tokens_are_left_out_unless_asked_for(desk):
    assert "6 tokens (add `tokens:true`" in load(desk, foundry(tokens=TOKENS)).private
    assert not desk.state.pieces


def test_tokens_become_pieces(desk):
    told = load(desk, foundry(tokens=TOKENS), "tokens:true").private
    assert {p.name: (desk[p.name].at, p.side, p.span) for p in desk.state.pieces.values()} == {
        "Goblin": ("H2", "foes", 1),
        "Goblin2": ("F2", "foes", 1),
        "Aria": ("B3", "heroes", 1),
        "Ogre": ("D5", "foes", 2),
        "Cook": ("D4", "neutral", 1),
    }
    assert "Cook from D5 to D4" in told
    assert "1 token outside the map (Spare)" in told
    assert [p.name for p in desk.state.pieces.values() if p.claimable] == ["Aria"]


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_a_hidden_token_stays_hidden_in_any_system(desk, system):
    tokens = [token("Lurker", 200, 200, hidden=True), token("Guard", 1200, 1200)]
    load(desk, foundry(tokens=tokens, width=2400, height=2400), "tokens:true", system)
    assert desk.state.pieces["Lurker"].hidden
    assert "Lurker" not in [token.name for token in desk.view("alice").tokens]


def test_hidden_tokens_are_not_told_in_mid_fight_even_if_they_match_a_piece(desk):
    desk.start('system = "d20"\npieces = [{name = "Orc", at = "A1"}, {name = "Imp", at = "A2"}]')
    tokens = [token("orc", 500, 500, hidden=True), token("Lurker", 200, 200, hidden=True)]
    heard = load(desk, foundry(tokens=tokens), "tokens:true")
    assert "Lurker" not in heard.channel
    assert "F6" not in heard.channel
    assert [token.name for token in desk.view("alice").tokens] == ["Imp"]
    assert desk["Orc"].at == "F6"


@pytest.mark.parametrize("form", [2, 3, 4, 5])
def test_a_token_stands_on_its_hex(desk, form):
    x, y = hex_centre(form, 100, 3, 4)
    across, down = (50, 100 / ROOT3) if form in (2, 3) else (100 / ROOT3, 50)
    data = foundry(tokens=[token("Orc", x - across, y - down)], grid={"type": form, "size": 100})
    desk.files["art"] = picture()
    load(desk, data, "tokens:true picture:art")
    art = desk.state.board.art
    assert desk["Orc"].centre == pytest.approx(Point(art.left + x / 100, art.top + y / 100))


def test_a_gridless_token_keeps_its_exact_place(desk):
    load(
        desk, foundry(tokens=[token("Orc", 130, 220)], grid={"type": 0, "size": 100}), "tokens:yes"
    )
    assert desk["Orc"].at == "9,13.5"
