"""The code on the page about building a system is short, and plays as the page says."""

import pytest

from rules.state.facts import Damaged, Defeated, Entered, TurnEnded, TurnStarted
from rules.state.seats import PUBLIC
from rules.tactics.health import damage
from tests.docs.brawl import SOURCE, install
from tests.rules.table import Game, piece

ARIA = piece("Aria", "heroes", "B2", owner="alice", initiative=20)
ORC = piece("Orc", "foes", "E2", initiative=10)


@pytest.fixture
def brawl(monkeypatch):
    return install(monkeypatch)


def test_it_takes_at_most_150_lines():
    assert 100 < len(SOURCE.splitlines()) <= 150


def test_it_has_the_help_topic_that_is_offered_for_every_system(brawl):
    assert "`/attack` once" in brawl.SYSTEM.help_topics(None)["brawl"]


def test_a_piece_closes_in_and_hits(brawl):
    game = Game("brawl", ARIA, ORC)
    assert "out of reach" in game.refused("@alice attack Orc")
    assert game.do("@alice move Orc") == "Aria moves from B2 to D2: 10 ft."
    assert "already moved" in game.refused("@alice move C2")
    # With +4 against AC 12, the faces 8 to 20 hit.
    assert game.preview("@alice attack Orc").chance() == 13 / 20
    assert "Orc takes 6 damage" in game.do("@alice attack Orc", 8, 6)
    orc = next(token for token in game.view(PUBLIC).tokens if token.name == "Orc")
    assert (orc.health.words, orc.health.number) == ("badly hurt", None)


@pytest.mark.parametrize("grid", ["square", "hex", "gridless"])
def test_leaving_reach_gives_one_attack_which_can_end_the_move(brawl, grid):
    game = Game("brawl", ARIA | {"hp": 3}, ORC | {"at": "B3"}, map={"grid": grid})
    assert game.preview("@alice move G2").provokes == ["Orc"]
    told = game.do("@alice move G2", 8, 3)
    assert "Orc hits Aria" in told
    assert "Aria's move ends early" in told
    assert "Victory: foes" in told


def test_circling_a_foe_provokes_nothing(brawl):
    game = Game("brawl", ARIA, ORC | {"at": "C3"})
    assert game.do("@alice move D2") == "Aria moves from B2 to D2: 10 ft."


def test_a_move_waits_for_an_answer_and_then_goes_on(brawl):
    game = Game("brawl", ARIA, ORC | {"at": "A2"})
    game.do("orders ask Orc")
    game.do("@alice move F2")
    assert (game.waiting, game["Aria"].at) == ([("Orc", "opportunity")], "B2")
    assert "Aria moves from B2 to F2: 20 ft" in game.do("react no")


def test_it_has_buttons_and_a_map_of_its_reach(brawl):
    game = Game("brawl", ARIA, ORC | {"at": "L2"})
    assert [each.command for each in game.suggestions("Aria")] == ["move to:H2 piece:Aria"]
    [zone] = game.system.movement(game.known(), game.state.pieces["Aria"])
    # Six squares from B2 are columns A to H and rows 1 to 8.
    assert len(zone.cells) == 8 * 8


def test_rules_hear_each_fact_as_it_happens(brawl, monkeypatch):
    heard = []
    game = Game("brawl", ARIA, ORC | {"hp": 2}, piece("Rat", "foes", "H8", initiative=1))
    monkeypatch.setattr(brawl.Brawl, "react", lambda self, context, fact: heard.append(fact))
    game.do("@alice move Orc")
    game.do("@alice attack Orc", 20, 5)
    game.do("@alice end")
    assert [(type(fact), fact.piece.name) for fact in heard] == [
        (Entered, "Aria"),
        (Entered, "Aria"),
        (Damaged, "Orc"),
        (Defeated, "Orc"),
        (TurnEnded, "Aria"),
        (TurnStarted, "Rat"),
    ]
    assert (heard[2].amount, heard[2].source.name) == (5, "Aria")


def test_the_defeated_can_keep_their_turns_and_still_lose_the_fight(brawl, monkeypatch):
    monkeypatch.setattr(brawl.Brawler, "takes_turns", True)
    game = Game("brawl", ARIA, ORC | {"at": "C2", "hp": 1})
    assert "Victory: heroes" in game.do("@alice attack Orc", 20, 1)
    game.do("@alice end")
    assert game.active == ["Orc"]


def test_a_piece_with_no_turn_is_skipped_and_keeps_its_side_in_the_fight(brawl, monkeypatch):
    monkeypatch.setattr(brawl.Brawler, "takes_turns", property(lambda self: self.name != "Orc"))
    game = Game("brawl", ARIA, ORC)
    game.do("@alice end")
    assert (game.active, game.view().round, game.state.outcome) == (["Aria"], 2, None)


def test_a_piece_that_falls_as_its_turn_starts_loses_the_turn_and_the_fight(brawl, monkeypatch):
    def burn(self, context, fact):
        if isinstance(fact, TurnStarted) and fact.piece.side == "foes":
            damage(context, fact.piece, 99)

    game = Game("brawl", ARIA, ORC, piece("Rat", "foes", "H8", initiative=1))
    monkeypatch.setattr(brawl.Brawl, "react", burn)
    assert "Victory: heroes" in game.do("@alice end")
    assert (game.active, game.view().round) == (["Aria"], 2)


def test_a_piece_that_loses_its_turn_as_it_starts_does_not_hold_the_game_up(brawl, monkeypatch):
    asleep = property(lambda self: not self.has("asleep"))
    monkeypatch.setattr(brawl.Brawler, "takes_turns", asleep)
    monkeypatch.setattr(
        brawl.Brawl, "start_turn", lambda _, __, p: p.name == "Orc" and p.gain("asleep")
    )
    game = Game("brawl", ARIA, ORC)
    game.do("@alice end")
    assert (game.active, game.view().round) == (["Aria"], 2)
