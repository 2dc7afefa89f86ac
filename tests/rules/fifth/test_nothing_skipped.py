"""Rules that are easy to skip or to get wrong in silence. Each expected value is the source's."""

import math

import pytest

from rules.state.stat_block import Entry
from rules.systems.fifth.bestiary.actions import read_action
from rules.systems.fifth.bestiary.spells import spell_deed
from rules.systems.fifth.casting import prepared
from tests.rules.fifth.arena import CASTER, ana, ben, casting, fight, has, lost, orc

TAIL = {"name": "Tail", "cost": "legendary", "bonus": 5, "damage": "1d6 bludgeoning"}


def knowing(*spells, at="C3", **fields):
    return ana(at, spells=list(spells), **CASTER | fields)


@pytest.mark.parametrize("grid", ["square", "hex"])
def test_a_level_9_fog_cloud_has_a_radius_of_180_ft(grid):
    game = fight(knowing("Fog Cloud", at="AT45"), orc(), size="92x92", grid=grid)
    assert "too large" not in game.do("cast Fog Cloud AT46 9")
    tiles = game.state.board.tiles
    middle = tiles.centre(tiles.read("AT46"))
    inside = {
        tile
        for tile in tiles.read_many("A1:CN92")
        if 5 * math.dist(middle, tiles.centre(tile)) <= 180.001
    }
    assert game.state.zone_tiles("Fog Cloud") == inside


@pytest.mark.parametrize(("size", "said"), [("70x8", True), ("16x12", False)])
def test_a_zone_that_is_too_large_to_mark_says_so(size, said):
    smog = {"name": "Smog", "range": 30, "area": {"shape": "sphere", "size": 300}, "zone": {}}
    game = fight(knowing(smog), orc(), size=size)
    assert ("too large to mark in full" in game.do("cast Smog D4")) == said


def test_spirit_guardians_rolls_once_for_all_whom_one_step_catches():
    game = fight(knowing("Spirit Guardians"), orc("H3"), orc("H2", "Two"), orc("I3", "Far"))
    game.do("cast Spirit Guardians")
    game.do("move F3", 4, 4, 4, 12, 13, 1, 1, 1, 12)
    assert (lost(game), lost(game, "Two"), lost(game, "Far")) == (12, 6, 3)


def test_web_and_cone_of_cold_say_what_is_left():
    assert "disadvantage on Perception checks" in casting("Web").do("cast Web H8")
    assert "frozen statue" in casting("Cone of Cold").do("cast Cone of Cold Orc")


def test_a_readied_spell_keeps_its_level_and_its_choice():
    game = fight(knowing("Chromatic Orb"), orc("H3", vulnerable=["cold"]))
    told = game.do("ready Chromatic Orb level:2 choice:cold")
    assert "readies Chromatic Orb (level 2, cold)" in told
    game.do("end")
    assert "casts Chromatic Orb (level 2, cold)" in game.do("move G3", 15, 1, 2, 3, 4)
    assert (lost(game), game["Ana"].stats["slots"][:3]) == (20, [4, 3, 4])


def test_releasing_a_readied_spell_spends_no_second_slot():
    game = casting("Magic Missile")
    assert "for a spell" in game.refused("ready Sword level:2")
    assert "for a spell" in game.refused("ready level:2")
    game.do("ready Magic Missile trigger:it-shouts level:2")
    game.do("end")
    assert "cannot change it" in game.refused("@alice cast Magic Missile Orc 3")
    game.do("@alice cast Magic Missile Orc 2", 1, 1, 1, 1)
    assert (lost(game), game["Ana"].stats["slots"][:3]) == (8, [4, 3, 4])


def test_bardic_inspiration_can_be_spent_after_a_check_with_no_dc():
    game = fight(ana(features=["Bardic Inspiration"]), ben(), orc())
    assert "no Bardic Inspiration die" in game.refused("@bob inspiration")
    game.do("use Bardic Inspiration Ben")
    assert "`/5e inspiration` adds a d6" in game.do("@bob check stealth", 7)
    assert "adds 6 to the last roll" in game.do("@bob inspiration", 6)
    assert not has(game, "Ben")


def dragon_with_guards():
    dragon = orc(legendary_actions=3, attacks=[TAIL], initiative=1)
    guards = orc("H8", "Two", initiative=30), orc("H9", "Three", initiative=29)
    return fight(ana(), dragon, *guards)


def test_a_legendary_action_is_offered_once_after_its_allies_turns():
    game = dragon_with_guards()
    game.do("end Two")
    assert game.waiting == []
    game.do("end Three")
    assert game.waiting == [("Orc", "legendary-action")]
    game.do("react yes", 15, 3)
    assert (lost(game, "Ana"), game.waiting, game.active) == (3, [], ["Ana"])


