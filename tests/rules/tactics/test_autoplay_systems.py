"""The autoplayer in each system, and whole games."""

from itertools import islice

import pytest

from bot.cli.simulation import starting_state
from bot.importers.scenarios import bundled_scenarios
from rules.dice.source import SeededDice
from rules.systems import autoplayer_for, can_autoplay, system_named
from rules.tactics.autoplay.simulation import Game as Simulated
from rules.tactics.autoplay.simulation import simulate
from tests.rules.autoplay import play_turn, turns_until
from tests.rules.table import Game, piece

SCENARIOS = [
    name for name, found in bundled_scenarios().items() if can_autoplay(system_named(found.system))
]
ARMED = {
    "d20": {"melee": 8, "effect": 8},
    "freeform": {"hp": 6, "ac": 10, "attacks": "Club +5 1d6+2"},
    "stances": {"weapon_skill": 4, "endurance": 8},
    "wuxia": {"melee": 4, "weapon_damage": 3, "health": 4},
}


def duel(system, first, *others, **tables):
    later = ({"initiative": 0, **other} for other in others)
    return Game(system, first | {"initiative": 50}, *later, **tables)


def commands(game):
    return [call.path.split()[-1] for call in play_turn(game)]


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_bundled_scenario_is_decided(name):
    state = starting_state(name)
    system, before = system_named(state.system), state.model_dump_json()
    assert next(simulate(system, state, "seed", autoplayer_for(system))).winner
    assert state.model_dump_json() == before


@pytest.mark.parametrize("fog", ["off", "sight"])
@pytest.mark.parametrize("system_id", ARMED)
def test_a_hidden_guard_behind_a_door_is_found(system_id, fog):
    hero = piece("Aria", "heroes", "B2", owner="alice", **ARMED[system_id])
    lurker = piece("Orc", "foes", "K7", hidden=True, **ARMED[system_id])
    board = {"walls": ["G1-G9"], "doors": ["G3-G4"]}
    game = Game(system_id, hero, lurker, map=board, options={"fog": fog})
    player = autoplayer_for(game.system, {"Orc": "guard"})
    assert Simulated(game.system, game.state, SeededDice("seed"), player).play().winner


def test_a_budget_stops_the_games_and_drops_the_unfinished_one():
    state, system = starting_state("taproom"), system_named("d20")
    player = autoplayer_for(system)
    whole = list(islice(simulate(system, state, "seed", player), 3))
    budget = sum(result.commands for result in whole) - 1
    assert list(simulate(system, state, "seed", player, budget=budget)) == whole[:2]


def test_a_side_can_have_a_player_of_its_own():
    state, system = starting_state("taproom"), system_named("d20")
    player = autoplayer_for(system)

    class Idle(type(player)):
        def choices(self, state, piece):
            return []

    idle = {"heroes": Idle(system, player.tactician_type)}
    assert next(simulate(system, state, "seed", player, players=idle)).winner == "foes"


def test_a_game_goes_on_from_an_open_question_or_from_exploring():
    aria, orc = piece("Aria", "heroes", "C5", owner="alice"), piece("Orc", "foes", "B5")
    for lines in (["orders ask Orc", "@alice move H5 pace:full"], ["encounter explore"]):
        game = duel("d20", aria, orc)
        for line in lines:
            game.do(line)
        assert next(simulate(game.system, game.state, "seed", autoplayer_for(game.system))).winner


def test_freeform_makes_one_attack_within_its_speed_and_none_after_its_players():
    aria = piece("Aria", "heroes", "A1", owner="alice", **ARMED["freeform"])
    assert commands(duel("freeform", aria, piece("Orc", "foes", "H1", hp=99))) == [
        "move",
        "attack",
        "end",
    ]
    assert commands(duel("freeform", aria, piece("Orc", "foes", "L1", hp=99))) == ["move", "end"]
    game = duel("freeform", aria, piece("Orc", "foes", "B1", hp=99))
    game.do("@alice attack Orc")
    assert commands(game) == ["end"]


def test_it_waits_just_outside_a_foes_charge_but_not_for_ever():
    aria = piece("Aria", "heroes", "A1", owner="alice", **ARMED["freeform"])
    game = duel("freeform", aria, piece("Orc", "foes", "L1", hp=99))
    play_turn(game)
    # The orc goes 6 squares and reaches 1.
    assert game.state.board.tiles.steps(*(p.at for p in game.state.pieces.values())) == 8
    assert turns_until(game, "Aria", "attack") == 4


def test_freeform_does_not_leave_a_foes_reach_for_a_slightly_better_target():
    orc = piece("Orc", "foes", "C3", **ARMED["freeform"])
    heroes = (
        piece(name, "heroes", at, owner="alice", hp=hp, ac=10, attacks="Axe +9 1d12+4")
        for name, at, hp in (("Aria", "B3", 20), ("Borin", "H3", 15))
    )
    calls = play_turn(duel("freeform", orc, *heroes))
    assert [call.options["target"] for call in calls if call.path == "attack"] == ["Aria"]


def test_freeform_aims_a_burst_in_the_tables_own_unit():
    mage = piece("Mage", "foes", "A4", hp=9, attacks="Bomb, burst 3, range 18, 2d6")
    heroes = (piece(f"Hero{n}", "heroes", f"H{n}", owner="alice", hp=50) for n in (3, 5))
    game = duel("freeform", mage, *heroes, options={"unit": "m", "cell_size": 1.5})
    play_turn(game)
    assert all(game.state.pieces[name].hp < 50 for name in ("Hero3", "Hero5"))


def test_wuxia_stretches_toward_a_distant_foe_and_goes_round_deep_water():
    runner = piece("Kite", "foes", "A4", athletics=4, melee=3)
    water = [{"kind": "water", "difficulty": 90, "cells": "F1:F6"}]
    game = duel("wuxia", runner, piece("Wen", "heroes", "K4"), map={"terrain": water})
    assert commands(game) == ["stretch", "end"]
    assert turns_until(game, "Kite", "attack") <= 6


def test_stances_readies_a_stowed_weapon_once_and_never_stows():
    hero = piece("Aria", "heroes", "B2", owner="alice", carried=["axe", "spear"])
    game = duel("stances", hero, piece("Orc", "foes", "L8", attribute=3))
    game.do("@alice drop sword")
    played = commands(game)
    assert played.count("ready") == 1
    assert "stow" not in played


@pytest.mark.parametrize(("endurance", "answer"), [(20, "no"), (5, "yes")])
def test_stances_takes_a_knockback_only_against_a_telling_blow(endurance, answer):
    hero = piece("Aria", "heroes", "C2", owner="alice", endurance=endurance)
    game = duel("stances", piece("Orc", "foes", "B2", attribute=3), hero)
    game.do("@alice orders ask")
    game.do("gm damage Aria 6")
    choice = autoplayer_for(game.system).next_choice(game.state, ["Aria"])
    assert choice.call.options["answer"] == answer


def test_stances_defends_after_a_knockback_so_that_it_can_move_again():
    hero = piece("Aria", "heroes", "A1", owner="alice", fixed_ap=8)
    game = duel("stances", hero, piece("Orc", "foes", "L8", attribute=3))
    game.do("gm damage Aria 6")
    game.do("@alice react yes")
    assert commands(game) == ["defend", "end"]
