"""A player's export counts no secret dice, and can still be checked against the seed."""

import json
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.importers.saves import parse_save
from bot.importers.verification import rolls_checksum, verify
from bot.store.encounters import Encounters
from bot.table.encounter import Encounter
from rules.dice.source import SeededDice, face_of, seed_hash
from rules.refusals import Refusal
from tests.bot.desk import Desk, seats_in
from tests.bot.service.chaos import SCENARIOS, sensible
from tests.bot.service.duel import DUEL

SEED = "7" * 64
SAVES = Path(__file__).parents[2] / "saves"
# Aria, Borin and the Orc roll for initiative.
ROLLED_DUEL = "\n".join(line for line in DUEL.splitlines() if "initiative" not in line)


@pytest.fixture(autouse=True)
def _fixed_seed(monkeypatch):
    monkeypatch.setattr("secrets.token_hex", lambda size=32: SEED[: 2 * size])


@pytest.fixture
def twins(tmp_path):
    with (
        closing(Desk(f"sqlite:///{tmp_path / 'plain.db'}")) as plain,
        closing(Desk(f"sqlite:///{tmp_path / 'secret.db'}")) as secret,
    ):
        yield plain, secret


def final_export(desk, seat="alice"):
    if desk.state.phase != "ended":
        desk.do("encounter end")
    return desk.do("encounter export", seat=seat).reply.files["encounter.json"]


def faces_in(export):
    return [face for entry in parse_save(export).log for roll in entry.rolls for _, face in roll]


def hide_pieces(desk, side, count):
    board = desk.state.board
    cells = (board.tiles.name(cell) for cell in reversed(list(board.tiles.cells())))
    stats = {"skirmish": "soldiers:4"}.get(desk.state.system, "")
    for n in range(count):
        lines = (f"gm add Spy{n} {cell} side:{side} hidden:true {stats}" for cell in cells)
        assert any(not desk.send(line).reply.error for line in lines)


@pytest.mark.parametrize("system", SCENARIOS)
def test_hidden_pieces_and_private_rolls_do_not_change_a_players_final_export(
    twins, monkeypatch, system
):
    # Each public command gets the same faces in both games, but secret rolls use up die numbers.
    step = [0]

    def dice(encounter):
        first = encounter.record.dice_used

        def face(_seed, number, sides):
            return face_of(str(step[0]), number - first, sides)

        monkeypatch.setattr("rules.dice.source.face_of", face)
        return SeededDice(SEED, first)

    monkeypatch.setattr(Encounter, "dice", dice)
    (plain, secret), scenario = twins, SCENARIOS[system][0]
    watcher, pieces = next(iter(seats_in(scenario).items()))
    for desk in twins:
        desk.start(scenario, begin=False)
    own = plain[pieces[0]["name"]].side
    hide_pieces(secret, next(s for s in plain.view().sides if s not in (own, "neutral")), 2)
    rng, seat, line = random.Random(system), "gm", "encounter begin"
    for step[0] in range(8):
        assert plain.do(line, seat=seat).channel == secret.do(line, seat=seat).channel
        secret.do("@carol roll 3d6 private:true")
        seat, line = sensible(plain, rng)
    for desk in twins:
        desk.do("roll 2d6")
    assert secret.record.dice_used > plain.record.dice_used
    assert faces_in(final_export(plain, watcher))
    assert final_export(plain, watcher) == final_export(secret, watcher)


def test_a_player_gets_the_initiative_dice_of_visible_pieces_alone(twins):
    for desk, hidden in zip(twins, (0, 3), strict=True):
        desk.start(ROLLED_DUEL, begin=False)
        hide_pieces(desk, "foes", hidden)
        desk.do("encounter begin")
    plain, secret = map(final_export, twins)
    assert plain == secret
    assert faces_in(secret) == [face_of(SEED, number, 20) for number in range(3)]
    assert verify(secret, seed_hash(SEED)).endswith(f"whose hash is {seed_hash(SEED)}.")
    assert "All 6 dice match" in verify(final_export(twins[1], "gm"), None)


