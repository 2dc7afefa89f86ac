import pytest

from tests.rules.systems.d20.fights import cost, fight, foe, hero
from tests.rules.table import Game


def four(**more):
    return fight(
        hero("Aria", "A1"),
        hero("Borin", "C1", owner="bob"),
        foe("Orc", "B1"),
        foe("Imp", "G1"),
        **more,
    )


def turns(game, count):
    seen = []
    for _ in range(count):
        seen += game.active
        game.do("end")
    return seen


class TestInitiative:
    def test_it_is_d20_plus_dex_and_a_tie_goes_to_the_higher_dex(self):
        pieces = hero("Aria", "A1"), foe("Orc", "C1", dex=3), foe("Imp", "E1", dex=-1)
        assert turns(Game("d20", *pieces, dice=(12, 9, 14)), 3) == ["Imp", "Orc", "Aria"]

    def test_fixed_results_that_tie_go_in_file_order(self):
        game = fight(hero("Aria", "A1", initiative=9), foe("Orc", "C1", initiative=9, dex=5))
        assert turns(game, 2) == ["Aria", "Orc"]

    def test_nobody_acts_out_of_turn_unless_the_gm_waives_it(self):
        game = four()
        assert "not Borin's turn" in game.refused("@bob move C2")
        assert "Borin moves" in game.do("@bob move C2", waived=True)

    def test_removing_the_active_piece_passes_the_turn_on(self):
        game = four()
        game.do("gm remove Aria")
        assert turns(game, 4) == ["Borin", "Orc", "Imp", "Borin"]

    def test_a_latecomer_whose_place_has_passed_waits_for_the_next_round(self):
        game = four()
        game.do("gm add Wolf K1 initiative:99")
        assert turns(game, 5) == ["Aria", "Borin", "Orc", "Imp", "Wolf"]

    def test_a_changed_initiative_gives_no_second_turn(self):
        game = four()
        game.do("end")
        game.do("gm set Aria initiative 1")
        assert turns(game, 4) == ["Borin", "Orc", "Imp", "Borin"]

    def test_the_gm_can_give_the_turn(self):
        game = four()
        game.do("gm turn Imp")
        assert (game.active, game["Imp"].stats["actions"]) == (["Imp"], 2)

    def test_in_block_initiative_allies_act_in_any_order(self):
        game = four(options={"block_initiative": True})
        assert game.active == ["Aria", "Borin"]
        game.do("@bob attack Orc", 2)
        game.do("@alice attack Orc", 2)
        game.do("@bob end")
        assert game.active == ["Aria"]
        game.do("@alice end")
        assert game.active == ["Orc", "Imp"]


class TestTimedConditions:
    def lasts(self, game, ruling):
        """The turns that end while Aria is blessed."""
        game.do(f"gm condition Aria blessed {ruling}")
        seen = []
        while "blessed" in game["Aria"].conditions:
            seen += turns(game, 1)
        return seen

    def test_a_bonus_is_itemised_under_the_conditions_name(self):
        game = four()
        game.do('gm condition Aria "blessed, 3 rounds, +1 attack"')
        assert "d20 (2) + 1 blessed = 3" in game.do("attack Orc", 2)

    def test_three_rounds_are_three_turns_for_everyone(self):
        assert self.lasts(four(), "rounds:3") == ["Aria", "Borin", "Orc", "Imp"] * 3

    @pytest.mark.parametrize(("edge", "last"), [("start", "Borin"), ("end", "Orc")])
    def test_it_ends_at_either_edge_of_a_chosen_pieces_turn(self, edge, last):
        assert self.lasts(four(), f"rounds:1 ends:{edge} turn:Orc")[-1] == last

    @pytest.mark.parametrize("ruling", ["remove Orc", "condition Orc helpless"])
    def test_it_still_ends_when_that_piece_is_gone(self, ruling):
        game = four()
        game.do("gm condition Aria blessed rounds:1 turn:Orc")
        game.do(f"gm {ruling}")
        turns(game, 1)
        assert "no longer blessed" in game.do("end")

    def test_bonuses_reach_every_stat_that_takes_one(self):
        game = four()
        game.do('gm condition Orc "warded, +2 defense, +3 toughness, +1 maneuver"')
        game.do('gm condition Aria "hasted, +4 effect, +10 speed, +1 actions"')
        told = game.do("attack Orc", 12, 1) + game.do("maneuver Orc", 1, 9)
        assert all(part in told for part in ("2 warded", "3 warded", "1 warded", "4 hasted"))
        turns(game, 4)
        assert (game["Aria"].stats["actions"], cost(game, "A7")) == (3, 40)
