"""Each limit on a file refuses what is past it, and leaves real and stored games alone."""

import json
import struct
import tomllib
import zlib
from pathlib import Path

import pytest
from PIL import Image, ImageFile

from bot.commands.start import saved_scenarios
from bot.importers import limits
from bot.importers.pictures import read_backdrop, read_portrait
from bot.importers.rosters import read_roster
from bot.importers.saves import portable
from bot.importers.scenarios import read_scenario
from bot.importers.text import toml_tables
from bot.store.snapshots import read_state
from rules.geometry.board import Board
from rules.geometry.cells import cell_name
from rules.refusals import Refusal
from rules.state.seats import ALL_SEEING
from rules.systems import system_named
from tests.bot.importers.samples import encoded, foundry, imported, picture, universal
from tests.bot.importers.test_damage import export
from tests.plays import SCRIPTS, read_script

DEEP = ".".join("a" * 40_000)
ASKING = Path(__file__).parents[2] / "saves" / "d20-flight.json"


def opened(save):
    return read_scenario(json.dumps(save).encode(), seated=True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{DEEP} = 1", "too deeply"),
        (f"[{DEEP}]", "too deeply"),
        (f"[[{DEEP}]]", "too deeply"),
        (f"x = {{ {DEEP} = 1 }}", "too deeply"),
        (" . ".join(['"="', "'#'", '"\\""'] * 9000) + " = 1", "too deeply"),
        (f'x = """a""""\n{DEEP} = 1', "too deeply"),
        (f"# '''\r{DEEP} = 1", "too deeply"),
        ("\n".join(f"k{n}.a.b.c.d.e.f.g.h = 1" for n in range(20_000)), "100,000 tables"),
    ],
    ids=range(8),
)
def test_costly_toml_is_refused_before_it_is_parsed(monkeypatch, text, cause):
    monkeypatch.delattr(tomllib, "loads")
    with pytest.raises(Refusal, match=cause):
        read_scenario(text.encode(), seated=True)
    with pytest.raises(Refusal, match=cause):
        read_roster(system_named("d20"), "it.toml", text.encode())


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_dots_in_text_comments_and_numbers_are_not_keys(quote):
    dots = "a." * 50
    text = f"a = {quote}{dots}{quote} # {dots}\nb = [{'1.5, ' * 50}]"
    assert toml_tables(text) == {"a": dots, "b": [1.5] * 50}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{'k' * 201} = 1", "over 200 characters"),
        (f'[[pieces]]\nname = "{"x" * 4001}"', "pieces.1.name has 4,001 characters"),
        (f'[map]\nwalls = ["{"x" * 500_001}"]', "limit is 500,000"),
        (f"pieces = [{'1,' * 40_001}]", "pieces has 40,001 entries"),
        (f"system = 0x{'f' * 9000}", "over 20 digits"),
        (f"a = {'[' * 21}{']' * 21}", "too deeply"),
    ],
    ids=range(6),
)
def test_a_long_value_is_refused_by_name(text, cause):
    with pytest.raises(Refusal, match=cause):
        toml_tables(text)


def test_a_scenario_and_its_export_may_name_every_cell_of_the_largest_board(desk):
    cells = ",".join(map(cell_name, Board(columns=200, rows=200).tiles.cells()))
    terrain = f'terrain = [{{kind = "water", cells = "{cells}"}}]'
    desk.start(f'system = "d20"\n[map]\nsize = "200x200"\n{terrain}', begin=False)
    exported = desk.do("encounter export").reply.files["encounter.json"]
    assert len(read_scenario(exported, seated=True).state.board.terrain) == 40_000


def aria(save):
    return save["state"]["pieces"]["Aria"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda save: aria(save).update(orders={"k" * 2**21: "ask"}), "over 200 characters"),
        (lambda save: aria(save).update(owner="x" * 5000), "Aria.owner has 5,000"),
        (lambda save: aria(save).update(conditions=[{"name": "x"}] * 101), "101 conditions"),
        (
            lambda save: aria(save).update(orders={f"{n:0200}": "ask" for n in range(21_000)}),
            "4 MB",
        ),
        (lambda save: save["state"].update(title="x" * 5000), "title has 5,000"),
        (lambda save: save["state"].update(order=["Aria"] * 5001), "5,001 turns"),
        (lambda save: save["state"].update(sides=list("abcdefghi")), "9 sides"),
        (lambda save: save["state"].update(hidden_turns=["Nobody"]), "not among its pieces"),
    ],
)
def test_an_export_past_a_limit_is_refused(damage, cause):
    damage(save := export())
    with pytest.raises(Refusal, match=cause):
        opened(save)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ({"piece": "Nobody"}, "not among its pieces"),
        ({"piece": ""}, "not among its pieces"),
        ({"options": []}, "no options"),
    ],
)
def test_an_export_with_a_question_that_nobody_could_answer_is_refused(question, cause):
    save = json.loads(ASKING.read_bytes())
    next(f for f in save["state"]["frames"] if f["question"])["question"] |= question
    with pytest.raises(Refusal, match=cause):
        opened(save)


