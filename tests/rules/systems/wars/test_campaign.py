import pytest

from rules.refusals import Unreadable
from rules.systems.wars.tables import FEATS, KINDS, TERRAIN
from tests.rules.systems.wars.armies import blue, bundled, hp, names, neutral, next_round, red, war
from tests.rules.table import Game, piece


def funds(game):
    return game.facts["funds"]["red"]


def test_sides_go_by_opposed_d20_and_roll_a_tie_again():
    game = war(piece("A", "red", "A1"), piece("B", "blue", "D4"), dice=(7, 7, 3, 9))
    assert game.active == ["B"]


def test_a_sides_highest_fixed_initiative_counts_and_end_passes_the_whole_turn():
    game = war(red("A", "A1"), blue("B", "D4"), blue("C", "F4", initiative=25))
    assert game.active == ["B", "C"]
    assert "blue's turn" in game.refused("@alice move A2")
    assert "Say which piece" in game.refused("@bob move E4")
    game.do("@bob end")
    assert game.active == ["A"]


def test_two_hurt_infantry_combine_into_one_of_ten():
    game = war(red("A", "A1", hp=6), red("B", "B1", hp=7), red("M", "A2", "medic"))
    assert "like units" in game.refused("combine A piece:M")
    game.do("combine B")
    assert "A" not in names(game)
    assert hp(game, "B") == 10
    game.do("move F1 piece:B")


@pytest.mark.parametrize("kind", ["infantry", "construction"])
def test_capture_takes_the_units_hit_points_until_the_building_turns_at_half(kind):
    game = war(red("A", "C3", kind, hp=8), blue("C", "D3", "city", hp=16))
    game.do("capture C")
    assert hp(game, "C") == 8
    assert game["C"].progress == pytest.approx(22 / 30)
    next_round(game)
    game.do("capture C")
    assert (game["C"].side, game["C"].owner, hp(game, "C")) == ("red", "alice", 15)
    assert "conquered" in game["C"].conditions
    assert "+ 1 territory" in game.do("defend", waived=True)


def test_quick_capture_takes_two_more():
    game = war(red("A", "C3", feat="quick-capture"), neutral("C", "D3", "city"))
    game.do("capture C")
    assert hp(game, "C") == 18


def test_guarded_buildings_walls_and_roads_cannot_be_captured_nor_by_just_anyone():
    game = war(
        red("A", "C3"),
        red("H", "C2", "heavy-armor"),
        blue("C", "D3", "city"),
        blue("G", "E4"),
        blue("W", "B3", "wall"),
        blue("R", "C4", "road"),
    )
    assert "Clear G" in game.refused("capture C")
    assert "cannot be captured" in game.refused("capture W")
    assert "cannot be captured" in game.refused("capture R")
    assert "infantry or construction" in game.refused("capture C piece:H")


def test_a_side_loses_only_with_its_last_headquarters():
    game = war(
        red("A", "C3"),
        blue("H1", "D3", "headquarters", hp=1),
        blue("H2", "B3", "headquarters", hp=1),
    )
    assert "H1 is destroyed" in game.do("attack H1", 20)
    next_round(game)
    assert "Victory: red" in game.do("capture H2")
    assert "over" in game.refused("end")


def test_among_three_sides_a_beaten_one_disbands_and_the_war_goes_on():
    game = war(
        red("A", "C3"),
        blue("HQ", "D3", "headquarters", hp=1),
        blue("B", "H8"),
        blue("C", "H1", "city"),
        piece("G", "green", "M5", initiative=1),
    )
    game.do("capture HQ")
    assert "B" not in names(game)
    assert (game["C"].side, game["C"].owner) == ("neutral", None)
    game.do("end")
    assert game.active == ["G"]


