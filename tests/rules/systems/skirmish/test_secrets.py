import pytest

from rules.refusals import Refusal
from rules.state.seats import PUBLIC, Viewer
from tests.rules.systems.skirmish.armies import PASS, battle, blue, end_round, red, rolls, soldiers

ALICE = Viewer("alice", frozenset({"blue"}))


def ambush(at, **fields):
    return red("Ambush", at, hidden=True, **fields)


def seen(game, line):
    try:
        game.do(line)
        told = game.told(ALICE)
    except Refusal as refusal:
        told = str(refusal)
    return told, game.view(ALICE), game.view(PUBLIC)


def test_a_hidden_army_leaves_no_trace():
    armies = blue(at="H14", ranged=2, range=200, morale=20), red(at="H2")
    plain = battle(*armies)
    # First to act, and between the archers and their target.
    haunted = battle(*armies, ambush("H7", facing="e", initiative=0))
    lines = ["attack Ambush", "move H7", "order open", "move 10n", "attack Red", "end"]
    for line in [*(f"@alice {line}" for line in lines), "end Red", "@alice order retreat"]:
        assert seen(plain, line) == seen(haunted, line), line


def test_marching_into_a_hidden_army_reveals_it_and_stops():
    game = battle(blue(at="H14"), red(at="A1"), ambush("H9"))
    assert "Ambush is revealed" in game.do("@alice move H10")
    assert game["Blue"].at == "H12"


def test_forming_onto_a_hidden_army_is_no_free_refusal():
    game = battle(blue(), red(at="A1"), ambush("K10"))
    assert "Ambush is revealed" in game.do("@alice order open", PASS)
    assert game["Blue"].stats["formation"] == "closed"


def test_a_hidden_army_strikes_without_being_asked():
    game = battle(blue(), red(at="A1"), ambush("H7"))
    game.do("orders ask Ambush")
    assert game.preview("@alice move 10s").provokes == []
    assert "Ambush is revealed" in game.do("@alice move 10s", *rolls(0))


def test_a_hidden_armys_attack_reveals_it_and_is_rolled_last():
    game = battle(blue(), red(), ambush("K10", facing="w", initiative=0))
    game.do("attack Red")
    game.do("end")
    assert game.do("attack Blue piece:Ambush") == ""
    assert "Ambush is revealed" in end_round(game, *rolls(0), *rolls(4))
    assert (soldiers(game, "Red"), soldiers(game, "Blue")) == (36, 33)


def test_a_target_that_is_hidden_or_removed_is_forgotten():
    game = battle(blue(), red(), red("Other", "A1"))
    game.do("attack Red")
    game.do("gm hide Red")
    assert "Red" not in repr(game.view(ALICE))
    game.do("gm remove Red")
    assert "strikes" not in end_round(game)


def walled_in(*terrain, **fields):
    """The wall hides rows 15 and beyond."""
    ground = {"walls": ["A15-U15"], "terrain": list(terrain)}
    army = blue(at="H12", speed=200, tactics=["set-spikes"], **fields)
    return battle(army, red(at="H2"), map=ground, options={"fog": "sight"})


@pytest.mark.parametrize("line", ["move H16", "order open", "order set-spikes H16"])
def test_a_refusal_tells_nothing_of_the_ground_under_the_fog(line):
    clear, rocky = walled_in(), walled_in({"kind": "obstacle", "cells": "H15:J17"})
    refusal = clear.refused(f"@alice {line}")
    assert "under the fog" in refusal
    assert refusal == rocky.refused(f"@alice {line}")


def test_a_retreat_runs_on_into_the_fog():
    game = walled_in()
    game.do("@alice order retreat")
    assert int(game["Blue"].at[1:]) > 15


def test_spikes_under_the_fog_are_not_shown():
    sappers = red(at="H18", initiative=0, tactics=["set-spikes"])
    game = battle(blue(), sappers, map={"walls": ["A15-Y15"]}, options={"fog": "sight"})
    game.do("order set-spikes piece:Red", PASS)
    assert game.facts["spikes"] == ["H21", "I21", "J21"]
    assert game.view(ALICE).overlay.facts["spikes"] == []
    assert "Red" not in game.told(ALICE) + repr(game.view(ALICE))


def test_falling_back_onto_a_hidden_army_spends_the_move_and_reveals_it():
    game = battle(blue(formation="shaped"), red(at="A1"), ambush("L11"))
    assert "Ambush is revealed" in game.do("@alice move 10n")
    assert game["Blue"].at == "H10"
    assert "can move 30 ft" in game.refused("@alice move 40n")


@pytest.mark.parametrize(("side", "end"), [("blue", "H12"), ("red", "H15")])
def test_pass_through_crosses_a_hidden_ally_but_not_a_hidden_foe(side, end):
    few = {"soldiers": 4, "formation": "open"}
    hidden = red("Ambush", "H14", hidden=True, **few) | {"side": side}
    game = battle(blue(at="H16", tactic="pass-through", **few), red(at="A1"), hidden)
    told = game.do("@alice move H12")
    assert (game["Blue"].at, "Ambush" in told) == (end, side == "red")


def test_the_gms_army_does_not_steer_round_a_hidden_foe():
    game = battle(
        blue(at="A20"), red(at="H2", initiative=0, speed=40), ambush("H7") | {"side": "green"}
    )
    assert "Ambush is revealed" in game.do("move H10 piece:Red")
    assert game["Red"].at == "H4"