def test_a_saved_scenario_and_its_game_open_and_play_past_the_limits(desk):
    save = export()
    aria(save)["orders"] = {"k" * 5 * 2**20: "ask"}
    shelf = saved_scenarios(desk.request("gm", ""))
    desk.service.store.library.keep(shelf, "old", json.dumps(save).encode())
    desk.start("old")
    assert "Aria moves" in desk.do("move D4 piece:Aria").channel
    assert "limit is 4 MB" in desk.refused("gm add Imp A1")
    desk.do("gm remove Ogre")
    desk.do("undo")


def test_an_export_with_names_that_are_now_refused_opens(desk):
    written = json.dumps(export()).replace("Goblin1", "Aria\\u200b").replace("Ogre", "\\u3164")
    desk.files["it"] = written.encode()
    desk.do("encounter start file:it")
    desk.do("gm remove Aria\u200b,\u3164")
    assert {"Aria", "Aria\u200b", "\u3164"} & desk.state.pieces.keys() == {"Aria"}


def test_a_scenario_or_a_ruling_cannot_make_a_state_too_large(desk, monkeypatch):
    desk.start("bridge")
    monkeypatch.setattr(limits, "LARGEST_STATE", 1000)
    assert "makes the position" in desk.refused("gm terrain A1 water")
    desk.do("encounter end")
    assert "makes the position" in desk.refused("encounter start bridge")


def png_claiming(width, height):
    small = picture()
    header = b"IHDR" + struct.pack(">II", width, height) + small[24:29]
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


def webp_claiming(width, height):
    """A lossless WebP of one colour is the same few bytes at any size."""
    small = encoded(Image.new("RGB", (1, 1)), "WEBP", lossless=True)
    return small[:21] + struct.pack("<I", (width - 1) | (height - 1) << 14) + small[25:]


def jpeg_claiming(width, height, *, progressive):
    small = picture(form="JPEG", progressive=progressive)
    at = small.index(b"\xff\xc2" if progressive else b"\xff\xc0") + 5
    return small[:at] + struct.pack(">HH", height, width) + small[at + 4 :]


def with_repeated_scans(count):
    small = picture(form="JPEG", progressive=True)
    return small[:-2] + small[small.rindex(b"\xff\xda") : -2] * count + small[-2:]


@pytest.mark.parametrize("read", [read_portrait, read_backdrop])
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (webp_claiming(10_000, 10_000), "WebP can have 32 megapixels"),
        (png_claiming(1, 100_000_000), "30,000 pixels across"),
        (png_claiming(100_000_000, 1), "30,000 pixels across"),
        (jpeg_claiming(10_000, 10_000, progressive=True), "progressive JPEG can have 32"),
        (with_repeated_scans(600), "100 scans"),
    ],
    ids=["webp", "tall", "wide", "progressive", "scans"],
)
def test_a_costly_picture_is_refused_before_it_is_decoded(monkeypatch, read, data, cause):
    monkeypatch.setattr("bot.importers.pictures._decoded", None)
    monkeypatch.setattr(ImageFile.ImageFile, "load", None)
    with pytest.raises(Refusal, match=cause):
        read(data)


def test_an_exports_picture_has_the_same_limits():
    with pytest.raises(Refusal, match="100 scans"):
        opened(export(art=with_repeated_scans(600)))


def test_ordinary_progressive_and_large_plain_jpegs_are_read():
    assert read_backdrop(picture(form="JPEG", mode="CMYK", progressive=True)).width == 120
    assert read_portrait(jpeg_claiming(10_000, 10_000, progressive=False))


def test_an_export_whose_unfinished_move_cannot_be_played_is_refused():
    save = json.loads(ASKING.with_name("wuxia-stretch.json").read_bytes())
    save["state"] = read_state(save["state"]).model_dump(mode="json")
    save["state"]["pending"][0]["rolls"][0]["piece"] = "Nobody"
    with pytest.raises(Refusal, match="cannot be played"):
        opened(save)


@pytest.mark.parametrize("name", SCRIPTS)
def test_every_moment_of_a_real_fight_with_a_question_open_can_be_exported_and_read(desk, name):
    desk.start(name, begin=False)
    for line, faces, _ in read_script(name):
        desk.do(line, *faces)
        if (state := desk.state).pending or state.outcome:
            save = portable(system_named(state.system), state, ALL_SEEING, bytes, seated=True)
            assert read_scenario(save.model_dump_json().encode(), seated=True).state == state


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: foundry(name="x" * 4001), "4,000"),
        (lambda: foundry(tokens=[{"name": "x" * 4001}]), "name.*4,?000"),
        (lambda: foundry(tokens=[{}] * 40_001), "tokens.*40,?000"),
        (lambda: foundry({"c": [0, 0, 9, 9], "levels": ["a"] * 201}), "levels.*200"),
        (lambda: json.dumps([{"grid": 1}] * 10_001).encode(), "10,000 scenes"),
        (lambda: universal([], [], line_of_sight=[[]] * 40_001), "line_of_sight.*40,?000"),
    ],
)
def test_a_long_text_or_list_in_a_map_is_refused(make, cause):
    with pytest.raises(Refusal, match=cause):
        imported(make())


def test_a_maps_picture_and_the_parts_that_are_not_read_may_be_long():
    scene = foundry(img="data:image/png;base64," + "A" * 9000, flags={"notes": "x" * 9000})
    assert imported(scene).board.columns == 12
