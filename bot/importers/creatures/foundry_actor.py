"""An actor exported from Foundry's dnd5e system. Foundry stores few totals, so most are derived."""

import math
from fractions import Fraction
from functools import partial
from typing import Any

from bot.importers.creatures import classes, phrases
from bot.importers.creatures.foundry_data import Actor, is_attuned, system_of
from bot.importers.creatures.foundry_entries import read_entries
from bot.importers.creatures.foundry_items import read_spells, read_weapons
from bot.importers.creatures.nodes import Node
from bot.importers.creatures.reading import Creature, Reading
from rules.refusals import Unreadable
from rules.state.stat_block import ABILITIES, ABILITY_NAMES, SIZES, SKILLS, StatBlock, modifier
from rules.words import fold, quoted

SIZE_CODES = dict(zip(("tiny", "sm", "med", "lg", "huge", "grg"), SIZES, strict=True))
SKILL_CODES = {
    "intimidation": "itm",
    "perception": "prc",
    "performance": "prf",
    "sleight of hand": "slt",
}
ITEM_TYPES = (
    *("background", "class", "subclass", "race", "feat", "spell", "weapon", "equipment"),
    *("backpack", "consumable", "container", "facility", "loot", "tool"),
)
ARMOR_FORMULAS = {
    "default": "@attributes.ac.armor + @attributes.ac.dex",
    "mage": "13 + @abilities.dex.mod",
    "draconic": "13 + @abilities.dex.mod",
    "unarmoredMonk": "10 + @abilities.dex.mod + @abilities.wis.mod",
    "unarmoredBarb": "10 + @abilities.dex.mod + @abilities.con.mod",
    "unarmoredBard": "10 + @abilities.dex.mod + @abilities.cha.mod",
}


def foundry_actor_in(data: dict[str, Any]) -> list[Creature]:
    node = Node(data)
    if "items" not in data or not system_of(node).given:
        return []
    system = node.first("_stats.systemId", "flags.exportSource.system").line or "dnd5e"
    if system != "dnd5e":
        raise Unreadable(f"That Foundry actor is for {quoted(system)}. Only dnd5e's can be read.")
    if (kind := node.at("type").line) not in ("character", "npc"):
        raise Unreadable(f"That Foundry actor is a {quoted(kind)}, not a character or an NPC.")
    return [Creature(node.at("name").line, partial(_read, node))]


def _read(node: Node) -> Reading:
    block = StatBlock(name=node.at("name").line, is_character=node.at("type").line == "character")
    actor = Actor(node, reading := Reading(block))
    _read_level(actor)
    _read_scores(actor)
    _read_armor(actor)
    _read_hit_points(actor)
    _read_bonuses(actor, node.at("flags.dnd5e"))
    _read_body(actor)
    _read_defenses(actor)
    read_spells(actor)
    if block.is_character:
        block.features = [phrases.plain(item.at("name").text) for item in actor.of_type("feat")]
        read_weapons(actor)
        classes.add_implied(reading)
        gear = ((each.at("name"), system_of(each)) for each in actor.of_type("consumable"))
        classes.add_potions(block, ((n.line, s.at("quantity").number or 0) for n, s in gear))
    else:
        read_entries(actor)
    unknown = (item for item in actor.items if item.at("type").line not in ITEM_TYPES)
    reading.left_out += (f"the item {item.at('name').line}" for item in unknown)
    reading.left_out += (f"the effect {name}" for name in actor.unapplied_effects())
    return reading


def _read_level(actor: Actor) -> None:
    block = actor.reading.block
    for item in actor.of_type("class"):
        name = system_of(item).at("identifier").line or fold(item.at("name").line)
        block.classes[name] = system_of(item).at("levels").number or 1
        actor.references[f"classes.{name}.levels"] = block.classes[name]
        _read_scales(actor, item, name, block.classes[name])
    block.level = sum(block.classes.values()) or None
    rating = actor.system.at("details.cr").decimal
    if rating is not None and not block.is_character:
        block.challenge = str(Fraction(rating).limit_denominator(8))
    block.proficiency = phrases.proficiency_at(max(block.level or 0, int(rating or 0)))
    actor.references |= dict.fromkeys(("prof", "attributes.prof"), block.proficiency)
    actor.references |= {"details.level": block.level or 0, "details.cr": rating or 0}


