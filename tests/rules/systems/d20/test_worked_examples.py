"""The rules' worked examples, one by one."""

import pytest

from tests.rules.systems.d20.fights import cost, feet, fight, foe, held, hero, patch, zone

FLANKING = ("off-balance", "flanking")


def test_a1_to_d3_is_25_ft_as_a_move_and_as_a_range():
    game = fight(hero("Aria", "A1"))
    assert feet(game, "A1", "D3") == 25
    assert "Aria moves from A1 to D3: 25 ft." in game.do("move D3")


def test_brushing_past_a_foe_carefully_is_35_ft_and_too_far():
    game = fight(hero("Aria", "C2"), foe("Orc", "D4"))
    refusal = game.refused("move C6 via:C3,C4,C5")
    assert "costs 35 ft" in refusal
    assert "With `pace:full` it costs 20 ft, and provokes Orc" in refusal


def test_at_full_pace_it_is_20_ft_and_the_foe_strikes_once_with_the_mover_in_c3():
    game = fight(hero("Aria", "C2"), foe("Orc", "D4"))
    game.do("orders ask Orc")
    game.do("move C6 via:C3,C4,C5 pace:full")
    assert (game["Aria"].at, game.waiting) == ("C3", [("Orc", "opportunity")])
    assert "Aria moves from C2 to C6: 20 ft at full pace." in game.do("react yes", 2)
    assert game.waiting == []


def test_the_same_run_gives_three_opportunities_to_a_foe_who_can_take_them():
    game = fight(hero("Aria", "C2"), foe("Orc", "D4", opportunities=9))
    told = game.do("move C6 via:C3,C4,C5 pace:full", 2, 2, 2)
    assert told.count("takes an attack of opportunity") == 3


@pytest.mark.parametrize("pace", ["careful", "full"])
def test_walking_up_to_a_foe_is_10_ft_and_provokes_nothing(pace):
    game = fight(hero("Aria", "A4"), foe("Orc", "D4"))
    assert cost(game, f"C4 pace:{pace}") == 10
    assert "opportunity" not in game.do(f"move C4 pace:{pace}")
    assert held(game) == {}


@pytest.mark.parametrize(("first", "second"), [("C4", "E4"), ("C3", "E5")])
def test_allies_on_opposite_sides_or_corners_each_hold_off_balance(first, second):
    game = fight(hero("Aria", first), hero("Borin", second), foe("Orc", "D4"))
    assert held(game) == {("Aria", "Orc"): FLANKING, ("Borin", "Orc"): FLANKING}


def test_allies_at_c4_and_e5_do_not_flank_d4():
    assert held(fight(hero("Aria", "C4"), hero("Borin", "E5"), foe("Orc", "D4"))) == {}


def test_a_flanker_3_ft_up_holds_vulnerable_and_its_partner_off_balance():
    table = [patch("C4", elevation=3)]
    game = fight(hero("Aria", "C4"), hero("Borin", "E4"), foe("Orc", "D4"), terrain=table)
    assert held(game) == {
        ("Aria", "Orc"): ("vulnerable", "flanking", "high-ground"),
        ("Borin", "Orc"): FLANKING,
    }


@pytest.mark.parametrize(("level", "defense"), [("", 15), ("off-balance", 13), ("vulnerable", 11)])
def test_defense_4_and_dex_1_make_15_then_13_then_11(level, defense):
    game = fight(hero("Aria", "C4"), foe("Orc", "D4", defense=4, dex=1))
    if level:
        game.do(f"gm advantage Aria Orc {level}")
    assert "a miss" in game.do("attack Orc", defense - 1)
    told = game.do("attack Orc", defense, 1)
    assert "a hit" in told
    assert f"Defense {defense} " in told


def test_a_maneuver_of_17_against_12_leaves_the_foe_vulnerable():
    game = fight(hero("Aria", "C4"), foe("Orc", "D4"))
    game.do("maneuver Orc", 17, 12)
    assert held(game) == {("Aria", "Orc"): ("vulnerable", "maneuver")}


def test_a_maneuver_of_17_against_7_takes_away_the_victims_threat_and_flanks():
    game = fight(hero("Aria", "C4"), foe("Orc", "D4"), foe("Imp", "B4"))
    assert held(game) == {("Imp", "Aria"): FLANKING, ("Orc", "Aria"): FLANKING}
    game.do("maneuver Orc", 17, 7)
    assert held(game) == {("Aria", "Orc"): ("flat-footed", "maneuver")}
    assert "flat-footed" in game["Orc"].conditions
    assert game.preview("move C3 pace:full").provokes == ["Imp"]


@pytest.mark.parametrize(
    ("grid", "corner", "counts"),
    [("square", False, (5, 21, 37)), ("square", True, (4, 16, 32)), ("hex", False, (7, 19, 37))],
)
def test_bursts_of_10_15_and_20_ft_take_the_cells_wholly_inside(grid, corner, counts):
    for radius, count in zip((10, 15, 20), counts, strict=True):
        fire = {"name": "Fire", "range": "ranged", "area": f"burst {radius}"}
        game = fight(hero("Mira", "A1", attacks=[fire]), grid=grid, size="16x16")
        game.do(f"attack H8 Fire corner:{corner}")
        assert len(zone(game, "Fire").cells) == count


@pytest.mark.parametrize(("place", "caught"), [("39.8,30", "Orc"), ("40,30", "nobody")])
def test_a_gridless_burst_of_10_ft_catches_a_base_at_9_8_ft_but_not_at_10(place, caught):
    fire = {"name": "Fire", "range": "ranged", "area": "burst 10"}
    game = fight(hero("Mira", "5,5", attacks=[fire]), foe("Orc", place), grid="gridless")
    assert f"catching {caught}." in game.do("attack 30,30 Fire")
