"""The part of a stat block that a game with only hit points, AC and named attacks can use."""

import re
from typing import Any

from rules.state.stat_block import Conversion, Damage, Entry, SheetAttack, StatBlock, modifier
from rules.words import clipped, counted, fold, listed

MOST_ATTACKS = 20
LONGEST_NAME = 32
ATTACK = re.compile(r"attack(?: roll)?: ?([-+] ?\d{1,2})\b(.*?)\bhit: ?(.*)", re.IGNORECASE)
DICE = r"\d{1,3}d\d{1,3}(?: ?[-+] ?\d{1,3})?"
DAMAGE = re.compile(
    rf"(?:,? (?:plus|and) )?(?:\d+ ?\(({DICE})\)|({DICE}|\d+)) (?:([a-z]+) )?damage", re.IGNORECASE
)


def basic_sheet(block: StatBlock) -> Conversion:
    """The fields are `hp`, `ac`, `size`, `speed`, `fly`, `reach`, `init` and `attacks`."""
    attacks, left_out = list(block.attacks), []
    for entry in block.entries:
        attack, is_whole = _attack_in(entry)
        attacks += [attack] if attack else []
        if not is_whole:
            left_out.append(f"the other effects of {entry.name}" if attack else entry.name)
    by_name = {fold(_short_name(attack.name)): attack for attack in reversed(attacks)}
    kept = [a for a in attacks if any(a is b for b in by_name.values())][:MOST_ATTACKS]
    left_out += (a.name for a in attacks if not any(a is b for b in kept))
    initiative = block.initiative
    if initiative is None and "dex" in block.scores:
        initiative = modifier(block.scores["dex"])
    fields = {
        "hp": block.hp,
        "ac": block.ac,
        "size": block.size,
        "speed": block.speeds.get("walk", 0) if block.speeds else None,
        "fly": block.speeds.get("fly"),
        "reach": max((a.reach for a in kept if a.reach and a.reach > 5), default=None),
        "init": None if initiative is None else f"{initiative:+}",
        "attacks": [_attack_fields(attack) for attack in kept] or None,
    }
    given = {name: value for name, value in fields.items() if value is not None}
    return Conversion(given, left_out + _unused(block), [])


def _attack_in(entry: Entry) -> tuple[SheetAttack | None, bool]:
    """The attack that the entry describes, and whether that is all that it says."""
    if not (found := ATTACK.search(entry.text)):
        return None, False
    attack = SheetAttack(name=entry.name, bonus=int(found[1].replace(" ", "")))
    if reach := re.search(r"reach (\d{1,4})", found[2]):
        attack.reach = int(reach[1])
    if distance := re.search(r"ranged? (\d{1,4})(?:(?: ft\.?)? ?/ ?(\d{1,4}))?", found[2]):
        attack.range, attack.long_range = int(distance[1]), int(distance[2] or 0) or None
    rest = found[3]
    while part := DAMAGE.match(rest):
        # Extra damage that depends on something is for the table to add.
        if attack.damage and re.match(",? (if|when|while|to|against|on) ", rest[part.end() :]):
            break
        dice = (part[1] or part[2]).replace(" ", "")
        attack.damage.append(Damage(dice=dice, type=(part[3] or "").lower()))
        rest = rest[part.end() :]
    return attack, not rest.strip(". ")


def _short_name(name: str) -> str:
    return clipped(name if len(name) <= LONGEST_NAME else name.split(" (")[0], LONGEST_NAME)


def _attack_fields(attack: SheetAttack) -> dict[str, Any]:
    damage = " + ".join(part.dice + f" [{part.type}]" * bool(part.type) for part in attack.damage)
    if len(attack.damage) == 1:
        damage = f"{attack.damage[0].dice} {attack.damage[0].type}".strip()
    return {
        "name": _short_name(attack.name),
        "roll": f"{attack.bonus:+}",
        "damage": damage or None,
        "range": attack.range or (attack.reach if (attack.reach or 0) > 5 else None),
        "long_range": attack.long_range,
    }


def _unused(block: StatBlock) -> list[str]:
    defenses = block.resistances + block.immunities + block.vulnerabilities
    others = [kind for kind in block.speeds if kind not in ("walk", "fly")]
    parts = {
        "scores, saves and skills": block.scores,
        f"{listed(others)} speed": others,
        "resistances and immunities": defenses + block.condition_immunities,
        "senses": block.senses,
        counted(len(block.spells), "spell"): block.spells,
        counted(len(block.features), "feature"): block.features,
        "weapon masteries": any(attack.mastery for attack in block.attacks),
    }
    return [name for name, given in parts.items() if given]
