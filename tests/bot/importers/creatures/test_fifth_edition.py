"""Imported characters and monsters in a 5e encounter."""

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
