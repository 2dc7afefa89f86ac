"""What is particular to hexes, to open ground, and to play with no map."""

import math

import pytest

from rules.refusals import Illegal
from tests.rules.systems.d20.fights import cost, feet, fight, foe, held, hero, patch, zone


def gridless(*pieces, **board):
    return fight(*pieces, grid="gridless", **board)


class TestHexes:
    def test_every_step_is_5_ft_and_difficult_terrain_10(self):
        game = fight(hero("Aria", "A1"), grid="hex", terrain=[patch("A2", "difficult")])
        assert cost(game, "E3") == feet(game, "A1", "E3") == 20
        assert cost(game, "A2") == 10

    @pytest.mark.parametrize(("reach", "around"), [(5, 6), (10, 18)])
    def test_a_piece_threatens_the_rings_around_it(self, reach, around):
        game = fight(hero("Aria", "A1"), foe("Orc", "F6", reach=reach), grid="hex")
        assert len(zone(game, "foes threaten").cells) == 1 + around

    def test_only_opposite_sides_flank(self):
        ring = ["D3", "E4", "E5", "D5", "C5", "C4"]
        for i, first in enumerate(ring):
            for j, second in enumerate(ring[:i]):
                game = fight(hero("A", first), hero("B", second), foe("Orc", "D4"), grid="hex")
                assert bool(held(game)) == (i - j == 3)

    def test_a_step_out_of_threat_is_doubled_or_provokes(self):
        game = fight(hero("Aria", "D3"), foe("Orc", "D4"), grid="hex")
        assert (cost(game, "D2"), cost(game, "D2 pace:full")) == (10, 5)
        assert "attack of opportunity" in game.do("move D2 pace:full", 2)


class TestGridless:
    def test_a_move_is_as_long_as_the_ruler_says(self):
        game = gridless(hero("Aria", "5,5"))
        assert cost(game, "20,25") == feet(game, "5,5", "20,25") == 25

    def test_length_in_difficult_terrain_counts_double(self):
        game = gridless(hero("Aria", "5,5"), terrain=[patch("C1:D12", "difficult")])
        assert cost(game, "25,5") == 30

    @pytest.mark.parametrize(("place", "threatens"), [("29.9,20", True), ("30,20", False)])
    def test_threat_needs_a_gap_under_the_reach(self, place, threatens):
        game = gridless(hero("Aria", "20,20"), foe("Orc", place))
        assert bool(game.preview("act waves").provokes) == threatens

    def test_threat_is_drawn_as_a_true_disc(self):
        (ring,) = zone(gridless(hero("Aria", "5,5"), foe("Orc", "30,30")), "foes threaten").rings
        assert all(math.dist(point, (6, 6)) == pytest.approx(1.5) for point in ring)

    def test_the_first_5_ft_in_threat_are_free_and_the_rest_double(self):
        # A line 8 ft from the foe's centre runs for 12 ft inside its 10 ft circle.
        game = gridless(hero("Aria", "20,22", speed=40), foe("Orc", "30,30"))
        straight = "40,22 via:" + ",".join(f"{x},22" for x in range(22, 40, 2))
        assert cost(game, straight) == pytest.approx(27, abs=0.1)
        assert cost(game, f"{straight} pace:full") == 20

    def test_each_further_5_ft_at_full_pace_is_an_opportunity(self):
        game = gridless(hero("Aria", "20,22"), foe("Orc", "30,30", opportunities=9))
        assert game.do("move 40,22 pace:full", 2, 2).count("takes an attack") == 2

    def test_walking_up_to_touch_a_foe_provokes_nothing(self):
        game = gridless(hero("Aria", "10,30"), foe("Orc", "30,30"))
        assert (cost(game, "25,30"), game.preview("move 25,30 pace:full").provokes) == (15, [])

    @pytest.mark.parametrize(("degrees", "flanks"), [(180, True), (136, True), (134, False)])
    def test_flankers_are_at_least_135_degrees_apart(self, degrees, flanks):
        x, y = (30 + 7 * trig(math.radians(degrees)) for trig in (math.cos, math.sin))
        game = gridless(
            hero("Aria", "37,30"), hero("Borin", f"{x:.2f},{y:.2f}"), foe("Orc", "30,30")
        )
        assert bool(held(game)) == flanks

    def test_a_path_bends_around_a_wall(self):
        game = gridless(hero("Aria", "10,5", speed=60), walls=["E1-E4"])
        by_the_end = 2 * math.hypot(10, 10)
        assert by_the_end < cost(game, "30,5") < by_the_end + 3

    def test_a_path_bends_around_a_foes_base(self):
        game = gridless(hero("Aria", "20,30"), foe("Orc", "30,30"))
        tangents_and_arc = 2 * math.sqrt(75) + 5 * math.pi / 3
        assert cost(game, "40,30 pace:full") == pytest.approx(tangents_and_arc, abs=0.15)

    @pytest.mark.parametrize("watcher", ["30,16", "30,44"])
    def test_of_two_equal_ways_round_the_unwatched_one_is_taken(self, watcher):
        pillar = [patch("F6:G7", "obstacle")]
        game = gridless(hero("Aria", "15,30", speed=60), foe("Orc", watcher), terrain=pillar)
        assert game.preview("move 45,30 pace:full").provokes == []

    @pytest.mark.parametrize("goal", ["32,12.5", "24.5,25"])
    def test_a_5_ft_door_lets_a_medium_base_through_but_never_a_large_one(self, goal):
        board = {"walls": ["E1-E13"], "open_doors": ["E3-E4"]}
        assert cost(gridless(hero("Aria", "12,12.5"), **board), goal)
        assert "no way" in gridless(foe("Ogre", "12,12.5", size="large"), **board).refused(
            f"move {goal}"
        )

    def test_a_piece_can_stop_against_a_wall_and_leave_it_but_not_stand_in_it(self):
        game = gridless(hero("Aria", "10,10"), walls=["E1-E13"])
        assert "a wall" in game.refused("move 20,10")
        assert "9.5 ft" in game.do("move 19.5,10")
        assert "no way" in game.refused("move 20.5,10")
        assert "9.5 ft" in game.do("move 10,10")

    def test_a_flyer_above_a_foe_can_land_beyond_it(self):
        game = gridless(hero("Wren", "30,30", fly=60, altitude=20), foe("Orc", "30,30"))
        assert cost(game, "45,30 altitude:0 pace:full") == 25


