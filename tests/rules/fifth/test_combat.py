"""Turns, attacks, conditions, dying and rests, with figures worked out from the source."""

import pytest

from tests.rules.fifth.arena import CASTER, ana, ben, casting, fight, has, lost, orc
from tests.rules.table import piece

BOW = {"name": "Bow", "bonus": 5, "damage": "1d6+3 piercing", "range": "20/60"}


def test_movement_is_split_around_the_action_and_dash_adds_to_it():
    game = fight(ana(), orc("F3"))
    game.do("move E3")
    game.do("attack Orc", 1)
    assert "can go 20 ft" in game.refused("move E9")
    assert "no action left" in game.refused("dash")
    game = fight(ana(), orc("P12"))
    game.do("dash")
    game.do("move O3")
    assert game["Ana"].stats["movement"] == 0


def test_a_20_doubles_the_dice_and_a_1_misses():
    game = fight(ana(attacks_per_action=2), orc(ac=1))
    game.do("attack Orc", 1)
    game.do("attack Orc", 20, 4, 5)
    assert lost(game) == 12


@pytest.mark.parametrize(
    ("defence", "taken"),
    [({"resist": "slashing"}, 3), ({"immune": "slashing"}, 0), ({"vulnerable": "slashing"}, 14),
     ({"resist": "slashing", "vulnerable": "slashing"}, 6), ({"temp_hp": 5}, 2)],
)  # fmt: skip
def test_defences(defence, taken):
    game = fight(ana(), orc(**defence))
    game.do("attack Orc", 10, 4)
    assert lost(game) == taken


def test_range_and_a_foe_next_to_the_archer():
    assert "disadvantage: long range" in fight(ana(attacks=[BOW]), orc("H3")).do("attack Orc", 1, 1)
    assert "65 ft away" in fight(ana(attacks=[BOW]), orc("P3")).refused("attack Orc")
    assert "foe within 5 ft" in fight(ana(attacks=[BOW]), orc()).do("attack Orc", 1, 1)


def test_cover_adds_to_ac_and_walls_refuse():
    crates = {"terrain": [{"kind": "cover", "cells": "F3"}]}
    assert "AC 14" in fight(ana(attacks=[BOW]), orc("G3"), map=crates).do("attack Orc", 1)
    walled = fight(ana(attacks=[BOW]), orc("G3"), map={"walls": ["E1-E13"]})
    assert "total cover" in walled.refused("attack Orc")


def test_flanking_is_an_option_and_shows_on_the_map():
    assert not fight(ana(), orc(), ben("E3")).facts["advantage"]
    game = fight(ana(), orc(), ben("E3"), options={"flanking": True})
    assert game.facts["advantage"] == [
        {"attacker": "Ana", "target": "Orc", "roll": "advantage", "sources": ["flanking"]}
    ]
    assert "cancels" in game.do("attack Orc disadvantage", 1)


def test_an_opportunity_attack_takes_the_reaction_unless_the_mover_disengages():
    game = fight(ana(), orc(), ben(initiative=19))
    assert "opportunity attack" in game.do("@alice move A3", 11, 1)
    assert "opportunity" not in game.do("@bob move A5")
    game = fight()
    game.do("disengage")
    assert "opportunity" not in game.do("move A3")


@pytest.mark.parametrize(
    ("condition", "by_it", "on_it"),
    [
        ("blinded", "disadvantage", "advantage"), ("charmed", None, None), ("deafened", None, None),
        ("frightened", "disadvantage", None), ("grappled", "disadvantage", None),
        ("incapacitated", "refused", None), ("invisible", "advantage", "disadvantage"),
        ("paralyzed", "refused", "advantage"), ("petrified", "refused", "advantage"),
        ("poisoned", "disadvantage", None), ("prone", "disadvantage", "advantage"),
        ("restrained", "disadvantage", "advantage"), ("stunned", "refused", "advantage"),
        ("unconscious", "refused", "advantage"),
    ],
)  # fmt: skip
def test_conditions_and_attack_rolls(condition, by_it, on_it):
    game = fight(ana(), orc(), ben(initiative=19))
    game.do(f"gm condition Orc {condition}")
    told = game.do("@alice attack Orc", *[1] * (2 if on_it else 1))
    assert f"; {on_it}:" in told if on_it else "advantage" not in told
    game = fight(ana(), orc(), ben(initiative=19))
    game.do(f"gm condition Ana {condition}")
    if by_it == "refused":
        assert game.refused("@alice attack Orc")
    else:
        told = game.do("@alice attack Orc", *[1] * (2 if by_it else 1))
        assert f"; {by_it}:" in told if by_it else "advantage" not in told


