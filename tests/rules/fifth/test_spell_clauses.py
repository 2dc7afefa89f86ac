"""The finer clauses of the automated spells. Each expected value is the source's."""

import pytest

from tests.rules.fifth.arena import CASTER, ana, ben, casting, fight, has, lost, orc

GRIDS = ("square", "hex", "gridless")


def knowing(*spells, **fields):
    return ana(spells=list(spells), **CASTER | fields)


def next_round(game):
    game.do("end")
    while game.active != ["Ana"]:
        game.do("end")


@pytest.mark.parametrize("grid", GRIDS)
def test_a_moved_moonbeam_catches_those_it_passes_over_with_one_roll(grid):
    game = fight(knowing("Moonbeam"), orc("J8"), orc("N8", "Two"), grid=grid)
    game.do("cast Moonbeam F8")
    next_round(game)
    game.do("cast Moonbeam N8", 4, 4, 12, 13)
    assert (lost(game), lost(game, "Two")) == (8, 4)


def test_a_moved_moonbeam_warns_of_an_ally_and_can_go_round():
    game = casting("Moonbeam", ben("J8"), orc("N8"))
    game.do("cast Moonbeam F8")
    next_round(game)
    assert game.preview("cast Moonbeam Orc").harmed == ["Ben", "Orc"]
    assert "limit is 60 ft" in game.refused("cast Moonbeam J1,Orc")
    game.do("cast Moonbeam J5,Orc", 4, 4, 1)
    assert (lost(game), lost(game, "Ben")) == (8, 0)


def test_a_moved_moonbeam_tells_nobody_of_a_hidden_piece_and_stops_at_walls():
    game = fight(knowing("Moonbeam"), orc("P1"), orc("H8", "Spy", hidden=True))
    game.do("cast Moonbeam E8")
    next_round(game)
    told = game.do("@alice cast Moonbeam K8", 4, 4, 1)
    assert (told, lost(game, "Spy")) == ("Ana moves Moonbeam to K8.\nIt catches nobody.", 8)
    game = fight(knowing("Moonbeam"), orc("P1"), map={"walls": ["H1-H13"]})
    game.do("cast Moonbeam E8")
    next_round(game)
    assert "A wall" in game.refused("cast Moonbeam K8")


@pytest.mark.parametrize(
    ("spell", "altitude", "caught"),
    [
        ("Flame Strike", 35, True), ("Moonbeam", 35, True), ("Ice Storm", 35, True),
        ("Flame Strike", 45, False), ("Entangle", 10, False), ("Grease", 10, False),
    ],
)  # fmt: skip
def test_cylinders_are_40_ft_high_and_the_ground_is_flat(spell, altitude, caught):
    game = casting(spell, orc("K3"), orc("L3", "Bat", fly=30, altitude=altitude))
    assert ("Bat" in game.do(f'cast "{spell}" Orc')) == caught


def test_spirit_guardians_do_not_reach_down_from_the_sky():
    game = casting("Spirit Guardians", orc("H3"), fly=60, altitude=40)
    game.do('cast "Spirit Guardians"')
    game.do("move G3")
    game.do("end")
    game.do("end")
    assert lost(game) == 0


def test_spirit_guardians_go_on_sparing_a_foe_left_out():
    game = casting("Spirit Guardians", orc("D3"), orc("D4", "Two"), orc("D2", "Pet"))
    game.do('cast "Spirit Guardians" Orc,Two')
    next_round(game)
    assert (lost(game) > 0, lost(game, "Pet")) == (True, 0)


def test_fliers_see_each_other_over_a_fog_cloud():
    high = {"fly": 30, "altitude": 40}
    game = fight(knowing("Fog Cloud", "Sacred Flame", **high), orc("M3", **high))
    game.do('cast "Fog Cloud" H3')
    next_round(game)
    game.do('cast "Sacred Flame" Orc', 5, 1)
    assert lost(game) == 5


@pytest.mark.parametrize(
    ("wall", "start", "goal"), [("F3,M10", "J4", "G8"), ('K6 choice:"ring outward"', "K6", "M8")]
)
def test_no_diagonal_step_slips_through_a_wall_of_fire(wall, start, goal):
    game = casting("Wall of Fire", orc("P1"))
    game.do(f'cast "Wall of Fire" {wall}')
    game.do("end")
    game.do(f"gm place Orc {start}")
    game.do(f"move {goal}", *[2] * 5)
    assert lost(game) == 10