class TestNoMap:
    @pytest.fixture
    def game(self):
        return fight(hero("Aria", ranged=0), foe("Orc"), foe("Mage"), grid="none")

    def test_melee_needs_an_engagement_which_takes_an_action(self, game):
        assert "not engaged" in game.refused("attack Orc melee")
        game.do("engage Orc")
        assert game.facts["engagements"] == [["Aria", "Orc"]]
        game.do("attack Orc", 2)
        assert game["Aria"].stats["actions"] == 0

    def test_move_engages_too(self, game):
        assert "Aria engages Orc." in game.do("move Orc")

    def test_engaged_foes_threaten_each_other(self, game):
        game.do("engage Orc")
        assert "Orc takes an attack of opportunity" in game.do("attack Mage", 2, 2)

    def test_disengaging_carefully_is_safe(self, game):
        game.do("engage Orc")
        assert game.do("disengage") == "Aria disengages."
        assert game.facts["engagements"] == []

    def test_running_past_gives_advantage_and_an_opening(self, game):
        assert "Orc takes an attack of opportunity" in game.do("engage Mage past:Orc", 2)
        assert game.facts["engagements"] == [["Aria", "Mage"]]
        assert held(game) == {("Orc", "Aria"): ("off-balance", "movement")}

    def test_a_runner_who_is_stunned_stays_with_the_foe_who_stopped_it(self, game):
        assert "does not get away" in game.do("engage Mage past:Orc", 15, 15)
        assert game.facts["engagements"] == [["Aria", "Orc"]]

    def test_the_gm_grants_positional_advantage_and_takes_it_away(self, game):
        game.do("gm advantage Aria Orc")
        assert held(game) == {("Aria", "Orc"): ("off-balance", "gm")}
        game.do("gm advantage Aria Orc none")
        assert held(game) == {}

    def test_an_area_catches_those_named_each_on_its_own_terms(self, game):
        game.do("arm Aria Hail range:ranged area:burst-10 requires_combat_advantage:true")
        game.do("gm advantage Aria Orc")
        assert "Mage" not in game.do("attack Orc Hail also:Mage", 2)
        game.do("gm advantage Aria Mage")
        assert "attacks Mage" in game.do("attack Orc Hail also:Mage", 2, 2)

    def test_there_is_nothing_to_measure(self, game):
        with pytest.raises(Illegal, match="no map"):
            feet(game, "Aria", "Orc")

    def test_engagements_are_refused_on_a_map(self):
        assert "`/move`" in fight(hero("Aria", "A1"), foe("Orc", "B1")).refused("engage Orc")
