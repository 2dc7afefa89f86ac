"""Imported characters and monsters in a 5e encounter."""

import pytest

from tests.bot.importers.creatures.samples import BEYOND, OLD_LAYOUT, pdf
from tests.bot.shared import shared_file


def test_a_character_kept_before_any_encounter_arrives_whole_and_fights(desk):
    desk.files["sheet"] = pdf(BEYOND)
    assert "kept for 5e and freeform" in desk.do("@alice character file:sheet").private
    desk.do("encounter start system:5e")
    desk.do("@alice join at:C3")
    mira = desk.state.pieces["Mira Vale"]
    assert (mira.level, mira.hp, mira.max_hp, mira.ac, mira.dex) == (8, 61, 61, 18, 14)
    assert (mira.slots, mira.max_slots, mira.spell_dc) == ([4, 2], [4, 2], 13)
    assert [spell.name for spell in mira.spells] == ["Fire Bolt", "Shield", "Alarm"]
    assert [attack.mastery for attack in mira.attacks] == ["sap", None]
    assert mira.skill_bonus("sleight of hand") == 5
    desk.files["warden"] = OLD_LAYOUT.encode()
    desk.do("gm roster warden at:D3")
    desk.do("gm set Mira initiative 40")
    desk.do("encounter begin")
    for _ in range(2):
        desk.do("@alice attack Bog with:Longsword", 15, 1)
    assert desk.state.pieces["Bog Warden"].hp == 68 - 2 * 5
    desk.refused("@alice attack Bog with:Longsword")
    desk.do('@alice 5e use "Action Surge"')
    desk.do("@alice attack Bog with:Longsword", 15, 1)


def test_the_reply_names_the_features_that_are_left_to_the_gm(desk):
    desk.files["sheet"] = pdf(BEYOND | {"FeaturesTraits2": "* Arcane Recovery • PHB 115"})
    reply = desk.do("character file:sheet system:5e").private
    assert "left to the GM: Arcane Recovery." in reply


def test_every_monster_of_the_source_can_be_added_from_one_file(desk):
    desk.files["all.md"] = shared_file("rules/sources/srd-5.2.1/monsters-A-Z.md").read_bytes()
    desk.start('system = "5e"\n[map]\nsize = "80x80"', begin=False)
    desk.do("gm roster all.md")
    assert len(desk.state.pieces) == 235
    assert desk.state.pieces["Aboleth"].legendary_actions == 3


def joined(desk, classes, **boxes):
    desk.files["sheet"] = pdf(BEYOND | {"CLASS  LEVEL": classes} | boxes)
    desk.do("encounter start system:5e")
    reply = desk.do("@alice character file:sheet").private
    desk.do("@alice join at:C3")
    return reply


def test_second_wind_and_rage_follow_their_own_classes(desk):
    joined(desk, "Fighter 2 / Barbarian 8")
    desk.do("gm add Ogre D3 initiative:-9")
    desk.do("gm set Mira hp 10")
    desk.do("encounter begin")
    desk.do('@alice 5e use "Second Wind"', 4)
    assert desk.state.pieces["Mira Vale"].hp == 10 + 4 + 2
    desk.do("@alice end")
    desk.do("end")
    desk.do("@alice 5e use Rage")
    desk.do("@alice attack Ogre with:Longsword", 15, 1)
    assert desk.state.pieces["Ogre"].hp == 68 - (1 + 4 + 2)


@pytest.mark.parametrize(("classes", "pact"), [("Warlock 3", True), ("Warlock 3 / Bard 2", False)])
def test_a_short_rest_restores_all_slots_only_if_all_are_pact_slots(desk, classes, pact):
    reply = joined(desk, classes, spellSlotHeader1="", spellSlotHeader2="")
    assert desk.state.pieces["Mira Vale"].knows("Pact Magic") == pact
    assert ("pact slots (2 of level 2)" in reply) != pact


METRIC = 'system = "freeform"\n[options]\nunit = "m"\ncell_size = 1.5\n[map]\nsize = "20x20"'


def test_lengths_become_metres_at_a_metric_table(desk):
    desk.files |= {"sheet": pdf(BEYOND), "warden": OLD_LAYOUT.encode()}
    desk.start(METRIC, begin=False)
    assert "1.5 m" in desk.do("@alice character file:sheet").private
    assert "its speed is 9 m" in desk.do("@alice join at:C3").private
    desk.do("gm roster warden")
    mira, warden = desk.state.pieces.values()
    assert (mira.speed, mira.fly, mira.reach, mira.attacks[1].range) == (9, 6, 1.5, 24)
    assert (warden.speed, warden.reach, warden.attacks[1].long_range) == (9, 3, 18)


def test_a_character_kept_in_feet_is_pointed_out_at_a_metric_table(desk):
    desk.files["sheet"] = pdf(BEYOND)
    desk.do("@alice character file:sheet")
    desk.start(METRIC, begin=False)
    assert "its speed is 30 m" in desk.do("@alice join at:C3").private
