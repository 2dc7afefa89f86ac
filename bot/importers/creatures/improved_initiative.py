"""Improved Initiative: one stat block, or a user's export with many."""

from functools import partial
from typing import Any

from bot.importers.creatures import phrases
from bot.importers.creatures.nodes import Node
from bot.importers.creatures.reading import Creature, Reading
from bot.importers.text import read_json
from rules.state.stat_block import ABILITIES, Section, StatBlock, modifier

SECTIONS: dict[str, Section] = {
    "Traits": "traits",
    "Actions": "actions",
    "BonusActions": "bonus actions",
    "Reactions": "reactions",
    "LegendaryActions": "legendary actions",
}
LIBRARIES = ("Creatures", "PersistentCharacters", "PlayerCharacters")


def improved_initiative_in(data: dict[str, Any]) -> list[Creature]:
    """An export has keys like `Creatures.<id>`, whose values may be JSON inside a string."""
    nodes = [Node(data)]
    for key, value in data.items():
        library, _, identifier = key.removeprefix("ImprovedInitiative.").partition(".")
        if library in LIBRARIES and identifier:
            is_text = isinstance(value, str)
            nodes.append(Node(read_json(value.encode(errors="replace")) if is_text else value))
    blocks = (node.at("StatBlock") if node.at("StatBlock").given else node for node in nodes)
    return [
        Creature(node.at("Name").line, partial(_read, node))
        for node in blocks
        if node.at("HP").given and node.at("Abilities").given
    ]


def _read(node: Node) -> Reading:
    block = StatBlock(name=node.at("Name").line, is_character=node.at("Player").line == "player")
    reading = Reading(block)

    def joined(key: str) -> str:
        return phrases.plain(", ".join(node.at(key).lines))

    block.ac, block.hp = node.at("AC.Value").number, node.at("HP.Value").number
    phrases.read_type(block, joined("Type"))
    phrases.read_speeds(reading, joined("Speed"))
    phrases.read_senses(block, joined("Senses"))
    phrases.read_challenge(block, node.at("Challenge").line)
    if block.is_character and block.challenge and block.challenge.isdecimal():
        block.level, block.challenge = int(block.challenge), None
    for ability in ABILITIES:
        if (score := node.at(f"Abilities.{ability.title()}").number) is not None:
            block.scores[ability] = score
    # The file's modifier is what is added on top of Dexterity.
    extra = node.at("InitiativeModifier").number or 0
    block.initiative = modifier(block.scores.get("dex", 10)) + extra
    reading.derived.append(f"initiative {block.initiative:+}")
    for bonus in node.at("Saves").children + node.at("Skills").children:
        phrases.read_bonuses(reading, f"{bonus.at('Name').line} {bonus.at('Modifier').number}")
    block.resistances = _defenses(node.at("DamageResistances"))
    block.immunities = _defenses(node.at("DamageImmunities"))
    block.vulnerabilities = _defenses(node.at("DamageVulnerabilities"))
    block.condition_immunities = _defenses(node.at("ConditionImmunities"))
    _read_entries(reading, node)
    return reading


def _defenses(node: Node) -> list[str]:
    """Some files split `bludgeoning, piercing, and slashing from...` at its commas."""
    parts = [phrases.plain(line) for line in node.lines]
    return phrases.defenses("".join(part + (";" if "," in part else ", ") for part in parts))


def _read_entries(reading: Reading, node: Node) -> None:
    for key, section in SECTIONS.items():
        for entry in node.at(key).children:
            name, text, usage = (
                phrases.plain(entry.at(part).text) for part in ("Name", "Content", "Usage")
            )
            if section == "legendary actions" and (
                uses := phrases.legendary_uses(f"{name} {text}")
            ):
                reading.block.legendary_uses = uses
            else:
                usage = f" ({usage.strip('()')})" if usage and usage not in name else ""
                reading.add_entry(section, name.rstrip(".") + usage, text)
    if node.at("MythicActions").given:
        reading.left_out.append("mythic actions")
    if node.at("InitiativeSpecialRoll").given or node.at("InitiativeAdvantage").is_true:
        reading.left_out.append("its special initiative roll")
