"""A war's pieces playing themselves."""

import pytest

from rules.dice.source import SeededDice
from rules.systems import autoplayer_for
from rules.tactics.autoplay.simulation import Game as Simulated
from tests.rules.autoplay import play_turn, send
from tests.rules.systems.wars.armies import blue, neutral, red, war

BROKE = {"red": 0, "blue": 0}
SEA = {"aquatic": "E1:J10"}


def orders(game, name=None):
    """One turn of red's, as each command's last word and its options."""
    calls = [call for call in play_turn(game) if call.path != "end"]
    own = (call for call in calls if name in (None, call.options.get("piece")))
    return [(call.path.split()[-1], call.options) for call in own]


def verbs(game, name=None):
    return [verb for verb, _ in orders(game, name)]


def red_plays(game, rounds):
    """Blue only ends its turns."""
    played = []
    while game.state.round <= rounds and not game.state.outcome:
        played += verbs(game)
        if not game.state.outcome:
            game.do("end")
    return played


def test_infantry_captures_a_neutral_city_and_nobody_shoots_at_it():
    pieces = red("Pike", "B2"), red("Gun", "B4", "artillery"), neutral("Ford", "F2", "city")
    game = war(*pieces, blue("Moss", "P10"))
    assert "attack" not in red_plays(game, 3)
    assert game.state.pieces["Ford"].side == "red"


def test_artillery_steps_back_to_its_range_and_fires():
    game = war(red("Gun", "E5", "artillery", hp=2), blue("Tank", "F5", "heavy-armor"))
    assert verbs(game) == ["move", "attack"]
    assert game.state.pieces["Tank"].opportunities_taken == 0


def test_it_lets_a_foe_go_by_whose_counter_would_cost_more():
    for kind, answer in (("shock-troop", "yes"), ("heavy-armor", "no")):
        game = war(
            red("Foe", "E5", kind), blue("Doc", "F5", "medic", hp=9 if answer == "yes" else 2)
        )
        game.do("@bob orders ask Doc")
        game.do("@alice move C5")
        choice = autoplayer_for(game.system).next_choice(game.state, ["Doc"])
        assert choice.call.options["answer"] == answer


def test_a_unit_that_need_not_move_makes_a_full_attack_on_the_weaker_foe():
    game = war(red("Pike", "E5"), blue("Moss", "F5"), blue("Reed", "F6", hp=2))
    assert orders(game) == [("attack", {"target": "Reed", "full": "true", "piece": "Pike"})]


def test_a_mage_does_not_blast_its_friends():
    friends = red("Pike", "G4", "medic"), red("Bolt", "G6", "medic")
    game = war(red("Mage", "E5", "combat-mage"), *friends, blue("Moss", "G5"), blue("Reed", "B5"))
    assert [options["target"] for verb, options in orders(game, "Mage") if verb == "attack"] == [
        "Reed"
    ]


def test_a_medic_heals_and_two_broken_units_combine():
    game = war(red("Doc", "B2", "medic"), red("Pike", "C2", hp=3), blue("Moss", "P10"))
    assert verbs(game, "Doc")[0] == "heal"
    game = war(red("Pike", "B2", hp=3), red("Bolt", "C2", hp=4), blue("Moss", "P10"))
    play_turn(game)
    assert [piece.hp for piece in game.state.forces("red")] == [7]


def test_it_buys_several_kinds_each_with_a_feat():
    home = red("HQ", "B5", "headquarters"), red("Camp", "B8", "base"), red("Ash", "B2", "city")
    game = war(*home, blue("Keep", "P5", "headquarters"), blue("Moss", "P7"), funds={"red": 1500})
    red_plays(game, 3)
    bought = [piece for piece in game.state.forces("red") if not piece.building]
    assert len({piece.kind for piece in bought}) >= 3
    assert not any(piece.may_choose_feat for piece in bought)


def test_it_answers_a_bomber_with_something_that_can_hit_it():
    game = war(red("HQ", "B5", "headquarters"), blue("Owl", "D5", "flying-bomber"))
    play_turn(game)
    (bought,) = (piece for piece in game.state.forces("red") if not piece.building)
    assert bought.can_hit(game.state.pieces["Owl"])