def _read_scales(actor: Actor, item: Node, owner: str, level: int) -> None:
    """Values that grow with a class's level, like a monk's die."""
    for step in system_of(item).at("advancement").children:
        name = step.at("configuration.identifier").line or fold(step.at("title").line)
        scale = step.at("configuration.scale")
        reached = (scale.at(str(each)) for each in range(min(level, 30), -1, -1))
        if value := next((each for each in reached if each.given), None):
            key = f"scale.{owner}.{name.replace(' ', '-')}"
            die = value.first("faces", "die").line
            dice = f"{value.first('number', 'n').line}d{die}"
            actor.references[key] = dice if die else value.at("value").line
            actor.references[f"{key}.die"] = f"d{die}"


def _read_scores(actor: Actor) -> None:
    for ability in ABILITIES:
        if actor.system.at(path := f"abilities.{ability}.value").number is None:
            raise Unreadable(f"it has no {ABILITY_NAMES[ability]} score.")
        score = actor.reading.block.scores[ability] = actor.number(path)
        actor.references |= {path: score, f"abilities.{ability}.mod": modifier(score)}


def _read_armor(actor: Actor) -> None:
    block, method = actor.reading.block, actor.text("attributes.ac.calc")
    stored = actor.system.first("attributes.ac.flat", "attributes.ac.value")
    if method == "flat" or (not method and stored.given):
        block.ac = stored.number
        return
    armor, dexterity, shield = 10, modifier(block.scores["dex"]), 0
    for item in actor.of_type("equipment"):
        system = system_of(item)
        if not system.at("equipped").is_true or not system.at("armor.value").given:
            continue
        kind, most = system.first("type.value", "armor.type").line, system.at("armor.dex").number
        magic = actor.total(system.at("armor.magicalBonus").line) if is_attuned(item) else 0
        value = (system.at("armor.value").number or 0) + int(magic or 0)
        if kind == "shield":
            shield = max(shield, value)
        elif kind in ("light", "medium", "heavy", "natural"):
            armor, dexterity = value, modifier(block.scores["dex"])
            dexterity = 0 if kind == "heavy" else min(dexterity, 99 if most is None else most)
    actor.references |= {"attributes.ac.armor": armor, "attributes.ac.dex": dexterity}
    formula = ARMOR_FORMULAS.get(method or "default") or actor.text("attributes.ac.formula")
    base = stored.number if method == "natural" else actor.total(formula or method)
    if base is not None:
        total = int(base) + shield + actor.number("attributes.ac.bonus")
        block.ac = max(total, actor.number("attributes.ac.min"))
        actor.reading.derived += [f"AC {block.ac}"] * (method != "natural" or block.ac != base)


def _read_hit_points(actor: Actor) -> None:
    reading, block = actor.reading, actor.reading.block
    if actor.system.at("attributes.hp.max").is_true:
        block.hp = actor.number("attributes.hp.max")
        return
    gains = [gain for item in actor.of_type("class") for gain in _hit_dice(system_of(item))]
    if gains and len(gains) == block.level:
        each, extra = modifier(block.scores["con"]), actor.number("attributes.hp.bonuses.level")
        block.hp = sum(max(1, gain + each) + extra for gain in gains)
        block.hp += actor.number("attributes.hp.bonuses.overall")
        reading.derived.append(f"{block.hp} hit points")
    elif current := actor.system.at("attributes.hp.value").number:
        block.hp = current
        reading.notes.append(
            f"The file has no maximum hit points, so its current {current} is used."
        )


