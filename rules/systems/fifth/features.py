"""Class features and traits: their figures by level, and the deeds of those that are used."""

import re

from rules.systems.fifth.effects import Deed, Duration, Effect, Status
from rules.systems.fifth.piece import Combatant, split_feature
from rules.systems.fifth.terms import DAMAGE_TYPES, steps_reached
from rules.words import fold

POTION, LAY_ON_HANDS, INSPIRATION = "Potion of Healing", "Lay On Hands", "Bardic Inspiration"
RAGE, SECOND_WIND, ACTION_SURGE = "Rage", "Second Wind", "Action Surge"
RECKLESS, LEGENDARY_RESISTANCE = "Reckless Attack", "Legendary Resistance"
EXTRA_ATTACKS = {"Extra Attack": 2, "Two Extra Attacks": 3, "Three Extra Attacks": 4}
UNTIL_NEXT_TURN_ENDS = Duration(edge="end")

# Every feature that the rules act on, with its line of help.
FEATURES = {
    ACTION_SURGE: "`/5e use`: one more action this turn, but not a second spell",
    INSPIRATION: "`/5e use`, bonus action: an ally gets a die, offered when it could save a roll",
    "Cunning Action": "Dash, Disengage or Hide as a bonus action",
    "Evasion": "A Dexterity save for half takes none on a success, and half on a failure",
    "Extra Attack": "Two attacks for one action",
    "Two Extra Attacks": "Three attacks for one action",
    "Three Extra Attacks": "Four attacks for one action",
    "Flyby": "Flying out of reach provokes nobody",
    LAY_ON_HANDS: "`/5e use`, bonus action: heals by touch from a pool of 5 for each level",
    LEGENDARY_RESISTANCE: "Offers to turn a failed save into a success, 3 times or as numbered",
    "Magic Resistance": "Advantage on saves against spells and other magical effects",
    "Martial Arts": "Dexterity and a better die for fists and monk weapons, and a bonus strike",
    "Nimble Escape": "Disengage or Hide as a bonus action",
    "Pack Tactics": "Advantage on a target that an able ally is next to",
    POTION: "`/5e use`, bonus action: heals 2d4+2 by touch. A number says how many are carried",
    RAGE: "`/5e use`, bonus action: more Strength damage, and half damage from weapons",
    RECKLESS: "`/5e use` before attacking: advantage on Strength attacks, and for foes against you",
    "Regeneration": "`Regeneration 10 (acid, fire)` heals each turn, unless those types hurt it",
    SECOND_WIND: "`/5e use`, bonus action: regain 1d10 plus your level, or a written `(+3)`",
    "Sneak Attack": "Extra dice once a turn, with advantage or with an ally next to the target",
    "Two-Weapon Fighting": "The extra attack of a light weapon keeps its damage modifier",
    "Uncanny Dodge": "A reaction halves the damage of a hit from a foe that you see",
    "Weapon Mastery": "A weapon that is given by its name alone gets its mastery",
    "Pact Magic": "Your slots come back on a short rest",
    "Trance": "Sleep has no effect on you",
    "Undead Fortitude": "A Constitution save leaves it at 1 hit point, unless radiant or critical",
}


def amount(piece: Combatant, feature: str, usual: int) -> int:
    """The number after the feature's name on the sheet, or else the usual one."""
    found = re.search(r"(?<![\dd+])\d{1,3}(?![\dd])", piece.feature(feature) or "")
    return int(found[0]) if found else usual


def added(piece: Combatant, feature: str, usual: int) -> int:
    """The number after a plus, as in `Rage 3 (+2)`, or else the usual one."""
    found = re.search(r"\+(\d{1,2})\b", piece.feature(feature) or "")
    return int(found[1]) if found else usual


def attacks_per_action(piece: Combatant) -> int:
    counts = (count for name, count in EXTRA_ATTACKS.items() if piece.knows(name))
    return max([piece.attacks_per_action, *counts])


