"""A fast army's places are read off a table, which must agree with a search step by step."""

import random

import pytest

from rules.geometry.cells import Cell
from rules.state.seats import ALL_SEEING
from rules.systems import system_named
from rules.systems.skirmish.routes import SkirmishPlanner
from rules.systems.skirmish.state import Snare
from rules.visibility.redaction import known_to
from tests.rules.systems.skirmish.armies import battle, blue, red

GROUND = {
    "terrain": [
        {"kind": "forest", "cells": "K12:M16"},
        {"kind": "impassable", "cells": "C14:D15"},
        {"kind": "water", "cells": "A19:X19"},
    ],
    "walls": ["P3-P12-T12", "B2-E5"],
}


@pytest.mark.parametrize("seed", range(8))
def test_the_table_agrees_with_the_search(seed):
    chance = random.Random(seed)
    sheet = {"soldiers": chance.choice([4, 16, 36]), "formation": chance.choice(["closed", "open"])}
    game = battle(
        blue(at="G9", **sheet),
        blue("Friend", "U15", soldiers=16),
        red(at="G7", soldiers=16),
        red("Far", "K21", soldiers=16, facing="n"),
        map=GROUND,
    )
    state = game.state
    state.snares = [Snare(cell=Cell(chance.randrange(24), chance.randrange(24))) for _ in range(20)]
    known = known_to(system_named("skirmish"), state, ALL_SEEING)
    planner, feet = SkirmishPlanner(known, state.pieces["Blue"]), chance.choice([90, 140, 400])
    if seed % 2:
        planner.use_board(planner.board.changed(fog=frozenset(Cell(x, 1) for x in range(9))))
    table, search = planner.within(feet), planner.search(feet + 5)
    found = list(table)
    assert set(found) == set(search)
    assert len(found) > 50
    assert any(risk for _, _, risk in found)
    node, cost, _ = found[-1]
    last = table.steps_to(node)[-1]
    assert (last.to, last.spent) == (node.at, cost)
