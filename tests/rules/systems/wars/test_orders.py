"""Feats for every unit, orders that name their unit first, resigning, and what reports say."""

import pytest

from rules.state.seats import PUBLIC
from rules.systems.wars.tables import FEATS
from tests.bot.desk import Desk
from tests.rules.systems.wars.armies import blue, bundled, hp, names, neutral, next_round, red, war
from tests.rules.table import piece

HQ = red("HQ", "B2", "headquarters")
PAIR = red("Pike", "D4"), red("Bolt", "D6")


def feat(game, name):
    return game[name].stats["feat"]


@pytest.mark.parametrize("scenario", ["river-crossing", "the-strait"])
def test_every_bundled_unit_has_a_feat_and_both_sides_have_the_same(scenario):
    state = bundled(scenario, begin=False).state
    reds, blues = (
        sorted((p.kind, p.feat) for p in state.forces(side) if not p.building)
        for side in ("red", "blue")
    )
    assert reds == blues
    assert {feat for _, feat in reds} <= FEATS.keys()


@pytest.mark.parametrize(("order", "begin"), [("create", True), ("buy", False)])
def test_a_unit_bought_with_no_feat_named_gets_one_and_may_swap_it_once(order, begin):
    game = war(HQ, begin=begin)
    assert "`/wars feat`" in game.do(f"@alice {order} infantry")
    assert feat(game, "Inf1") == "endurance"
    game.do("@alice feat improved-health")
    assert (feat(game, "Inf1"), hp(game, "Inf1")) == ("improved-health", 13)
    assert "has its one feat" in game.refused("@alice feat regenerator Inf1")
    assert "None of your units" in game.refused("@alice feat regenerator")


@pytest.mark.parametrize("action", ["move D3", "defend", "move D3 pace:double"])
def test_the_default_feat_is_offered_for_swapping_until_the_unit_acts(action):
    game = war(HQ)
    game.do("create infantry C3")
    next_round(game)
    assert sum(s.label.startswith("Feat:") for s in game.suggestions("Inf1")) == 11
    game.do(action)
    assert "has its one feat" in game.refused("feat improved-attack Inf1")


def test_a_named_feat_is_final_and_a_building_has_none():
    game = war(HQ)
    assert "/wars feat" not in game.do("create infantry feat:endurance")
    assert "has its one feat" in game.refused("feat improved-attack Inf1")
    assert "Only a unit" in game.refused("feat improved-attack HQ")


def test_a_unit_with_no_feat_chooses_in_its_own_turn_and_keeps_its_wounds():
    game = war(red("A", "C3", hp=4), blue("B", "H3"))
    assert "not yours" in game.refused("@alice feat improved-health B")
    assert "red's turn" in game.refused("@bob feat improved-health")
    game.do("@alice feat improved-health")
    assert (hp(game, "A"), game["A"].stats["actions"]) == (7, 2)


def test_a_hidden_units_choice_is_not_told_to_the_channel():
    game = war(HQ, red("Spy", "H3", "stealth", hidden=True))
    assert game.do("@alice feat improved-speed") == ""
    assert feat(game, "Spy") == "improved-speed"


@pytest.mark.parametrize("seat", ["", "@alice "])
@pytest.mark.parametrize(
    ("words", "end"),
    [
        *(("Pike E6", "E6"), ("pi E6", "E6"), ("Pike 10e", "F4"), ("Pike Moss", "G4")),
        *(("Pike D10 double", "D10"), ("Pike F4 via:E3", "F4"), ("Pike Bolt", "D5")),
    ],
)
def test_a_move_can_name_its_unit_first(seat, words, end):
    game = war(*PAIR, blue("Moss", "H4"), ground={"aquatic": "G3,G5,C5,E5"})
    game.do(f"{seat}move {words}")
    assert (game["Pike"].at, game["Bolt"].at) == (end, "D6")


