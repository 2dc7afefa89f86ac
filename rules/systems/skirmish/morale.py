"""Morale checks, plain and opposed."""

from rules.dice.modifiers import Modifiers
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.state import SkirmishContext
from rules.systems.skirmish.tactics import GETAWAYS, TACTICS
from rules.tactics.bonuses import RollBonus


def with_conditions(modifiers: Modifiers, army: Army, stat: str) -> Modifiers:
    return modifiers + Modifiers(tuple(army.bonuses(stat)))


def roll_bonus(modifiers: Modifiers, army: Army, stat: str) -> RollBonus:
    """For a stat that is rolled, to which conditions can add dice as well as numbers."""
    return RollBonus(with_conditions(modifiers, army, stat), army.bonus_dice(stat))


def morale_of(army: Army, leader: Army | None = None) -> RollBonus:
    """`leader` is the army whose commander gives the order."""
    modifiers = Modifiers().plus(army.morale, "morale")
    if commander := (leader or army).commander:
        modifiers = modifiers.plus(commander.charisma, "charisma")
        modifiers = modifiers.plus(commander.soldier_ranks // 5, "ranks")
    modifiers = modifiers.plus(TACTICS[army.tactic].morale, army.tactic.replace("-", " "))
    return roll_bonus(modifiers, army, "morale")


def morale_for(army: Army, leader: Army, tactic: str, round_: int) -> RollBonus:
    modifiers = morale_of(army, leader)
    if tactic in GETAWAYS:
        modifiers = modifiers.plus(2 * (round_ in army.covered_in), "covering fire")
        modifiers = modifiers.plus(-2 * (round_ in army.shaken_in), "furious charge")
    return modifiers


def check(
    context: SkirmishContext, army: Army, bonus: RollBonus, dc: int, passed: str, failed: str
) -> bool:
    """`passed` and `failed` are words to follow the army's name."""
    _, total, roll = bonus.d20(context)
    text = f"{army.name} {passed if total >= dc else failed}."
    context.say(text, army, roll=roll, against=f"DC {dc}", style="result")
    return total >= dc


def contest(context: SkirmishContext, army: Army, bonus: RollBonus, foe: Army) -> bool:
    """The army under orders rolls first, and wins a tie."""
    _, ours, our_roll = bonus.d20(context)
    _, theirs, their_roll = morale_of(foe).d20(context)
    text = f"{army.name} {'wins' if ours >= theirs else 'loses'} the check against {foe.name}."
    context.say(text, army, foe, roll=f"{our_roll} against {their_roll}", style="result")
    return ours >= theirs
