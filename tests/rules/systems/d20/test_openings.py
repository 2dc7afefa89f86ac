"""Risky actions, attacks of opportunity and reaction attacks, and the options that govern them."""

import pytest

from tests.rules.systems.d20.fights import cost, fight, foe, held, hero, patch

RUN = "move A4 pace:full"
STRIKES = "takes an attack of opportunity"


def duel(*others, options=None, **orc):
    return fight(hero("Aria", "C4", ranged=0), foe("Orc", "D4", **orc), *others, options=options)


class TestProvoking:
    @pytest.mark.parametrize(
        ("line", "source"),
        [(RUN, "movement"), ("attack Orc ranged", "risky-action"), ("act drinks", "risky-action")],
    )
    def test_advantage_lasts_until_the_provokers_next_turn(self, line, source):
        game = duel()
        assert "Defense 8 " in game.do(line, 2).split(STRIKES)[1]
        game.do("end")
        assert held(game) == {("Orc", "Aria"): ("off-balance", source)}
        game.do("end")
        assert held(game) == {}

    @pytest.mark.parametrize("line", ["move A4", "attack Orc", "attack Orc trip", "maneuver Orc"])
    def test_careful_moves_melee_attacks_and_maneuvers_are_safe(self, line):
        game = duel()
        assert STRIKES not in game.do(line)
        assert ("Orc", "Aria") not in held(game)

    def test_running_past_a_foe_on_high_ground_leaves_one_vulnerable(self):
        game = fight(
            hero("Aria", "C4", defense=5), foe("Orc", "D4"), terrain=[patch("D4", elevation=3)]
        )
        assert "vulnerable: high-ground, movement" in game.do(RUN, 2)

    def test_a_run_can_provoke_one_foe_and_not_another(self):
        game = duel(foe("Imp", "A3"))
        assert game.preview("move B4 pace:full").provokes == ["Orc"]

    @pytest.mark.parametrize("condition", ["flat-footed", "helpless"])
    def test_the_flat_footed_and_the_helpless_threaten_nothing(self, condition):
        game = duel()
        game.do(f"gm condition Orc {condition}")
        assert cost(game, "B4") == 5
        assert STRIKES not in game.do(RUN)


class TestAttacksOfOpportunity:
    def test_an_injury_lets_the_move_go_on(self):
        game = duel()
        game.do(RUN, 15, 14)
        assert game["Aria"].at == "A4"

    def test_a_stun_ends_the_move_and_the_action_is_spent(self):
        game = duel()
        assert "ends early" in game.do(RUN, 15, 15)
        assert (game["Aria"].at, game["Aria"].stats["actions"]) == ("C4", 1)

    @pytest.mark.parametrize("line", ["attack Orc ranged", "act drinks"])
    def test_a_stun_spoils_a_risky_action_which_is_still_spent(self, line):
        game = duel()
        assert "spoiled" in game.do(line, 15, 15)
        assert game["Aria"].stats["actions"] == 1

    def test_an_area_attack_is_spoiled_if_it_loses_its_area_during_a_question(self):
        game = duel()
        game.do("arm Aria Fireball stats:range:ranged area:burst-15")
        game.do("orders ask Orc")
        game.do("attack J10 with:Fireball")
        game.do("arm Aria Fireball stats:range:ranged")
        assert "Aria's attack is spoiled" in game.do("react no")

    @pytest.mark.parametrize(
        ("ruling", "end"), [("gm terrain C12 impassable", "C11"), ("gm set Aria size huge", "C10")]
    )
    def test_a_move_ends_short_of_a_place_that_lost_its_room_during_a_question(self, ruling, end):
        game = fight(hero("Aria", "C8"), foe("Orc", "C7"))
        game.do("orders ask Orc")
        game.do("move C12 pace:full")
        game.do(ruling)
        assert f"Aria's move ends early, at {end}." in game.do("react no")

    def test_a_mover_stopped_on_an_ally_falls_back(self):
        game = fight(hero("Aria", "C2"), hero("Borin", "C3"), foe("Orc", "D4"))
        game.do("move C6 via:C3,C4 pace:full", 15, 15)
        assert game["Aria"].at == "C2"

    def test_there_is_one_a_round_and_it_costs_no_action(self):
        game = duel()
        assert STRIKES in game.do("act drinks", 2)
        assert STRIKES not in game.do("act drinks")
        game.do("end")
        assert game["Orc"].stats["actions"] == 2
        game.do("end")
        assert STRIKES in game.do("act drinks", 2)

    def test_extra_opportunities_are_still_one_for_each_opening(self):
        game = duel(opportunities=3)
        assert [game.do("act drinks", 2).count(STRIKES) for _ in range(2)] == [1, 1]

    def test_a_declined_opportunity_is_kept_for_the_next_opening(self):
        game = duel(owner="bob")
        game.do("@bob orders reaction:ask")
        game.do("move C6 via:C5 pace:full")
        game.do("@bob react no")
        assert (game["Aria"].at, game.waiting) == ("C5", [("Orc", "opportunity")])

    def test_orders_of_never_let_every_opening_go(self):
        game = duel(owner="bob")
        game.do("@bob orders reaction:never")
        assert STRIKES not in game.do(RUN)

    @pytest.mark.parametrize("special", ["trip", "disarm"])
    def test_it_cannot_be_a_trip_or_a_disarm(self, special):
        game = duel(owner="bob")
        game.do("@bob orders ask")
        game.do(RUN)
        assert "plain attack" in game.refused(f"@bob react {special}")

    def test_reach_that_only_a_trip_has_gives_none(self):
        hook = {"name": "Hook", "special": "trip", "reach": 10}
        assert STRIKES not in fight(hero("Aria", "B4"), foe("Orc", "D4", attacks=[hook])).do(RUN)

    def test_several_are_asked_at_once_and_resolved_in_initiative_order(self):
        game = duel(foe("Imp", "D5", owner="carol"), owner="bob")
        for seat in ("bob", "carol"):
            game.do(f"@{seat} orders ask")
        game.do(RUN)
        assert game.waiting == [("Orc", "opportunity"), ("Imp", "opportunity")]
        assert "waiting" in game.refused("@alice end")
        game.do("@carol react yes")
        told = game.do("@bob react yes", 2, 3)
        assert told.index("Orc takes") < told.index("Imp takes")

    def test_the_move_goes_on_when_the_one_asked_is_removed(self):
        game = duel(owner="bob")
        game.do("@bob orders ask")
        game.do(RUN)
        game.do("gm remove Orc")
        assert (game["Aria"].at, game.waiting) == ("A4", [])


