"""What a deed brings to one target: its effects, and its damage with every addition."""

from rules.systems.fifth.advantage import has_ally_beside
from rules.systems.fifth.battlefield import FifthBattlefield, melee_reach
from rules.systems.fifth.damage import Part, parts_of, typed
from rules.systems.fifth.effects import Deed, Duration, Effect, Save, Status
from rules.systems.fifth.features import sneak_attack_dice
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.requirements import holds
from rules.systems.fifth.state import RollMode, Use
from rules.systems.fifth.weapons import has_property, is_weapon, weapon_ability

SNEAK_ATTACK = "Sneak Attack"
MASTERY_HELP = {
    "cleave": "Once a turn, a melee hit also attacks a foe beside the target, with no modifier",
    "graze": "A miss still deals your ability modifier",
    "nick": "The extra attack of a light weapon needs no bonus action",
    "push": "A hit pushes a large or smaller target 10 ft",
    "sap": "The target's next attack has disadvantage, until your next turn",
    "slow": "A damaging hit takes 10 ft off its speed, until your next turn",
    "topple": "After a hit, the target makes a Constitution save or falls prone",
    "vex": "After a damaging hit, your next attack on it has advantage",
}
SAPPED = Status(name="sapped", duration=Duration(), disadvantage=("attack",), ends_on=("attack",))
SLOWED = Status(name="slowed", duration=Duration(), bonuses={"speed": -10})
VEXED = Status(
    name="vexed",
    duration=Duration(edge="end"),
    advantage=("attacked",),
    only_for="user",
    ends_on=("attacked",),
)


def effects_on(
    battlefield: FifthBattlefield,
    user: Combatant,
    deed: Deed,
    target: Combatant,
    mode: RollMode | None = None,
) -> list[Effect]:
    """Those of the deed's effects whose requirements hold."""
    advantage = mode == "advantage"
    return [
        e for e in deed.effects if holds(e.when, battlefield, user, target, advantage=advantage)
    ]


def own_damage(deed: Deed, effects: list[Effect]) -> list[Part]:
    """The deed's damage with that of its effects, apart from any that have their own save."""
    return damage_with(deed.damage, effects)


def damage_with(dice: str | None, effects: list[Effect]) -> list[Part]:
    certain = [effect for effect in effects if effect.damage and not effect.save]
    main = next((effect.damage for effect in certain if effect.instead), dice)
    texts = [main, *(effect.damage for effect in certain if not effect.instead)]
    return typed([part for text in texts if text for part in parts_of(text)])


def hit_damage(
    battlefield: FifthBattlefield,
    user: Combatant,
    use: Use,
    target: Combatant,
    mode: RollMode | None,
    smite: int = 0,
) -> list[Part]:
    """All that a hit deals, before a critical doubles its dice. `smite` is a slot's level."""
    deed = use.deed
    parts = own_damage(deed, effects_on(battlefield, user, deed, target, mode))
    if not deed.is_attack:
        return parts
    extras: list[tuple[str, str]] = []
    if parts:
        ability = weapon_ability(user, deed)
        keeps_modifier = use.extra == "light" and user.knows("Two-Weapon Fighting")
        if use.extra and not keeps_modifier and user.modifier(ability) > 0:
            extras.append((f"-{user.modifier(ability)}", "no modifier"))
        for stat in ["damage"] + [f"{ability} damage"] * (not deed.is_spell):
            extras += [(str(amount), name) for amount, name in user.bonuses(stat) if amount]
            extras += user.bonus_dice(stat)
    if parts and sneak_attacks(battlefield, user, deed, target, mode):
        extras.append((sneak_attack_dice(user), SNEAK_ATTACK))
    for held in user.conditions if is_weapon(deed) else ():
        extras += [(held.rule.weapon_damage or "", held.deed or held.name)]
    for held in target.conditions:
        marked = held.source == user.name and held.rule.marked_damage
        extras += [(marked or "", held.deed or held.name)]
    if smite:
        count = 1 + smite + target.is_a(("fiend", "undead"))
        extras.append((f"{count}d8 radiant", "Divine Smite"))
    added = (part for text, source in extras if text for part in parts_of(text, source))
    return typed([*parts, *added])


def sneak_attacks(
    battlefield: FifthBattlefield,
    user: Combatant,
    deed: Deed,
    target: Combatant,
    mode: RollMode | None,
) -> bool:
    if not user.knows(SNEAK_ATTACK) or SNEAK_ATTACK in user.used or not is_weapon(deed):
        return False
    if melee_reach(deed) and not has_property(user, deed, "finesse"):
        return False
    return mode == "advantage" or (mode is None and has_ally_beside(battlefield, user, target))


def graze_damage(user: Combatant, deed: Deed) -> list[Part]:
    modifier = user.modifier(weapon_ability(user, deed))
    if deed.mastery != "graze" or not deed.damage or modifier <= 0:
        return []
    return [Part(parts_of(deed.damage)[0].kind, modifier)]


def mastery_effect(user: Combatant, deed: Deed, *, damaged: bool) -> Effect | None:
    """Push and Cleave are choices, so they are offered instead."""
    if deed.mastery == "topple":
        dc = max(1, 8 + user.modifier(weapon_ability(user, deed)) + user.proficiency_bonus)
        return Effect(save=Save(ability="con", dc=dc), status=Status(name="prone"))
    statuses = {"sap": SAPPED} | ({"slow": SLOWED, "vex": VEXED} if damaged else {})
    status = statuses.get(deed.mastery or "")
    return Effect(status=status) if status else None
