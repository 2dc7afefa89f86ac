"""What a piece attacks with, and the ability that each attack uses."""

from functools import lru_cache

from rules.systems.fifth.battlefield import melee_reach
from rules.systems.fifth.bestiary.weapons import find_weapon, weapon_traits
from rules.systems.fifth.effects import Deed, Effect, Requirement, Save, Status
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.terms import SIZES, Ability, Property
from rules.words import fold

UNARMED = "Unarmed Strike"


def has_property(piece: Combatant, deed: Deed, wanted: Property) -> bool:
    """A monster's stat block already says all that it can do with its weapons."""
    if deed.properties or piece.monster or deed.is_spell:
        return wanted in deed.properties
    return wanted in _usual_properties(deed.name)


@lru_cache(maxsize=256)
def _usual_properties(name: str) -> tuple[Property, ...]:
    """Those of the weapon that the name is, or has in it, like `Second Dagger`."""
    weapon = next(filter(None, map(find_weapon, [name, *name.split()])), None)
    return tuple(weapon_traits(weapon)["properties"]) if weapon else ()


def is_weapon(deed: Deed) -> bool:
    return deed.is_attack and not deed.is_spell and deed.name != UNARMED


def weapon_ability(piece: Combatant, deed: Deed) -> Ability:
    if deed.ability:
        return deed.ability
    agile = has_property(piece, deed, "finesse") or (
        piece.knows("Martial Arts") and (deed.name == UNARMED or has_property(piece, deed, "monk"))
    )
    if agile:
        return "dex" if piece.dex > piece.str else "str"
    return "str" if melee_reach(deed) or "thrown" in deed.properties else "dex"


def unarmed_strike(piece: Combatant) -> Deed:
    own = next((deed for deed in piece.attacks if fold(deed.name) == fold(UNARMED)), None)
    if own:
        return own
    modifier, die = _unarmed_modifier(piece), piece.martial_arts_die
    damage = f"{die}{modifier:+}" if die else str(max(0, 1 + modifier))
    bonus = modifier + piece.proficiency_bonus
    return Deed(name=UNARMED, bonus=bonus, damage=f"{damage} bludgeoning")


def _unarmed_modifier(piece: Combatant) -> int:
    agile = piece.knows("Martial Arts") and piece.dex > piece.str
    return piece.modifier("dex" if agile else "str")


def unarmed_option(piece: Combatant, name: str, effect: Effect) -> Deed:
    """A grapple or a shove."""
    dc = max(1, 8 + _unarmed_modifier(piece) + piece.proficiency_bonus)
    largest = SIZES[min(piece.size_rank + 1, len(SIZES) - 1)]
    save = Save(ability="str", or_ability="dex", dc=dc, ignores_cover=True)
    return Deed(
        name=name, reach=5, save=save, only=Requirement(max_size=largest), effects=(effect,)
    )


def grapple(piece: Combatant) -> Deed:
    return unarmed_option(piece, "Grapple", Effect(status=Status(name="grappled", escape_dc=0)))


def shove(piece: Combatant, *, prone: bool) -> Deed:
    effect = Effect(status=Status(name="prone")) if prone else Effect(push=5)
    return unarmed_option(piece, "Shove", effect)
