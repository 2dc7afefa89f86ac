"""Turns a stat block, the bestiary's or a file's, into a fifth edition piece's fields."""

import re
from typing import get_args

from rules.state.stat_block import Conversion, SheetAttack, StatBlock
from rules.systems.fifth.bestiary.abilities import Abilities
from rules.systems.fifth.bestiary.actions import LONGEST_NAME, LONGEST_NOTE
from rules.systems.fifth.bestiary.casting import find_spell
from rules.systems.fifth.bestiary.weapons import with_weapon_traits
from rules.systems.fifth.bestiary.wording import Fields
from rules.systems.fifth.terms import CONDITIONS, DAMAGE_TYPES, MASTERIES, SKILLS, Property
from rules.words import clipped, fold, listed

HIT_DICE = {"barbarian": 12, "fighter": 10, "paladin": 10, "ranger": 10, "sorcerer": 6, "wizard": 6}
SENSES = ("darkvision", "blindsight", "truesight")
# The most that a sheet holds of each.
MOST = {"attacks": 40, "spells": 100, "features": 60, "notes": 40, "multiattack": 8}
USUAL_LEGENDARY_ACTIONS = 3
LONGEST_FEATURE = 80


def convert(block: StatBlock) -> Conversion:
    abilities = Abilities(block, [_attack(attack) for attack in block.attacks])
    left_out = [f"{kind} speed" for kind in block.speeds if kind not in ("walk", "fly")]
    left_out += [sense for sense in block.senses if sense not in SENSES]
    left_out += [f"the skill {skill}" for skill in block.skills if skill not in SKILLS]
    spells = {name: find_spell(name) for name in block.spells}
    left_out += [f"the spell {name}" for name, known in spells.items() if not known]
    notes = []
    fields = _figures(block) | _defences(block, abilities) | abilities.figures
    fields |= {
        "attacks": abilities.attacks,
        "multiattack": abilities.multiattack,
        "spells": _distinct([*abilities.spells, *({"name": s} for s in spells.values() if s)]),
        "features": [
            clipped(each, LONGEST_FEATURE) for each in (*abilities.features, *block.features)
        ],
        "notes": abilities.notes,
    }
    fields |= _spell_figures(block, fields)
    if any(entry.section == "legendary actions" for entry in block.entries):
        fields["legendary_actions"] = block.legendary_uses or USUAL_LEGENDARY_ACTIONS
        if not block.legendary_uses:
            notes.append("It does not say how many legendary actions it has, so it has 3.")
    for name, most in MOST.items():
        if extra := len(fields[name][most:]):
            fields[name] = fields[name][:most]
            left_out.append(f"the last {extra} of its {name}")
    if abilities.left:
        notes.append(f"Left to the GM, wholly or in part: {listed(dict.fromkeys(abilities.left))}.")
    given = {name: value for name, value in fields.items() if value not in (None, [], {})}
    return Conversion(given, left_out, notes)


def _figures(block: StatBlock) -> Fields:
    main_class = max(block.classes, key=block.classes.__getitem__, default="")
    # A ghoul's claws spare elves, and a sheet shows its species only by its traits.
    is_elf = block.is_character and any(
        re.search(r"\belven\b|^trance", fold(f)) for f in block.features
    )
    return {
        "level": block.level,
        "cr": block.challenge,
        "type": "humanoid (elf)" if is_elf else block.type and clipped(block.type, LONGEST_NAME),
        "size": block.size,
        "ac": block.ac,
        "hp": block.hp,
        "hit_die": HIT_DICE.get(main_class),
        "speed": block.speeds.get("walk", 0) if block.speeds else None,
        "fly": block.speeds.get("fly"),
        "hover": block.hover or None,
        **{sense: block.senses.get(sense) for sense in SENSES},
        **{str(ability): score for ability, score in block.scores.items()},
        "proficiency": block.proficiency,
        "initiative_bonus": block.initiative,
        "saves": block.saves,
        "skills": {skill: bonus for skill, bonus in block.skills.items() if skill in SKILLS},
        "attacks_per_action": block.attacks_per_action,
        "slots": block.slots,
        "spell_dc": block.spell_dc,
        "spell_attack": block.spell_attack,
        "spell_mod": block.spell_mod,
    }


def _spell_figures(block: StatBlock, fields: Fields) -> Fields:
    """Works out the spell DC or attack bonus that a stat block leaves unsaid, by the usual rule."""
    dc, attack, ability = fields["spell_dc"], fields["spell_attack"], fields["spell_mod"]
    if dc is None and ability is not None and block.proficiency is not None:
        dc = 8 + block.proficiency + ability
    return {"spell_dc": dc, "spell_attack": dc - 8 if attack is None and dc else attack}


def _defences(block: StatBlock, abilities: Abilities) -> Fields:
    """One with a qualifier, like `slashing from nonmagical attacks`, is left to the GM."""
    fields: Fields = {}
    for name, heading, words in (
        ("resist", "Resistances", block.resistances),
        ("immune", "Immunities", [*block.immunities, *block.condition_immunities]),
        ("vulnerable", "Vulnerabilities", block.vulnerabilities),
    ):
        fields[name] = [word for word in words if word in (*DAMAGE_TYPES, *CONDITIONS)]
        if qualified := [word for word in words if word not in fields[name]]:
            abilities.notes.append(clipped(f"{heading}: {'; '.join(qualified)}.", LONGEST_NOTE))
            abilities.left.append(heading.lower())
    return fields


def _attack(attack: SheetAttack) -> Fields:
    fields = {
        "name": clipped(attack.name, LONGEST_NAME),
        "bonus": attack.bonus,
        "damage": " + ".join(f"{part.dice} {part.type}".strip() for part in attack.damage),
        "reach": attack.reach,
        "range": attack.range,
        "long_range": attack.long_range,
        "properties": [word for word in attack.properties if word in get_args(Property)],
        "mastery": attack.mastery if attack.mastery in MASTERIES else None,
    }
    return with_weapon_traits({k: v for k, v in fields.items() if v not in (None, "", [])})


def _distinct(spells: list[Fields]) -> list[Fields]:
    by_name: dict[str, Fields] = {}
    for spell in spells:
        by_name.setdefault(spell["name"], spell)
    return list(by_name.values())
