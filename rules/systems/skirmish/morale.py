"""Morale checks, plain and opposed."""

from rules.dice.modifiers import Modifiers
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.state import SkirmishContext
from rules.systems.skirmish.tactics import GETAWAYS, TACTICS

FACES = range(1, 21)


def with_conditions(modifiers: Modifiers, army: Army, stat: str) -> Modifiers:
    return modifiers + Modifiers(tuple(army.bonuses(stat)))


def morale_of(army: Army, leader: Army | None = None) -> Modifiers:
    """`leader` is the army whose commander gives the order."""
    modifiers = Modifiers().plus(army.morale, "morale")
    if commander := (leader or army).commander:
        modifiers = modifiers.plus(commander.charisma, "charisma")
        modifiers = modifiers.plus(commander.soldier_ranks // 5, "ranks")
    modifiers = modifiers.plus(TACTICS[army.tactic].morale, army.tactic.replace("-", " "))
    return with_conditions(modifiers, army, "morale")


def morale_for(army: Army, leader: Army, tactic: str, round_: int) -> Modifiers:
    modifiers = morale_of(army, leader)
    if tactic in GETAWAYS:
        modifiers = modifiers.plus(2 * (round_ in army.covered_in), "covering fire")
        modifiers = modifiers.plus(-2 * (round_ in army.shaken_in), "furious charge")
    return modifiers


def chance_to_meet(bonus: int, target: int) -> float:
    return sum(face + bonus >= target for face in FACES) / len(FACES)


def chance_to_win(bonus: int, against: int) -> float:
    return sum(chance_to_meet(bonus, face + against) for face in FACES) / len(FACES)


def check(
    context: SkirmishContext, army: Army, bonus: Modifiers, dc: int, passed: str, failed: str
) -> bool:
    """`passed` and `failed` are words to follow the army's name."""
    _, total, roll = context.d20(bonus)
    text = f"{army.name} {passed if total >= dc else failed}."
    context.say(text, army, roll=roll, against=f"DC {dc}", style="result")
    return total >= dc


def contest(context: SkirmishContext, army: Army, bonus: Modifiers, foe: Army) -> bool:
    """The army under orders rolls first, and wins a tie."""
    _, ours, our_roll = context.d20(bonus)
    _, theirs, their_roll = context.d20(morale_of(foe))
    text = f"{army.name} {'wins' if ours >= theirs else 'loses'} the check against {foe.name}."
    context.say(text, army, foe, roll=f"{our_roll} against {their_roll}", style="result")
    return ours >= theirs
