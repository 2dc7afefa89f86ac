"""Files that are too big or broken: nothing but a refusal may come of them."""

import copy
import json
import random
from contextlib import suppress

import pytest

from bot.importers.maps.apply import apply_map
from bot.importers.maps.plain_picture import GridAlignment
from bot.importers.pictures import read_portrait
from bot.importers.placing import add_rows
from bot.importers.rosters import read_roster
from bot.importers.saves import portable
from bot.importers.scenarios import bundled_scenarios, read_scenario, read_toml, scenario_state
from bot.store.snapshots import content_hash
from rules.dice.source import SeededDice
from rules.engine.execute import execute
from rules.geometry.board import Art
from rules.refusals import Refusal
from rules.state.seats import ALL_SEEING, Seat
from rules.systems import system_named
from tests.bot.importers.samples import foundry, imported, picture, universal

pytestmark = pytest.mark.filterwarnings("ignore:::PIL")
TRIES = 150
ODD_VALUES = (
    *(None, True, 0, -1, 0.5, 1e-9, 1e308, 10**30, float("nan"), float("inf")),
    *("", " ", "A1", "ZZ999", "\x00", "\ud800", "²", [], [[]], [1, 2], {}, {"x": 1}),
)
DOORWAY = universal([[(4, 0), (4, 3.6)], [(4, 3.9), (4, 8)]], [[(4, 3.6), (4, 3.9)]])
SCENE = foundry({"c": [400, 0, 400, 360], "sight": 20}, {"c": [400, 360, 400, 390], "door": 1})


def scenario(name):
    return bundled_scenarios()[name].file.read_bytes()


def export(name="bridge", art=None):
    state = read_scenario(scenario(name), seated=True).state
    if art:
        box = Art(picture=content_hash(art), left=0, top=0, right=12, bottom=8)
        state.board = state.board.changed(art=box)
    save = portable(system_named(state.system), state, ALL_SEEING, lambda _: art)
    return json.loads(save.model_dump_json())


def scratched(data, dice):
    data = bytearray(data)
    for _ in range(dice.randint(1, 3)):
        at = dice.randrange(len(data))
        new = dice.choice([b"", dice.randbytes(1), bytes([dice.choice(b'",;\n[{-_/.09AZ')])])
        data[at : at + dice.choice((0, 1, 1, 5))] = new
    return bytes(data)


def with_an_odd_value(tree, dice):
    branch = tree = copy.deepcopy(tree)
    while True:
        key = dice.choice(list(branch) if isinstance(branch, dict) else range(len(branch)))
        if not (isinstance(branch[key], dict | list) and branch[key] and dice.random() < 0.9):
            branch[key] = dice.choice(ODD_VALUES)
            return tree
        branch = branch[key]


def fuzz(read, sample, damage):
    dice = random.Random(0)
    for _ in range(TRIES):
        with suppress(Refusal):
            read(damage(sample, dice))


def on_a_table(step):
    state = scenario_state({"system": "d20"}, seated=True)
    execute(system_named("d20"), state, Seat("gm", "GM", gm=True), step, SeededDice("seed", 0, ()))


@pytest.mark.parametrize("sample", [DOORWAY, SCENE], ids=["universal", "foundry"])
def test_damaged_maps(sample):
    fuzz(imported, sample, scratched)
    fuzz(lambda tree: imported(json.dumps(tree).encode()), json.loads(sample), with_an_odd_value)


@pytest.mark.parametrize("form", [0, 2, 5])
def test_damaged_levels_tokens_and_packs(form):
    def read(data):
        result = imported(data, tokens=True, scene="1")
        on_a_table(lambda play: apply_map(play, result))

    token = {"name": "Orc", "x": 90, "y": 90, "width": 2, "height": 2, "level": "a", "elevation": 0}
    wall = {"c": [0, 0, 90, 0], "door": 1, "levels": ["a"], "flags": {"wall-height": {"top": 9}}}
    scene = foundry(
        wall,
        name="Inn",
        grid={"type": form, "size": 100},
        tokens=[token],
        levels=[{"_id": "a", "name": "Hall", "background": {"src": "a.png"}}] if form else [],
        flags={"levels": {"sceneLevels": [["0", "9", "Hall"]]}, "core": {"legacyHex": False}},
    )
    fuzz(read, scene + b"\n" + scene, scratched)
    fuzz(lambda tree: read(json.dumps(tree).encode()), json.loads(scene), with_an_odd_value)