def sneak_attack_dice(piece: Combatant) -> str:
    return piece.feature_dice("Sneak Attack", f"{(piece.level + 1) // 2}d6")


def legendary_resistances(piece: Combatant) -> int:
    """How many it has left."""
    full = amount(piece, LEGENDARY_RESISTANCE, 3) if piece.knows(LEGENDARY_RESISTANCE) else 0
    return max(0, full - piece.spent.get(LEGENDARY_RESISTANCE, 0))


def stops_regeneration(piece: Combatant) -> list[str]:
    """The types of damage that do. A piece that has some also regenerates from 0 hit points."""
    return [kind for kind in DAMAGE_TYPES if kind in fold(piece.feature("Regeneration") or "")]


def bonus_action_options(piece: Combatant) -> tuple[str, ...]:
    if piece.knows("Cunning Action"):
        return "dash", "disengage", "hide"
    return ("disengage", "hide") if piece.knows("Nimble Escape") else ()


def not_automated(features: list[str]) -> list[str]:
    """The names of those that the rules do not act on."""
    known = {*map(fold, FEATURES), ""}
    names = dict.fromkeys(split_feature(text)[0] for text in features)
    return [name for name in names if fold(name) not in known]


def feature_deeds(piece: Combatant) -> list[Deed]:
    """The features that `use` can start. One that the rules do not know is left to the GM."""
    known = {fold(name): name for name in FEATURES}
    deeds: list[Deed] = []
    for name in dict.fromkeys(split_feature(text)[0] for text in piece.features):
        if fold(name) in known:
            deeds += filter(None, [_deed(piece, known[fold(name)])])
        elif name.strip():
            deeds.append(Deed(name=name[:32], cost="free", note="all that it costs and does."))
    return deeds


def _deed(piece: Combatant, name: str) -> Deed | None:
    level = piece.level

    def limited(uses: int) -> Deed:
        return Deed(name=name, cost="bonus_action", uses=max(1, amount(piece, name, uses)))

    def giving(status: Status) -> tuple[Effect, ...]:
        return (Effect(status=status),)

    changes: dict[str, object]
    if name == SECOND_WIND:
        deed = limited(2 + steps_reached(level, 4, 10))
        changes = {"heal": f"1d10+{added(piece, name, level)}"}
    elif name == POTION:
        deed, changes = limited(1), {"heal": "2d4+2", "reach": 5}
    elif name == LAY_ON_HANDS:
        deed, changes = limited(5 * level), {"heal": "1", "reach": 5}
    elif name == ACTION_SURGE:
        deed = limited(1 + (level >= 17))
        changes = {"cost": "free", "short_rest": True, "once_a_round": True}
    elif name == RAGE:
        deed = limited(2 + steps_reached(level, 3, 6, 12, 17))
        changes = {"effects": giving(_raging(added(piece, name, 2 + steps_reached(level, 9, 16))))}
    elif name == INSPIRATION:
        die = piece.feature_dice(name, f"1d{6 + 2 * steps_reached(level, 5, 10, 15)}")
        dice = {"inspiration": "+1d" + die.partition("d")[2]}
        status = Status(name="inspired", dice=dice, duration=Duration(rounds=600))
        deed = limited(piece.modifier("cha"))
        # A bard's die grows at the same level as its uses start to return on a short rest.
        changes = {"range": 60, "effects": giving(status), "short_rest": not die.endswith("d6")}
    elif name == RECKLESS:
        status = Status(name="reckless", advantage=("str attack", "attacked"), duration=Duration())
        deed, changes = Deed(name=name, cost="free"), {"effects": giving(status)}
    else:
        return None
    return deed.model_copy(update=changes)


def _raging(damage: int) -> Status:
    return Status(
        name="raging",
        duration=UNTIL_NEXT_TURN_ENDS,
        advantage=("str check", "str save"),
        resist=("bludgeoning", "piercing", "slashing"),
        bonuses={"str damage": damage},
    )
