"""Every monster, spell and weapon against the source's own text."""

import re

import pytest

from rules.systems.fifth.bestiary import srd
from rules.systems.fifth.bestiary.monsters import monster_fields, stat_block
from rules.systems.fifth.bestiary.spells import spell_deed
from rules.systems.fifth.bestiary.weapons import wielded
from rules.systems.fifth.piece import Combatant
from tests.rules.systems.fifth.bestiary.source import (
    plain,
    printed_monsters,
    printed_spells,
    printed_weapons,
)

COSTS = {
    "Actions": "action",
    "Bonus Actions": "bonus_action",
    "Reactions": "reaction",
    "Legendary Actions": "legendary",
    "Traits": "free",
}
ONE_DAMAGE = r"(?:\d+ \((\d+d\d+(?: [-+] \d+)?)\)|(\d+)) (?:(\w+) damage|damage of the type)"


@pytest.fixture(scope="module")
def pairs():
    """Each printed stat block, with the piece that its name makes."""
    printed = printed_monsters()
    assert sorted(each.name for each in printed) == sorted(srd.monsters())
    assert len(printed) == 330
    return [
        (each, Combatant(name="It", side="foes", **monster_fields(each.name))) for each in printed
    ]


def number(pattern, text):
    found = re.search(pattern, text)
    return int(found[1]) if found else None


def words(line):
    """The plain entries of a list, without those that have a qualifier."""
    return sorted(word.lower() for word in re.split("[,;] ", line) if word.isalpha())


def test_every_monster_has_its_printed_figures(pairs):
    for printed, piece in pairs:
        line = printed.line
        assert (printed.name, piece.ac, piece.hp, piece.max_hp, piece.initiative_bonus) == (
            printed.name,
            int(line("AC")),
            *[number(r"(\d+)", line("HP"))] * 2,
            number(r"([-+]\d+)", line("Initiative")),
        )
        assert (piece.size, piece.cr) == (printed.kind.split()[0].lower(), line("CR").split()[0])
        assert piece.type.split()[0] in printed.kind.lower()
        assert piece.proficiency_bonus == number(r"PB \+(\d)", line("CR")), printed.name
        scores = {a: (getattr(piece, a), piece.save_bonus(a)) for a in printed.scores}
        assert scores == printed.scores, printed.name
        skills = re.findall(r"(\w[\w ]+) ([-+]\d+)", line("Skills"))
        assert piece.skills == {name.lower(): int(bonus) for name, bonus in skills}, printed.name
        for sense in ("Darkvision", "Blindsight", "Truesight"):
            assert getattr(piece, sense.lower()) == (number(rf"{sense} (\d+)", line("Senses")) or 0)


def test_every_monster_has_its_printed_speeds(pairs):
    for printed, piece in pairs:
        text = printed.line("Speed").replace("Climb or Fly", "Climb")
        usual = [part for part in text.split(", ") if "form only" not in part]
        speeds = {
            "walk" if part[0].isdigit() else part.split()[0].lower(): number(r"(\d+)", part)
            for part in usual
        }
        assert stat_block(printed.name).speeds == speeds, printed.name
        assert (piece.speed, piece.fly, piece.hover) == (
            speeds["walk"],
            speeds.get("fly", 0),
            "hover" in text,
        )


def test_every_monster_has_its_printed_defences(pairs):
    for printed, piece in pairs:
        for label, held in (
            ("Resistances", piece.resist),
            ("Immunities", piece.immune),
            ("Vulnerabilities", piece.vulnerable),
        ):
            line = printed.line(label)
            assert sorted(held) == words(line), printed.name
            for qualified in (part for part in re.split("[,;] ", line) if " " in part):
                assert qualified.lower() in " ".join(piece.notes), printed.name


def test_every_action_has_its_printed_figures(pairs):
    checked = 0
    for printed, piece in pairs:
        deeds = {deed.name: deed for deed in piece.attacks}
        for section, heading, text in printed.entries:
            if not re.search("Attack Roll:|Saving Throw:", text):
                continue
            deed, where = deeds[heading.split(" (")[0]], f"{printed.name}, {heading}"
            assert deed.cost == COSTS[section], where
            assert deed.recharge == number(r"Recharge (\d)", heading), where
            assert deed.uses == number(r"(\d)/Day", heading) or "Roar" in heading, where
            check = check_attack if "Attack Roll:" in text else check_save
            check(deed, text, where)
            checked += 1
    assert checked > 600


