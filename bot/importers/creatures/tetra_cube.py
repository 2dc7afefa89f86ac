"""Tetra-cube's `.monster` files. They hold what its form was given, and few of the totals."""

import re
from functools import partial
from typing import Any

from bot.importers.creatures import phrases
from bot.importers.creatures.nodes import Node
from bot.importers.creatures.reading import Creature, Reading
from rules.refusals import Unreadable
from rules.state.stat_block import ABILITIES, SKILLS, Section, StatBlock, modifier
from rules.words import quoted

SECTIONS: dict[str, Section] = {
    "abilities": "traits",
    "actions": "actions",
    "bonusActions": "bonus actions",
    "reactions": "reactions",
    "legendaries": "legendary actions",
}
UNUSED = {
    "isLair": ("lairs", "lair actions"),
    "isRegional": ("regionals", "regional effects"),
    "isMythic": ("mythics", "mythic actions"),
}
HIT_DICE = {"tiny": 4, "small": 6, "medium": 8, "large": 10, "huge": 12, "gargantuan": 20}
# Each armor's base AC. Medium armor adds at most 2 for Dexterity, and heavy armor adds nothing.
LIGHT = {"none": 10, "natural": 10, "mage": 10, "padded": 11, "leather": 11, "studded leather": 12}
MEDIUM = {"hide": 12, "chain shirt": 13, "scale mail": 14, "breastplate": 14, "half plate": 15}
HEAVY = {"ring mail": 14, "chain mail": 16, "splint": 17, "plate": 18}
# Like [STR ATK], [WIS SAVE], [DEX 2D6] or [3D6 + 1].
SHORTHAND = re.compile(
    r"\[(str|dex|con|int|wis|cha)? ?(?:(atk|save)|(\d{0,3})d(\d{1,3}))? ?(?:([-+]) ?(\d{1,3}))?\]",
    re.IGNORECASE,
)


def tetra_cube_in(data: dict[str, Any]) -> list[Creature]:
    node = Node(data)
    return [Creature(node.at("name").line, partial(_read, node))] if "strPoints" in data else []


def _read(node: Node) -> Reading:
    reading = Reading(block := StatBlock(name=node.at("name").line))
    phrases.read_type(block, phrases.plain(f"{node.at('size').line} {node.at('type').line}"))
    for ability in ABILITIES:
        if (score := node.at(f"{ability}Points").number) is None:
            raise Unreadable(f"{ability}Points is missing.")
        block.scores[ability] = score
    is_custom = node.at("cr").line == "*"
    phrases.read_challenge(block, node.at("customCr" if is_custom else "cr").line)
    if is_custom or block.proficiency is None:
        block.proficiency = node.at("customProf").number
    if block.proficiency is None:
        raise Unreadable("it has no challenge rating, which its bonuses depend on.")
    _read_armor(reading, node)
    _read_hit_points(reading, node)
    _read_speeds(reading, node)
    block.senses = {sense: feet for sense in phrases.SENSES if (feet := node.at(sense).number)}
    _read_bonuses(reading, node, block.proficiency)
    _read_defenses(block, node)
    _read_entries(reading, node)
    return reading


def _read_armor(reading: Reading, node: Node) -> None:
    block, armor = reading.block, node.at("armorName").line.lower().removesuffix(" armor")
    dexterity = modifier(block.scores["dex"])
    if armor == "other":
        block.ac = phrases.leading_number(phrases.plain(node.at("otherArmorDesc").text), "AC")
        return
    if armor in LIGHT:
        natural = node.at("natArmorBonus").number if armor == "natural" else 0
        base = LIGHT[armor] + dexterity + (natural or 0)
    elif armor in MEDIUM:
        base = MEDIUM[armor] + min(dexterity, 2)
    elif armor in HEAVY:
        base = HEAVY[armor]
    else:
        raise Unreadable(f"its armor, {quoted(armor)}, is not one of Tetra-cube's.")
    block.ac = base + (node.at("shieldBonus").number or 0)
    reading.derived.append(f"AC {block.ac}" + " (without Mage Armor)" * (armor == "mage"))


