"""The rows of weapons on a character sheet."""

import re

from bot.importers.creatures.pdf_form import Form
from bot.importers.creatures.phrases import DAMAGE_TYPES, attack_name
from bot.importers.creatures.reading import Reading
from bot.importers.creatures.weapons import weapon_named
from rules.state.stat_block import Damage, SheetAttack
from rules.words import fold, listed, quoted

MOST_ROWS = 20
PROPERTIES = "ammunition|finesse|heavy|light|loading|reach|thrown|two-handed|versatile"
DAMAGE = re.compile(
    r"(?:\+|plus |,)? ?(\d{0,2}d\d{1,3}(?: ?[-+] ?\d{1,2}(?![\dd]))*|\d{1,3}(?![\dd]))"
    r"[ /,(]*((?!plus)[a-z]*)[.)]*(?: damage| dmg)? ?"
)


def read_attacks(reading: Reading, form: Form, features: str) -> None:
    """`features` is the text in which the sheet may name the weapons that are mastered."""
    block, unknown = reading.block, []
    for row in range(1, MOST_ROWS + 1):
        name = form.text(f"wpnname{row}", "wpnname" if row == 1 else "")
        # D&D Beyond lists attack spells among the weapons too.
        if not name or fold(name) in map(fold, block.spells):
            continue
        weapon, notes = weapon_named(name), form.text(f"wpnnotes{row}").lower()
        bonus = re.fullmatch(r"([-+]?) ?(\d{1,2})( to hit)?", form.text(f"wpn{row}atkbonus"))
        damage = _damage(form.text(f"wpn{row}damage").lower(), weapon)
        if not bonus or not damage:
            reading.left_out.append(
                f"{quoted(name)} (its {'damage' if bonus else 'bonus'} is unclear)"
            )
            continue
        attack = SheetAttack(name=attack_name(name), bonus=int(bonus[1] + bonus[2]), damage=damage)
        _add_distances(attack, weapon, notes)
        if weapon and _is_mastered(weapon, features):
            attack.mastery = weapon.mastery
        if not (weapon or attack.range or "unarmed" in fold(name)):
            unknown.append(name)
        block.attacks.append(attack)
    if unknown:
        reading.notes.append(
            f"The sheet gives no range for {listed(unknown)}, so melee is assumed."
        )
    if form.text("attacksspellcasting"):
        reading.left_out.append("the notes under its attacks")


def _damage(text: str, weapon: SheetAttack | None) -> list[Damage]:
    """Empty unless all of the text is understood. A type may be shortened, as in `1d8+3 S`."""
    parts: list[Damage] = []
    while text:
        if not (found := DAMAGE.match(text)):
            return []
        types = [kind for kind in DAMAGE_TYPES.split("|") if kind.startswith(found[2])]
        if weapon and not parts and weapon.damage[0].type in types:
            types = [weapon.damage[0].type]
        if not types:
            return []
        parts.append(Damage(dice=found[1].replace(" ", ""), type=types[0] * (len(types) == 1)))
        text = text[found.end() :]
        if text[:1].isdigit() or re.match(r"d\d", text):
            return []
    return parts


def _add_distances(attack: SheetAttack, weapon: SheetAttack | None, notes: str) -> None:
    attack.properties = list(weapon.properties) if weapon else re.findall(PROPERTIES, notes)
    if weapon:
        attack.reach, attack.range, attack.long_range = (
            weapon.reach,
            weapon.range,
            weapon.long_range,
        )
    if found := re.search(r"\b(\d{1,4}) ?/ ?(\d{1,4})\b", f"{notes} {attack.name}"):
        attack.range, attack.long_range = int(found[1]), int(found[2])
    if not weapon and (not attack.range or "thrown" in attack.properties):
        attack.reach = 10 if "reach" in attack.properties else 5


def _is_mastered(weapon: SheetAttack, features: str) -> bool:
    """Whether the text has `Longsword (Sap)` or `Sap (Longsword)`."""
    lines = re.findall(rf"(?i)([\w, ]{{1,30}})\({weapon.mastery}\)", features)
    lines += re.findall(rf"(?i)\b{weapon.mastery} \(([\w, ]{{1,30}})\)", features)
    lines += re.findall(r"(?i)master(?:y|ies) ?[:(-]([^\n]{1,100})", features)
    return any(weapon_named(part) == weapon for line in lines for part in [line, *line.split(",")])