@pytest.mark.parametrize("condition", ["paralyzed", "petrified", "stunned", "unconscious"])
def test_the_helpless_fail_dexterity_saves(condition):
    game = casting("Sacred Flame")
    game.do(f"gm condition Orc {condition}")
    game.do('cast "Sacred Flame" Orc', 8)
    assert lost(game) == (4 if condition == "petrified" else 8)


def test_exhaustion_adds_up_and_kills():
    game = fight()
    game.do("gm condition Ana exhaustion")
    game.do("gm condition Ana exhaustion")
    assert game["Ana"].stats["movement"] == 20
    assert "= 11" in game.do("attack Orc", 10)
    game.do("gm set Orc exhaustion 6")
    assert has(game) == {"dead"}


@pytest.mark.parametrize(
    ("condition", "line", "words"),
    [("charmed", "attack Ana", "charmed by Ana"), ("frightened", "move E3", "cannot go nearer")],
)
def test_conditions_that_know_their_source(condition, line, words):
    game = casting(f"Whisper: cantrip, range 60, wis save or {condition}", orc("H3"))
    game.do("cast Whisper Orc", 1)
    game.do("end")
    assert words in game.refused(line)


def test_prone_crawls_at_double_and_stands_for_half():
    game = fight(ana(), orc("P12"))
    game.do("gm condition Ana prone")
    game.do("move D3")
    game.do("stand")
    assert game["Ana"].stats["movement"] == 5


def test_grapple_drag_and_escape():
    game = fight(ana(str=16), orc(dex=14))
    assert "Dexterity save" in game.do("grapple Orc", 10)
    game.do("move A3")
    assert (game["Orc"].at, game["Ana"].stats["movement"]) == ("B3", 10)
    game.do("end")
    assert "DC 13" in game.do("escape", 11)
    assert not has(game)
    assert "large or smaller" in fight(ana(), orc(size="huge")).refused("grapple Orc")


def test_shove():
    game = fight(ana(attacks_per_action=2), orc())
    game.do("shove Orc prone", 1)
    game.do("shove Orc", 1)
    assert (game["Orc"].at, has(game)) == ("E3", {"prone"})


def test_dodge_and_assist():
    game = fight(ana(), orc(), ben(initiative=19))
    game.do("@alice assist Orc")
    assert "distracted target" in game.do("@bob attack Orc", 1, 1)
    game = fight()
    game.do("dodge")
    game.do("end")
    assert "dodging target" in game.do("attack Ana", 20, 1)


def test_hiding_needs_cover_and_ends_with_an_attack():
    assert "can see Ana" in fight().refused("5e hide")
    game = fight(ana(features=["Cunning Action"]), orc("F3"), map={"walls": ["E1-E5"]})
    game.do("5e hide", 15)
    game.do("move Orc")
    assert "unseen attacker" in game.do("attack Orc", 1, 1)
    assert not has(game, "Ana")


def test_a_readied_attack_meets_a_foe_that_comes_into_reach():
    game = fight(ana(), orc("H3"))
    game.do("ready")
    game.do("end")
    assert "as a readied action" in game.do("move Ana", 10, 1)
    assert (lost(game), game["Ana"].stats["reaction"]) == (4, 0)


def test_a_readied_spell_spends_its_slot_once():
    game = casting("Magic Missile", orc("H3"))
    game.do('ready "Magic Missile" "the orc speaks"')
    game.do("end")
    game.do('@alice cast "Magic Missile" Orc', 1, 1, 1)
    assert (lost(game), game["Ana"].stats["slots"][0], has(game, "Ana")) == (6, 3, set())


def test_concentration_is_dc_10_or_half_the_damage():
    game = casting("Bless", ben(), orc())
    game.do("cast Bless Ben")
    assert "DC 10" in game.do("gm damage Ana 5", 10)
    assert "DC 11" in game.do("gm damage Ana 23", 10)
    assert not has(game, "Ben")


