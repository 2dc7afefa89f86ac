"""PDF character sheets, on forms made here."""

import subprocess
import sys

from tests.bot.importers.creatures.samples import BEYOND, pdf, read

FILLABLE = {
    "CharacterName": "Tam",
    "ClassLevel": "Level 5 Paladin",
    "AC": "16 (18 with shield)",
    "HPMax": "lots",
    "Speed": "25",
    "STR": "+3",
    "STRmod": "17",
    "DEX": "1",
    "DEXmod ": "12",
    "CON": "+2",
    "Wpn Name": "Short sword",
    "Wpn1 AtkBonus": "6",
    "Wpn1 Damage": "1d6 + 3 P",
    "Wpn Name 2": "Sunblade",
    "Wpn2 AtkBonus ": "+7",
    "Wpn2 Damage ": "1d8+4 rad + 1d6 fire",
    "Wpn Name 3": "Spear",
    "Wpn3 AtkBonus  ": "+6",
    "Wpn3 Damage ": "1d6/1d8+3",
    "Features and Traits": "- Lay on Hands: 25 points\nDarkvision, Brave",
    "SpellSaveDC  2": "13",
    "Spells 1014": "Thunderwave (CON DC 12)",
}


def test_dnd_beyonds_export():
    reading = read(pdf(BEYOND))
    block = reading.block
    assert (block.name, block.level, block.ac, block.hp) == ("Mira Vale", 8, 18, 61)
    assert list(block.scores.values()) == [16, 14, 14, 15, 10, 8]
    assert block.speeds == {"walk": 30, "fly": 20}
    assert block.skills == {"animal handling": 3, "sleight of hand": 5}
    assert (block.resistances, block.condition_immunities) == (["fire", "poison"], ["charmed"])
    assert [(a.bonus, a.reach, a.range, a.mastery) for a in block.attacks] == [
        (7, 5, None, "sap"),
        (5, None, 80, None),
    ]
    assert block.features == [
        "Second Wind 3 (+5)",
        "Weapon Mastery",
        "Action Surge 1",
        "Extra Attack",
    ]
    assert (block.spells, block.slots) == (["Fire Bolt", "Shield", "Alarm"], [4, 2])
    assert (block.attacks_per_action, block.spell_dc, block.spell_mod) == (2, 13, 2)
    assert "Realname" not in repr(reading)


def test_a_sheet_filled_in_by_hand_tells_of_every_guess():
    reading = read(pdf(FILLABLE))
    block = reading.block
    assert (block.ac, block.hp, block.scores) == (16, None, {"str": 17, "dex": 12, "con": 14})
    assert [[(part.dice, part.type) for part in a.damage] for a in block.attacks] == [
        [("1d6+3", "piercing")],
        [("1d8+4", "radiant"), ("1d6", "fire")],
    ]
    assert block.features == ["Lay on Hands", "Brave", "Extra Attack"]
    assert (block.spells, block.slots) == (["Thunderwave", "Divine Smite"], [4, 2])
    assert reading.derived == [
        "CON 14 (from its modifier)",
        "spellcasting modifier +2",
        "spell slots",
    ]
    assert reading.left_out == ["hit points “lots”", "“Spear” (its damage is unclear)"]
    notes = " ".join(reading.notes)
    for guess in ("16 is used", "no range for Sunblade", "assumed: shortsword (vex)"):
        assert guess in notes


def test_features_follow_the_level_of_their_own_class():
    boxes = {
        "ClassLevel": "Rogue 3 / Paladin 2",
        "Features and Traits": "Fighting Style: Two-Weapon Fighting",
        "Eq Name4": "Potion of Healing",
        "Eq Qty4": "2",
    }
    assert read(pdf(FILLABLE | boxes)).block.features == [
        "Fighting Style",
        "Two-Weapon Fighting",
        "Sneak Attack 2d6",
        "Cunning Action",
        "Lay On Hands 10",
        "Potion of Healing 2",
    ]


def test_the_fillable_sheets_own_slots_are_used():
    assert read(pdf(FILLABLE | {"SlotsTotal 19": "3", "SlotsTotal 21": "1"})).block.slots == [
        3,
        0,
        1,
    ]


def test_a_form_that_is_locked_only_against_editing_is_read():
    assert read(pdf(BEYOND, password="")).block.hp == 61


def test_pypdf_is_not_loaded_until_a_pdf_comes():
    code = "import sys, bot.workers.preload; sys.exit('pypdf' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
