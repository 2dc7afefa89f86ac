"""What a deed costs: an action, one attack of several, a bonus action, a reaction or a slot."""

from collections.abc import Sequence
from typing import Literal

from rules.systems.fifth.casting import counter_name, is_used_up, slot_levels
from rules.systems.fifth.conditions import READY
from rules.systems.fifth.effects import Deed
from rules.systems.fifth.entries import ANY_SPELL, Part, Routine
from rules.systems.fifth.features import ACTION_SURGE, attacks_per_action
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.state import FifthState, Use
from rules.systems.fifth.weapons import UNARMED, has_property
from rules.words import fold

# sequence: a further attack of the action under way. haste: the extra action of that spell.
# light, nick: the extra attack of a light weapon, with or without a bonus action.
# The next two put right an earlier payment, so that the order of a turn's commands does not matter.
# martial: an Unarmed Strike that was part of the action becomes the bonus action of Martial Arts.
# swap: a Dash, Disengage or Hide that took the bonus action takes the action instead.
# owed: a legendary action that the GM kept back to choose, as the piece's own turn began.
Payment = Literal[
    "action", "sequence", "haste", "bonus_action", "light", "nick", "martial", "swap",
    "reaction", "legendary", "owed", "free",
]  # fmt: skip
# Keys in a piece's `spent`.
LEGENDARY, OWED = "legendary actions", "owed legendary actions"
# Tags in a piece's `used`.
SLOT, MAGIC, HASTE, LIGHT, LEGENDARY_USED = "slot", "magic", "haste", "light", "legendary"
# The piece's action went on something that Haste's extra action could have paid for.
SIMPLE = "simple"
# Its bonus action went on something that its action could have paid for.
QUICK = "quick"
UNARMED_NAMES = (UNARMED, "Grapple", "Shove")


def has_turn(state: FifthState, piece: Combatant) -> bool:
    return state.exploring or piece.name in state.active


def legendary_left(piece: Combatant) -> int:
    return max(0, piece.legendary_actions - piece.spent.get(LEGENDARY, 0))


def is_strike(deed: Deed) -> bool:
    """Whether it can be one of the attacks of the Attack action."""
    return (deed.is_attack and not deed.is_spell) or deed.name in UNARMED_NAMES


def action_payment(piece: Combatant, *, simple: bool = False) -> Payment | None:
    """`simple` is for one attack, Dash, Disengage or Hide."""
    if piece.flagged("action_or_bonus_action") and not piece.bonus_action:
        return None
    if piece.action:
        return "action"
    hasted = piece.flagged("extra_action") and HASTE not in piece.used
    if hasted and (simple or SIMPLE in piece.used):
        return "haste"
    return "martial" if len(piece.attacks_made) == 1 and _martial_strike(piece) else None


def _martial_strike(piece: Combatant) -> str | None:
    """An attack of the action under way that the bonus action could still pay for."""
    able = piece.attacks_made and has_bonus_action(piece) and piece.knows("Martial Arts")
    return next((name for name in piece.attacks_made if able and name in UNARMED_NAMES), None)


def has_readied(piece: Combatant, deed: Deed | None = None) -> bool:
    """Whether what it readied allows this deed, or with none a move. A spell must be named."""
    if (held := piece.held(READY)) is None:
        return False
    if held.deed:
        return deed is not None and deed.name == held.deed
    return deed is None or (deed.cost == "action" and not deed.is_spell)


def has_bonus_action(piece: Combatant) -> bool:
    either = piece.flagged("action_or_bonus_action") and not piece.action
    return bool(piece.bonus_action) and not either and not piece.flagged("no_bonus_action")


def payment_for(state: FifthState, piece: Combatant, deed: Deed) -> Payment | None:
    """How the piece would pay for the deed now, or None if it cannot."""
    if deed.cost == "legendary":
        return _legendary_payment(state, piece, deed)
    if deed.cost == "reaction" or not has_turn(state, piece):
        allowed = deed.cost == "reaction" or has_readied(piece, deed)
        return "reaction" if allowed and piece.can_react else None
    if deed.cost == "bonus_action":
        if has_bonus_action(piece):
            return "bonus_action"
        return "swap" if QUICK in piece.used and action_payment(piece) == "action" else None
    if deed.cost == "free":
        return "free"
    return _action_cost_payment(piece, deed)


