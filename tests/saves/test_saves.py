"""Games stored by a released version open whole, and play on.

`bridge-6.sql` is the script `tests/plays/bridge.txt`, stopped after 6 commands. Any other save is
stopped in mid-move, and has the GM's export and a script of what comes next beside it. Where a
scenario's figures have changed since, its script as it was is in `scripts`.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rules.systems.wars.tables import HOUSE_FIGURES
from tests.bot.desk import Desk
from tests.bot.store.contents import recount
from tests.plays import parse_script, read_script

FOLDER = Path(__file__).parent
MID_MOVE = sorted(path.stem for path in FOLDER.glob("*.txt"))
SCRIPTED = sorted({path.stem for path in FOLDER.glob("*.sql")} - set(MID_MOVE))
FORMAT_1_SYSTEMS = {"d20", "wuxia", "stances", "skirmish", "wars"}
RELEASED_PRICES = {"infantry": 100, "flying-attacker": 500, "city": 400, "gold-mine": 500}


@pytest.fixture
def opened(tmp_path):
    desks = []

    def open_save(name):
        file = tmp_path / f"{name}.db"
        with closing(sqlite3.connect(file)) as connection:
            connection.executescript((FOLDER / f"{name}.sql").read_text(encoding="utf-8"))
        desks.append(Desk(f"sqlite:///{file}"))
        return desks[-1]

    yield open_save
    for desk in desks:
        desk.close()


def play(desk, script):
    for line, faces, expected in script:
        told = " ".join(desk.do(line, *faces).channel.replace(" against ", " ").split())
        assert all(words.replace(" against ", " ") in told for words in expected), line


@pytest.mark.parametrize("name", SCRIPTED)
def test_a_frozen_fight_plays_to_its_end_and_rewinds_to_its_start(opened, name):
    desk = opened(name)
    script, played = name.rsplit("-", 1)
    # An old game goes on asking every question, without being told to.
    released = FOLDER / "scripts" / f"{script}.txt"
    steps = parse_script(released) if released.exists() else read_script(script)
    steps = [step for step in steps if step[0] != "gm option questions all"]
    play(desk, steps[int(played) :])
    assert desk.state.outcome
    desk.do("gm rewind 2")
    assert (desk.view().round, desk.state.outcome) == (1, None)


@pytest.mark.parametrize("name", SCRIPTED)
def test_a_frozen_fight_gives_its_server_that_systems_slash_commands(opened, name):
    desk = opened(name)
    played = desk.service.store.slash_commands.systems_played()
    assert played == {desk.record.guild: {desk.state.system}}


@pytest.mark.parametrize("source", ["database", "export"])
@pytest.mark.parametrize("name", MID_MOVE)
def test_a_frozen_move_is_finished(opened, name, source):
    desk = opened(name)
    if source == "export":
        desk.do("encounter end")
        desk.files["it"] = (FOLDER / f"{name}.json").read_bytes()
        desk.do("encounter start file:it")
    play(desk, parse_script(FOLDER / f"{name}.txt"))
    assert not desk.state.waiting


@pytest.mark.parametrize("name", MID_MOVE)
def test_a_frozen_saved_scenario_starts_where_it_was_saved(opened, name):
    desk = opened(name)
    before = desk.view()
    desk.do("encounter end")
    desk.do("encounter start kept")
    assert (desk.view().tokens, desk.view().waiting) == (before.tokens, before.waiting)


@pytest.mark.parametrize("name", [*MID_MOVE, *SCRIPTED])
def test_all_that_a_frozen_database_holds_counts_toward_the_quota(opened, name):
    desk = opened(name)
    desk.drain()
    store = desk.service.store
    assert store.quota.bytes_used(0) == recount(store.database) > 0


def test_a_frozen_character_joins_with_its_sheet(opened):
    desk = opened("d20-flight")
    desk.do("@alice join Thorin", 10)
    assert desk["Thorin"].stats["melee"] == 6


def test_each_released_system_has_a_save_in_mid_move_and_one_in_mid_question(opened):
    states = {name: opened(name).state for name in (*MID_MOVE, *SCRIPTED)}
    assert {states[name].system for name in MID_MOVE} == FORMAT_1_SYSTEMS
    assert {state.system for state in states.values() if state.waiting} == FORMAT_1_SYSTEMS


@pytest.mark.parametrize("name", ["bridge-6", "smokehouse-6", "taproom-5"])
def test_a_frozen_fight_can_be_left_to_explore_and_begun_again(opened, name):
    desk = opened(name)
    while desk.state.waiting:
        question = desk.state.waiting[0]
        desk.do(f'react "{question.default}" piece:"{question.piece}"')
    desk.do("encounter explore")
    assert (desk.view().overlay.headline, desk.active) == ("Exploring", [])
    desk.do("encounter begin")
    assert desk.state.round == 1
    assert desk.active


def prices(desk):
    return {kind: desk.state.figures.cost[kind] for kind in RELEASED_PRICES}


def test_a_frozen_war_buys_at_its_own_prices_and_after_a_rewind(opened):
    desk = opened("river-crossing-6")
    assert all(HOUSE_FIGURES.cost[kind] != price for kind, price in RELEASED_PRICES.items())
    desk.do("@alice create infantry")
    assert (desk.state.funds_of("red"), prices(desk)) == (500 - 100, RELEASED_PRICES)
    assert "Costs 100" in desk.do("@alice help infantry").private
    desk.do("gm rewind 2")
    assert prices(desk) == RELEASED_PRICES


def test_a_frozen_export_and_saved_scenario_keep_theirs_and_a_new_war_does_not(opened):
    desk = opened("wars-hidden")
    desk.files["it"] = (FOLDER / "wars-hidden.json").read_bytes()
    for start, kept in (("file:it", True), ("kept", True), ("river-crossing", False)):
        desk.do("encounter end")
        desk.do(f"encounter start {start}")
        assert (prices(desk) == RELEASED_PRICES) == kept


def test_a_frozen_skirmish_keeps_its_armies_and_its_charges_and_a_new_one_does_not(opened):
    def figures():
        state = desk.state
        return (
            state.pieces["Riders"].damage,
            state.pieces["Archers"].range,
            state.options.mounted_charge,
        )

    desk = opened("pike-and-horse-6")
    assert figures() == ("3d8+4", 110, False)
    desk.do("gm rewind 2")
    assert figures() == ("3d8+4", 110, False)
    desk.do("encounter end")
    desk.do("encounter start pike-and-horse")
    assert figures() == ("2d8+4", 70, True)