@pytest.mark.parametrize("system", SCENARIOS)
def test_with_no_secrets_a_players_export_has_every_die_and_is_checked_in_full(desk, system):
    desk.start(SCENARIOS[system][0])
    rng = random.Random(system)
    for _ in range(15):
        seat, line = sensible(desk, rng)
        desk.do(line, seat=seat)
    report = verify(final_export(desk, next(iter(seats_in(SCENARIOS[system][0])))), None)
    assert f"All {desk.record.dice_used} dice match" in report.splitlines()[-1]


def test_a_check_that_passes_over_secret_dice_says_that_it_is_partial(duel):
    for line in ("@bob roll 5d20 private:true", "@alice roll 4d20"):
        duel.do(line)
    report = verify(final_export(duel), None)
    assert "All 4 dice match" in report
    assert "partial check" in report
    assert "All 9 dice match" in (own := verify(final_export(duel, "bob"), None))
    assert "partial" not in own


def test_a_changed_roll_in_a_players_export_fails(duel):
    duel.do("@alice roll 8d20")
    save = json.loads(final_export(duel))
    roll = next(entry["rolls"][0] for entry in save["log"] if entry["rolls"])
    roll[0][1] = roll[0][1] % 20 + 1
    with pytest.raises(Refusal, match="has been changed"):
        verify(json.dumps(save).encode(), None)
    save["rolls_checksum"] = rolls_checksum(SEED, parse_save(json.dumps(save).encode()).log)
    with pytest.raises(Refusal, match="seed does not give"):
        verify(json.dumps(save).encode(), None)


def test_set_dice_fail_in_a_players_export(duel):
    duel.do("@alice roll 2d6", 3, 4)
    with pytest.raises(Refusal, match="2 dice were set"):
        verify(final_export(duel), None)


def test_a_player_gets_no_dice_before_the_end_and_no_counters(duel):
    for line in ("@alice roll d20", "@alice orders ask", "gm place Orc C2", "gm turn Orc"):
        duel.do(line)
    duel.do("move H2 pace:full")
    assert duel.state.turn > 0 < duel.state.questions_asked
    export = duel.do("@alice encounter export").reply.files["encounter.json"]
    save = parse_save(export)
    assert (faces_in(export), save.dice_used, save.rolls_checksum) == ([], None, None)
    assert (save.state["turn"], save.state["questions_asked"]) == (0, 0)


def test_a_format_1_journal_gives_a_player_only_the_dice_that_they_were_shown(desk, monkeypatch):
    desk.start(ROLLED_DUEL, begin=False)
    hide_pieces(desk, "foes", 3)
    for line in ("encounter begin", "@bob roll d8 private:true", "@alice roll 2d6"):
        desk.do(line)
    current, read_entries = final_export(desk), Encounters.entries

    def as_format_1(*arguments):
        for entry in read_entries(*arguments):
            events = tuple(event.model_copy(update={"dice": ()}) for event in entry.events)
            yield entry.model_copy(update={"events": events})

    monkeypatch.setattr(Encounters, "entries", as_format_1)
    assert final_export(desk) == current
    assert "All 5 dice match" in verify(current, None)


def test_a_frozen_format_1_fight_exports_its_written_dice(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as connection:
        connection.executescript((SAVES / "bridge-6.sql").read_text(encoding="utf-8"))
    with closing(Desk(f"sqlite:///{tmp_path / 'old.db'}")) as desk:
        every_die = [
            die for entry in parse_save(final_export(desk, "gm")).log for die in entry.dice
        ]
        assert faces_in(final_export(desk)) == [die.face for die in every_die] != []


def test_a_players_format_1_export_is_checked_by_its_numbers():
    dice = [[number, 20, face_of(SEED, number, 20)] for number in (0, 4)]
    save = {"state": {}, "seed": SEED, "seed_hash": seed_hash(SEED)}
    save["log"] = [{"lines": [], "dice": dice}]
    assert "All 2 dice match" in verify(json.dumps(save).encode(), None)
    dice[1][2] = dice[1][2] % 20 + 1
    with pytest.raises(Refusal, match="Die 4"):
        verify(json.dumps(save).encode(), None)