def test_an_allys_turn_does_not_make_players_wait_for_the_gm():
    dragon = orc(legendary_actions=3, attacks=[TAIL], initiative=1)
    game = fight(ana(), dragon, orc("H8", "Two", initiative=30, owner="bob"))
    game.do("@bob end")
    assert (game.waiting, game.active) == ([], ["Ana"])


def test_bardic_inspiration_is_added_to_a_search_that_it_could_turn():
    game = fight(ana(features=["Bardic Inspiration"]), ben(), orc("H8"))
    game.do("use Bardic Inspiration Ben")
    game.do("end")
    game.do("gm condition Orc three-quarters cover")
    game.do("5e hide", 16)
    game.do("end")
    game.do("search", 13, 3)
    assert "hiding" not in has(game)


def test_a_readied_chromatic_orb_leaps_as_often_as_its_level():
    game = fight(
        knowing("Chromatic Orb"), orc("H3"), ben(), *(orc(f"H{n}", f"O{n}") for n in (5, 7))
    )
    game.do("ready Chromatic Orb trigger:now level:2")
    game.do("end")
    game.do("@alice cast Chromatic Orb Orc", *[15, 1, 1, 1, 1] * 3)
    assert [lost(game, name) for name in ("Orc", "O5", "O7")] == [4, 4, 4]


@pytest.mark.parametrize(
    ("spell", "level", "damage", "roll"),
    [
        ("Call Lightning", 5, None, "5d10 lightning"),
        ("Acid Arrow", 3, "5d4 acid", "3d4 acid"),
        ("Ice Knife", 3, "1d10 piercing", "4d6 cold"),
        ("Vitriolic Sphere", 5, "12d4 acid", "5d4 acid"),
        ("Prayer of Healing", 4, None, "4d8"),
        ("Searing Smite", 2, None, "2d6 fire"),
        ("Arcane Hand", 6, None, "7d8 force"),
        ("Wall of Ice", 7, None, "12d6 cold"),
        ("Wall of Thorns", 7, "8d8 piercing", None),
        ("Geas", 7, None, "5d10 psychic"),
    ],
)
def test_the_dice_of_other_spells_grow_with_the_slot(spell, level, damage, roll):
    cast = prepared(fight().state.pieces["Ana"], spell_deed(spell), level)
    assert (cast.damage, cast.roll) == (damage, roll)


def test_the_post_of_an_upcast_spell_gives_its_dice_and_says_what_is_not_applied():
    told = casting("Heat Metal").do("cast Heat Metal Orc 3", 1, 2, 3)
    assert "Heat Metal rolls 6" in told
    assert "At this level, 2d8 fire is 3d8 fire." in told
    assert "a higher level adds is not applied" in casting("Geas").do("cast Geas Orc 7")


@pytest.mark.parametrize(("term", "faces"), [(", magical", (1, 1)), ("", (1,))])
def test_magic_resistance_helps_against_a_magical_effect_and_its_repeated_saves(term, faces):
    gaze = f"Gaze: range 30, DC 13 wis save or frightened, save ends{term}"
    game = fight(ana(attacks=gaze), orc(features=["Magic Resistance"]))
    assert ("Magic Resistance" in game.do("use Gaze Orc", *faces)) == bool(term)
    game.do("end")
    assert ("Magic Resistance" in game.do("end", *faces)) == bool(term)


@pytest.mark.parametrize(
    ("words", "magical"),
    [
        ("The hag sings a magical melody. {save}", True),
        ("The hag magically whispers. {save}", True),
        ("{save} The target can't regain Hit Points until it receives magical healing.", False),
        ("The hag targets one nonmagical object. {save}", False),
    ],
)
def test_a_monsters_action_is_magical_if_its_text_says_so(words, magical):
    save = (
        "Wisdom Saving Throw: DC 11, one creature the hag can see within 30 feet. "
        "Failure: 7 (2d6) Psychic damage."
    )
    deed = read_action(Entry(section="actions", name="Song", text=words.format(save=save)))
    assert "save" in deed
    assert deed.get("magical", False) == magical


def test_gm_set_shows_attacks_and_spells_as_they_are_typed():
    game, gaze = fight(), "Gaze: DC 13 wis save, range 30, frightened, magical"
    assert f"attacks is now {gaze}." in game.do(f"gm set Ana attacks {gaze}")
    assert "spells is now Shield; Bless." in game.do("gm set Ana spells Shield, Bless")
