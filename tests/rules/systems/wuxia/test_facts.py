"""Moves and hits emit facts, and a rule that reacts to one can interrupt a move."""

import pytest

from rules.geometry.cells import cell_name
from rules.state.facts import Damaged, Entered
from rules.systems.wuxia.rolls import resist
from rules.systems.wuxia.system import Wuxia
from rules.tactics.health import damage
from tests.rules.systems.wuxia.arena import ally, arena, foe, hard, hero, lane


@pytest.fixture
def facts(monkeypatch):
    heard = []
    monkeypatch.setattr(Wuxia, "react", lambda system, context, fact: heard.append(fact))
    return heard


def on_entering(monkeypatch, place, effect):
    def react(system, context, fact):
        if isinstance(fact, Entered) and cell_name(fact.place) == place:
            effect(context, fact.piece)

    monkeypatch.setattr(Wuxia, "react", react)


def test_only_the_hexes_that_the_roll_reaches_are_entered(facts):
    lane(hero(), foe(), terrain=[hard("C4", 20)]).do("stretch C6 as:full", 9)
    assert [cell_name(f.place) for f in facts if isinstance(f, Entered)] == ["C2", "C3"]


def test_a_hit_emits_its_damage(facts):
    arena(hero(weapon_damage=2), foe("C2")).do("attack Foe", 5, 5)
    hits = [(f.piece.name, f.amount, f.source.name) for f in facts if isinstance(f, Damaged)]
    assert hits == [("Foe", 3, "Hero")]


def test_a_mover_who_falls_on_the_way_stops_in_an_empty_hex(monkeypatch):
    on_entering(monkeypatch, "C3", lambda context, piece: damage(context, piece, 10))
    game = lane(hero(), foe(), ally("C3"))
    assert "stops at C2 after 5 ft: it cannot go on" in game.do("stretch C4 as:full", 9)
    assert not game.state.pending


def test_a_move_goes_on_after_a_question_that_a_step_sets_off(monkeypatch):
    def ask_the_foe(context, piece):
        resist(context, context.state.pieces["Foe"], "oppose", 19)

    on_entering(monkeypatch, "C2", ask_the_foe)
    game = lane(hero(), foe())
    game.do("orders ask Foe oppose")
    game.do("stretch C4 as:full", 9)
    assert (game["Hero"].at, game.waiting) == ("C2", [("Foe", "oppose")])
    assert "moves from C1 to C4" in game.do("react melee", 1)
