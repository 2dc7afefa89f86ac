"""A Foundry monster's traits and actions, written out as a printed stat block has them.

Foundry's descriptions have placeholders, like `[[/damage average]]`, where the numbers go.
"""

import re
from functools import partial

from bot.importers.creatures import phrases
from bot.importers.creatures.foundry_data import Actor, Roll, system_of
from bot.importers.creatures.foundry_items import Activity, activities
from bot.importers.creatures.nodes import Node
from rules.state.stat_block import ABILITY_NAMES, Section

SECTIONS: dict[str, Section] = {
    "action": "actions",
    "bonus": "bonus actions",
    "reaction": "reactions",
    "legendary": "legendary actions",
}
PLACEHOLDER = re.compile(r"\[\[/?(\w*+) ?((?:[^\[\]]|\[[^\[\]]*\]){0,300})\]\](?:\{([^{}]*+)\})?")
LINK = re.compile(r"(?:&(?:amp;)?|@)(\w++)\[([^\[\]]*+)\](?:\{([^{}]*+)\})?")
MOST_PLACEHOLDERS = 100


def read_entries(actor: Actor) -> None:
    reading = actor.reading
    for item in actor.of_type("weapon", "feat"):
        uses = activities(actor, item)
        activation = uses[0].node.at("activation.type").line
        name = phrases.plain(item.at("name").text)
        if activation in ("lair", "mythic"):
            reading.left_out.append(f"{name} (a {activation} action)")
        elif name.lower() != "legendary actions":
            is_trait = "trait" in str(system_of(item).at("properties").value)
            section = "traits" if is_trait else SECTIONS.get(activation, "traits")
            reading.add_entry(section, name + _usage(uses[0], name), _text(uses))
    reading.block.legendary_uses = actor.number("resources.legact.max") or None
    if any("Attack Roll: " in entry.text for entry in reading.block.entries):
        reading.derived.append("attack and damage totals")


def _usage(activity: Activity, name: str) -> str:
    """Like ` (Recharge 5-6)`."""
    actor, system = activity.actor, activity.system
    recovery = (
        next(iter(system.at("uses.recovery").children), Node(None))
        if activity.node is not system
        else Node(None)
    )
    period = recovery.at("period").line or system.at("uses.per").line
    lowest = (
        recovery.at("formula").line if period == "recharge" else system.at("recharge.value").line
    )
    cost = activity.node.first("activation.value", "activation.cost").line
    if "(" in name:
        return ""
    if name.lower() == "legendary resistance":
        return f" ({actor.number('resources.legres.max')}/Day)"
    if lowest:
        return " (Recharge 6)" if lowest == "6" else f" (Recharge {lowest}-6)"
    if period == "sr":
        return " (Recharges after a Short or Long Rest)"
    if period and (most := actor.total(system.at("uses.max").line)):
        return f" ({most:g}/Day)"
    is_costly = activity.node.at("activation.type").line == "legendary" and cost not in ("", "1")
    return f" (Costs {cost} Actions)" if is_costly else ""


def _text(uses: list[Activity]) -> str:
    written = uses[0].system.at("description.value").text
    written = PLACEHOLDER.sub(partial(_filled, uses), written, count=MOST_PLACEHOLDERS)
    text = phrases.plain(LINK.sub(_link_label, written))
    # Old monsters open with a sentence for the players, and hide the rules in a secret section.
    if secret := re.search(r'<section[^<>]{0,100}"secret"[^<>]{0,100}>', written):
        hidden = written[secret.end() :].partition("</section>")[0]
        text = phrases.plain(LINK.sub(_link_label, hidden))
    attack = next((each for each in uses if each.is_attack), None)
    if attack and not re.search(r"(?i)attack(?: roll)?: ?[-+]?\d", text):
        text = f"{_attack_phrase(attack)}. Hit: {_damage_phrase(attack.damage)} damage. {text}"
    return text.replace("ft..", "ft.").strip()


def _link_label(found: re.Match[str]) -> str:
    is_rule = found[1].lower() == "reference"
    return found[3] or (re.sub(r" \w+=\S+|^\w+=", "", found[2]) if is_rule else "")


