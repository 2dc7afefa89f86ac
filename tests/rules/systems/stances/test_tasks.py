import pytest

from tests.rules.systems.stances.company import (
    GREAT,
    HIT,
    MISS,
    ap,
    duel,
    fight,
    hero,
    lost,
    next_round,
    orc,
    stat,
)


def test_emboldening_lifts_weariness_for_two_rounds_and_one_a_tengwar():
    game = fight(hero("Bram", "C4", endurance=10), hero(), orc())
    assert "TN 14" in game.do("embolden piece:Aria", *GREAT)
    assert (ap(game), "weary" in game["Bram"].conditions) == (0, True)
    for weary in (False, False, False, True):
        assert ("Weary" in game.do("attack Orc", *MISS)) == weary
        next_round(game)


def test_the_wounded_are_not_emboldened():
    game = fight(hero("Bram", "C4", endurance=10), hero(), orc())
    game.do("gm condition Bram wounded")
    game.do("embolden piece:Aria", *GREAT)
    assert "Weary" in game.do("attack Orc", *MISS)


def test_a_rally_restores_two_and_one_a_tengwar_up_to_full_and_takes_the_turn():
    game = fight(hero("Bram", "C4", max_endurance=50), hero(max_endurance=41), orc())
    game.do("rally piece:Aria", *GREAT)
    assert (lost(game, "Bram"), lost(game, "Aria"), ap(game)) == (7, 0, 0)
    game.do("end")
    assert game.active == ["Orc"]


def test_once_anyone_has_acted_a_rally_can_only_be_named_for_the_next_round():
    game = fight(orc(), hero(max_endurance=50))
    game.do("attack Aria", *MISS)
    game.do("end")
    assert "ahead:true" in game.refused("rally")
    game.do("rally ahead:true")
    game.do("end", *HIT)
    assert (game.state.round, lost(game, "Aria"), ap(game)) == (2, 8, 0)


def test_intimidation_takes_hate_where_the_gm_says_from_those_who_do_not_resist():
    craven = {"qualities": ["craven"]}
    game = fight(
        hero(heart=5),
        orc(),
        orc("Chief", "F3", attribute=7),
        orc("Imp", "C4", **craven),
        orc("Far", "G3", attribute=12, **craven),
    )
    told = game.do("intimidate", *GREAT, 1, 1, 10, 5)
    assert "TN 17 " in told
    assert "TN 15 " in told
    assert game.state.waiting[0].options == ("evenly", "Orc", "Imp")
    assert "for the GM" in game.refused("@alice react Imp")
    game.do("react Imp")
    assert [stat(game, name, "hate") for name in ("Orc", "Chief", "Imp")] == [5, 5, 2]
    game.do("react no")
    assert ap(game) == 1
    assert "nothing more" in game.refused("move B3")


def test_readying_and_stowing_cost_three_and_dropping_nothing():
    game = duel(carried=["bow"])
    assert "no hand free" in game.refused("ready bow")
    game.do("stow sword")
    game.do("ready bow")
    assert (ap(game), stat(game, "Aria", "weapon")) == (0, "bow")
    game.do("drop bow")
    next_round(game)
    game.do("move A3")
    assert "lies at C3" in game.refused("ready bow")
    game.do("move B3")
    game.do("ready bow")


def test_in_forward_only_a_dagger_can_be_drawn_and_it_is_free():
    game = duel(carried=["dagger", "axe"])
    game.do("stance forward")
    assert "needs the Open" in game.refused("ready axe")
    game.do("ready dagger")
    assert (ap(game), stat(game, "Aria", "off_hand")) == (6, "dagger")
    game.do("attack Orc dagger", *HIT)
    assert lost(game) == 3


@pytest.mark.parametrize(("endurance", "weary"), [(19, True), (20, False)])
def test_removing_a_helm_lowers_fatigue_and_leaves_weariness_as_it_was(endurance, weary):
    assert "no full helm" in duel(helm=1).refused("remove-helm")
    game = duel(helm=4, endurance=endurance)
    game.do("remove-helm")
    assert [stat(game, "Aria", each) for each in ("ap", "fatigue", "helm")] == [5, 16, 0]
    assert ("weary" in game["Aria"].conditions) == weary
    game.do("ready helm")
    assert [stat(game, "Aria", each) for each in ("ap", "fatigue", "helm")] == [2, 19, 4]


def invoke(use, answer="yes", *faces):
    game = duel(traits=["Bold"], fixed_ap=12)
    game.do(f"@alice trait bold {use}")
    [question] = game.state.waiting
    assert (question.for_gm, question.default, ap(game)) == (True, "yes", 8)
    game.do(f'react "{answer}"', *faces)
    return game


def test_an_automatic_action_is_an_ordinary_success_with_no_roll():
    game = invoke("automatic")
    assert "do not stack" in game.refused("trait bold bonus")
    game.do("maneuver Orc")
    assert (stat(game, "Orc", "hate"), lost(game)) == (4, 0)


def test_a_traits_bonus_is_one_die_on_the_next_skill_test_and_not_on_an_attack():
    game = invoke("bonus")
    assert "2d6" in game.do("attack Orc", *MISS)
    assert "3d6" in game.do("escape", *MISS, 1)
    next_round(game)
    assert "2d6" in game.do("escape", *MISS)


def test_an_unforeseen_action_is_a_test_after_which_the_gm_may_allow_nothing():
    game = invoke("unforeseen awe 16", "only that", *HIT)
    assert "(Awe): success" in game.told()
    assert "nothing more" in game.refused("move B3")


def test_experience_is_claimed_once_for_a_successful_skill_roll():
    game = duel(traits=["bold"], fixed_ap=12)
    assert "successful skill roll" in game.refused("trait bold experience")
    game.do("maneuver Orc", *HIT)
    game.do("trait bold experience")
    game.do("react yes")
    assert (stat(game, "Aria", "experience"), ap(game)) == (1, 4)
    assert "claimed once" in game.refused("trait bold experience")


def test_a_trait_that_the_gm_turns_down_costs_nothing():
    assert ap(invoke("bonus", "no")) == 12