@pytest.mark.parametrize(
    ("kind", "income", "repair", "territory"),
    [
        ("headquarters", 100, 1, True),
        ("city", 100, 1, True),
        ("defended-city", 100, 1, True),
        ("base", 0, 1, True),
        ("gold-mine", 200, 0, True),
        ("factory", 0, 2, False),
        *((kind, 0, 0, False) for kind in ("radar", "sentry-tower", "wall", "road")),
    ],
)
def test_buildings_pay_repair_and_claim_territory(kind, income, repair, territory):
    game = war(red("B", "C3", kind), red("Near", "D4", hp=5), red("Far", "E3", hp=5))
    next_round(game)
    assert (funds(game), *hp(game, "Near", "Far")) == (500 + income, 5 + repair, 5)
    assert ("territory" in game.do("defend piece:Far")) == territory


def test_a_medic_heals_three_and_it_and_a_regenerator_regain_one_a_round():
    game = war(red("M", "A1", "medic", hp=5), red("A", "B1", hp=2, feat="regenerator"))
    assert "itself" in game.refused("heal M")
    game.do("heal A")
    next_round(game)
    assert hp(game, "M", "A") == (6, 6)


def test_a_juggernaut_heals_only_by_a_city():
    game = war(
        red("J", "C3", "juggernaut", hp=5), red("M", "C4", "medic"), red("F", "B3", "factory")
    )
    assert "cities" in game.refused("heal J")
    next_round(game)
    assert hp(game, "J") == 5
    game.do("gm set F kind city")
    next_round(game)
    assert hp(game, "J") == 6


@pytest.mark.parametrize("kind", ["headquarters", "base"])
def test_a_building_creates_one_unit_a_round_which_acts_the_next(kind):
    game = war(red("B", "C3", kind))
    assert "500 in funds, and juggernaut costs 800" in game.refused("@alice create juggernaut")
    assert "aquatic" in game.refused("@alice create submarine")
    game.do("@alice create infantry feat:improved-health")
    assert (funds(game), game["Inf1"].at, hp(game, "Inf1")) == (250, "C3", 13)
    assert "no action left" in game.refused("@alice create infantry")
    assert "no action left" in game.refused("@alice move D3")
    next_round(game)
    game.do("@alice move D3")


def test_a_construction_unit_builds_on_a_free_square_next_to_it():
    game = war(red("E", "C3", "construction"), red("A", "C4"), ground={"aquatic": "B3"})
    game.do("wars funds red 700")
    assert "aquatic" in game.refused("build road B3")
    assert "A (red infantry) is at C4" in game.refused("build wall C4")
    assert "not next to" in game.refused("build wall F3")
    game.do("build city D3")
    assert (funds(game), game["Cty1"].owner) == (100, "alice")


def test_a_geomancer_alters_the_next_square_but_strands_nobody():
    game = war(red("G", "C3", "geomancer"), blue("B", "D3"))
    assert "cannot be left" in game.refused("alter D3 aquatic")
    game.do("alter B3 forest")
    game.do("gm set G actions 1")
    assert game.preview("move B3").cost == 2


def test_sides_buy_a_starting_army_in_their_own_territory():
    game = war(red("HQ", "C3", "headquarters"), begin=False, funds={"Red": 800})
    assert "territory" in game.refused("@alice buy infantry H8")
    assert "You play red" in game.refused("@alice buy infantry side:blue")
    game.do("@alice buy artillery D4")
    game.do("@alice buy infantry")
    game.do("@bob buy headquarters M5")
    assert "100 in funds" in game.refused("@alice buy medic")
    game.do("encounter begin")
    assert game.facts["funds"] == {"red": 100, "blue": 500}
    game.do("@alice move E4 piece:Art1")
    assert "has begun" in game.refused("@alice buy infantry")


def test_a_war_starts_from_an_empty_board():
    game = Game("wars", begin=False)
    assert "buy headquarters" in game.refused("buy infantry B2 side:red")
    game.do("buy headquarters B2 side:red")
    game.do("buy headquarters K7 side:blue")
    assert "red or blue" in game.refused("buy infantry side:green")
    game.do("@alice join red")
    game.do("@bob join")
    assert "red or blue" in game.refused("@alice buy headquarters F5 side:green")
    game.do("@alice buy artillery")
    game.do("@bob buy infantry")
    game.do("encounter begin", 3, 12)
    assert game.facts["funds"] == {"red": 50, "blue": 250}
    game.do("@bob move G7")


