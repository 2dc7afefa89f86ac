"""Which questions are not put, and what is answered in their place."""

import pytest

from tests.rules.systems.stances.company import fight, hero, orc, stat


def struck(endurance, questions):
    """Aria, who is Weary at 19, is dealt 10 in the Orc's turn."""
    game = fight(hero(endurance=endurance), orc(), quiet=False, options={"questions": questions})
    game.do("@alice end")
    game.do("gm damage Aria 10")
    return game


@pytest.mark.parametrize(("before", "after"), [(40, 30), (25, 20), (24, 14), (10, 5), (5, 0)])
def test_knockback_is_taken_only_to_stay_up_or_not_to_be_weary(before, after):
    game = struck(before, "fewer")
    assert (game.waiting, stat(game, "Aria", "endurance")) == ([], after)


def test_nobody_is_asked_about_a_knockback_that_would_not_save_them():
    assert [struck(left, "all").waiting for left in (6, 5)] == [[("Aria", "knockback")], []]


@pytest.mark.parametrize(
    ("questions", "waiting"), [("fewer", [("Aria", "ruling")]), ("fewest", [])]
)
def test_only_the_fewest_questions_leave_out_the_gms_rulings(questions, waiting):
    game = fight(hero(traits=["bold"]), orc(), options={"questions": questions})
    game.do("@alice trait bold bonus")
    assert game.waiting == waiting


def test_with_side_initiative_a_hero_who_cuts_in_brings_no_ally_along():
    options = {"side_initiative": True, "first_side": "foes"}
    game = fight(hero(), hero("Bram", "B3", owner="bob"), orc(), options=options)
    for line in ("end", "@bob end", "@alice delay", "@alice react yes"):
        game.do(line)
    assert (game.state.round, game.active) == (2, ["Aria"])
    game.do("@alice end")
    assert game.active == ["Orc"]
    game.do("end")
    assert game.active == ["Bram"]
