"""Sides that act together, in every system with single turns."""

import pytest

from rules.systems import SYSTEM_IDS, system_named
from rules.tactics.initiative import TurnSystem
from tests.rules.table import Game, piece

SYSTEMS = [name for name in SYSTEM_IDS if isinstance(system_named(name), TurnSystem)]
SHEETS = {"skirmish": {"soldiers": 1}}
pytestmark = pytest.mark.parametrize("system", SYSTEMS)


def place(system, number):
    """The initiative of whoever would be that far down the order. Skirmish goes lowest first."""
    return number if system == "skirmish" else 50 - number


def fight(system, *more, together=True):
    """Singly the order is Aria, Orc, Borin, Wolf, except that stances has the heroes first."""
    rows = [
        ("Aria", "heroes", "A1", 10, {"owner": "alice"}),
        ("Orc", "foes", "H1", 20, {}),
        ("Borin", "heroes", "A4", 30, {"owner": "bob"}),
        ("Wolf", "foes", "H4", 40, {}),
        *more,
    ]
    pieces = (
        piece(name, side, at, initiative=place(system, n), **SHEETS.get(system, {}), **fields)
        for name, side, at, n, fields in rows
    )
    options = {"side_initiative": together, "block_initiative": False}
    return Game(system, *pieces, map={"size": "10x10"}, options=options)


def add(game, system, name, side, number):
    sheet = " ".join(f"{key}:{value}" for key, value in SHEETS.get(system, {}).items())
    game.do(f"gm add {name} E8 side:{side} initiative:{place(system, number)} {sheet}")


def rest_of_round(game):
    """Ends each turn, last piece first. Returns who shared each."""
    now, turns = game.state.round, []
    while game.state.round == now:
        turns.append(sorted(name for name in game.active if not game.state.pieces[name].secret))
        for name in reversed(turns[-1]):
            game.do(f"end {name}")
    return turns


HEROES, FOES = ["Aria", "Borin"], ["Orc", "Wolf"]


def test_each_side_shares_a_turn_every_round(system):
    game = fight(system)
    assert [rest_of_round(game), rest_of_round(game)] == [[HEROES, FOES]] * 2


def test_a_side_goes_at_its_best_initiative(system):
    game = fight(system, ("Cleo", "heroes", "A7", 45 if system == "skirmish" else 1, {}))
    heroes = [*HEROES, "Cleo"]
    assert rest_of_round(game) == ([FOES, heroes] if system == "skirmish" else [heroes, FOES])


def test_turning_it_on_in_mid_round_brings_the_allies_in(system):
    game = fight(system, together=False)
    game.do("gm option side_initiative on")
    assert rest_of_round(game) == [HEROES, FOES]


def test_turning_it_on_gives_no_second_turn(system):
    game = fight(system, together=False)
    game.do("end Aria")
    game.do("gm option side_initiative on")
    assert sorted(rest_of_round(game)) == [["Borin"], FOES]


def test_turning_it_off_in_mid_round_leaves_everyone_one_turn(system):
    game = fight(system)
    game.do("end Borin")
    game.do("gm option side_initiative off")
    assert rest_of_round(game) == [["Aria"], ["Orc"], ["Wolf"]]


def test_a_latecomer_acts_with_its_side_once_that_sides_turn_next_starts(system):
    game = fight(system)
    add(game, system, "Rat", "foes", 25)
    game.do("gm place Rat E6")
    add(game, system, "Cleo", "heroes", 15)
    assert rest_of_round(game) == [HEROES, ["Orc", "Rat", "Wolf"]]
    assert rest_of_round(game)[0] == [*HEROES, "Cleo"]


def test_a_new_side_whose_place_is_still_to_come_acts_in_this_round(system):
    game = fight(system)
    add(game, system, "Rat", "vermin", 25)
    assert rest_of_round(game) == [HEROES, FOES, ["Rat"]]


def test_a_hidden_piece_acts_with_its_side_and_gets_no_more_by_being_revealed(system):
    game = fight(system, ("Spy", "foes", "H7", 25, {"hidden": True}))
    for name in HEROES:
        game.do(f"end {name}")
    assert "Spy" in game.active
    game.do("gm reveal Spy")
    assert rest_of_round(game) == [["Orc", "Spy", "Wolf"]]


def test_giving_one_piece_its_turn_back_leaves_its_allies_as_they_are(system):
    game = fight(system, ("Cleo", "heroes", "A7", 15, {}))
    game.do("end Aria")
    game.do("end Cleo")
    game.do("gm turn Aria")
    assert rest_of_round(game) == [HEROES, FOES]


def test_a_timed_condition_counts_once_a_round(system):
    game = fight(system)
    game.do("gm condition Wolf marked rounds:2")
    rest_of_round(game)
    assert game.state.pieces["Wolf"].has("marked")
    rest_of_round(game)
    assert not game.state.pieces["Wolf"].has("marked")