def _hit_dice(system: Node) -> list[int]:
    """What each level of a class gave: the die's maximum, its average or a roll."""
    die = system.first("hd.denomination", "hitDice").line.removeprefix("d")
    sides = Node(die, f"{system.path}.hd").number
    steps = (s for s in system.at("advancement").children if s.at("type").line == "HitPoints")
    if not sides or (step := next(steps, None)) is None:
        return []
    fixed = {"max": sides, "avg": sides // 2 + 1}
    levels = range(1, min(system.at("levels").number or 1, 30) + 1)
    gains = (step.at(f"value.{level}") for level in levels)
    return [fixed.get(gain.line) or gain.number or 0 for gain in gains if gain.given]


def _read_bonuses(actor: Actor, flags: Node) -> None:
    block = actor.reading.block
    proficiency, checks = block.proficiency or 0, actor.number("bonuses.abilities.check")

    def bonus(ability: str, training: float, *paths: str) -> int:
        base = modifier(block.scores[phrases.ability_named(ability) or "dex"])
        return base + math.floor(training * proficiency) + sum(map(actor.number, paths))

    for ability in ABILITIES:
        path = f"abilities.{ability}"
        training = actor.decimal(f"{path}.proficient")
        total = bonus(ability, training, f"{path}.bonuses.save", "bonuses.abilities.save")
        if total != modifier(block.scores[ability]):
            block.saves[ability] = total
    untrained = actor.decimal("flags.dnd5e.jackOfAllTrades", flags.at("jackOfAllTrades").is_true)
    for skill, usual in SKILLS.items():
        path = f"skills.{SKILL_CODES.get(skill, skill[:3])}"
        training = actor.decimal(f"{path}.value") or untrained / 2
        paths = f"{path}.bonuses.check", "bonuses.abilities.skill"
        total = bonus(actor.text(f"{path}.ability") or usual, training, *paths) + checks
        if total != modifier(block.scores[usual]):
            block.skills[skill] = total
    alert = actor.decimal("flags.dnd5e.initiativeAlert", flags.at("initiativeAlert").is_true)
    chosen = actor.text("attributes.init.ability")
    block.initiative = bonus(chosen, alert, "attributes.init.bonus") + checks
    actor.reading.derived += [name for name in ("saves", "skills") if getattr(block, name)]
    actor.reading.derived.append(f"initiative {block.initiative:+}")


def _read_body(actor: Actor) -> None:
    """A character's speeds, senses and type are its species', unless it has its own."""
    block = actor.reading.block
    species = next(map(system_of, actor.of_type("race")), Node(None))

    def length(group: str, *keys: str) -> int:
        units = (
            actor.system.at(f"attributes.{group}.units").line or species.at(f"{group}.units").line
        )
        value = species.at(group).first(*keys).decimal or 0
        for key in keys:
            value = actor.decimal(f"attributes.{group}.{key}", value)
        return phrases.feet(value, metric=units == "m")

    extra = actor.number("attributes.movement.bonus")
    for kind in phrases.SPEEDS:
        if feet := length("movement", kind):
            block.speeds[kind] = feet + extra
            actor.references[f"attributes.movement.{kind}"] = feet
    if block.speeds:
        block.speeds.setdefault("walk", 0)
    block.hover = actor.system.at("attributes.movement.hover").is_true
    block.senses = {s: feet for s in phrases.SENSES if (feet := length("senses", f"ranges.{s}", s))}
    block.size = SIZE_CODES.get(actor.text("traits.size"))
    block.type = (
        actor.system.at("details.type.value").line or species.at("type.value").line
    ) or None


def _read_defenses(actor: Actor) -> None:
    def traits(key: str) -> list[str]:
        names = actor.words(f"traits.{key}.value")
        if actor.words(f"traits.{key}.bypasses"):
            physical = ("bludgeoning", "piercing", "slashing")
            names = [name + " from nonmagical attacks" * (name in physical) for name in names]
        return names + phrases.defenses(actor.text(f"traits.{key}.custom"))

    block = actor.reading.block
    block.resistances, block.immunities = traits("dr"), traits("di")
    block.vulnerabilities, block.condition_immunities = traits("dv"), traits("ci")
