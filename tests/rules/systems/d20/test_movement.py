import pytest

from tests.rules.systems.d20.fights import (
    cost,
    feet,
    fight,
    foe,
    held,
    hero,
    names,
    patch,
    path,
    zone,
)


@pytest.mark.parametrize(("rule", "price"), [("double", 30), ("equal", 15), ("alternating", 20)])
def test_three_diagonals_cost_what_the_option_says_as_a_move_and_a_range(rule, price):
    game = fight(hero("Aria", "A1"))
    game.do(f"gm option diagonal {rule}")
    assert cost(game, "D4") == feet(game, "A1", "D4") == price


@pytest.mark.parametrize("kind", ["difficult", "water", "cover"])
def test_entering_slow_ground_doubles_the_step_but_not_the_range(kind):
    game = fight(hero("Aria", "A1"), terrain=[patch("B1:B12", kind)])
    assert (cost(game, "B1"), cost(game, "C1"), feet(game, "A1", "C1")) == (10, 15, 10)


def test_a_diagonal_into_difficult_terrain_is_20_ft():
    game = fight(
        hero("Aria", "A1"), terrain=[patch("A2,B1", "impassable"), patch("B2", "difficult")]
    )
    assert cost(game, "B2") == 20


def test_a_step_is_doubled_once_at_most():
    game = fight(
        hero("Aria", "C4"), foe("Orc", "D4"), foe("Imp", "D5"), terrain=[patch("B4", "water")]
    )
    assert cost(game, "B4") == 10


def test_a_move_is_one_of_two_actions_and_a_turn_lasts_until_end():
    game = fight(hero("Aria", "A1"), foe("Orc", "L12"))
    game.do("@alice move G1")
    game.do("@alice move G7")
    assert "no action left" in game.refused("@alice move G8")
    assert game.active == ["Aria"]


def test_a_move_that_is_too_long_says_how_far_it_could_get():
    assert "as far as G1" in fight(hero("Aria", "A1")).refused("move J1")


def test_nothing_moves_through_a_wall_or_cuts_its_corner():
    game = fight(hero("Aria", "B2"), walls=["C1-C3"], options={"diagonal": "equal"})
    assert path(game, "C2") == ["B2", "B3", "C3", "C2"]


def test_nothing_cuts_an_obstacles_corner():
    game = fight(
        hero("Aria", "B2"), terrain=[patch("C2", "obstacle")], options={"diagonal": "equal"}
    )
    assert path(game, "C3") == ["B2", "B3", "C3"]


@pytest.mark.parametrize("board", [{"walls": ["D4-D5"]}, {"terrain": [patch("D4", "obstacle")]}])
def test_nothing_threatens_through_a_wall_or_an_obstacle(board):
    game = fight(hero("Aria", "C4"), foe("Orc", "E4", reach=10), **board)
    assert "C4" not in names(game, zone(game, "foes threaten").cells)
    assert cost(game, "B4") == 5


def test_a_closed_door_bars_the_way_until_it_is_opened_for_no_action():
    game = fight(hero("Aria", "B2"), walls=["C1-C13"], doors=["C2-C3"])
    assert "no way there" in game.refused("move C2")
    game.do("@alice door")
    assert (cost(game, "C2"), game["Aria"].stats["actions"]) == (5, 2)


def test_closing_a_door_shuts_out_threat_and_shots():
    game = fight(
        hero("Aria", "B2", ranged=0), foe("Orc", "C2"), walls=["C1-C13"], open_doors=["C2-C3"]
    )
    assert cost(game, "A2") == 10
    game.do("@alice door")
    assert cost(game, "A2") == 5
    assert "total cover" in game.refused("attack Orc")


def test_a_locked_door_stays_shut_to_players():
    game = fight(hero("Aria", "B2"), locked_doors=["C2-C3"])
    assert "locked" in game.refused("@alice door")


def test_a_big_piece_does_not_fit_through_a_narrow_door():
    game = fight(foe("Ogre", "A2", size="large"), walls=["C1-C13"], open_doors=["C2-C3"])
    assert "no way there" in game.refused("move D2")


def test_allies_can_be_passed_foes_cannot_and_nobody_is_stood_on():
    game = fight(hero("Aria", "A1"), hero("Borin", "B1"), foe("Orc", "E1"), size="6x1")
    assert cost(game, "C1") == 10
    assert "Borin is in the way at B1" in game.refused("move B1")
    assert "no way there" in game.refused("move F1 pace:full")


def test_the_fallen_can_be_stepped_over():
    game = fight(hero("Aria", "A1"), foe("Orc", "B1"), size="6x1")
    game.do("gm condition Orc helpless")
    assert cost(game, "C1") == 10


def test_a_big_piece_on_a_ledge_does_not_overhang_another():
    game = fight(
        foe("Ogre", "A1", size="large"), hero("Aria", "C1"), terrain=[patch("A1:B2", elevation=5)]
    )
    assert "Aria is in the way at B1" in game.refused("move B1")


def test_among_equal_paths_the_one_that_provokes_least_is_taken():
    for place in ("D1", "A4"):
        game = fight(hero("Aria", "A1"), foe("Orc", place))
        assert game.preview("move D4 pace:full").provokes == []