def _read_hit_points(reading: Reading, node: Node) -> None:
    block, dice = reading.block, node.at("hitDice").number
    if node.at("customHP").is_true:
        block.hp = phrases.leading_number(phrases.plain(node.at("hpText").text), "hit points")
    elif dice and block.size:
        rolled = dice * (HIT_DICE[block.size] + 1) // 2
        block.hp = max(1, rolled + dice * modifier(block.scores["con"]))
        reading.derived.append(f"{block.hp} hit points")


def _read_speeds(reading: Reading, node: Node) -> None:
    if node.at("customSpeed").is_true:
        phrases.read_speeds(reading, phrases.plain(node.at("speedDesc").text))
        return
    for kind in phrases.SPEEDS:
        feet = node.at("speed" if kind == "walk" else f"{kind}Speed").number
        if feet or (feet == 0 and kind == "walk"):
            reading.block.speeds[kind] = feet
    reading.block.hover = node.at("hover").is_true and "fly" in reading.block.speeds


def _read_bonuses(reading: Reading, node: Node, proficiency: int) -> None:
    block = reading.block
    for each in node.at("sthrows").children + node.at("skills").children:
        name = each.at("name").line.lower()
        bonus = proficiency * (2 if "ex" in each.at("note").line else 1)
        if name in SKILLS:
            block.skills[name] = modifier(block.scores[SKILLS[name]]) + bonus
        elif ability := phrases.ability_named(name):
            block.saves[ability] = modifier(block.scores[ability]) + bonus
        else:
            reading.left_out.append(f"the bonus {quoted(name)}")
    reading.derived += [name for name in ("saves", "skills") if getattr(block, name)]


def _read_defenses(block: StatBlock, node: Node) -> None:
    lists = {"r": block.resistances, "i": block.immunities, "v": block.vulnerabilities}
    for each in node.at("damagetypes").children + node.at("specialdamage").children:
        lists.get(each.at("type").line, []).extend(phrases.defenses(each.at("name").line))
    names = (each.at("name").line for each in node.at("conditions").children)
    block.condition_immunities = phrases.defenses(", ".join(names))


def _read_entries(reading: Reading, node: Node) -> None:
    block, is_legendary = reading.block, node.at("isLegendary").is_true
    for key, section in SECTIONS.items():
        # The form keeps legendary actions after they are switched off.
        for entry in node.at(key).children if key != "legendaries" or is_legendary else ():
            text = phrases.plain(entry.at("desc").text.replace(">", " "))
            for tag, name in (("MON", "shortName"), ("MONS", "pluralName")):
                called = node.first(name, "name").line[:100]
                text = called.join(re.split(rf"(?i)\[{tag}\]", text))
            text = SHORTHAND.sub(partial(_expanded, reading), text)
            reading.add_entry(section, phrases.plain(entry.at("name").text).rstrip("."), text)
    if is_legendary:
        block.legendary_uses = phrases.legendary_uses(node.at("legendariesDescription").line)
    for switch, (key, name) in UNUSED.items():
        if node.at(switch).is_true and node.at(key).given:
            reading.left_out.append(name)


def _expanded(reading: Reading, found: re.Match[str]) -> str:
    name, kind, count, sides, sign, extra = found.groups("")
    block, ability = reading.block, phrases.ability_named(name)
    if not (ability or sides):
        return found[0]
    if (derived := "the numbers in its actions") not in reading.derived:
        reading.derived.append(derived)
    bonus = (modifier(block.scores[ability]) if ability else 0) + int(sign + extra or 0)
    if sides:
        return phrases.with_average(int(count or 1), int(sides), bonus)
    bonus += (block.proficiency or 0) if kind else 0
    return str(8 + bonus) if kind.lower() == "save" else f"{bonus:+}"
