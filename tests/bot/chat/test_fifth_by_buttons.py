"""The fifth edition scenarios, played to their end through the real bot by buttons alone.

The longer two take minutes, so they are played only by `make soak`.
"""

import os
import random

import pytest

from tests.bot.chat.driver import as_read

LONG = pytest.mark.skipif(not os.environ.get("GRIDMARSHAL_SOAK"), reason="played by make soak")
MOST_TURNS, MOST_TAPS = 400, 8
# The first button whose label starts with one of these is tapped.
WANTED = ("Confirm", "Stand up", "Break free", "Attack ", "Open the door", "Advance on")
# In the crypt, where the party goes when it sees no foe: to each door, and through it.
WAY = {"Zombie": ("H7", "G7", "F6"), "Ghoul": ("J6", "H6", "F6"), "Ghast": ("N6", "J6", "H6")}
WAY["Wight"] = WAY["Ghast"]
SKIP = "Skip, and end turn"


def labels(message):
    items = [item for row in message.components for item in row.children]
    choices = [option.label for item in items for option in getattr(item, "options", ())]
    return [item.label for item in items if getattr(item, "label", None)] + choices


def state_of(server):
    return server.bot.service.context(server.request("gm")).encounter.state


def player_of(server, piece):
    return next((who for who, p in server.people.items() if str(p.id) == piece.owner), "gm")


async def walk(server, who, state):
    """Through the chooser, to the first cell on the way that it can reach."""
    foe = next((name for name in WAY if name in state.pieces and not state.pieces[name].dead), None)
    for cell in WAY.get(foe, ()):
        for label in ("Move…", f"Column {cell[0]}", cell, "Confirm"):
            if label not in labels(server.private(who)[-1]):
                break
            await server.tap(who, label)
        else:
            return
        await server.click(who, "Act")


async def take_turn(server, name):
    who = player_of(server, state_of(server).pieces[name])
    await server.click(who, "Act")
    for taps in range(MOST_TAPS):
        state, shown = state_of(server), labels(server.private(who)[-1])
        wanted = (label for start in (*WANTED, name) for label in shown if label.startswith(start))
        if (label := next(wanted, None)) is None:
            if who != "gm" and not taps:
                await walk(server, who, state)
            break
        await server.tap(who, label)
        if state_of(server).waiting or not server.private(who):
            return
    if server.private(who):
        await server.tap(
            who, next(x for x in labels(server.private(who)[-1]) if x.startswith("End"))
        )
    # The GM is asked first if a foe under the fog shares the turn.
    if server.private(who) and SKIP in labels(server.private(who)[-1]):
        await server.tap(who, SKIP)


@pytest.mark.parametrize(
    "scenario",
    ["goblin-ford", *(pytest.param(name, marks=LONG) for name in ("sunken-crypt", "ember-throne"))],
)
async def test_a_scenario_is_played_to_its_end(server, scenario, monkeypatch):
    seeds = random.Random(scenario)
    monkeypatch.setattr("secrets.token_hex", lambda size=32: seeds.randbytes(size).hex())
    await server.start(scenario)
    await server.type("encounter begin")
    for _ in range(MOST_TURNS):
        state = state_of(server)
        if len({piece.side for piece in state.pieces.values() if not piece.defeated}) < 2:
            break
        if state.waiting:
            who = player_of(server, state.pieces[state.waiting[0].piece])
            await server.click(who, next(x for x in labels(server.posts[-1]) if "yes" in x.lower()))
        else:
            await take_turn(server, next(n for n in state.active if not state.pieces[n].secret))
    else:
        pytest.fail(f"No end after round {state.round}:\n{server.last}")
    assert any("Victory" in as_read(post.content) for post in server.posts)
