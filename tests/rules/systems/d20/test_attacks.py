import icepool
import pytest

from tests.rules.systems.d20.fights import fight, foe, held, hero, names, patch, zone
from tests.rules.table import Game


def duel(aria=None, orc=None, **more):
    return fight(hero("Aria", "C4", **aria or {}), foe("Orc", "D4", **orc or {}), **more)


def shoot(at="H4", *others, aria=None, **board):
    """What the channel is told of a shot from B4 that rolls a 2."""
    game = fight(hero("Aria", "B4", ranged=0, **aria or {}), foe("Orc", at), *others, **board)
    return game.do("attack Orc", 2)


def test_every_modifier_is_itemised_and_the_attack_is_rolled_before_the_effect():
    game = duel({"melee": 6, "effect": 4}, {"defense": 2, "dex": 1, "toughness": 3})
    assert game.do("attack Orc", 7, 9).splitlines() == [
        "Aria attacks Orc: a hit. d20 (7) + 6 melee = 13 Defense 13 (10 + 2 defense + 1 dex)",
        "Orc is injured. d20 (9) + 4 effect = 13 Toughness 13 (10 + 3 toughness)",
    ]


def test_a_1_misses_and_a_20_hits():
    assert "a miss" in duel({"melee": 30}).do("attack Orc", 1)
    assert "a hit" in duel(orc={"defense": 30}).do("attack Orc", 20, 1)


def test_a_20_adds_5_effect_only_if_it_would_have_hit_anyway():
    assert "+ 5 critical" in duel().do("attack Orc", 20, 1)
    assert "critical" not in duel(orc={"defense": 11}).do("attack Orc", 20, 1)


@pytest.mark.parametrize("melee", [-15, 0, 4, 25])
def test_the_chance_to_hit_agrees_with_icepool(melee):
    hits = icepool.d20.map(lambda face: face == 20 or (face != 1 and face + melee >= 13))
    chance = duel({"melee": melee}, {"defense": 3}).preview("attack Orc").chance()
    assert chance == pytest.approx(float(hits.probability(True)))


def test_without_a_ranged_attack_a_far_foe_is_out_of_reach():
    assert "`/move to:Orc`" in fight(hero("Aria", "A1"), foe("Orc", "H4")).refused("attack Orc")


class TestHarm:
    @pytest.mark.parametrize(
        ("face", "harms"),
        [
            (9, set()),
            (10, {"injured"}),
            (14, {"injured"}),
            (15, {"injured", "stunned"}),
            (19, {"injured", "stunned"}),
            (20, {"injured", "stunned", "staggered"}),
        ],
    )
    def test_the_margin_over_toughness_decides_it(self, face, harms):
        game = duel()
        game.do("attack Orc", 15, face)
        assert set(game["Orc"].conditions) == harms

    def test_each_injury_lowers_toughness(self):
        game = duel()
        game.do("attack Orc", 15, 10)
        assert "Toughness 9 (10 − 1 injuries)" in game.do("attack Orc", 15, 9)
        assert game["Orc"].stats["injuries"] == 2

    @pytest.mark.parametrize(("face", "actions"), [(15, [1, 2]), (20, [0, 1])])
    def test_a_stun_costs_an_action_once_and_a_stagger_every_turn(self, face, actions):
        game = duel()
        game.do("attack Orc", 15, face)
        for expected in actions:
            game.do("end")
            assert game["Orc"].stats["actions"] == expected
            game.do("end")

    def test_staggered_twice_is_helpless_and_takes_no_more_turns(self):
        game = duel()
        game.do("attack Orc", 15, 20)
        assert "Victory: heroes" in game.do("attack Orc", 15, 19)
        game.do("end")
        assert (game["Orc"].defeated, game.active) == (True, ["Aria"])

    def test_the_helpless_lose_defense_and_dex(self):
        game = duel(orc={"defense": 4, "dex": 3})
        game.do("gm condition Orc helpless")
        assert "Defense 10 " in game.do("attack Orc", 2)

    def test_hit_points_can_be_switched_on_in_mid_fight(self):
        game = duel({"damage": "2d6+1"}, {"hp": 12})
        game.do("gm option harm hit_points")
        assert "Orc takes 8 damage" in game.do("attack Orc", 15, 3, 4)
        assert game["Orc"].stats["hp"] == 4
        assert "helpless" in game.do("attack Orc", 15, 1, 2)
        game.do("gm set Orc hp 5")
        assert not game["Orc"].defeated