def _filled(uses: list[Activity], found: re.Match[str]) -> str:
    command, words = found[1].lower(), found[2].split()
    options = dict(word.split("=", 1) for word in words if "=" in word)
    bare = [word for word in words if "=" not in word]
    named = [use for use in uses if use.node.at("_id").line == options.get("activity")]
    fitting = [
        use
        for use in uses
        if (use.is_attack if command == "attack" else use.node.at(command).given)
    ]
    activity, text = (named or fitting or uses)[0], None
    if command == "lookup" and bare:
        text = _looked_up(activity, bare[0].removeprefix("@"))
    elif command == "attack":
        text = _attack_phrase(activity) if "extended" in found[2] else f"{activity.to_hit:+}"
    elif command in ("damage", "heal", "healing"):
        text = _damage(activity, bare, options)
    elif command in ("save", "check", "skill"):
        text = _test(activity, command, bare, options)
    elif command == "item":
        items = (i for i in activity.actor.items if f".{i.at('_id').line}" in bare)
        text = found[3] or next((item.at("name").line for item in items), " ".join(bare))
    elif command in ("r", "roll", "gmr", "br"):
        text = found[3] or found[2].partition("#")[0].strip()
    if text is None and not found[3]:
        activity.actor.reading.left_out.append(f"part of {activity.item.at('name').line}")
    return text or found[3] or ""


def _looked_up(activity: Activity, path: str) -> str | None:
    actor = activity.actor
    if path.startswith("name"):
        return actor.reading.block.name.lower()[:100]
    if path == "save.dc.value":
        return str(activity.save_dc)
    if path in actor.references:
        return str(actor.references[path])
    if found := re.fullmatch(r"abilities\.(\w+)\.dc", path):
        bonus = actor.references.get(f"abilities.{found[1]}.mod", 0)
        return str(8 + int(bonus) + (actor.reading.block.proficiency or 0))
    if path == "target.affects.labels.statblock":
        count = activity.node.at("target.affects.count").line
        return f"{'one' if count == '1' else count or 'each'} creature"
    if path.startswith("labels.description.template"):
        shape = activity.node.at("target.template")
        return f"{shape.at('size').line}-foot {shape.at('type').line.title()}"[:100]
    values = (source.at(path) for source in (activity.node, activity.system, actor.system))
    return next((v.line[:200] for v in values if isinstance(v.value, str | int)), None)


def _attack_phrase(activity: Activity) -> str:
    attack = activity.attack()
    longest = f"/{attack.long_range}" if attack.long_range else ""
    distances = {
        "Melee": attack.reach and f"reach {attack.reach} ft.",
        "Ranged": attack.range and f"range {attack.range}{longest} ft.",
    }
    given = {kind: words for kind, words in distances.items() if words}
    kinds = " or ".join(given) or "Ranged"
    return f"{kinds} Attack Roll: {attack.bonus:+}, {' or '.join(given.values())}"


def _damage(activity: Activity, words: list[str], options: dict[str, str]) -> str | None:
    types = [w for w in words if re.fullmatch(f"{phrases.DAMAGE_TYPES}|healing|temp", w.lower())]
    terms = (word for word in words if word not in (*types, "average", "extended"))
    parts = activity.damage
    if formula := options.get("formula") or " ".join(terms):
        roll = activity.actor.roll(formula, activity.modifier)
        parts = [(roll, options.get("type") or next(iter(types), ""))] if roll else []
    if not parts:
        return None
    is_extended = "extended" in (*words, options.get("format"))
    return f"Hit: {_damage_phrase(parts)} damage" if is_extended else _damage_phrase(parts)


def _damage_phrase(parts: list[tuple[Roll, str]]) -> str:
    def amount(roll: Roll) -> str:
        return phrases.with_average(*roll.dice[0], roll.bonus) if len(roll.dice) == 1 else str(roll)

    return " damage plus ".join(f"{amount(roll)} {kind.title()}".strip() for roll, kind in parts)


def _test(
    activity: Activity, command: str, words: list[str], options: dict[str, str]
) -> str | None:
    """Like `DC 13 Strength`. The long form adds `saving throw` or `check`."""
    names = [options.get("ability", ""), *words, *activity.node.at("save.ability").lines]
    ability = next(filter(None, map(phrases.ability_named, names)), None)
    formula = options.get("dc") or next((word for word in words if word.isdecimal()), "")
    dc = activity.actor.total(formula) if formula else activity.save_dc
    if not ability:
        return None
    noun = " saving throw" if command == "save" else " check"
    is_long = "long" in (*words, options.get("format"))
    return f"DC {dc or 0:g} " * bool(dc) + ABILITY_NAMES[ability] + noun * is_long
