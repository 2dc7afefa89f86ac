"""A trait's boon goes to the action that has a choice of skills."""

import pytest

from tests.rules.systems.stances.company import MISS, fight, hero, next_round, orc, stat


def invoked(use, skill, foe_at="D3", **fields):
    game = fight(hero(traits=["bold"], fixed_ap=9, **fields), orc(at=foe_at, qualities=["craven"]))
    game.do(f"@alice trait bold {use} skill:{skill}")
    game.do("react yes")
    next_round(game)
    return game


def test_an_automatic_success_in_awe_intimidates_with_no_roll():
    game = invoked("automatic", "awe", battle=4)
    assert "(Awe): success, by a trait" in game.do("@alice intimidate")
    assert stat(game, "Orc", "hate") == 3


@pytest.mark.parametrize(
    ("command", "skill", "better"),
    [
        ("rally", "song", "inspire"),
        ("embolden", "song", "inspire"),
        ("seek Orc", "battle", "awareness"),
    ],
)
def test_so_does_every_action_with_a_choice_of_skills(command, skill, better):
    game = invoked("automatic", skill, "H3", weapon="bow", **{better: 4})
    assert f"({skill.title()}): success, by a trait" in game.do(f"@alice {command}")


def test_a_skill_that_is_named_is_rolled_all_the_same():
    assert "(Battle): failure" in invoked("automatic", "awe").do("@alice intimidate battle", *MISS)


@pytest.mark.parametrize(("awe", "skill"), [(2, "Battle"), (3, "Battle"), (4, "Awe")])
def test_a_bonus_die_counts_toward_the_better_skill(awe, skill):
    game = invoked("bonus", "battle", awe=awe)
    assert f"({skill})" in game.do("@alice intimidate", 1, *[1] * max(awe, 3))
