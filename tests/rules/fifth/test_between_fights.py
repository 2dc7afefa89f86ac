"""Exploring and resting in fifth edition."""

import pytest

from tests.rules.fifth.arena import CASTER, ana, ben, fight, has, orc
from tests.rules.table import piece

# A corridor along row 3, with a gap in its north wall at H3.
CORRIDOR = {"walls": ["A3-H3", "I3-Q3", "A4-Q4", "H1-H3", "I1-I3"]}


def exploring(*pieces, **tables):
    game = fight(*pieces, begin=False, map=CORRIDOR, **tables)
    game.do("encounter explore")
    return game


@pytest.mark.parametrize("action", ["dash", "dodge", "disengage"])
def test_no_action_for_one_turn_is_stored_up_for_the_fight(action):
    game = exploring(ana(), orc("P12"))
    assert "no turns now" in game.refused(f"@alice 5e {action}")


def test_a_death_save_on_the_step_of_a_sighting_does_not_carry_the_walker_past():
    game = exploring(ana("B3"), ben("A3"), orc("H1"))
    game.do("gm damage Ben 100")
    told = game.do("@alice move P3", 12)
    assert "Ben succeeds on a death save" in told
    assert (game["Ana"].at, game.state.alert) == ("H3", "fight")


def test_a_foe_seen_from_over_a_fallen_ally_calls_the_gm():
    game = exploring(ana("E3"), ben("G3"), orc("H1"))
    game.do("gm damage Ben 100")
    game.do("gm place Ben H3")
    assert "The party sees Orc" in game.do("@alice move P3")
    assert (game["Ana"].at, game.state.alert) == ("I3", "fight")


def test_nobody_in_an_unbroken_line_is_left_behind():
    cora = piece("Cora", "heroes", "C3", owner="carol")
    game = exploring(ana("A3"), ben("B3"), cora)
    assert "Left behind" not in game.do("@bob lead D3")
    assert [game[name].at for name in ("Ana", "Cora", "Ben")] == ["B3", "C3", "D3"]


def test_a_teleport_calls_nobody_and_a_harmful_spell_is_named_to_the_gm():
    game = exploring(ana("A3", spells="Misty Step, Spike Growth", **CASTER))
    game.do('@alice cast "Misty Step" E3')
    assert (game["Ana"].at, game.state.alert) == ("E3", None)
    assert "Ana wants to cast Spike Growth" in game.do('@alice cast "Spike Growth" K3')


def test_a_rest_takes_as_long_for_foes_and_zones_as_for_the_party():
    game = exploring(ana(), ben("A3"), orc("P12"))
    game.do("gm zone Smoke A8 difficult:true rounds:5")
    game.do("gm zone Mud A9 difficult:true")
    game.do("gm condition Orc poisoned rounds:10")
    game.do("gm condition Orc cursed")
    game.do("gm rest short piece:Ana")
    assert (len(game.state.zones), has(game)) == (2, {"poisoned", "cursed"})
    game.do("gm rest short")
    assert ([zone.name for zone in game.state.zones], has(game)) == (["Mud"], {"cursed"})


def test_a_long_spell_book_crowds_no_number_out_of_a_joiners_sheet():
    game = exploring(ana())
    spells = ", ".join(f"Incantation of the {word} Moon" for word in map(chr, range(65, 80)))
    told = game.do(f"@bob join Mage stats:'level:9 spells:\"{spells}\" features:Evasion cha:30'")
    assert all(words in told for words in ("cha 30", "Evasion", "`/status piece:` has it all"))


@pytest.mark.parametrize(
    ("spell", "follows"),
    [('"Spike Growth" K3', False), ('"Fog Cloud" K3', True), ('"Spirit Guardians"', True)],
)
def test_a_follower_keeps_out_of_a_spell_that_would_harm_it(spell, follows):
    spells = "Spike Growth, Fog Cloud, Spirit Guardians"
    game = exploring(ana("B3", spells=spells, con=30, **CASTER), ben("A3"))
    game.do(f"@alice cast {spell}", waived=True)
    told = game.do("@alice lead J3")
    assert (game["Ben"].at, game["Ben"].stats["hp"]) == ("I3" if follows else "F3", 100)
    assert ("Left behind" not in told) == follows