def _action_cost_payment(piece: Combatant, deed: Deed) -> Payment | None:
    if piece.attacks_made and _continues(piece, deed):
        return "sequence"
    if deed.is_spell and MAGIC in piece.used and ACTION_SURGE in piece.used:
        return None
    if _is_off_hand(piece, deed) and _nicks(piece, deed):
        return "nick"
    if payment := action_payment(piece, simple=is_strike(deed)):
        return payment
    if not has_bonus_action(piece):
        return None
    if _is_off_hand(piece, deed):
        return "light"
    if deed.name in UNARMED_NAMES and piece.knows("Martial Arts"):
        return "bonus_action"
    return "martial" if is_strike(deed) and _martial_strike(piece) else None


def _legendary_payment(state: FifthState, piece: Combatant, deed: Deed) -> Payment | None:
    untouched = has_turn(state, piece) and piece.action and not piece.moved
    if untouched and piece.spent.get(OWED, 0) >= deed.legendary_cost:
        return "owed"
    fresh = not has_turn(state, piece) and LEGENDARY_USED not in piece.used
    return "legendary" if fresh and legendary_left(piece) >= deed.legendary_cost else None


def routine_entry(deed: Deed) -> str:
    """How it is listed in `attacks_made`. A spell has a star before its name."""
    return "*" * deed.is_spell + deed.name


def _continues(piece: Combatant, deed: Deed) -> bool:
    made = [*piece.attacks_made, routine_entry(deed)]
    if piece.multiattack:
        return any(fits_routine(routine, made) for routine in piece.multiattack)
    return is_strike(deed) and len(made) <= attacks_per_action(piece) and not _unloaded(piece, deed)


def _unloaded(piece: Combatant, deed: Deed) -> bool:
    fired = deed.name in piece.attacks_made and not piece.knows("Crossbow Expert")
    return fired and has_property(piece, deed, "loading")


def fits_routine(routine: Routine, made: Sequence[str]) -> bool:
    """Whether each of these uses can be given a place of its own in the routine."""
    places = [part for part in routine.parts for _ in range(part.count)]
    holders: dict[int, str] = {}

    def place(entry: str, tried: set[int]) -> bool:
        for index, part in enumerate(places):
            if index not in tried and _allows(part, entry):
                tried.add(index)
                if index not in holders or place(holders[index], tried):
                    holders[index] = entry
                    return True
        return False

    return all(place(entry, set()) for entry in made)


def _allows(part: Part, entry: str) -> bool:
    any_spell = entry.startswith("*") and ANY_SPELL in part.names
    return any_spell or fold(entry.removeprefix("*")) in map(fold, part.names)


def _light_weapons_used(piece: Combatant) -> list[Deed]:
    return [deed for deed in piece.attacks if f"{LIGHT} {deed.name}" in piece.used]


def _is_off_hand(piece: Combatant, deed: Deed) -> bool:
    """Two of one weapon are two entries on the sheet, like Dagger and Second Dagger."""
    others = any(other.name != deed.name for other in _light_weapons_used(piece))
    return others and LIGHT not in piece.used and has_property(piece, deed, "light")


def _nicks(piece: Combatant, deed: Deed) -> bool:
    return any(each.mastery == "nick" for each in (deed, *_light_weapons_used(piece)))


def shortage(state: FifthState, piece: Combatant, use: Use) -> str | None:
    """Why the piece cannot afford the deed, as a sentence."""
    deed, name = use.deed, piece.name
    if piece.incapacitated:
        return f"{name} is incapacitated, and cannot act."
    if deed.is_spell and piece.has("raging"):
        return f"{name} cannot cast spells while raging."
    if use.amount and not use.again and is_used_up(piece, deed):
        when = "recharges on a d6 at the start of its turn" if deed.recharge else "is used up"
        return f"{name}'s {deed.name} {when}."
    if deed.once_a_round and piece.spent.get(round_counter(deed)):
        return f"{name} cannot use {deed.name} again until its next turn starts."
    if use.slot and use.slot not in slot_levels(piece, use.slot):
        return f"{name} has no level {use.slot} slot left."
    if use.slot and SLOT in piece.used:
        return f"{name} has already spent a slot this turn. A cantrip needs none."
    return None if payment_for(state, piece, deed) else _lack(state, piece, deed)