@pytest.mark.parametrize(("goal", "end"), [("Moss", "G4"), ("Far", "G4"), ("Town", "G4")])
def test_a_move_next_to_a_piece_still_takes_waypoints(goal, end):
    others = {
        "Moss": blue("Moss", "H4"),
        "Far": red("Far", "H4"),
        "Town": red("Town", "H4", "city"),
    }
    game = war(red("Pike", "D4"), others[goal])
    if goal == "Far":
        game.do("gm set Far actions 0")
    game.do(f"@alice move {goal} via:F4")
    assert (game["Pike"].at, game[goal].at) == (end, "H4")


def test_naming_a_spent_unit_or_a_rivals_first_moves_nothing():
    game = war(*PAIR, red("Axe", "A1"), blue("Moss", "H4"))
    game.do("move Pike E4 double")
    assert "Pike has no action left" in game.refused("@alice move Pike E6")
    assert "Say which piece" in game.refused("@alice move Moss G6")


@pytest.mark.parametrize("words", ["Pike Moss", "Pike E4", "Moss Pike", "Moss with:Pike"])
def test_an_attack_can_name_its_unit_first(words):
    game = war(red("Pike", "D4"), red("Bolt", "D5"), blue("Moss", "E4"))
    game.do(f"@alice attack {words}", 15, 16)
    assert hp(game, "Moss", "Pike", "Bolt") == (4, 8, 10)


@pytest.mark.parametrize("words", ["Pike Ford", "Ford Pike"])
def test_a_capture_can_name_its_unit_first(words):
    game = war(red("Pike", "D4", hp=7), red("Bolt", "D5"), neutral("Ford", "E4", "city"))
    game.do(f"@alice capture {words}")
    assert hp(game, "Ford") == 23


@pytest.mark.parametrize(("line", "winner"), [("@alice resign", "blue"), ("@bob resign", "red")])
def test_a_side_resigns_in_or_out_of_turn(line, winner):
    game = war(*PAIR, blue("Moss", "H4"))
    game.do(line)
    assert game.state.outcome == f"Victory: {winner}"
    assert "fight is over" in game.refused(line)


def test_only_a_sides_player_or_a_gm_who_names_it_can_resign():
    game = war(*PAIR, blue("Moss", "H4"))
    assert "You play red" in game.refused("@alice resign blue")
    assert "no side" in game.refused("@carol resign")
    assert "which side" in game.refused("resign")
    game.do("resign blue")
    assert game.state.outcome == "Victory: red"


def test_two_sides_fight_on_when_a_third_resigns():
    green = piece("Fern", "green", "M8", owner="carol", initiative=5)
    spy = red("Spy", "H8", "stealth", hidden=True)
    game = war(HQ, *PAIR, spy, blue("Moss", "H4"), green)
    assert "Spy" not in game.do("@alice resign")
    assert names(game) == names(game, PUBLIC) == {"HQ", "Moss", "Fern"}
    assert (game["HQ"].side, game.active, game.state.outcome) == ("neutral", ["Moss"], None)
    assert "already out" in game.refused("resign red")


def test_an_escorts_share_is_told_with_the_damage():
    game = war(red("A", "C3"), blue("B", "D3"), blue("Guard", "E3", "escort"))
    # d20 + 1 - 10 deals 1 to 11, whose halves, rounded down, come to 30 over the 20 faces.
    assert "Guard takes another 1.5" in game.preview("attack B").targets[0]
    game.do("attack B", 16, 1)
    assert [event.text for event in game.events] == [
        "A attacks B: 7 damage, of which Guard takes 3, leaving B 6 hp and Guard 12 hp.",
        "B counters A: no damage.",
    ]


def test_status_names_each_kind_and_a_queue_takes_the_unit_first(tmp_path):
    desk = Desk(f"sqlite:///{tmp_path}/war.db")
    desk.start("river-crossing", 15, 8)
    lines = desk.do("@alice status").private.splitlines()
    for name, kind in ("Boom", "artillery"), ("Ram", "heavy-armor"), ("Ford", "city"):
        assert any(f"{name} (" in line and kind in line for line in lines)
    desk.do("@bob queue move Moss H5")
    desk.do("@alice end")
    assert desk["Moss"].at == "H5"
    desk.close()
