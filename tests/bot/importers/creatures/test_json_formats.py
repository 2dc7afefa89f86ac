"""Foundry actors, Improved Initiative and Tetra-cube."""

import json

import pytest

from bot.importers.creatures.classes import spell_slots
from bot.importers.creatures.importer import creatures_in
from tests.bot.importers.creatures import samples
from tests.bot.importers.creatures.samples import actor, effect, item, read, texts, weapon
from tests.bot.shared import shared_file


def test_a_foundry_characters_totals_are_derived_and_said_to_be():
    reading = read(samples.WREN)
    block = reading.block
    # Half plate 15, Dexterity capped at 2, and the cloak. The shield and the ring are not in use.
    assert block.ac == 18
    # The dice give 10 + 6 + 3 + 6 + 6. Constitution and Tough each add 2 a level.
    assert block.hp == 51
    assert (block.saves, block.skills, block.initiative) == ({"dex": 7}, {"stealth": 10}, 4)
    assert (block.speeds, block.senses) == ({"walk": 35}, {"darkvision": 60})
    assert [
        (a.name, a.bonus, a.damage[0].dice, a.reach, a.range, a.mastery) for a in block.attacks
    ] == [
        ("Longbow", 10, "1d8+5", None, 150, "slow"),
        ("Dagger", 7, "1d4+4", 5, 20, None),
        ("Pike", 0, "1d10", 10, None, None),
    ]
    assert (block.slots, block.spell_dc, block.spell_attack) == ([4, 2], 13, 5)
    assert (block.spells, block.attacks_per_action) == (["Cure Wounds", "Hunter's Mark"], 2)
    assert {"AC 18", "51 hit points", "attack and damage totals"} <= set(reading.derived)
    assert reading.left_out == ["1 unprepared spell"]


@pytest.mark.parametrize(
    ("ac", "total"),
    [
        ({"calc": "default", "flat": 19}, 16),
        ({"calc": "flat", "flat": 19}, 19),
        ({"calc": "natural", "flat": 13}, 15),
        ({"calc": "unarmoredBarb"}, 18),
        ({"calc": "custom", "formula": "12 + max(@abilities.con.mod, @prof + 1)"}, 17),
        ({"calc": "custom", "formula": "12 + @unknown"}, None),
    ],
)
def test_each_way_of_working_out_ac(ac, total):
    shield = item("S", "equipment", equipped=True, type={"value": "shield"}, armor={"value": 2})
    reading = read(actor(shield, attributes={"ac": ac}))
    assert reading.block.ac == total
    assert bool(reading.left_out) == (total is None)


def test_effects_that_are_off_or_temporary_or_unknown_change_nothing():
    effects = [
        effect("Off", "attributes.ac.bonus", "5", disabled=True),
        effect("Haste", "attributes.ac.bonus", "2", duration={"seconds": 60}),
        effect("Odd", "attributes.luck", "2"),
        effect("Belt", "abilities.str.value", "21", mode=4),
    ]
    reading = read(actor() | {"effects": effects})
    assert (reading.block.ac, reading.block.scores["str"]) == (14, 21)
    assert reading.left_out == ["the temporary effect Haste", "the effect Odd"]


def test_an_actor_from_before_activities():
    damage = {"parts": [["1d6 + @mod", "piercing"], ["1d4", "fire"]]}
    old = item(
        "Rapier", "weapon", actionType="mwak", proficient=True, attackBonus="1", damage=damage
    )
    old["system"]["properties"] = {"fin": True, "rch": False}
    (attack,) = read(actor(old)).block.attacks
    assert (attack.bonus, [part.dice for part in attack.damage]) == (7, ["1d6+4", "1d4"])