class TestShooting:
    @pytest.mark.parametrize(
        ("at", "roll"), [("F4", "d20 (2) Def"), ("G4", "− 2 range"), ("K4", "− 4 range")]
    )
    def test_each_range_beyond_the_first_is_minus_2(self, at, roll):
        assert roll in shoot(at, aria={"range": 20})

    def test_shooting_into_melee_is_minus_2(self):
        assert "− 2 into melee" in shoot("H4", hero("Borin", "H5"))

    def test_low_cover_is_minus_2_unless_the_shooter_is_beside_it(self):
        assert "− 2 cover" in shoot(terrain=[patch("G4", "cover")])
        assert "cover" not in shoot(terrain=[patch("C4", "cover")])

    @pytest.mark.parametrize(
        ("at", "roll"),
        [("15,31", "d20 (2) Def"), ("15,25.5", "− 2 cover"), ("15,21.7", "− 4 hard cover")],
    )
    def test_a_wall_gives_cover_as_it_hides_more_of_the_target(self, at, roll):
        pieces = hero("Aria", "2.5,25", ranged=0), foe("Orc", at)
        assert roll in fight(*pieces, grid="gridless", walls=["C1-C6"]).do("attack Orc", 2)

    @pytest.mark.parametrize(
        "board", [{"walls": ["E1-E9"]}, {"terrain": [patch("E4", "obstacle")]}]
    )
    def test_total_cover_allows_no_shot(self, board):
        game = fight(hero("Aria", "B4", ranged=0), foe("Orc", "H4"), **board)
        assert "total cover" in game.refused("attack Orc")

    def test_a_window_can_be_shot_through(self):
        assert "a miss" in shoot(windows=["E1-E9"])

    @pytest.mark.parametrize("grid", ["square", "hex", "gridless"])
    def test_thin_smoke_is_minus_2_and_thick_smoke_minus_4(self, grid):
        assert "− 2 concealment" in shoot("B9", grid=grid, terrain=[patch("A6:C7", "smoke")])
        assert "− 4 total concealment" in shoot("B9", grid=grid, terrain=[patch("A5:C7", "smoke")])

    def test_darkness_hides_those_in_it_except_from_darkvision(self):
        dark = [patch("H4", "darkness")]
        assert "− 4 total concealment" in shoot(terrain=dark)
        assert "concealment" not in shoot(terrain=dark, aria={"darkvision": True})

    def test_only_the_worse_of_cover_and_concealment_counts(self):
        told = shoot(terrain=[patch("G4", "cover"), patch("H4", "darkness")])
        assert "d20 (2) − 4 total concealment = -2" in told

    @pytest.mark.parametrize(
        ("condition", "penalty"),
        [("cover", 2), ("concealed", 2), ("hard-cover", 4), ("invisible", 4)],
    )
    def test_the_gm_can_give_cover_and_concealment_by_name(self, condition, penalty):
        game = duel()
        game.do(f"gm condition Orc {condition}")
        assert f"d20 (2) − {penalty} " in game.do("attack Orc", 2)


