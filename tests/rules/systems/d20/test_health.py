"""The GM's damage and healing, and the conditions that zones give."""

import pytest

from tests.rules.systems.d20.fights import fight, foe, hero


def duel(**options):
    return fight(hero("Aria", "C3"), foe("Orc", "H3"), options=options)


def test_on_the_harm_track_damage_is_injuries_and_fells_nobody():
    game = duel()
    assert game.do("gm damage Orc 30 fire") == "Orc takes 30 injuries from fire, and has 30."
    assert not game["Orc"].defeated


def test_any_healing_ends_helpless_and_the_last_injury_ends_staggered():
    game = duel()
    for line in ("damage Aria 3", "condition Aria staggered", "condition Aria helpless"):
        game.do(f"gm {line}")
    assert "no longer helpless" in game.do("gm heal Aria 2")
    assert game["Aria"].stats["injuries"] == 1
    assert game.state.pieces["Aria"].has("staggered")
    assert "no longer staggered" in game.do("gm heal Aria 5")
    assert (game["Aria"].stats["injuries"], game["Aria"].conditions) == (0, ())


def test_unset_hit_points_are_changed_from_the_default_ten():
    game = duel(harm="hit_points")
    game.do("gm set Aria hp +5")
    assert game["Aria"].stats["hp"] == 15


def test_felling_the_piece_that_is_asked_lets_the_move_go_on():
    game = fight(hero("Aria", "C3"), foe("Orc", "D3"), options={"harm": "hit_points"})
    game.do("orders ask Orc opportunity")
    game.do("@alice move A3 pace:full")
    assert game.waiting == [("Orc", "opportunity")]
    game.do("gm damage Orc 10")
    assert (game.waiting, game["Aria"].at) == ([], "A3")


@pytest.mark.parametrize(("condition", "end"), [("Prone", "D3"), ("stunned", "D3"), ("wet", "F3")])
def test_a_zone_that_trips_or_stuns_ends_the_move(condition, end):
    game = duel()
    game.do(f"gm zone Ice D1:D12 condition:{condition}")
    game.do("@alice move F3")
    assert (game["Aria"].at, game["Aria"].conditions) == (end, (condition.lower(),))


def test_a_zones_stun_costs_an_action_next_turn():
    game = duel()
    game.do("gm zone Rune D3 condition:stunned hidden")
    for line in ("@alice move D3", "@alice end", "end"):
        game.do(line)
    assert game["Aria"].stats["actions"] == 1


def test_a_piece_that_arrives_with_no_hit_points_is_down():
    game = duel(harm="hit_points")
    game.do("gm add Corpse E5 hp:0", 20)
    assert game["Corpse"].defeated
    assert fight(hero("Aria", "C3"), foe("Orc", "H3", hp=0), options={"harm": "hit_points"})[
        "Orc"
    ].defeated