def test_a_foundry_monsters_placeholders_are_filled_in():
    save = {
        "_id": "x",
        "type": "save",
        "activation": {"type": "action"},
        "save": {"ability": ["dex"], "dc": {"calculation": "con", "formula": "11"}},
        "target": {"template": {"size": "30"}},
        "damage": {"parts": [{"number": 4, "denomination": 6, "types": ["fire"]}]},
    }
    words = (
        "<p><em>Dexterity Saving Throw: </em>DC [[lookup @save.dc.value activity=x]], each "
        "creature in a [[lookup @target.template.size activity=x]]-foot Cone.</p><p>Failure: "
        "[[/damage average]] damage, and it is &amp;Reference[Prone apply=false].</p>"
    )
    uses = {"recovery": [{"period": "recharge", "formula": "5"}]}
    breath = item("Breath", "feat", activities={"x": save}, description={"value": words}, uses=uses)
    block = read(actor(breath, weapon("Bite", "natural", 8), kind="npc", details={"cr": 5})).block
    assert texts(block) == {
        "Breath (Recharge 5-6)": "Dexterity Saving Throw: DC 13, each creature in a 30-foot Cone. "
        "Failure: 14 (4d6) Fire damage, and it is Prone.",
        "Bite": "Melee Attack Roll: +7, reach 5 ft. Hit: 8 (1d8 + 4) Piercing damage.",
    }


@pytest.mark.parametrize(
    ("casters", "slots"),
    [
        ([("full", 20)], [4, 3, 3, 3, 3, 2, 2, 1, 1]),
        ([("full", 7)], [4, 3, 3, 1]),
        ([("half", 1)], [2]),
        ([("third", 7)], [4, 2]),
        ([("third", 2)], []),
        ([("half", 4), ("full", 3)], [4, 3, 2]),
        ([("pact", 5)], [0, 0, 2]),
        ([("pact", 17)], [0, 0, 0, 0, 4]),
    ],
)
def test_slots_by_class(casters, slots):
    assert spell_slots(casters) == slots


def test_improved_initiative_alone_and_in_a_users_export():
    block = read(samples.TRACKED).block
    assert (block.ac, block.hp, block.initiative, block.saves) == (13, 9, 4, {"dex": 5})
    assert block.resistances[:2] == ["cold", "bludgeoning from nonmagical attacks"]
    assert list(texts(block)) == ["Claw (3/Day)"]
    hero = samples.TRACKED | {"Name": "Hero", "Player": "player", "Challenge": "4"}
    export = {
        "ImprovedInitiative.Creatures": '["a"]',
        "ImprovedInitiative.Creatures.a": json.dumps(samples.TRACKED),
        "PersistentCharacters.b": {"Name": "Hero", "StatBlock": hero},
        "Spells.c": {"Name": "Light"},
    }
    cat, player = (each.read().block for each in creatures_in(samples.as_bytes(export)))
    assert cat == block
    assert (player.is_character, player.level, player.challenge) == (True, 4, None)


def test_tetra_cubes_totals_and_shorthand_are_worked_out():
    reading = read(samples.CUBE)
    block = reading.block
    assert (block.ac, block.hp, block.vulnerabilities) == (18, 42, ["fire"])
    assert (block.saves, block.skills) == ({"con": 6}, {"athletics": 9})
    assert texts(block) == {
        "Pole": "Melee Weapon Attack: +6 to hit, reach 10 ft. Hit: 12 (2d8 + 3) bludgeoning "
        "damage. The Toll Troll forces a DC 14 save."
    }
    assert reading.derived[:2] == ["AC 18", "42 hit points"]


@pytest.mark.parametrize(
    ("file", "figures"),
    [
        ("foundry-character.json", ("Akra", 14, 10, 30)),
        ("foundry-monster.json", ("Goblin Warrior", 15, 10, 30)),
        ("improved-initiative.json", ("Goblin", 15, 7, 30)),
        ("stat-block-2014.txt", ("Glabrezu", 17, 157, 40)),
        ("tetra-cube.monster", ("Goblin", 15, 7, 30)),
    ],
)
def test_real_files(file, figures):
    reading = read(shared_file(f"sheets/{file}").read_bytes())
    block = reading.block
    assert (block.name, block.ac, block.hp, block.speeds["walk"]) == figures
    assert reading.left_out == []


def test_json_in_a_code_block_or_with_its_numbers_respelt_reads_alike():
    text, expected = json.dumps(samples.WREN), read(samples.WREN)
    assert read(f"```json\n{text}\n```\n") == expected
    for spelling in (float, str):
        assert read(json.loads(text, parse_int=spelling)) == expected


def test_a_weapon_with_no_name_is_given_one():
    assert read(actor(weapon("", "simpleM", 4))).block.attacks[0].name == "Unnamed"
