"""Through random play of a bundled fight, secrets change nothing that a player receives."""

import random
from dataclasses import replace

import pytest

from renderers.describe import describe
from renderers.picture import draw_map
from rules.commands.command import Call
from rules.dice.source import SeededDice
from rules.geometry.cells import Cell, cell_name
from tests.bot.desk import seats_in
from tests.bot.service.chaos import SCENARIOS, sensible, wild
from tests.secrets.probes import SOAK
from tests.secrets.twins import received

STEPS = 25
LOOKS = (
    "status",
    "map",
    "map private",
    "map all",
    "log last:30",
    "panel",
    "status Assassin",
    "measure Assassin A1",
    "help options",
)
ASKED = (
    ("attack", "target"),
    ("move", "to"),
    ("status", "piece"),
    ("map", "focus"),
    ("join", "name"),
)


def outputs(desk, heard, seat):
    """All that reaches the seat."""
    suggested = [
        desk.service.suggest(desk.request(seat, Call(path=p)), option) for p, option in ASKED
    ]
    return received(desk, heard), suggested, desk.view(seat)


def plant_secrets(desk, rng, side):
    board = desk.state.board
    cells = [board.tiles.name(cell) for cell in board.tiles.cells()]
    rng.shuffle(cells)
    small = {"skirmish": "soldiers:4"}.get(desk.state.system, "")
    adding = (f"gm add Assassin {cell} side:{side} hidden:true {small}" for cell in cells)
    assert any(not desk.send(line).reply.error for line in adding)
    desk.do("gm wall A1-B1 secret-door")
    desk.do("gm condition Assassin poisoned")


def fog_a_corner(plain, secret):
    """Covers the bottom-right cells of both tables, and builds something there on one."""
    board = plain.state.board
    corner, inner = (cell_name(Cell(board.columns - n, board.rows - n)) for n in (3, 1))
    for desk in (plain, secret):
        desk.do(f"gm fog {corner}:{inner} cover")
    secret.do(f"gm terrain {inner} elevation:5")
    secret.do(f"gm wall {inner}-{cell_name(Cell(board.columns, board.rows - 1))} door")


@pytest.mark.parametrize("game", ["clear", "foggy"] if SOAK else ["foggy"])
@pytest.mark.parametrize("system", SCENARIOS)
def test_a_hidden_piece_a_secret_door_fog_and_private_rolls_leave_no_trace(
    twins, monkeypatch, system, game
):
    rng, step = random.Random(f"{system} {game}"), [0]
    # Secret rolls use dice up, so each step starts from a seed of its own.
    seed_dice = SeededDice.__init__
    monkeypatch.setattr(SeededDice, "__init__", lambda dice, *_: seed_dice(dice, str(step[0])))
    scenario = SCENARIOS[system][0]
    watcher, *others = seats_in(scenario)
    plain, secret = desks = twins.desks
    twins.start(scenario)
    twins.do("gm wall A1-B1")
    own = plain[seats_in(scenario)[watcher][0]["name"]].side
    plant_secrets(secret, rng, next(s for s in plain.view().sides if s not in (own, "neutral")))
    if game == "foggy":
        fog_a_corner(plain, secret)
    compared, line, seat = 0, "encounter begin", "gm"
    for step[0] in range(STEPS):
        knowing = secret.send(line, seat=seat)
        if knowing.reply.error and seat != watcher:
            # Its keeper can be refused because of the secret, and is then free to do otherwise.
            seat, line = sensible(plain, rng)
            continue
        heard = [plain.send(line, seat=seat), knowing]
        if "Assassin is revealed" in heard[1].channel:
            break
        if seat != watcher:
            heard = [replace(each, reply=heard[0].reply) for each in heard]
        assert outputs(plain, heard[0], watcher) == outputs(secret, heard[1], watcher), line
        compared += 1
        assert not secret.do("roll 1d20 private:true", seat=others[0]).posts
        seat, line = rng.choice(
            [sensible(plain, rng)] * 2
            + [(watcher, rng.choice(LOOKS)), (watcher, wild(plain, rng, watcher))]
        )
    else:
        views = [desk.view(watcher) for desk in desks]
        assert len({(draw_map(view).data, describe(view)) for view in views}) == 1
        for what in ("export", "replay") if SOAK else ("export",):
            files = [desk.do(f"encounter {what}", seat=watcher).reply.files for desk in desks]
            assert files[0] == files[1]
    assert compared > 3
