"""A preview says that an opening provokes only where the options let it be attacked."""

import pytest

from tests.rules.systems.d20.fights import fight, foe, held, hero

NO_ATTACKS = {"attacks_of_opportunity": False, "reaction_attacks": False}
ADVANTAGE = "It gives Orc combat advantage."


def face_to_face(options, grid="square"):
    if grid != "none":
        return fight(hero("Ann", "C4", ranged=2), foe("Orc", "D4"), options=options)
    game = fight(hero("Ann"), foe("Orc"), foe("Imp"), grid=grid, options=options)
    game.do("engage Orc")
    return game


@pytest.mark.parametrize(
    ("line", "grid"),
    [
        *(("move A4 pace:full", "square"), ("act drinks", "square")),
        *(("attack Orc ranged", "square"), ("disengage full", "none"), ("engage Imp full", "none")),
    ],
)
@pytest.mark.parametrize(
    ("options", "provokes", "only_advantage"),
    [
        ({}, ["Orc"], False),
        ({"attacks_of_opportunity": False}, ["Orc"], False),
        ({"combat_advantage": False}, ["Orc"], False),
        (NO_ATTACKS, [], True),
        ({"attacks_of_opportunity": False, "combat_advantage": False}, [], False),
        ({**NO_ATTACKS, "movement_trigger": False, "risky_trigger": False}, [], False),
    ],
)
def test_a_preview_follows_the_options(line, grid, options, provokes, only_advantage):
    forecast = face_to_face(options, grid).preview(line)
    assert (forecast.provokes, ADVANTAGE in forecast.notes) == (provokes, only_advantage)


def test_with_no_attacks_the_advice_and_the_move_give_only_advantage():
    game = fight(hero("Ann", "C2"), foe("Orc", "D4"), options=NO_ATTACKS)
    assert "20 ft, and gives Orc combat advantage." in game.refused("move C6 via:C3,C4,C5")
    game.do("move C6 via:C3,C4,C5 pace:full")
    assert (game.counter, held(game)) == (0, {("Orc", "Ann"): ("off-balance", "movement")})


def test_the_header_says_whose_actions_it_counts_while_a_foe_is_asked():
    game = face_to_face({})
    game.do("orders ask piece:Orc")
    game.do("move A4 pace:full")
    assert game.view().overlay.subline.startswith("Ann has 1 action left")
