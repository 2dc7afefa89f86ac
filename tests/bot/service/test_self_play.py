"""Legal and illegal commands in every system: no crash, no stuck game, no divergence."""

import os
import random
from contextlib import suppress

import pytest

from bot.scheduling.waits import waits
from rules.actions.dispatch import actions_of, operation_for
from rules.dice.source import SeededDice
from rules.engine.execute import execute
from rules.refusals import Refusal
from tests.bot.desk import seats_in
from tests.bot.service.chaos import SCENARIOS, sensible, wild

# 5 systems, 100 games each, 200 commands a game.
GAMES, COMMANDS = (100, 200) if os.environ.get("GRIDMARSHAL_SOAK") else (3, 60)


@pytest.mark.parametrize("game", range(GAMES))
@pytest.mark.parametrize("system", SCENARIOS)
def test_a_twin_that_is_never_saved_keeps_in_step_with_the_database(
    desk, system, game, monkeypatch
):
    rng = random.Random(f"{system} {game}")
    monkeypatch.setattr("secrets.token_hex", lambda size=32: rng.randbytes(size).hex())
    scenario = SCENARIOS[system][game % len(SCENARIOS[system])]
    seats = ["gm", *seats_in(scenario)]
    desk.start(scenario)
    twin, accepted = desk.state, 0
    for _ in range(COMMANDS):
        seat, line = sensible(desk, rng) or ("gm", "gm rewind")
        if rng.random() < 0.5:
            seat = rng.choice(["gm", seat, rng.choice(seats)])
            line = wild(desk, rng, seat)
        before = desk.service.context(desk.request(seat, "")).encounter
        refused = desk.send(line, seat=seat).reply.error
        after = desk.service.context(desk.request(seat, "")).encounter
        if refused:
            assert (after.state, after.record.head) == (twin, before.record.head), line
        elif expected := replayed(before, twin, seat, line):
            stored = desk.service.store.encounters.state(before.record.id, before.record.head + 1)
            assert stored == expected, line
        accepted += not refused
        twin = expected if not refused and expected == after.state else after.state
        if rng.random() < 0.03:
            desk.wait("25h")
            twin = desk.state
        playing = after.state.phase == "playing" and not after.state.outcome
        if playing and any(not (p.secret or p.defeated) for p in after.state.pieces.values()):
            assert waits(after), f"stuck after {line}"
        elif after.state.phase == "setup":
            desk.send("encounter begin")
            twin = desk.state
    assert accepted > COMMANDS / 4


def replayed(encounter, twin, seat, line):
    """The twin after the same command and dice, if it is a move in the game."""
    with suppress(Refusal):
        call = actions_of(encounter.system).read(line)
        if line.startswith(f"{call.path} ") and call.path not in ("join", "gm assign", "gm add"):
            dice = SeededDice(encounter.record.seed, encounter.record.dice_used)
            step = operation_for(encounter.system, call)
            return execute(encounter.system, twin, encounter.seat(seat), step, dice).state
    return None
