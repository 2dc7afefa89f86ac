"""Moves that meet hidden pieces, or that something interrupts."""

import pytest

from rules.state.facts import Entered
from rules.state.seats import PUBLIC
from rules.systems.stances import SYSTEM
from rules.systems.stances.state import Losing
from tests.rules.systems.stances.company import HIT, ap, fight, hero, lost, orc


def scout(at):
    return hero("Scout", at, owner="bob", hidden=True)


@pytest.mark.parametrize("sender", ["@alice ", ""])
def test_a_move_passes_a_hidden_ally_and_leaves_it_hidden(sender):
    game = fight(hero(), scout("E3"), orc(at="N9"))
    assert game.do(f"{sender}move G3 piece:Aria") == "Aria moves to G3 for 4 AP."
    assert (game["Aria"].at, ap(game), game["Scout"].hidden) == ("G3", 2, True)


def test_a_charge_passes_a_hidden_ally_too():
    game = fight(hero(), scout("D3"), orc(at="G3"))
    assert "Scout" not in game.do("@alice attack Orc charge", *HIT, *HIT, *HIT)
    assert (game["Aria"].at, game["Scout"].hidden, lost(game)) == ("F3", True, 5)


def test_a_move_cannot_end_on_a_hidden_ally():
    game = fight(hero(), scout("E3"), orc(at="N9"))
    assert "Scout is revealed at E3" in game.do("@alice move E3")
    assert (game["Aria"].at, ap(game)) == ("D3", 5)


def test_a_stopped_move_falls_back_past_a_visible_ally():
    bram, lurker = hero("Bram", "E3", owner="bob"), orc("Lurker", "F3", hidden=True)
    game = fight(hero(), bram, orc(at="N9"), lurker)
    assert "Aria stops at D3 for 1 AP" in game.do("@alice move G3")
    assert ap(game) == 5


def test_a_charge_that_runs_into_a_hidden_foe_keeps_the_points_for_its_blow():
    game = fight(hero(), orc(at="G3"), orc("Lurker", "E3", hidden=True))
    assert "charge stops at D3" in game.do("@alice attack Orc charge")
    assert (ap(game), lost(game)) == (2, 0)


def test_a_diagonal_step_cuts_an_obstacles_corner():
    game = fight(hero(), orc(at="N9"))
    game.do("gm terrain D3 obstacle")
    assert game.do("move D4") == "Aria moves to D4 for 2 AP."


@pytest.fixture
def trap_at_e3(monkeypatch):
    def react(context, fact):
        if isinstance(fact, Entered) and context.state.board.grid.name(fact.place) == "E3":
            context.state.pending.append(Losing(piece=fact.piece.name, amount=4))

    monkeypatch.setattr(SYSTEM, "react", react)


@pytest.mark.usefixtures("trap_at_e3")
def test_a_move_waits_for_what_a_step_sets_off_and_then_goes_on():
    game = fight(hero(), orc(at="N9"), quiet=False)
    game.do("@alice move G3")
    assert (game["Aria"].at, game.waiting) == ("E3", [("Aria", "knockback")])
    assert game.view(PUBLIC).overlay.arrows
    assert "Aria moves to G3 for 4 AP" in game.do("@alice react no")
    assert (ap(game), lost(game, "Aria")) == (2, 4)


@pytest.mark.usefixtures("trap_at_e3")
def test_a_move_ends_where_the_mover_falls():
    game = fight(hero(endurance=3), hero("Bram", "A1", owner="bob"), orc(at="N9"))
    assert "Aria stops at E3 for 2 AP" in game.do("@alice move G3")


def test_the_reach_on_the_map_stops_at_a_wall():
    game = fight(hero(), orc(at="N9"), map={"size": "14x10", "walls": ["E1-E11"]})
    [zone] = game.view(PUBLIC).overlay.zones
    assert {(cell.x, cell.y) for cell in zone.cells} == {(x, y) for x in range(4) for y in range(5)}
