"""Creatures of our own, in each format."""

import io
import json

from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, TextStringObject

from bot.importers.creatures.importer import creatures_in

OLD_LAYOUT = """\
BOG WARDEN
Large monstrosity (shapechanger),
neutral evil
Armor Class 15 (natural armor)
Hit Points 68 (8d10 + 24)
Speed 30 ft., fly 40 ft. (hover), swim 20 ft.
STR DEX CON INT WIS CHA
18 (+4) 8 (−1) 16 (+3) 7 (−2) 12 (+1) 9 (−1)
Saving Throws Str +6, Wisdom +3
Skills Sleight of Hand +1, Stealth +3
Damage Resistances cold; bludgeoning, piercing, and
slashing from nonmagical attacks
Condition Immunities poisoned, prone
Senses darkvision 60 ft., passive Perception 11
Challenge 3 (700 XP)
Innate Spellcasting. The warden can cast these spells
(spell save DC 11):
At will: fog cloud
Mud Skin. The warden is hard to see in a 10-
foot pool.
Actions
Maul. Melee Weapon Attack: +6 to hit, reach 10 ft.,
one target. Hit: 11 (2d6
+ 4) blud-
geoning damage plus 3 (1d6) cold damage.
Peat. Ranged Weapon Attack: +1 to hit, range 20/60 ft.,
one target. Hit: 2 (1d6 − 1) bludgeoning damage, and the
target is blinded.
Marsh Gas (Recharges after a Short or Long
Rest). Each creature within 10 feet must make a save.
Legendary Actions
The warden can take 2 legendary actions.
Wade. The warden moves.
Lair Actions
The bog rises.
"""
NEW_LAYOUT = """\
> ## Lamp Imp
> *Tiny Fiend (Devil), Lawful Evil*
> ___
> **AC** 13 **Initiative** +5 (15)
> **HP** 9 (2d4 + 4)
> **Speed** 20 ft., Fly 40 ft.
>
> | | | MOD | SAVE | | | MOD | SAVE |
> |:-|:-:|:-:|:-:|:-|:-:|:-:|:-:|
> | **Str** | 6 | −2 | −2 | **Dex** | 16 | +3 | +5 |
> | **Con** | 14 | +2 | +2 | **Int** | 10 | +0 | +0 |
> | **Wis** | 11 | +0 | +0 | **Cha** | 13 | +1 | +1 |
>
> **Immunities** Fire, Poison; Poisoned
> **CR** 1/2 (XP 100; PB +2)
> ### Actions
> ***Wick.*** *Melee Attack Roll:* +5, reach 5 ft. *Hit:* 5 (1d4 + 3) Fire damage.
> ### Bonus Actions
> ***Gutter out.*** The imp hides.
"""
TRACKED = {
    "Name": "Reed Cat",
    "Type": "Small beast, unaligned",
    "HP": {"Value": 9},
    "AC": {"Value": 13},
    "InitiativeModifier": 1,
    "Speed": ["40 ft.", "climb 30 ft."],
    "Abilities": {"Str": 8, "Dex": 16, "Con": 10, "Int": 3, "Wis": 12, "Cha": 7},
    "Saves": [{"Name": "Dex", "Modifier": 5}],
    "DamageResistances": ["cold", "bludgeoning", "and slashing from nonmagical attacks"],
    "Challenge": "1/4",
    "Actions": [
        {
            "Name": "Claw",
            "Content": "Melee Weapon Attack: +5 to hit, reach 5 ft. "
            "Hit: 5 (1d4 + 3) slashing damage.",
            "Usage": "3/Day",
        }
    ],
}
CUBE = {
    "name": "Toll Troll",
    "size": "large",
    "type": "giant",
    "hitDice": 5,
    "armorName": "scale mail",
    "shieldBonus": 2,
    "natArmorBonus": 3,
    "speed": 30,
    "cr": "5",
    **{f"{ability}Points": 16 for ability in ("str", "dex", "con", "int", "wis", "cha")},
    "sthrows": [{"name": "con"}],
    "skills": [{"name": "athletics", "note": " (ex)"}],
    "damagetypes": [{"name": "fire", "type": "v"}],
    "actions": [
        {
            "name": "Pole",
            "desc": "_Melee Weapon Attack:_ [STR ATK] to hit, reach 10 ft. _Hit:_ [STR 2D8] "
            "bludgeoning damage. The [MON] forces a DC [CON SAVE] save.",
        }
    ],
    "isLegendary": False,
    "legendaries": [{"name": "Switched Off", "desc": "Nothing."}],
}
BEYOND = {
    "CharacterName": "Mira Vale",
    "PLAYER NAME": "Realname",
    "Backstory": "Realname's secret past",
    "CLASS  LEVEL": "Fighter 5 / Wizard 3",
    "AC": "18",
    "MaxHP": "61",
    "TempHP": "--",
    "Init": "+2",
    "Speed": "30 ft. (Walking), 20 ft. (Flying)",
    "ProfBonus": "+3",
    "STR": "16",
    "STRmod": "+3",
    "DEX": "+2",
    "DEXmod ": "14",
    "CON": "14",
    "INT": "15",
    "WIS": "10",
    "CHA": "8",
    "CHamod": "-1",
    "ST Strength": "+6",
    "Animal": "+3",
    "SleightofHand": "+5",
    "Defenses": "Resistances - Fire, Poison\rImmunities - Charmed",
    "Wpn Name": "Longsword, +1",
    "Wpn1 AtkBonus": "+7",
    "Wpn1 Damage": "1d8+4 Slashing",
    "Wpn Name 2": "Crossbow, Light",
    "Wpn2 AtkBonus ": "+5",
    "Wpn2 Damage ": "1d8+2 Piercing",
    "Wpn Name 3": "Fire Bolt",
    "Wpn3 AtkBonus  ": "+5",
    "Wpn3 Damage ": "2d10 Fire",
    "FeaturesTraits1": "=== FIGHTER FEATURES ===\r\r* Second Wind • PHB 72\rRegain hit points.\r"
    "* Weapon Mastery • PHB 91\r   | Longsword (Sap) •",
    "spellCastingAbility0": "INT",
    "spellSaveDC0": "13",
    "spellAtkBonus0": "+5",
    "spellName0": "Fire Bolt",
    "spellHeader1": "=== 1st LEVEL ===",
    "spellSlotHeader1": "4 Slots OOOO",
    "spellName1": "Shield",
    "spellName2": "Alarm [R]",
    "spellHeader2": "=== 2nd LEVEL ===",
    "spellSlotHeader2": "2 Slots OO",
}