def test_a_construction_unit_builds_what_pays():
    pieces = red("HQ", "B5", "headquarters"), red("Spade", "C5", "construction")
    game = war(*pieces, blue("Moss", "P10"), funds={"red": 1500})
    play_turn(game)
    assert game.state.income("red") > 100


def test_a_unit_turns_back_for_an_intruder_at_its_headquarters():
    home = red("HQ", "B5", "headquarters"), red("Pike", "I5")
    game = war(*home, blue("Moss", "A5"), neutral("Ford", "O5", "city"), funds=BROKE)
    play_turn(game)
    assert game.state.pieces["Pike"].at.x <= 4


def test_it_uses_a_power_when_its_units_can_attack():
    pieces = red("HQ", "A1", "headquarters"), red("Pike", "E5"), red("Bolt", "E6")
    game = war(*pieces, blue("Moss", "F5"), options={"officers": True}, funds=BROKE)
    game.state.charge["red"] = 20
    assert orders(game)[0] == ("power", {"name": "blitz"})


def test_a_submarine_hides_and_then_strikes():
    game = war(red("Eel", "E1", "submarine"), blue("Barge", "J7", "carrier-ship"), ground=SEA)
    played = red_plays(game, 3)
    assert played.index("hide") < played.index("attack")


def test_a_carrier_takes_infantry_over_the_sea_to_win_the_war():
    pieces = red("Pike", "B5"), red("Ferry", "F8", "carrier-ship")
    game = war(*pieces, blue("Keep", "N5", "headquarters"), ground=SEA, funds=BROKE)
    played = red_plays(game, 12)
    assert played.index("load") < played.index("unload") < played.index("capture")
    assert game.state.outcome == "Victory: red"


def test_a_bulky_unit_finds_the_bridge():
    pieces = red("Tank", "B2", "heavy-armor"), neutral("Bridge", "D8", "road")
    game = war(*pieces, blue("Ash", "F2", "city"), ground={"river": "D1:D10"})
    assert "attack" in red_plays(game, 6)


def test_a_unit_that_is_walled_off_attacks_the_wall():
    walls = (blue(f"Wall{n}", f"D{n}", "wall") for n in (1, 2, 3))
    game = war(red("Ram", "B2", "shock-troop"), *walls, blue("Ash", "G2", "city"), size="8x3")
    assert "attack" in red_plays(game, 2)


@pytest.mark.parametrize("kind", ["submarine", "stealth"])
def test_a_rivals_hidden_unit_changes_no_order_and_no_purchase(kind):
    def turn(*hidden):
        own = red("HQ", "B5", "headquarters"), red("Gun", "D5", "artillery")
        game = war(*own, blue("Moss", "P5"), *hidden, ground={"aquatic": "F4:F6"})
        return orders(game)

    at = "F5" if kind == "submarine" else "D8"
    assert turn(blue("Spy", at, kind, hidden=True)) == turn()


def test_a_passenger_and_a_building_can_be_asked_for_their_turn():
    pieces = red("Pike", "D5"), red("Ferry", "E5", "carrier-ship"), red("Ash", "A1", "city")
    game = war(*pieces, blue("Moss", "N5"), ground=SEA)
    player = autoplayer_for(game.system, {"Pike": "guard", "Ash": "coward"})
    send(game, player.next_choice(game.state, ["Pike"]))
    assert game.state.pieces["Pike"].aboard == "Ferry"
    assert player.describe(game.state, "Pike") == "End the turn"
    assert player.describe(game.state, "Ash") == "End the turn"


def test_a_war_of_three_sides_is_decided():
    green = {**blue("Den", "H9", "headquarters"), "side": "green", "owner": "carol"}
    homes = red("HQ", "B2", "headquarters"), blue("Keep", "J2", "headquarters"), green
    game = war(*homes, size="11x10", funds={"red": 2500, "blue": 200, "green": 200})
    player = autoplayer_for(game.system)
    assert Simulated(game.system, game.state, SeededDice("seed"), player).play().winner
