"""Commands that meet something their sender could not know of."""

import pytest

from rules.state.seats import PUBLIC
from tests.rules.systems.wars.armies import BLUE, RED, blue, carry_out, hp, names, red, war

FOG = {"fog": "manual"}


@pytest.mark.parametrize(
    ("line", "actor", "actions_left"),
    [("create infantry D3", "HQ", 0), ("build road D3", "Eng", 1), ("unload D3", "A", 0)],
)
def test_finding_a_hidden_unit_costs_an_action_and_cannot_be_undone(line, actor, actions_left):
    army = [red("HQ", "C3", "headquarters"), red("Eng", "D2", "construction")]
    army += [red("T", "D4", "troop-transport"), red("A", "D5")]
    game = war(*army, blue("S", "D3", "stealth", hidden=True))
    game.do("load T piece:A")
    assert carry_out(game, f"@alice {line}").revealed
    assert "S is revealed at D3" in game.do(f"@alice {line}")
    assert game[actor].stats["actions"] == actions_left
    assert [token.name for token in game.view().tokens if token.at == "D3"] == ["S"]


@pytest.mark.parametrize("line", ["buy infantry D3", "buy base D3"])
def test_buying_onto_a_hidden_unit_tells_the_buyer_nothing(line):
    shared = red("HQ", "C3", "headquarters"), blue("B", "H8")
    plain = war(*shared, begin=False)
    twin = war(*shared, blue("S", "D3", "stealth", hidden=True), begin=False)
    for game in (plain, twin):
        game.do(f"@alice {line}")
    assert (plain.told(RED), plain.view(RED)) == (twin.told(RED), twin.view(RED))
    assert f"S moves to {twin['S'].at}" in twin.told(BLUE)
    assert twin["S"].at != "D3"


def test_a_flyer_finds_a_hidden_unit_that_it_would_pass_over():
    game = war(red("A", "A1", "flying-attacker"), blue("S", "D1", "stealth", hidden=True))
    assert "S is revealed at D1" in game.do("@alice move F1")
    assert game["A"].at == "C1"


def test_a_new_name_does_not_count_the_passenger_of_a_hidden_transport():
    hidden = blue("T", "H1", "troop-transport", hidden=True), blue("Inf1", "H2")
    game = war(red("HQ", "C3", "headquarters"), *hidden)
    game.do("end")
    game.do("@bob load T")
    game.do("end")
    assert "creates Inf1 " in game.do("@alice create infantry")
    assert game["Inf1-2"].stats["aboard"] == "T"


def test_a_gm_who_plays_red_lands_a_blue_unit_without_learning_of_blues_hidden_one():
    blues = blue("T", "A1", "troop-transport"), blue("B", "A2"), blue("S", "B1", hidden=True)
    game = war(red("A", "H8", owner="gm"), *blues)
    game.do("end")
    game.do("load T piece:B")
    game.do("unload B1")
    assert game["B"].at == "B1" != game["S"].at
    assert "S" not in names(game, PUBLIC)


def test_a_side_buys_in_its_territory_under_the_fog_but_not_into_the_water_there():
    pieces = red("HQ", "C3", "headquarters"), blue("B", "H8")
    game = war(*pieces, ground={"aquatic": "D3"}, options=FOG, begin=False)
    game.do("@alice buy infantry D3")
    assert "aquatic" in game.told(RED)
    game.do("@alice buy infantry B3")
    game.do("@alice buy carrier-ship")
    assert (game["Inf1"].at, game.facts["funds"]["red"]) == ("B3", 500 - 250 - 250)
    assert [t.stats["kind"] for t in game.view().tokens if t.at == "D3"] == ["carrier-ship"]


def test_a_wall_under_the_fog_stops_a_shot_and_is_not_given_away_by_a_refusal():
    game = war(red("A", "A2", "artillery"), blue("B", "F2"), walls=["D1-D4"], options=FOG)
    assert carry_out(game, "@alice attack B").revealed
    assert "wall under the fog" in game.do("@alice attack B")
    assert (hp(game, "B"), game["A"].spent) == (10, True)
