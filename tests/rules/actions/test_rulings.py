"""The GM's rulings, and a player's joining, which are the same in every system."""

import pytest

from tests.rules.table import Game, piece


@pytest.fixture
def game():
    return Game(
        "d20",
        piece("Aria", "heroes", "B2", owner="alice", initiative=20),
        piece("Orc", "foes", "E4", initiative=10),
    )


def test_several_added_at_once_are_numbered_labelled_and_given_room(game):
    game.do("gm add Goblin E5 count:3 melee:3")
    goblins = [game[f"Goblin{number}"] for number in (1, 2, 3)]
    assert [goblin.label for goblin in goblins] == ["GO1", "GO2", "GO3"]
    assert len({token.at for token in game.view().tokens}) == 5
    assert all(goblin.stats["melee"] == 3 for goblin in goblins)
    assert "Goblin2 is removed" in game.do("gm remove go2")


def test_hidden_pieces_take_no_number_from_the_visible_ones(game):
    game.do("gm add Goblin H1,H2 hidden")
    game.do("gm add Rat J1 hidden")
    assert "Rat at A1" in game.do("gm add Rat A1")
    assert (game["Rat-2"].at, game["Rat-2"].hidden) == ("J1", True)
    assert "Goblin1 at A7 and Goblin2 at A8" in game.do("gm add Goblin A7,A8")


def test_a_bad_addition_adds_none_of_them(game):
    assert "Orc is in the way at E4" in game.refused("gm add Goblin E3,E4")
    assert "speed cannot be “fast”" in game.refused("gm add Goblin E3 speed:fast")


@pytest.mark.parametrize(
    "written",
    [
        "blessed, 3 rounds, +1 attack",
        '"blessed for 3 rounds +1 to attack"',
        "blessed 3 +1 att",
        'blessed rounds:3 bonus:"+1 attack"',
    ],
)
def test_a_timed_condition_can_be_written_in_several_ways(game, written):
    assert "Aria is blessed (+1 attack, 3 rounds)" in game.do(f"gm condition Aria {written}")
    assert "no longer blessed" in game.do("gm condition Aria bless remove")


def test_a_condition_that_cannot_be_read_is_refused(game):
    assert "bonus to “luck”" in game.refused("gm condition Aria blessed, +1 luck")
    assert "“a while”" in game.refused("gm condition Aria blessed, a while")


def test_a_door_replaces_the_wall_along_it_and_a_wall_can_be_removed(game):
    game.do("gm wall C1-C9")
    assert "no way there" in game.refused("@alice move D2")
    game.do("gm wall C2-C3 door")
    game.do("@alice door")
    assert "10 ft" in game.do("@alice move D2")
    game.do("gm wall C1-C9 remove")
    assert not game.view().board.walls


def test_a_hidden_piece_that_is_revealed_before_acting_waits_for_its_place(game):
    game.do("gm hide Orc")
    game.do("@alice end")
    game.do("gm reveal Orc")
    assert game.active == ["Aria"]
    game.do("@alice end")
    assert game.active == ["Orc"]


def test_a_player_joins_beside_the_party_and_rolls_initiative(game):
    told = game.do("@bob join Borin melee:5", 12)
    assert "Borin: initiative 12" in told
    assert game["Borin"].at in ("A2", "B1", "C2", "B3")
    assert "already play Borin" in game.refused("@bob join")
    assert "already played" in game.refused("@carol join Orc")
    assert "Only the GM" in game.refused("@carol join Cade initiative:30")
