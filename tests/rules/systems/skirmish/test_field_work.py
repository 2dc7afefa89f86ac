import pytest

from rules.state.seats import Viewer
from tests.rules.systems.skirmish.armies import PASS, battle, blue, end_round, red, soldiers, tactic

ALICE = Viewer("alice", frozenset({"blue"}))
BOB = Viewer("bob", frozenset({"red"}))


def passing(**ally):
    ranks = {"soldiers": 8, "formation": "open"}
    mover = blue(at="H14", tactics=["pass-through"], **ranks)
    return battle(mover, blue("Ally", "H11", **ranks | ally), red(at="A1"))


def test_pass_through_needs_every_army_to_make_dc_twenty():
    game = passing()
    game.do("order pass-through Ally", 20)
    assert "cannot end its move on Ally" in game.refused("move H11")
    assert "opens its ranks" in game.do("move H9", 20)
    assert game["Blue"].at == "H9"


def test_a_failed_pass_ends_next_to_the_army_that_failed():
    game = passing()
    game.do("order pass-through Ally at:H9", 20, 19)
    assert game["Blue"].at == "H13"


def test_without_the_tactic_or_open_ranks_there_is_no_way_through():
    game = passing()
    game.do("order pass-through", 19)
    assert "That is 70 ft" in game.refused("move H9")
    assert "Ally is not in open" in passing(formation="closed").refused("order pass-through Ally")


def sappers(**fields):
    return battle(blue(tactics=["set-spikes"], **fields), red(at="H4"))


def test_spikes_deal_density_times_their_adv_for_each_square_in_the_melee_phase():
    game = sappers()
    game.do("order set-spikes", 20)
    assert game.facts["spikes"] == ["H9", "I9", "J9"]
    assert "no standard action" in game.refused("attack Red")
    game.do("end")
    game.do("move H7")
    assert soldiers(game, "Red") == 36
    game.do("end")
    # 3 squares x density 4 x 2.5 = 30 damage.
    assert soldiers(game, "Red") == 31
    end_round(game)
    assert soldiers(game, "Red") == 31


def test_each_square_of_spikes_takes_five_army_actions():
    game = sappers()
    assert "can do 7" in game.refused("order set-spikes cells:G8:J9")
    game.do("order set-spikes cells:G9:J9,H8:J8", 20)
    end_round(game)
    game.do("order set-spikes remove", 20)
    assert sorted(game.facts["spikes"]) == ["G9", "H8", "I8", "J8"]


@pytest.mark.parametrize(("traits", "most"), [([], 3), (["quick-trapsmith"], 7)])
def test_traps_take_twice_as_long_without_a_trapsmith(traits, most):
    refusal = sappers(traps=9, traits=traits).refused("order set-spikes traps cells:G8:J9")
    assert f"can do {most}" in refusal


def test_traps_must_be_carried_and_can_be_hidden_only_unseen():
    assert "carries traps for 0" in sappers().refused("order set-spikes traps")
    assert "Red can see" in sappers(traps=3).refused("order set-spikes hidden-traps")


def test_a_hidden_trap_is_secret_until_it_is_sprung():
    trappers = blue(tactics=["set-spikes"], traps=1)
    game = battle(trappers, red(at="H4", owner="bob"), map={"doors": ["A8-Y8"]})
    assert "I9" not in game.do("@alice order set-spikes hidden-traps cells:I9", PASS)
    assert game.view(ALICE).overlay.facts["traps"] == ["I9"]
    assert not game.view(BOB).overlay.marks
    game.do("end")
    game.do("door M8 open")
    assert "springs a trap at I9" in game.do("@bob move H7")
    game.do("end")
    # Density 4 x the 10 of 2d6+3.
    assert (soldiers(game, "Red"), game.facts["traps"]) == (30, [])


def test_the_gm_paints_spikes_as_terrain():
    game = battle(blue(at="H14"), red())
    game.do("gm terrain cells:H13 kind:spikes")
    game.do("move H13")
    assert "deal Blue 10 damage" in end_round(game)


def test_the_gm_sets_the_dc_of_an_other_action():
    game = battle(blue(tactics=["other-action:dig a trench"]), red())
    assert "has not learned" in game.refused('@alice order other-action "build a tower"')
    assert "Only the GM" in game.refused('@alice order other-action "dig a trench" dc:10')
    game.do('@alice order other-action "dig a trench"')
    assert "the GM" in game.refused("@alice react 10")
    assert "10 to 30" in game.refused("react 31")
    assert "36 army actions" in game.do("react 12", 12)
    assert tactic(game) == "other-action"
    assert "no standard action" in game.refused("attack Red")


def test_an_unnamed_lesson_is_fixed_by_its_first_use():
    game = battle(blue(tactics=["other-action"]), red())
    game.do("order other-action drill dc:10", 10)
    end_round(game)
    assert "has not learned" in game.refused("order other-action dig")
