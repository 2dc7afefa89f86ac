"""Spells that are read from their prose. The figures are the source's."""

import pytest

from rules.systems.fifth.bestiary import srd
from rules.systems.fifth.bestiary.spells import spell_deed


def test_a_plain_burst_leaves_nothing_to_the_gm():
    assert spell_deed("Circle of Death").model_dump(mode="json") == {
        "name": "Circle of Death",
        "level": 6,
        "range": 150,
        "save": {"ability": "con", "half": True},
        "area": {"shape": "sphere", "size": 60},
        "damage": "8d8 necrotic",
        "scaling": {"damage": "2d8 necrotic"},
    }


def test_a_spell_attack_applies_a_condition_that_lasts_a_turn():
    ray = spell_deed("Ray of Sickness")
    assert (ray.spell_attack, ray.damage, ray.note) == (True, "2d8 poison", "")
    status = ray.effects[0].status
    assert (status.name, status.duration.edge, status.duration.of) == ("poisoned", "end", "user")


def test_a_condition_with_ways_out_is_left_to_the_gm():
    charm = spell_deed("Charm Person")
    assert (charm.save.ability, charm.only.types, charm.effects) == ("wis", ("humanoid",), ())
    assert "Advantage" in charm.note


@pytest.mark.parametrize(
    ("name", "dice"),
    [
        ("Delayed Blast Fireball", "12d6"),
        ("Dragon's Breath", "3d6"),
        ("Flaming Sphere", "2d6 fire"),
        ("Power Word Kill", "12d12 psychic"),
        ("Meteor Swarm", "20d6 fire + 20d6 bludgeoning"),
    ],
)
def test_damage_that_may_not_come_at_once_is_rolled_but_not_dealt(name, dice):
    deed = spell_deed(name)
    assert (deed.roll, deed.damage, deed.save) == (dice, None, None)


def test_every_note_is_brief():
    assert max(len(spell_deed(name).note) for name in srd.spells()) < 450


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Insect Plague", "Difficult Terrain"),
        ("Cloudkill", "Heavily Obscured"),
        ("Blade Barrier", "Three-Quarters Cover"),
    ],
)
def test_what_an_area_does_to_the_ground_is_not_skipped(name, words):
    assert words in spell_deed(name).note


@pytest.mark.parametrize(
    ("name", "size"), [("Wall of Stone", 100), ("Call Lightning", 5), ("Reverse Gravity", 50)]
)
def test_an_area_in_unusual_words_is_drawn(name, size):
    assert spell_deed(name).area.size == size
