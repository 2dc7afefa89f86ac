import icepool
import pytest

from tests.rules.systems.d20.fights import fight, foe, held, hero, patch


def duel(**more):
    return fight(hero("Aria", "C4"), foe("Orc", "D4", defense=4), hero("Borin", "D5"), **more)


def go_round(game, until):
    game.do("end")
    while game.active != [until]:
        game.do("end")


class TestManeuvers:
    @pytest.mark.parametrize(
        ("face", "level"),
        [
            (9, None),
            (10, "off-balance"),
            (14, "off-balance"),
            (15, "vulnerable"),
            (20, "flat-footed"),
        ],
    )
    def test_a_tie_succeeds_and_each_5_more_is_a_level(self, face, level):
        game = duel()
        game.do("maneuver Orc", face, 10)
        assert held(game) == ({("Aria", "Orc"): (level, "maneuver")} if level else {})

    def test_the_foe_must_be_in_reach(self):
        assert "out of reach" in fight(hero("Aria", "A1"), foe("Orc", "D4")).refused("maneuver Orc")

    def test_it_ends_at_the_start_of_the_makers_next_turn(self):
        game = duel()
        game.do("maneuver Orc", 10, 10)
        go_round(game, "Borin")
        assert held(game)
        go_round(game, "Aria")
        assert not held(game)

    @pytest.mark.parametrize(("face", "defense"), [(15, 14), (20, 10)])
    def test_only_flat_footed_counts_for_everyone(self, face, defense):
        game = duel()
        game.do("maneuver Orc", face, 10)
        go_round(game, "Borin")
        assert f"Defense {defense} " in game.do("attack Orc", 2)

    def test_a_lasting_one_stays_until_the_victim_wins_a_recovery(self):
        game = duel()
        assert "− 5 lasting" in game.do("maneuver Orc lasting", 15, 10)
        go_round(game, "Aria")
        go_round(game, "Orc")
        assert "fails to recover" in game.do("recover", 9, 10)
        assert held(game) == {("Aria", "Orc"): ("off-balance", "maneuver")}
        assert "Orc recovers" in game.do("recover", 10, 10)
        assert (held(game), game["Orc"].stats["actions"]) == ({}, 0)

    def test_there_is_no_recovering_from_one_that_ends_by_itself(self):
        game = duel()
        game.do("maneuver Orc", 10, 10)
        game.do("end")
        assert "Nobody holds a lasting maneuver" in game.refused("recover")

    def test_a_fast_one_is_free_at_minus_5_once_a_turn(self):
        game = duel()
        assert "− 5 fast" in game.do("maneuver Orc fast", 15, 10)
        assert game["Aria"].stats["actions"] == 2
        assert "fast maneuver this turn" in game.refused("maneuver Orc fast")

    def test_two_maneuvers_are_still_one_source(self):
        game = duel()
        game.do("maneuver Orc", 10, 10)
        game.do("maneuver Orc", 10, 10)
        assert held(game) == {("Aria", "Orc"): ("off-balance", "maneuver")}

    @pytest.mark.parametrize(("flags", "lead"), [("", 3), ("fast", -2), ("lasting fast", -7)])
    def test_the_chance_agrees_with_icepool(self, flags, lead):
        game = fight(hero("Aria", "C4", maneuver=5), foe("Orc", "D4", maneuver=2))
        wins = (icepool.d20 + lead >= icepool.d20).probability(True)
        assert game.preview(f"maneuver Orc {flags}").chance() == pytest.approx(float(wins))


class TestPosition:
    def test_a_flank_ends_when_the_foe_steps_out_of_it(self):
        game = fight(foe("Orc", "D4"), hero("Aria", "C4"), hero("Borin", "E4"))
        game.do("move D3")
        assert held(game) == {}

    def test_both_flankers_must_threaten(self):
        game = fight(hero("Aria", "C4"), hero("Borin", "F4"), foe("Orc", "D4"))
        assert held(game) == {}
        game.do("gm set Borin reach 10")
        assert len(held(game)) == 2

    @pytest.mark.parametrize(("second", "flanks"), [("F5", True), ("F4", True), ("E6", False)])
    def test_a_big_foe_is_flanked_across_any_of_its_cells(self, second, flanks):
        game = fight(hero("Aria", "C4"), hero("Borin", second), foe("Ogre", "D4", size="large"))
        assert bool(held(game)) == flanks

    def test_a_line_along_the_foes_edge_flanks(self):
        ogres = foe("Ogre", "B3", size="large"), foe("Troll", "E3", size="large")
        assert len(held(fight(hero("Aria", "D4"), *ogres))) == 2

    @pytest.mark.parametrize(("height", "holds"), [(2, False), (3, True), (5, True), (10, False)])
    def test_high_ground_is_3_ft_up_with_the_foe_still_in_reach(self, height, holds):
        game = fight(hero("Aria", "C4"), foe("Orc", "D4"), terrain=[patch("C4", elevation=height)])
        assert bool(held(game)) == holds

    def test_mounting_a_table_gives_high_ground_until_the_foe_climbs_up_too(self):
        game = fight(hero("Aria", "B4"), foe("Orc", "D4"), terrain=[patch("C3:D3,C4", elevation=3)])
        game.do("move C4")
        assert held(game) == {("Aria", "Orc"): ("off-balance", "high-ground")}
        game.do("end")
        game.do("move D3")
        assert held(game) == {}

    @pytest.mark.parametrize(
        "ruling", ["condition Aria invisible", "condition Orc blinded", "terrain C4 darkness"]
    )
    def test_being_unseen_is_advantage(self, ruling):
        game = fight(hero("Aria", "C4"), foe("Orc", "D4"))
        game.do(f"gm {ruling}")
        assert held(game) == {("Aria", "Orc"): ("off-balance", "concealment")}

    def test_being_unseen_is_listed_only_where_the_holder_could_attack(self):
        game = fight(hero("Aria", "A4"), foe("Orc", "H4"), terrain=[patch("A4", "darkness")])
        assert held(game) == {}
        game.do("gm set Aria ranged 0")
        assert held(game) == {("Aria", "Orc"): ("off-balance", "concealment")}
        game.do("gm wall E1-E13")
        assert held(game) == {}


class TestLevels:
    def test_no_number_of_sources_makes_a_foe_flat_footed(self):
        pieces = hero("Aria", "C4"), hero("Borin", "E4"), foe("Orc", "D4")
        game = fight(*pieces, terrain=[patch("C4", "darkness", elevation=3)])
        game.do("maneuver Orc", 15, 10)
        assert held(game)["Aria", "Orc"][0] == "vulnerable"

    @pytest.mark.parametrize("level", ["off-balance", "vulnerable", "flat-footed"])
    def test_losing_the_defense_bonus_always_costs_at_least_2(self, level):
        game = fight(hero("Aria", "C4"), foe("Orc", "D4", defense=1))
        game.do(f"gm advantage Aria Orc {level}")
        assert "Defense 9 " in game.do("attack Orc", 2)

    def test_advantage_ends_when_its_holder_falls(self):
        game = duel()
        game.do("maneuver Orc lasting", 20, 1)
        game.do("gm condition Aria helpless")
        assert (held(game), game["Orc"].conditions) == ({}, ())

    def test_only_the_gm_rules_on_advantage(self):
        assert "GM" in duel().refused("@alice gm advantage Aria Orc")
