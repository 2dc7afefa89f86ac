"""A refusal on the true state would be a free probe, so the engine treats it as a bug."""

import pytest

from rules.refusals import Illegal
from tests.docs.brawl import install
from tests.rules.table import Game, piece


def refuse(*_):
    raise Illegal("Spy is in the way at A3.")


@pytest.fixture
def brawl(monkeypatch):
    return install(monkeypatch)


@pytest.fixture
def game(brawl):
    return Game(
        "brawl",
        piece("Aria", "heroes", "A1", owner="alice", initiative=20),
        piece("Orc", "foes", "H8", initiative=10),
    )


@pytest.mark.parametrize(
    ("owner", "hook"),
    [("Move", "apply"), ("Brawl", "resume"), ("Brawl", "react"), ("Brawl", "settle")],
)
def test_a_refusal_after_planning_is_an_error(brawl, game, monkeypatch, owner, hook):
    before = game.state.model_dump_json()
    monkeypatch.setattr(getattr(brawl, owner), hook, refuse)
    with pytest.raises(RuntimeError, match="Refused on the true state: Spy is in the way"):
        game.do("@alice move A3")
    assert game.state.model_dump_json() == before


def test_the_same_refusal_while_planning_reaches_the_player(brawl, game, monkeypatch):
    monkeypatch.setattr(brawl.Move, "plan", refuse)
    assert game.refused("@alice move A3") == "Spy is in the way at A3."