def _lack(state: FifthState, piece: Combatant, deed: Deed) -> str:
    name = piece.name
    if deed.cost == "legendary" and legendary_left(piece) >= deed.legendary_cost:
        return f"{name} can take one legendary action after each turn of another piece."
    if deed.cost == "legendary":
        return f"{name} has too few legendary actions left this round."
    if deed.cost != "reaction" and not has_turn(state, piece) and (held := piece.held(READY)):
        readied = held.deed or "an action with no spell"
        if not has_readied(piece, deed):
            return f"{name} readied {readied}, so it cannot use {deed.name} now."
    if deed.cost == "reaction" or not has_turn(state, piece):
        return f"{name} cannot take a reaction for that now."
    if deed.cost == "bonus_action":
        return f"{name} has no bonus action left this turn."
    if piece.action and deed.is_spell:
        return "The extra action of Action Surge cannot cast a second spell."
    if piece.attacks_made and piece.multiattack:
        routines = ", or ".join(routine.line() for routine in piece.multiattack)
        return f"{name} has no {deed.name} left this turn. Its multiattack is {routines}."
    if len(piece.attacks_made) < attacks_per_action(piece) and _unloaded(piece, deed):
        return f"{deed.name} has to be loaded, so it fires once in an action. Use another weapon."
    return f"{name} has no action left this turn."


def round_counter(deed: Deed) -> str:
    return f"this round: {deed.name}"


def pay(piece: Combatant, use: Use, payment: Payment | None) -> None:
    """With no `payment`, the GM has waived the cost in actions."""
    deed = use.deed
    spend(piece, payment, simple=is_strike(deed) and deed.cost == "action")
    if payment in ("owed", "legendary"):
        piece.spent.pop(OWED, None)
    if payment == "legendary":
        piece.spent[LEGENDARY] = piece.spent.get(LEGENDARY, 0) + deed.legendary_cost
    opens = payment in ("action", "martial") and (is_strike(deed) or piece.multiattack)
    if opens or payment == "sequence":
        piece.attacks_made.append(routine_entry(deed))
    if (opens or payment in ("sequence", "haste")) and has_property(piece, deed, "light"):
        note_use(piece, f"{LIGHT} {deed.name}")
    if payment in ("action", "haste", "martial") and deed.is_spell:
        note_use(piece, MAGIC)
    if deed.name == ACTION_SURGE:
        piece.action = min(9, piece.action + 1)
        note_use(piece, ACTION_SURGE)
    if deed.once_a_round:
        piece.spent[round_counter(deed)] = 1
    if not use.again and (deed.uses or deed.recharge):
        count_use(piece, counter_name(deed), use.amount)
    if use.slot and use.slot in slot_levels(piece, use.slot):
        piece.slots[use.slot - 1] -= 1
        note_use(piece, SLOT)


def spend(piece: Combatant, payment: Payment | None, *, simple: bool = False) -> None:
    if payment in ("action", "haste", "sequence"):
        piece.used = [tag for tag in piece.used if tag != SIMPLE]
    if payment in ("action", "haste", "swap"):
        piece.attacks_made = []
    if payment == "martial" and (strike := _martial_strike(piece)):
        piece.attacks_made.remove(strike)
    if payment == "swap":
        piece.action -= 1
        piece.used.remove(QUICK)
    if payment == "bonus_action" and simple:
        note_use(piece, QUICK)
    if payment == "action":
        piece.action -= 1
        piece.used += [SIMPLE] * simple
    piece.bonus_action -= payment in ("bonus_action", "light", "martial")
    piece.reaction -= payment == "reaction"
    tags = {"haste": HASTE, "light": LIGHT, "nick": LIGHT, "legendary": LEGENDARY_USED}
    if payment in tags:
        note_use(piece, tags[payment])


def count_use(piece: Combatant, counter: str, amount: int = 1) -> None:
    piece.spent[counter] = min(9999, piece.spent.get(counter, 0) + amount)


def note_use(piece: Combatant, tag: str) -> None:
    if tag not in piece.used:
        piece.used.append(tag)