def check_attack(deed, text, where):
    header, hit = text.split("Hit: ", 1)
    assert deed.bonus == number(r"Roll: ([-+]\d+)", header), where
    assert deed.reach == number(r"reach (\d+)", header), where
    assert deed.range == number(r"range (\d+)", header), where
    assert deed.long_range == number(r"range \d+/(\d+)", header), where
    check_damage(deed, hit, where)
    if "Saving Throw" in hit and "Saving Throw" not in deed.note:
        ability, dc = re.search(r"(\w+) Saving Throw: DC (\d+)", hit).groups()
        saves = [(e.save.ability, e.save.dc) for e in deed.effects if e.save]
        assert saves == [(ability[:3].lower(), int(dc))], where


def check_save(deed, text, where):
    ability, dc, who = re.search(r"(\w+) Saving Throw: DC (\d+)([^:]*)", text).groups()
    assert (deed.save.ability, deed.save.dc) == (ability[:3].lower(), int(dc)), where
    assert deed.save.half == ("Success: Half damage" in text), where
    if shape := re.search(r"(\d+)-foot\b.*?(Cone|Line|Sphere|Emanation|Cylinder)", who):
        kind = shape[2].replace("Cylinder", "Sphere").lower()
        assert (deed.area.shape, deed.area.size) == (kind, int(shape[1])), where
        assert deed.area.width == (number(r"(\d+)-foot-wide", who) or 5), where
    if (feet := number(r"within (\d+) feet", who)) and "any " not in who:
        assert (deed.range or deed.reach) == feet, where
    check_damage(deed, text.partition("Failure: ")[2], where)


def check_damage(deed, text, where):
    """What is dealt with no "if" is the deed's own damage, and nothing else is."""
    first = re.sub(r"—or .*?—|, (?:or|plus) .* if .*", " ", text.split(". ")[0])
    parts = re.findall(ONE_DAMAGE, first) if text[0].isdigit() else []
    damage = [f"{d.replace(' ', '') or flat} {kind.lower() or 'chosen'}" for d, flat, kind in parts]
    assert (deed.damage or "") == " + ".join(damage), where
    statuses = [effect.status for effect in deed.effects if effect.status]
    if (dc := number(r"escape DC (\d+)", text)) and "escape DC" not in deed.note:
        assert [s.escape_dc for s in statuses if s.name == "grappled"] == [dc], where


def test_every_monster_has_its_printed_legendary_powers_and_spell_dc(pairs):
    for printed, piece in pairs:
        body = plain(printed.body)
        count = number(r"Legendary Resistance \((\d)/Day", body)
        assert piece.feature("Legendary Resistance") == (count and str(count)), printed.name
        assert piece.legendary_actions == (number(r"Action Uses: (\d)", body) or 0), printed.name
        actions = " ".join(text for section, _, text in printed.entries if section != "Traits")
        if dc := number(r"spell save DC (\d+)", actions):
            assert piece.spell_dc == dc, printed.name


def test_the_corrected_prose_is_the_printed_prose(pairs):
    def letters(text):
        return re.sub(r"[\W_]", "", plain(text))

    for printed, _ in pairs:
        ours = [
            (e.section, letters(e.name), letters(e.text)) for e in stat_block(printed.name).entries
        ]
        theirs = [(s.lower(), letters(name), letters(text)) for s, name, text in printed.entries]
        if printed.name == "Sphinx of Valor":
            ours = [(s, re.sub("(?<=.Roar)1Day", "", name), text) for s, name, text in ours]
        assert sorted(ours) == sorted(theirs), printed.name


def test_every_spell_has_its_printed_level_time_range_and_concentration():
    printed = printed_spells()
    assert sorted(each.name for each in printed) == sorted(srd.spells())
    for spell in printed:
        deed, time, reach = spell_deed(spell.name), spell.line("Casting Time"), spell.line("Range")
        assert deed.level == (number(r"Level (\d)", spell.kind) or 0), spell.name
        assert deed.concentration == ("Concentration" in spell.line("Duration")), spell.name
        cost = {"Bonu": "bonus_action", "Reac": "reaction"}.get(time[:4], "action")
        assert deed.cost == cost, spell.name
        if feet := number(r"(\d+) feet", reach):
            assert deed.range == feet, spell.name
        for dice in re.findall(r"\d+d\d+", f"{deed.damage} {deed.roll}"):
            assert dice in spell.body, spell.name


def test_every_weapon_has_its_printed_damage_range_and_mastery():
    printed = printed_weapons()
    assert len(printed) == len(srd.weapons()) == 38
    for name, damage, properties, mastery in printed:
        attack = wielded(name, {"str": 0, "dex": 0}, 2, mastery=True)
        assert (attack["damage"], attack["mastery"]) == (damage.lower(), mastery.lower())
        assert attack.get("range") == number(r"Range (\d+)", properties)
        assert attack.get("long_range") == number(r"Range \d+/(\d+)", properties)
        assert (attack.get("reach") == 10) == ("Reach" in properties)
        for word in ("Finesse", "Light", "Heavy", "Thrown"):
            assert (word.lower() in attack["properties"]) == (word in properties)