@pytest.mark.parametrize("mending", ["gm remove Town", "gm set Town side neutral"])
def test_a_side_left_empty_before_the_battle_is_forgotten(mending):
    game = war(begin=False)
    game.do("gm add Town F5 side:nutral kind:city")
    game.do(mending)
    assert list(game.facts["funds"]) == ["red", "blue"]


def test_a_scenario_overrides_house_figures_and_keeps_the_rest():
    figures = {"starting_funds": 900, "cost": {"infantry": 150}}
    game = war(red("HQ", "C3", "headquarters"), figures=figures)
    game.do("create infantry")
    assert funds(game) == 750
    assert "Costs 150" in game.system.help_topics(game.known())["infantry"]
    assert "Costs 200" in game.system.help_topics(game.known())["medic"]
    with pytest.raises(Unreadable, match="infantri"):
        war(figures={"cost": {"infantri": 1}})


def test_the_gm_adds_units_sets_funds_and_gives_the_turn():
    game = war(red("A", "A1"), blue("B", "H8"), ground={"aquatic": "F1"})
    game.do("gm add X D4 side:red kind:infantry")
    game.do("@alice move D5 piece:X")
    assert "aquatic" in game.refused("gm add Y F1 side:red")
    game.do("funds red 40")
    game.do("gm turn B")
    assert (funds(game), game.active) == (40, ["B"])


def test_a_timed_condition_counts_the_sides_turns():
    game = war(red("A", "A1"))
    game.do('gm condition A "hasted, 1 round, +2 speed"')
    game.do("move G1")
    assert "no longer hasted" in next_round(game)


@pytest.mark.parametrize(
    ("face", "slowed"), [(3, set()), (4, {"Tank"}), (5, {"Tank", "Foot", "B"}), (6, {"Jet"})]
)
def test_weather_is_rolled_each_round_and_slows_some_units(face, slowed):
    units = red("Tank", "A1", "artillery"), red("Foot", "A2"), red("Jet", "A3", "flying-attacker")
    game = war(*units, blue("B", "E1"), options={"weather": True}, dice=(1,))
    game.do("end")
    game.do("end", face)
    assert {t.name for t in game.view().tokens if "slowed" in t.conditions} == slowed
    if face == 6:
        assert "fog" in game.refused("attack B piece:Tank")


def charged_war():
    game = war(
        red("A", "C3", "juggernaut", hp=9), blue("B", "D3", "city"), options={"officers": True}
    )
    assert "takes 20 charge" in game.refused("power blitz")
    game.do("gm add Target C4 side:blue kind:gold-mine")
    game.do("attack B", 12)
    assert game.facts["charge"] == {"red": 20, "blue": 20}
    return game


@pytest.mark.parametrize(
    ("power", "line"), [("blitz", "Attack +10 "), ("blitz", "Speed 2 "), ("bulwark", "Defense 21 ")]
)
def test_damage_charges_officers_whose_powers_last_a_round(power, line):
    game = charged_war()
    game.do(f"@alice power {power}")
    assert line in " ".join(game.system.status(game.known(), game.state.pieces["A"]))
    next_round(game)
    assert line not in " ".join(game.system.status(game.known(), game.state.pieces["A"]))


def test_a_rally_heals_every_unit():
    game = charged_war()
    game.do("gm set A kind heavy-armor")
    game.do("gm set A hp 5")
    next_round(game)
    game.do("attack Target", 20)
    game.do("power rally")
    assert hp(game, "A") == 8
    assert game.facts["charge"]["red"] == 0


def test_every_unit_building_terrain_and_feat_has_a_card():
    assert (len(KINDS), len(TERRAIN), len(FEATS)) == (31, 8, 11)
    assert war().system.help_topics(None).keys() >= {"wars", "hidden", *KINDS, *TERRAIN, *FEATS}


def test_the_river_crossing_is_played_to_a_captured_headquarters():
    game = bundled("river-crossing", begin=False)
    game.play("river-crossing")
    assert game["BluHQ"].side == "red"
