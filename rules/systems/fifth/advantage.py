"""An attack roll: its bonus, its sources of advantage and disadvantage, and the AC to meet."""

from rules.dice.modifiers import Modifiers
from rules.geometry.cells import CELL_FEET
from rules.systems.fifth.battlefield import FifthBattlefield, melee_reach
from rules.systems.fifth.conditions import DEFENCELESS, Held
from rules.systems.fifth.effects import Deed
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.requirements import holds
from rules.systems.fifth.rolls import D20Test, asked_for, d20_bonus, is_dodging, leanings
from rules.systems.fifth.state import RollMode
from rules.systems.fifth.terms import ABILITIES
from rules.systems.fifth.weapons import weapon_ability

# A heavy weapon needs this score.
HEAVY = 13


def is_ranged(
    battlefield: FifthBattlefield, user: Combatant, deed: Deed, target: Combatant
) -> bool:
    """A weapon that can be thrown is swung if the target is in reach."""
    if deed.zone or deed.range is None:
        return False
    return not (melee_reach(deed) and battlefield.in_reach(user, target, melee_reach(deed)))


def attack_test(
    battlefield: FifthBattlefield,
    user: Combatant,
    deed: Deed,
    target: Combatant,
    roll: RollMode | None = None,
) -> D20Test:
    rolls = ["attack"] + [f"{weapon_ability(user, deed)} attack"] * (not deed.is_spell)
    good, bad = leanings(user, *rolls)
    _from_target(battlefield, user, target, good, bad)
    _from_position(battlefield, user, deed, target, good, bad)
    bad += ["frightened"] * battlefield.is_afraid(user)
    grapplers = {held.source for held in user.conditions if "grappled" in held.names}
    bad += ["grappled"] * bool(grapplers and target.name not in grapplers)
    bad += ["heavy weapon"] * _is_too_heavy(user, deed)
    if deed.advantage_if and holds(deed.advantage_if, battlefield, user, target):
        good.append(deed.name)
    asked_for(roll, good, bad)
    return D20Test(d20_bonus(user, deed.bonus or 0, rolls), good, bad)


def _is_too_heavy(user: Combatant, deed: Deed) -> bool:
    """A sheet that gives no scores is taken to be strong enough for its own weapons."""
    if "heavy" not in deed.properties or all(getattr(user, name) == 10 for name in ABILITIES):
        return False
    return (user.str if melee_reach(deed) else user.dex) < HEAVY


def applies_to(battlefield: FifthBattlefield, held: Held, attacker: Combatant) -> bool:
    """Whether a target's condition bears on this attacker's rolls."""
    if held.rule.only_for is None:
        return True
    if held.rule.only_for == "user":
        return held.source == attacker.name
    source = battlefield.pieces.get(held.source or "")
    return source is not None and source.side == attacker.side and source is not attacker


def _from_target(
    battlefield: FifthBattlefield,
    user: Combatant,
    target: Combatant,
    good: list[str],
    bad: list[str],
) -> None:
    unseen = battlefield.why_unseen(user, target)
    for status, held in target.statuses():
        if held and not applies_to(battlefield, held, user):
            continue
        # An outline helps only those who can see it, and a blur fools only ordinary eyes.
        if "attacked" in status.advantage and not (unseen and "never_invisible" in status.flags):
            good.append(f"{status.name} target")
        if "attacked" in status.disadvantage and not battlefield.senses(user, target.place):
            bad.append(f"{status.name} target")
    if unseen:
        bad.append("blinded" if unseen == "blinded" else "unseen target")
    unaware = battlefield.why_unseen(target, user)
    if unaware not in (None, "unaware"):
        good.append("blinded target" if unaware == "blinded" else "unseen attacker")
    if is_dodging(target) and not unaware:
        bad.append("dodging target")
    if target.has("prone"):
        (good if battlefield.in_reach(user, target, CELL_FEET) else bad).append("prone target")


def _from_position(
    battlefield: FifthBattlefield,
    user: Combatant,
    deed: Deed,
    target: Combatant,
    good: list[str],
    bad: list[str],
) -> None:
    if is_ranged(battlefield, user, deed, target):
        far = user.at and deed.long_range and battlefield.distance(user, target) > (deed.range or 0)
        foes = (other for other in battlefield.next_to(user) if other.side != user.side)
        bad += ["long range"] * bool(far)
        bad += ["foe within 5 ft"] * any(battlefield.sees(foe, user) for foe in foes)
    elif battlefield.state.options.flanking and battlefield.flanks(user, target):
        good.append("flanking")
    if user.knows("Pack Tactics") and has_ally_beside(battlefield, user, target):
        good.append("Pack Tactics")


def has_ally_beside(battlefield: FifthBattlefield, user: Combatant, target: Combatant) -> bool:
    beside = battlefield.next_to(target)
    return any(other.side == user.side and other.name != user.name for other in beside)


def armor_class(target: Combatant, cover: int = 0) -> Modifiers:
    bonuses = Modifiers(tuple(part for part in target.bonuses("ac") if part[0]))
    return (Modifiers(((target.base_ac, ""),)) + bonuses).plus(cover, "cover")


def armor_class_against(
    battlefield: FifthBattlefield, user: Combatant, deed: Deed, target: Combatant
) -> Modifiers:
    """A conjured weapon strikes from beside its target, so the map gives no cover from it."""
    return armor_class(target, battlefield.cover(None if deed.zone else user.place, target))


def hits(face: int, total: int, ac: int) -> bool:
    return face == 20 or (face != 1 and total >= ac)


def always_critical(battlefield: FifthBattlefield, user: Combatant, target: Combatant) -> bool:
    return any(map(target.has, DEFENCELESS)) and battlefield.in_reach(user, target, CELL_FEET)
