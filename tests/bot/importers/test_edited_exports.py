"""An export that would fail in play is refused at the start. A real one always opens."""

import json
from pathlib import Path

import pytest

from bot.store.snapshots import read_state
from rules.refusals import Refusal
from tests.bot.importers.test_damage import export
from tests.bot.importers.test_limits import opened
from tests.plays import read_script

SAVES = Path(__file__).parents[2] / "saves"
CONDITIONS = [
    ({"bonuses": {"speed": 10**6}}, "over 999"),
    ({"dice": {"attack": "+99d999"}}, "120 at most"),
    ({"dice": {"attack": "+1d0"}}, "damaged"),
    ({"rounds": 10**15}, "`rounds` must be"),
]


def mid_move(name):
    save = json.loads((SAVES / f"{name}.json").read_bytes())
    return save | {"state": read_state(save["state"]).model_dump(mode="json")}


def refusal(save):
    with pytest.raises(Refusal) as caught:
        opened(save)
    return str(caught.value)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"aboard": "Nobody", "at": None}, "cannot be aboard"),
        ({"aboard": "RedHQ"}, "cannot be aboard"),
        ({"aboard": "RedHQ", "at": None}, "cannot be aboard"),
        ({"at": None}, "neither on the board"),
    ],
)
def test_a_unit_is_on_the_board_or_aboard_something_that_is(fields, cause):
    save = export("river-crossing")
    save["state"]["pieces"]["RedHQ"] |= fields
    assert cause in refusal(save)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda walk: walk["steps"][-1].update(altitude=10**15), "0 to 1,000"),
        (lambda walk: walk["walked"][0].update(altitude=-5), "0 to 1,000"),
        (lambda walk: walk["steps"][-1].update(to=[150, 0]), "leaves the board"),
        (lambda walk: walk["steps"][-1].update(spent=1e300), "`spent` must be"),
        (lambda walk: walk.update(walked=[]), "no start"),
        (lambda walk: walk.update(seen_from=99), "no start"),
    ],
)
def test_an_impossible_walk(damage, cause):
    save = mid_move("d20-flight")
    damage(next(step for step in save["state"]["pending"] if step["type"] == "walk"))
    assert cause in refusal(save)


@pytest.mark.parametrize(("fields", "cause"), CONDITIONS)
def test_an_impossible_condition_on_a_piece_or_in_a_zone(fields, cause):
    held, save = {"name": "odd", **fields}, export()
    save["state"]["pieces"]["Aria"]["conditions"] = [held]
    assert cause in refusal(save)
    save = export()
    save["state"]["zones"] = [{"name": "Web", "cells": "A1", "condition": held}]
    assert cause in refusal(save)


def test_a_split_action_with_nobody_to_strike(desk):
    desk.start("old-road", begin=False)
    for line, faces, _ in read_script("old-road"):
        if not desk.state.begun:
            desk.do(line, *faces)
    save = {"state": desk.state.model_dump(mode="json")}
    assert opened(save).state.begun
    next(iter(save["state"]["begun"].values()))["intent"]["targets"] = []
    assert "cannot be played" in refusal(save)


def test_as_many_zones_and_traps_as_play_allows_can_be_exported():
    save = export()
    zones = [{"name": f"Z{n}", "cells": "A1", "hidden": n < 100} for n in range(200)]
    save["state"]["zones"] = zones
    assert len(opened(save).state.zones) == 200
    zones[0]["hidden"] = False
    assert "101 zones" in refusal(save)


@pytest.mark.parametrize("file", sorted(SAVES.glob("*.json")), ids=lambda file: file.stem)
def test_a_format_1_export_opens(file):
    save = json.loads(file.read_bytes())
    state = opened(save).state
    assert state.pieces.keys() == save["state"]["pieces"].keys()
    assert state.pending == read_state(save["state"]).pending


def test_play_cannot_give_a_bonus_that_its_export_would_be_refused_for(desk):
    desk.start("bridge")
    assert "over 999" in desk.refused(f'gm condition Aria "odd, {"+99 attack " * 11}"')