class TestNamedAttacks:
    def test_an_attack_has_its_own_bonus_effect_and_reach(self):
        pike = {"name": "Pike", "reach": 10, "bonus": 3, "effect": 7}
        game = fight(hero("Aria", "B4", attacks=[pike]), foe("Orc", "D4"))
        told = game.do("attack Orc", 10, 1)
        assert "+ 3 Pike" in told
        assert "+ 7 effect" in told

    def test_the_gm_arms_a_piece_and_takes_the_attack_away(self):
        game = duel()
        game.do("arm piece:Aria name:Fireball stats:range:ranged area:burst-15 effect:5")
        assert game["Aria"].stats["attacks"][0]["area"] == "burst 15"
        game.do("arm Aria Fireball remove")
        assert "no attack" in game.refused("attack Orc Fireball")

    def test_the_common_melee_attack_can_be_replaced_only_by_a_plain_one(self):
        assert "touch attack" in duel().refused("arm Aria melee area:cone-15")

    def test_a_perception_attack_needs_sight_and_no_roll_to_hit(self):
        gaze = {"name": "Gaze", "range": "perception"}
        game = fight(hero("Aria", "A1", attacks=[gaze]), foe("Orc", "L12"))
        assert "cannot miss" in game.do("attack Orc", 10)
        game.do("gm condition Orc invisible")
        assert "to see Orc" in game.refused("attack Orc")

    @pytest.mark.parametrize("need", ["requires_combat_advantage", "surprise"])
    def test_some_attacks_need_combat_advantage(self, need):
        game = duel({"attacks": [{"name": "Stab", need: True}]})
        assert "combat advantage over Orc" in game.refused("attack Orc Stab")
        game.do("gm advantage Aria Orc")
        assert "a miss" in game.do("attack Orc Stab", 2)

    def test_sneak_attack_adds_to_effect_only_against_the_susceptible(self):
        game = duel({"sneak_attack": 3})
        assert "sneak" not in game.do("attack Orc", 15, 1)
        game.do("gm advantage Aria Orc")
        assert "+ 3 sneak attack" in game.do("attack Orc", 15, 1)

    def test_a_tripped_foe_crawls_until_it_stands_which_is_risky(self):
        game = duel()
        assert "Orc is prone" in game.do("attack Orc trip", 15, 10, 10)
        game.do("end")
        assert "can go 5 ft" in game.refused("move F4 pace:full")
        assert "attack of opportunity" in game.do("stand", 2)
        assert game["Orc"].conditions == ()

    def test_a_disarmed_foe_attacks_at_minus_2_until_it_rearms(self):
        game = duel()
        game.do("attack Orc disarm", 15, 10, 9)
        game.do("end")
        assert "− 2 disarmed" in game.do("attack Aria", 2)
        game.do("rearm", 2)
        assert game["Orc"].conditions == ()


class TestAreas:
    def cast(self, area, *others, reach="ranged", **board):
        spell = {"name": "Spell", "range": reach, "area": area}
        return fight(hero("Mira", "B4", attacks=[spell]), *others, **board)

    def test_a_cone_fans_out_from_the_attacker(self):
        game = self.cast("cone 15")
        game.do("attack F4 Spell")
        assert names(game, zone(game, "Spell").cells) == {"C3", "C4", "C5", "D3", "D4", "D5"}

    def test_a_line_runs_until_a_wall_stops_it(self):
        game = self.cast("line 60", foe("Orc", "D4"), foe("Imp", "G4"), walls=["F1-F9"])
        assert "catching Orc." in game.do("attack C4 Spell", 2)
        assert names(game, zone(game, "Spell").cells) == {"C4", "D4", "E4"}

    @pytest.mark.parametrize("grid", ["square", "hex", "gridless"])
    @pytest.mark.parametrize(
        "board", [{"walls": ["A8-H8"]}, {"terrain": [patch("A7:G7", "obstacle")]}]
    )
    def test_walls_and_obstacles_shelter_from_a_burst(self, grid, board):
        game = self.cast("burst 20", foe("Orc", "G5"), foe("Imp", "F8"), grid=grid, **board)
        assert "catching Orc." in game.do("attack F6 Spell", 2)

    def test_each_target_has_its_own_modifiers(self):
        game = self.cast(
            "cone 15", hero("Borin", "D4"), foe("Orc", "C4"), foe("Imp", "C5"), reach="touch"
        )
        game.do("gm set Mira sneak_attack 2")
        _, borin, orc, orcs_harm, imp, imps_harm = game.do(
            "attack Orc Spell", 2, 9, 1, 10, 1
        ).splitlines()
        assert "Defense 10" in borin
        assert "Defense 8 " in orc
        assert "Defense 10" in imp
        assert ("sneak" in orcs_harm, "sneak" in imps_harm) == (True, False)
        assert ("Mira", "Imp") not in held(game)

    @pytest.mark.parametrize("grid", ["square", "gridless"])
    def test_a_burst_is_a_ball_at_the_height_of_its_target(self, grid):
        game = self.cast(
            "burst 10", foe("Orc", "H4"), foe("Bat", "H4", fly=30, altitude=20), grid=grid
        )
        assert "catching Bat." in game.do("attack Bat Spell", 2)
        assert "catching Orc." in game.do("attack Orc Spell", 2)

    def test_a_burst_needs_a_clear_line_to_its_middle(self):
        assert "no clear line" in self.cast("burst 10", walls=["E1-E13"]).refused("attack H4 Spell")


def test_a_signed_change_starts_from_the_default_ten_hit_points():
    game = Game("d20", {"name": "Orc", "at": "A1"}, options={"harm": "hit_points"}, begin=False)
    game.do("gm set Orc hp -3")
    assert (game["Orc"].stats["hp"], game["Orc"].stats["max_hp"]) == (7, 10)