def test_dice_fall_as_attack_damage_rider_concentration():
    sting = "Sting +4 1d4 piercing, DC 12 con save or poisoned"
    game = casting("Blur", orc(attacks=sting, blindsight=10))
    game.do("cast Blur")
    game.do("end")
    game.do("attack Ana", 15, 3, 11, 10)
    assert has(game, "Ana") == {"poisoned", "blurred", "concentrating"}


@pytest.mark.parametrize(
    ("faces", "fate"),
    [((10, 10, 10), "stable"), ((9, 1), "dead"), ((9, 10, 9, 10, 9), "dead"), ((20,), "prone")],
)
def test_death_saves(faces, fate):
    game = fight(ana(), orc(), ben())
    game.do("gm damage Ben 100")
    for face in faces:
        game.do("end piece:Ana")
        game.do("end", face)
    assert fate in has(game, "Ben")
    assert game["Ben"].stats["hp"] == (faces == (20,))


def test_damage_to_the_dying_and_massive_damage():
    game = fight(ana(), orc(), ben())
    game.do("gm damage Ben 199")
    game.do("end")
    game.do("attack Ben", 15, 15, 1, 1)
    assert game["Ben"].stats["death_failures"] == 2
    game.do("gm heal Ben 3")
    assert (game["Ben"].stats["death_failures"], has(game, "Ben")) == (0, {"prone"})
    game.do("gm damage Ben 103")
    assert has(game, "Ben") == {"dead"}


def test_rests():
    features = ["Second Wind", "Action Surge", "Potion of Healing"]
    game = fight(ana(level=2, con=14, features=features, spells=["Bless"], slots=[2]), orc())
    game.do("gm damage Ana 50")
    game.do('use "Action Surge"')
    game.do("cast Bless")
    game.do("use Potion", 1, 1)
    told = game.do("gm rest short", 3, 5)
    assert "regains Action Surge" in told
    assert (game["Ana"].stats["hp"], game["Ana"].stats["slots"]) == (54 + 5 + 7, [1])
    game.do("gm rest long")
    assert (game["Ana"].stats["hp"], game["Ana"].stats["slots"]) == (100, [2])
    game.do("gm set Ana bonus_action 1")
    assert "used up" in game.refused("use Potion")


def test_the_gms_conditions_and_traps():
    game = fight(ana(), orc(), orc("P12", "Far"))
    game.do('gm condition Ana "heroic, +1d4 attack, +2 damage"')
    game.do("attack Orc", 5, 2, 1)
    assert lost(game) == 6
    game.do("gm zone Pit C4 damage:1d6 condition:prone hidden:true")
    game.do("move C4", 4)
    assert (lost(game, "Ana"), "prone" in has(game, "Ana")) == (4, True)


def test_monsters_of_a_kind_share_their_initiative():
    wolves = [piece(f"Wolf{n}", "foes", f"K{n}", monster="Wolf") for n in (1, 2)]
    game = fight(ana(), *wolves, dice=[7])
    assert game.told().count("initiative 9") == 2


@pytest.mark.parametrize("grid", ["hex", "gridless"])
def test_other_boards(grid):
    here, there = ("C3", "K3") if grid == "hex" else ("12,12", "52,12")
    game = fight(ana(here, spells=["Fireball"], **CASTER), orc(there), grid=grid)
    game.do("cast Fireball Orc", *[1] * 8, 1)
    game.do("end")
    game.do("dash")
    game.do("move Ana")
    assert lost(game) == 8


@pytest.mark.parametrize(
    ("spell", "aim", "cells"),
    [("Burning Hands", "D3", 7), ("Thunderwave", "D3", 9), ("Lightning Bolt", "D3", 13),
     ("Fireball", "K6", 49), ("Faerie Fire", "K6", 16)],
)  # fmt: skip
def test_the_cells_of_areas(spell, aim, cells):
    game = casting(spell, orc("A12"))
    game.do(f'cast "{spell}" {aim}')
    assert len(game.state.burst.cells) == cells


def test_exploring():
    game = fight(ana(spells="Mage Armor, Fire Bolt", **CASTER), orc("P12"), begin=False)
    game.do("encounter explore")
    game.do("@alice move N3")
    game.do('@alice cast "Mage Armor"')
    assert "Nothing is rolled" in game.do('@alice cast "Fire Bolt" Orc')
    game.do("encounter begin")
    assert (has(game, "Ana"), game["Ana"].stats["movement"]) == ({"mage-armored"}, 30)