def pdf(fields, password=None, pages=1):
    """As D&D Beyond makes it: widgets on the page, and no list of fields."""
    writer = PdfWriter()
    for _ in range(pages):
        writer.add_blank_page(100, 100)
    for name, value in fields.items():
        texts = {"/T": TextStringObject(name), "/V": TextStringObject(value)}
        box = {"/Subtype": NameObject("/Widget"), "/FT": NameObject("/Tx"), **texts}
        writer.add_annotation(0, DictionaryObject({NameObject(k): v for k, v in box.items()}))
    if password is not None:
        writer.encrypt(password, "owner", algorithm="RC4-128")
    writer.write(file := io.BytesIO())
    return file.getvalue()


def item(name, kind, effects=(), **system):
    return {"name": name, "type": kind, "system": system, "effects": list(effects)}


def effect(name, key, value, mode=2, **more):
    change = {"key": f"system.{key}", "mode": mode, "value": value}
    return {"name": name, "transfer": True, "changes": [change], **more}


def weapon(name, category, sides, **system):
    base = {"number": 1, "denomination": sides, "types": ["piercing"]}
    return item(
        name,
        "weapon",
        type={"value": category, "baseItem": name.lower()},
        damage={"base": base},
        activities={"a": {"type": "attack", "activation": {"type": "action"}}},
        **system,
    )


def actor(*items, kind="character", **system):
    scores = {"str": 10, "dex": 18, "con": 14, "int": 10, "wis": 14, "cha": 8}
    abilities = {name: {"value": score} for name, score in scores.items()}
    abilities["dex"]["proficient"] = 1
    system = {"abilities": abilities, "attributes": {"ac": {"calc": "default"}}, **system}
    return {"name": "Wren", "type": kind, "system": system, "items": list(items)}


RANGER = item(
    "Ranger",
    "class",
    levels=5,
    hd={"denomination": "d10"},
    spellcasting={"progression": "half", "ability": "wis"},
    advancement=[{"type": "HitPoints", "value": {1: "max", 2: "avg", 3: 3, 4: "avg", 5: "avg"}}],
)
WREN = actor(
    RANGER,
    item("Elf", "race", movement={"walk": 35}, senses={"darkvision": 60}),
    item(
        "Half Plate",
        "equipment",
        equipped=True,
        type={"value": "medium"},
        armor={"value": 15, "dex": 2},
    ),
    item("Shield", "equipment", equipped=False, type={"value": "shield"}, armor={"value": 2}),
    item("Archery", "feat", [effect("Archery", "bonuses.rwak.attack", "+2")]),
    item("Tough", "feat", [effect("Tough", "attributes.hp.bonuses.level", "2")]),
    item("Cloak", "equipment", [effect("Cloak", "attributes.ac.bonus", "1")], equipped=True),
    item(
        "Ring",
        "equipment",
        [effect("Ring", "attributes.ac.bonus", "1")],
        equipped=True,
        attunement="required",
    ),
    weapon(
        "Longbow", "martialR", 8, range={"value": 150, "long": 600}, mastery="slow", magicalBonus=1
    ),
    weapon(
        "Dagger",
        "simpleM",
        4,
        range={"value": 20, "long": 60},
        mastery="nick",
        properties=["fin", "thr"],
    ),
    weapon("Pike", "martialM", 10, properties=["rch"]),
    item("Cure Wounds", "spell", level=1, prepared=1),
    item("Alarm", "spell", level=1, prepared=0),
    traits={
        "size": "med",
        "weaponProf": {"value": ["sim", "longbow"], "mastery": {"value": ["longbow"]}},
    },
    skills={"ste": {"value": 2}},
)


def as_bytes(sample):
    if isinstance(sample, dict | list):
        sample = json.dumps(sample)
    return sample.encode() if isinstance(sample, str) else sample


def read(sample):
    (creature,) = creatures_in(as_bytes(sample))
    return creature.read()


def texts(block):
    return {entry.name: entry.text for entry in block.entries}