class TestReactionAttacks:
    def test_a_hero_die_is_asked_for_and_kept_at_the_deadline(self):
        game = duel(hero_dice=1, opportunities=0)
        game.do(RUN)
        assert game.waiting == [("Orc", "reaction-attack")]
        assert game.state.waiting[0].default == "no"
        game.do("react no")
        assert (game["Aria"].at, game["Orc"].stats["hero_dice"]) == ("A4", 1)

    def test_it_comes_first_has_the_advantage_and_can_stop_the_foe(self):
        game = duel(hero_dice=1, opportunities=0)
        game.do(RUN)
        assert "Defense 8 " in game.do("react yes", 8, 15)
        assert (game["Aria"].at, game["Orc"].stats["hero_dice"]) == ("C4", 0)

    def test_it_is_on_top_of_an_attack_of_opportunity(self):
        game = duel(hero_dice=1)
        assert STRIKES in game.do(RUN, 2)
        assert "reaction attack" in game.do("react yes", 2)

    def test_the_action_can_be_a_maneuver_or_a_trip(self):
        game = duel(hero_dice=2, opportunities=0)
        game.do("act drinks")
        assert "outmaneuvers Aria" in game.do("react maneuver", 10, 10)
        game.do(RUN)
        assert "ends early" in game.do("react trip", 15, 10, 10)

    def test_walking_into_a_flank_offers_one(self):
        game = fight(hero("Aria", "D2"), foe("Orc", "C4", hero_dice=1), foe("Imp", "E4"))
        game.do("move D4")
        assert game.waiting == [("Orc", "reaction-attack")]

    def test_the_gms_grant_offers_one_only_on_the_foes_turn(self):
        game = duel(foe("Imp", "C5", hero_dice=1), hero_dice=1)
        game.do("gm advantage Orc Aria")
        assert game.waiting == [("Orc", "reaction-attack")]
        game.do("react no")
        game.do("end")
        game.do("gm advantage Imp Aria")
        assert game.waiting == []

    def test_advantage_already_held_offers_none(self):
        game = duel(hero_dice=1, opportunities=0)
        game.do("act drinks")
        game.do("react no")
        game.do("act drinks")
        assert game.waiting == []


class TestOptions:
    def switched_off(self, option, *others, **orc):
        game = duel(*others, **orc)
        game.do(f"gm option {option} off")
        return game

    @pytest.mark.parametrize(
        ("option", "source"), [("movement_trigger", "risky-action"), ("risky_trigger", "movement")]
    )
    def test_each_trigger_can_go_and_leave_the_attack_of_opportunity(self, option, source):
        game = self.switched_off(option, opportunities=2)
        assert STRIKES in game.do("act drinks", 2)
        assert STRIKES in game.do(RUN, 2)
        assert held(game) == {("Orc", "Aria"): ("off-balance", source)}

    def test_without_attacks_of_opportunity_advantage_remains(self):
        game = self.switched_off("attacks_of_opportunity")
        assert STRIKES not in game.do(RUN)
        assert held(game) == {("Orc", "Aria"): ("off-balance", "movement")}

    @pytest.mark.parametrize("option", ["reaction_attacks", "combat_advantage"])
    def test_reaction_attacks_need_both_their_options(self, option):
        game = self.switched_off(option, hero_dice=1)
        assert STRIKES in game.do(RUN, 2)
        assert game.waiting == []

    def test_switching_an_option_off_closes_its_question(self):
        game = duel(hero_dice=1, opportunities=0)
        game.do(RUN)
        game.do("gm option reaction_attacks off")
        assert (game["Aria"].at, game.waiting) == ("A4", [])

    def test_without_combat_advantage_nothing_rests_on_it(self):
        game = self.switched_off("combat_advantage", hero("Borin", "E4"))
        game.do("gm set Aria sneak_attack 3")
        game.do("arm Aria Stab requires_combat_advantage:true")
        assert held(game) == {}
        assert "is off" in game.refused("maneuver Orc")
        assert "Defense 10" in game.do("attack Orc Stab", 2)
        game.do("gm condition Aria invisible")
        told = game.do("attack Orc", 8, 1)
        assert "d20 (8) + 2 unseen = 10" in told
        assert "sneak" not in told

    def test_with_a_flat_footed_start_nobody_is_ready_before_their_first_turn(self):
        assert duel()["Orc"].conditions == ()
        game = duel(options={"flat_footed_start": True}, defense=4)
        assert (game["Aria"].conditions, game["Orc"].conditions) == ((), ("flat-footed",))
        assert "Defense 10 " in game.do("attack Orc ranged", 2)
        game.do("end")
        assert game["Orc"].conditions == ()