def test_damaged_addresses():
    def read(data):
        result = imported(address=data.decode(errors="replace"))
        on_a_table(lambda play: apply_map(play, result))

    fuzz(
        read,
        b"otfbm.io/12x8/G4Lr-OG1/A1G/B2~f00-Imp/_-cbB2G2-dG4/c3:9x9/@c70o3:1z.5/d4e5r$pr/*fb2d4",
        scratched,
    )


@pytest.mark.parametrize("form", ["PNG", "JPEG", "WEBP", "GIF"])
def test_damaged_pictures(form):
    sample = picture(24, 16, form, exif=b"Exif\0\0MM\0*\0\0\0\x08\0\0\0\0\0\0")
    fuzz(lambda data: imported(data, name="a.png", ruler=GridAlignment("3x2")), sample, scratched)
    fuzz(read_portrait, sample, lambda data, dice: data[: dice.randrange(len(data))])


def test_damaged_rosters():
    def read(data):
        on_a_table(
            lambda play: add_rows(play, read_roster(play.system, "it", data).rows, seated=True)
        )

    fuzz(read, b'name,at,size,attacks\nImp,A1,large,"[{name=""Jab""}]"\nRat,,,\n', scratched)
    fuzz(read, b'PC,AC,HP,Dex,Speed,Qty\nImp,15 (hide),7/9,14,"30 ft., fly 5 ft.",2\n', scratched)
    fuzz(read, b'[[pieces]]\nname = "Imp"\nmelee = 3\nattacks = [{ name = "Jab" }]\n', scratched)


@pytest.mark.parametrize(
    "name", ["smokehouse", "willow-bridge", "old-road", "barrow", "river-crossing"]
)
def test_damaged_scenarios_and_exports(name):
    fuzz(lambda data: read_scenario(data, seated=True), scenario(name), scratched)
    fuzz(lambda t: scenario_state(t, seated=True), read_toml(scenario(name)), with_an_odd_value)
    fuzz(
        lambda tree: read_scenario(json.dumps(tree).encode(), seated=True),
        export(name),
        with_an_odd_value,
    )


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ({"map": {"size": "201x3"}}, "200x200"),
        ({"map": {"walls": ["A1-A2"] * 20_001}}, "20,000"),
        ({"map": {"size": "200x200", "terrain": [{"cells": "A1:GR200"}] * 26}}, "1,000,000"),
        ({"pieces": [{}] * 501}, "limit is 500"),
    ],
)
def test_a_scenario_past_a_limit_is_refused(tables, cause):
    with pytest.raises(Refusal, match=cause):
        scenario_state({"system": "d20", **tables}, seated=True)


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ({"walls": [[[0, 0], [1, 1], "wall"]] * 20_001}, "20,000"),
        ({"walls": [[[0, 0], [1e12, 1], "wall"]]}, "wall 1"),
        ({"patches": [{"cells": "A1:ZZ999", "kind": "smoke"}]}, "terrain 1"),
        ({"columns": 201}, "columns"),
    ],
)
def test_an_export_with_an_impossible_board_is_refused(board, cause):
    save = export()
    save["state"]["board"] |= board
    with pytest.raises(Refusal, match=cause):
        read_scenario(json.dumps(save).encode(), seated=True)


@pytest.mark.parametrize(
    ("art", "cause"),
    [(b"words", "not a PNG"), (picture()[:90], "damaged"), (picture(5000, 2), "4096")],
    ids=["no picture", "cut short", "too wide"],
)
def test_an_export_with_a_bad_picture_is_refused(art, cause):
    with pytest.raises(Refusal, match=cause):
        read_scenario(json.dumps(export(art=art)).encode(), seated=True)


def test_an_export_keeps_a_good_picture_and_may_have_a_byte_order_mark():
    written = json.dumps(export(art=picture())).encode("utf-8-sig")
    assert read_scenario(written, seated=True).pictures == (picture(),)
