"""The bestiary's monsters: as stat blocks, as a piece's fields, and as text for the GM."""

from functools import cache

from rules.state.stat_block import ABILITIES, SECTIONS, StatBlock, modifier
from rules.systems.fifth.bestiary import srd
from rules.systems.fifth.bestiary.conversion import convert
from rules.systems.fifth.bestiary.records import MonsterRecord
from rules.systems.fifth.bestiary.wording import Fields, find

DASHES = str.maketrans("−–", "--")


def stat_block(name: str) -> StatBlock:
    monster = srd.monsters()[name]
    uses = find(r"Uses: (\d)", monster.legendary_actions_intro)
    entries = [
        {"section": section, "name": entry.heading, "text": entry.text.translate(DASHES)}
        for section, listed in zip(SECTIONS, monster.sections, strict=True)
        for entry in listed
    ]
    fields = {
        "name": name,
        "challenge": monster.cr,
        "proficiency": monster.proficiency_bonus,
        "type": _type(monster),
        "size": monster.size.lower(),
        "ac": monster.ac,
        "hp": monster.hp,
        "speeds": {kind: feet for kind, feet in monster.speed.items() if kind != "hover"},
        "hover": "hover" in monster.speed,
        "scores": monster.abilities,
        "saves": monster.saving_throws,
        "skills": monster.skills,
        "initiative": monster.initiative,
        "resistances": [word.lower() for word in monster.damage_resistances],
        "immunities": [word.lower() for word in monster.damage_immunities],
        "vulnerabilities": [word.lower() for word in monster.damage_vulnerabilities],
        "condition_immunities": [word.lower() for word in monster.condition_immunities],
        "senses": {k: feet for k, feet in monster.senses.items() if k != "passive_perception"},
        "entries": entries,
        "legendary_uses": uses and int(uses[1]),
    }
    return StatBlock.model_validate(fields)


def _type(monster: MonsterRecord) -> str:
    tags = f" ({monster.creature_subtype.lower()})" if monster.creature_subtype else ""
    return monster.creature_type + tags


@cache
def monster_fields(name: str) -> Fields:
    """The result is shared, so copy it before changing it."""
    return convert(stat_block(name)).fields | {"monster": name}


def summary(name: str) -> str:
    monster = srd.monsters()[name]
    return f"CR {monster.cr} {monster.size.lower()} {monster.creature_type}"


def describe_monster(name: str) -> str:
    monster, block = srd.monsters()[name], stat_block(name)
    speeds = ", ".join(f"{kind} {feet} ft" for kind, feet in block.speeds.items())
    senses = (f"{sense} {feet} ft" for sense, feet in block.senses.items())
    figures = {
        "Saves": [f"{ability.title()} {bonus:+}" for ability, bonus in block.saves.items()],
        "Skills": [f"{skill.title()} {bonus:+}" for skill, bonus in block.skills.items()],
        "Vulnerable": block.vulnerabilities,
        "Resists": block.resistances,
        "Immune": [*block.immunities, *block.condition_immunities],
        "Senses": [*senses, f"passive Perception {monster.senses['passive_perception']}"],
        "Languages": monster.languages,
    }
    lines = [
        f"{name}: {block.size} {block.type}, CR {monster.cr} ({monster.xp:,} XP)",
        f"AC {block.ac} · HP {block.hp} ({monster.hp_formula}) · Initiative {monster.initiative:+}",
        f"Speed: {speeds}{' (hovers)' * block.hover}",
        " · ".join(
            f"{a.title()} {block.scores[a]} ({modifier(block.scores[a]):+})" for a in ABILITIES
        ),
        *(f"{heading}: {', '.join(words)}" for heading, words in figures.items() if words),
    ]
    for section in SECTIONS:
        if entries := [entry for entry in block.entries if entry.section == section]:
            uses = f" ({block.legendary_uses} a round)" * (section == "legendary actions")
            lines += ["", section.upper() + uses]
            lines += [f"• {entry.name}. {entry.text}" for entry in entries]
    conversion = convert(block)
    unused = [f"Not used in play: {', '.join(conversion.left_out)}."] * bool(conversion.left_out)
    return "\n".join([*lines, "", *conversion.notes, *unused]).rstrip()