def test_a_wall_of_fire_warns_of_an_ally_on_its_hot_side():
    game = casting("Wall of Fire", ben("J3"), orc("P12"))
    assert game.preview('cast "Wall of Fire" H1,H8').harmed == ["Ben"]
    assert not game.preview('cast "Wall of Fire" H1,H8 choice:near').harmed


@pytest.mark.parametrize("grid", GRIDS)
def test_spike_growth_hurts_by_the_5_ft_on_every_board(grid):
    game = fight(knowing("Spike Growth"), orc("K2"), grid=grid)
    game.do('cast "Spike Growth" K4')
    game.do("end")
    game.do("move K5", *[1] * 6)
    assert lost(game) == 6


def test_spike_growth_hurts_the_pushed_and_not_the_teleported():
    game = fight(knowing("Spike Growth", "Thunderwave", "Misty Step"), orc("D3"))
    assert "Search" in game.do('cast "Spike Growth" H3')
    next_round(game)
    game.do("cast Thunderwave Orc", 1, 1, 1, *[1] * 4)
    next_round(game)
    game.do('cast "Misty Step" H4')
    assert (lost(game), lost(game, "Ana")) == (2 + 4, 0)


def test_spike_growth_hurts_one_who_is_dragged():
    game = fight(
        knowing("Spike Growth", speed=60, saves={"con": 30}), orc("D3", size="tiny", hp=99)
    )
    game.do('cast "Spike Growth" I3')
    next_round(game)
    game.do("grapple Orc", 1)
    game.do("move H3 via:D2,E3")
    # It follows a step behind, through E3, F3 and G3.
    assert game.told().count("Orc is caught") == 3


def test_a_zone_that_waits_promises_no_damage():
    notes = casting("Spike Growth", orc("K3")).preview('cast "Spike Growth" Orc').notes
    assert notes[-1] == "Inside it: Orc. Nothing is rolled yet."


def test_thunderwave_pushes_a_whole_file():
    game = casting("Thunderwave", orc("D3"), orc("E3", "Two"))
    game.do("cast Thunderwave Orc", 1, 1, 1, 1)
    assert (game["Orc"].at, game["Two"].at) == ("F3", "G3")


def test_hex_keeps_its_ability_and_outlives_the_body():
    game = casting("Hex", orc(hp=1), orc("H3", "Two"), orc("H5", "Three"))
    game.do("cast Hex Orc choice:wis")
    game.do("gm damage Orc 5")
    game.do("gm remove Orc")
    next_round(game)
    game.do("cast Hex Two")
    assert "disadvantage: hexed" in game.do("check perception piece:Two", 5, 5)
    assert game["Ana"].stats["slots"][0] == 3
    next_round(game)
    game.do("cast Hex Three")
    assert game["Ana"].stats["slots"][0] == 2


@pytest.mark.parametrize("spell", ["Haste", "Fly", "Mage Armor", "Guidance"])
def test_a_foe_is_not_willing(spell):
    assert "willing" in casting(spell).refused(f'@alice cast "{spell}" Orc')


def test_hellish_rebuke_can_take_a_higher_slot():
    game = casting("Hellish Rebuke")
    game.do("end")
    game.do("attack Ana", 15, 1)
    game.do('@alice react "level 3"', 5, 5, 5, 5, 1)
    assert (lost(game), game["Ana"].stats["slots"][:3]) == (20, [4, 4, 3])


def test_divine_smite_can_be_countered():
    game = casting("Divine Smite", orc(spells=["Counterspell"], slots=[0, 0, 1], spell_dc=13))
    game.do("attack Orc", 15)
    game.do("@alice react yes")
    game.do("react yes", 1, 1)
    assert (lost(game), game["Ana"].stats["slots"][0]) == (4, 4)


def test_an_invisible_caster_is_not_countered():
    game = casting("Invisibility", orc("H3", spells=["Counterspell"], slots=[0, 0, 1]))
    game.do("cast Invisibility")
    game.do("react no")
    game.do("gm set Ana spells Aid")
    next_round(game)
    game.do("cast Aid")
    assert (game.waiting, "invisible" in has(game, "Ana")) == ([], False)


