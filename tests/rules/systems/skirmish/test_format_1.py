"""Moves that the format 1 release stored in mid-question go on. Never regenerate the files."""

import json
from pathlib import Path

from bot.store.snapshots import read_state
from tests.rules.systems.skirmish.armies import battle, blue, end_round, red, rolls, soldiers

FOLDER = Path(__file__).parent / "format_1"


def opened(name):
    game = battle(blue(), red())
    game.state = read_state(json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8")))
    return game


def test_a_furious_charge_reaches_its_target():
    # Blue has run from H16 to H13, and Side is asked. Red's front is row 9.
    game = opened("charge")
    assert game.waiting == [("Side", "opportunity")]
    assert "Blue charges 60 ft at Red to H10." in game.do("react no")
    assert game.state.pieces["Red"].shaken_in == [2]
    # 11 + 2 melee + 2 for the charge just meets AC 15.
    assert "Blue strikes Red: 4 hits of 12" in end_round(game, *rolls(4, face=11))


def test_a_cavalry_charge_keeps_the_foe_that_it_has_passed_and_reaches_the_other():
    # Blue has ridden from H16 past Side to H11, and Guard is asked. Red's front is row 7.
    game = opened("ride")
    assert "Blue charges 80 ft at Side and Red to H8." in game.do("react no")
    assert game.facts["targets"] == {"Blue": ["Side", "Red"]}


def test_an_army_that_has_opened_its_ranks_is_not_checked_again():
    # Blue has gone from H16 to H14, inside Ally, and Red is asked.
    game = opened("pass-through")
    told = game.do("react no")
    assert "Blue double-moves 40 ft to H12." in told
    assert "ranks" not in told


def test_a_pass_through_that_is_blocked_goes_back_to_where_it_had_room():
    game = opened("pass-through")
    assert " 0 ft and is stopped at H16" in game.do("gm place Red H13")


def test_a_move_goes_on_from_a_top_left_that_losses_have_shifted():
    # Blue set off 30 ft south from H10. Red's attack took its rear rank, row 10, and Side is asked.
    game = opened("losses")
    assert (game["Blue"].at, soldiers(game, "Blue")) == ("H11", 24)
    assert "Blue moves 30 ft to H14." in game.do("react no")