def test_waypoints_and_compass_legs_force_the_route():
    game = fight(hero("Aria", "A1"))
    assert path(game, "C1 via:A2,C2") == ["A1", "A2", "B2", "C2", "C1"]
    assert path(game, "10s5e") == ["A1", "A2", "A3", "B3"]


def test_a_waypoint_in_an_obstacle_is_named():
    game = fight(hero("Aria", "A1"), terrain=[patch("B2", "obstacle")])
    assert "cannot pass through B2" in game.refused("move C3 via:B2")


def test_moving_to_a_foe_stops_as_soon_as_it_is_in_reach():
    assert cost(fight(hero("Aria", "A4"), foe("Orc", "F4")), "Orc") == 20
    assert cost(fight(hero("Aria", "A4", reach=10), foe("Orc", "F4")), "Orc") == 15


def test_moving_to_flank_goes_opposite_an_ally():
    game = fight(hero("Aria", "E1"), hero("Borin", "C4"), foe("Orc", "D4"))
    game.do("move Orc flank:true")
    assert game["Aria"].at == "E4"


def test_reach_counts_a_diagonal_as_one_cell():
    game = fight(hero("Aria", "A1"), foe("Orc", "F6", reach=10))
    assert len(zone(game, "foes threaten").cells) == 25


def test_a_ranged_attack_threatens_nothing_but_a_long_weapon_does():
    bow, pike = {"name": "Bow", "range": "ranged", "reach": 30}, {"name": "Pike", "reach": 10}
    assert cost(fight(hero("Aria", "B4"), foe("Orc", "D4", attacks=[bow])), "A4") == 5
    assert cost(fight(hero("Aria", "B4"), foe("Orc", "D4", attacks=[pike])), "A4") == 10


def test_a_rise_of_5_ft_is_free_and_the_rest_is_climbed():
    ledges = [patch("B1", elevation=5), patch("C1", elevation=20)]
    game = fight(hero("Aria", "A1"), size="3x1", terrain=ledges)
    assert (cost(game, "B1"), cost(game, "C1")) == (5, 20)


def test_a_wall_drawn_during_a_question_stops_the_move():
    game = fight(hero("Aria", "C4"), foe("Orc", "D4", owner="bob"))
    game.do("@bob orders ask")
    game.do("move A4 pace:full")
    game.do("gm wall B1-B9")
    assert "ends early, at B4" in game.do("@bob react no")


def test_the_reach_map_tells_careful_cells_from_those_that_need_full_pace():
    game = fight(hero("Aria", "B1", speed=15), foe("Orc", "A1"), size="8x1")
    safe, risky = game.system.movement(game.known(), game.state.pieces["Aria"])
    assert (names(game, safe.cells), names(game, risky.cells)) == ({"B1", "C1", "D1"}, {"E1"})


class TestFlight:
    def test_height_is_a_third_axis_and_shows_on_the_token(self):
        game = fight(hero("Wren", "A1", fly=60))
        assert "to C1, 50 ft up: 60 ft" in game.do("move C1 altitude:50")
        assert game["Wren"].badges == ("↑10",)

    def test_only_a_flyer_leaves_the_ground(self):
        assert "cannot fly" in fight(hero("Aria", "A1")).refused("move B1 altitude:10")

    @pytest.mark.parametrize(("word", "speed"), [("on", 40), ("off", None), ("60", 60)])
    def test_fly_is_a_speed_or_simply_on(self, word, speed):
        game = fight(hero("Wren", "A1", speed=40))
        game.do(f"gm set Wren fly {word}")
        assert game["Wren"].stats["fly"] == speed

    def test_reach_and_range_count_height(self):
        game = fight(hero("Aria", "C4"), foe("Bat", "D4", fly=30, altitude=10))
        assert feet(game, "Aria", "Bat") == 15
        assert "reach" in game.refused("attack Bat")
        assert "10 ft up, out of Aria's reach" in game.refused("move Bat")
        game.do("gm set Bat altitude 5")
        assert "a miss" in game.do("attack Bat", 2)

    def test_flying_is_not_high_ground(self):
        assert held(fight(hero("Wren", "C4", fly=30, altitude=5), foe("Orc", "D4"))) == {}

    def test_a_flyer_passes_over_foes_and_difficult_ground(self):
        wren = hero("Wren", "A1", fly=30, altitude=10)
        game = fight(wren, foe("Orc", "C1"), size="6x1", terrain=[patch("B1:F1", "difficult")])
        assert (cost(game, "F1"), game.preview("move F1 pace:full").provokes) == (25, [])

    def test_a_flyer_crosses_a_chasm_but_cannot_land_in_it(self):
        game = fight(hero("Wren", "A1", fly=30), size="4x1", terrain=[patch("B1", "impassable")])
        assert cost(game, "C1") == 20
        assert "impassable" in game.refused("move B1")

    @pytest.mark.parametrize("grid", ["square", "hex", "gridless"])
    def test_a_flyer_dives_to_get_at_a_foe(self, grid):
        game = fight(hero("Wren", "C4", fly=40, altitude=20), foe("Orc", "F4"), grid=grid)
        game.do("move Orc")
        assert "a miss" in game.do("attack Orc", 2)

    def test_the_gm_cannot_drop_a_flyer_onto_another_piece(self):
        game = fight(hero("Wren", "C4", fly=30, altitude=10), foe("Orc", "C4"))
        assert "Orc is in the way" in game.refused("gm set Wren altitude 0")
