"""The source's weapons, by name."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import get_args

from rules.dice.notation import read_dice
from rules.refusals import Unreadable
from rules.systems.fifth.bestiary import srd
from rules.systems.fifth.bestiary.records import WeaponRecord
from rules.systems.fifth.bestiary.wording import Fields, find
from rules.systems.fifth.terms import Property
from rules.words import fold, quoted

# An attack with no other fields stands for the weapon of its name.
BARE = {"name", "mastery", "cost"}
# Like `Longsword (two-handed)`, for a versatile weapon's larger die.
TWO_HANDED = r" ?\(?(?:two handed|2h)\)?$"


def find_weapon(name: str) -> WeaponRecord | None:
    """The order of the words is free, since sheets write `Crossbow, light`."""
    words = sorted(re.findall(r"\w+", re.sub(TWO_HANDED, "", fold(name))))
    return next((w for w in srd.weapons().values() if sorted(fold(w.name).split()) == words), None)


def split_weapons(line: str) -> list[str]:
    """`Longsword, Dagger` is two weapons. Any other line is one attack."""
    names = [name.strip() for name in line.split(",")]
    return names if all(map(find_weapon, names)) else [line]


def weapon_traits(weapon: WeaponRecord) -> Fields:
    """Its reach, range and properties, which do not depend on who holds it."""
    words = [each.split()[0].lower() for each in weapon.properties]
    melee = weapon.kind == "Melee"
    if melee and (weapon.category == "Simple" or "light" in words):
        words.append("monk")
    fields: Fields = {"properties": [word for word in words if word in get_args(Property)]}
    if melee:
        fields["reach"] = 10 if "reach" in words else 5
    if found := find(r"Range (\d+)/(\d+)", " ".join(weapon.properties)):
        fields |= {"range": int(found[1]), "long_range": int(found[2])}
    return fields


def with_weapon_traits(attack: Fields) -> Fields:
    """Adds what an attack that is named after a weapon does not say about itself."""
    weapon = find_weapon(attack["name"])
    if weapon is None and attack.keys() <= BARE:
        near = get_close_matches(attack["name"].title(), srd.weapons(), n=1)
        advice = f"Did you mean {near[0]}?" if near else "Give its figures, like `Claw +4 1d6+2`."
        raise Unreadable(f"There is no weapon called {quoted(attack['name'])}. {advice}")
    if weapon is None or "bonus" not in attack:
        return attack
    traits = weapon_traits(weapon)
    if attack.keys() & {"reach", "range"}:
        traits = {"properties": traits["properties"]}
    return traits | attack


def wielded(
    name: str,
    modifiers: Mapping[str, int],
    proficiency: int,
    *,
    mastery: bool,
    monk_die: str | None = None,
) -> Fields | None:
    """The attack of a creature that is proficient with the weapon of that name, if there is one.

    `monk_die` is its Martial Arts die.
    """
    weapon = find_weapon(name)
    if weapon is None:
        return None
    traits = weapon_traits(weapon)
    usual = "str" if weapon.kind == "Melee" else "dex"
    monk_die = monk_die if "monk" in traits["properties"] else None
    choices = (usual, "str", "dex") if monk_die or "finesse" in traits["properties"] else (usual,)
    ability = max(choices, key=modifiers.__getitem__)
    versatile = find(r"Versatile \((\w+)\)", " ".join(weapon.properties))
    dice = versatile[1] if versatile and find(TWO_HANDED, fold(name)) else weapon.damage_dice
    dice = max(dice, monk_die or dice, key=lambda text: read_dice(text).maximum)
    # A blowgun's fixed damage takes no modifier.
    added = f"{modifiers[ability]:+}" if modifiers[ability] and "d" in dice else ""
    return traits | {
        "bonus": modifiers[ability] + proficiency,
        "damage": f"{dice}{added} {weapon.damage_type.lower()}",
        "ability": ability,
        "mastery": weapon.mastery.lower() if mastery else None,
    }


def describe_weapon(weapon: WeaponRecord) -> str:
    return (
        f"{weapon.name}: {weapon.category.lower()} {weapon.kind.lower()} weapon, "
        f"{weapon.damage_dice} {weapon.damage_type.lower()}. "
        f"Properties: {', '.join(weapon.properties) or 'none'}. Mastery: {weapon.mastery}."
    )