def test_shield_is_offered_against_an_orb_that_leaps():
    game = casting("Chromatic Orb", orc("H3"), orc("J3", "Mage", spells=["Shield"], slots=[1]))
    game.do('cast "Chromatic Orb" Orc', 10, 4, 4, 1, 10)
    game.do("react yes")
    assert lost(game, "Mage") == 0


def test_aid_wakes_the_dying_and_the_stronger_casting_counts():
    game = casting("Aid", ben(spells=["Aid"], **CASTER), orc("P12"))
    game.do("gm damage Ben 100")
    game.do("gm damage Ben 1")
    game.do("cast Aid Ben level:3")
    assert (game["Ben"].stats["death_failures"], game["Ben"].stats["hp"]) == (0, 10)
    game.do("end")
    game.do("end")
    game.do("cast Aid")
    assert game["Ben"].health.words == "10 of 110 hp"


def test_revivify_too_late_spends_nothing():
    game = casting("Revivify", ben(), orc("P12"))
    game.do("gm damage Ben 200")
    for _ in range(11):
        next_round(game)
    assert "over a minute" in game.refused("cast Revivify Ben")


def test_chain_lightning_takes_no_cover_from_the_casters_line():
    game = fight(knowing("Chain Lightning"), orc("H3"), orc("H9", "Two"), map={"walls": ["A6-G6"]})
    assert "cover" not in game.do('cast "Chain Lightning" Orc,Two', *[1] * 10, 12, 12)
    assert lost(game, "Two") == 10


def test_those_chosen_must_be_in_the_area_and_few_enough():
    game = casting("Sleep", orc("H3"), orc("J3", "Two"), ben("I4"))
    assert "Two is outside" in game.refused("cast Sleep Orc,Two")
    game.do("cast Sleep I3,Two,Ben", 1, 1)
    assert [bool(has(game, name)) for name in ("Orc", "Two", "Ben")] == [False, True, True]
    seven = [orc(f"H{n}", f"Orc{n}") for n in range(1, 8)]
    names = ",".join(each["name"] for each in seven)
    assert "6 targets" in casting("Mass Cure Wounds", *seven).refused(f"cast Mass {names}")


@pytest.mark.parametrize(("level", "stays"), [(2, False), (3, True)])
@pytest.mark.parametrize("spell", ["Moonbeam", "Faerie Fire"])
def test_darkness_dispels_light_of_level_2_or_lower(spell, level, stays):
    game = casting(spell, orc("K3", saves={"dex": -20}), ben(spells=["Darkness"], **CASTER))
    game.do(f'cast "{spell}" Orc level:{level}')
    game.do("end")
    game.do("end")
    game.do("cast Darkness K5")
    assert ("concentrating" in has(game, "Ana")) == stays


def test_nobody_sees_a_hypnotic_pattern_in_fog():
    game = casting("Fog Cloud", orc("K3"), ben(spells=["Hypnotic Pattern"], **CASTER))
    game.do('cast "Fog Cloud" Orc')
    game.do("end")
    game.do("end")
    assert "Orc is unaffected" in game.do('cast "Hypnotic Pattern" Orc')


def test_harming_a_hidden_piece_does_not_show_on_an_invisible_caster():
    spy = orc("M3", "Spy", hidden=True, initiative=15)
    game = casting(
        "Moonbeam", orc("P12"), spy, ben(spells=["Invisibility"], initiative=19, **CASTER)
    )
    game.do("@alice cast Moonbeam K3")
    game.do("@bob cast Invisibility Ana")
    game.do("@alice end")
    game.do("@bob end")
    game.do("move K3 piece:Spy", 2, 2, 1)
    assert (lost(game, "Spy"), game.told()) == (4, "")


def test_an_outlined_creature_is_seen_in_the_dark():
    dark = {"terrain": [{"cells": "J1:P12", "kind": "darkness"}]}
    game = fight(knowing("Faerie Fire", "Sacred Flame"), orc("K3"), map=dark)
    assert "cannot see" in game.refused('cast "Sacred Flame" Orc')
    game.do('cast "Faerie Fire" K3', 1)
    next_round(game)
    game.do('cast "Sacred Flame" Orc', 5, 1)
    assert lost(game) == 5
