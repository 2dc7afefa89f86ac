"""Choosing the army that a command is for and the foe that it names, with the usual refusals."""

from rules.commands.parameters import PieceName
from rules.refusals import Illegal
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.state import SkirmishPlanContext
from rules.words import counted

FOE = PieceName("Which foe", which="foe")


def standing_army(context: SkirmishPlanContext, name: str | None) -> Army:
    """The sender's army. A defeated army covers no ground, so not even the GM can use it."""
    army = context.actor(name)
    if army.defeated:
        raise Illegal(f"{army.name} is out of the fight.")
    return army


def steady_army(context: SkirmishPlanContext, name: str | None) -> Army:
    """The sender's army, if it is not running for camp."""
    army = standing_army(context, name)
    running = "and runs for camp when its turn ends"
    context.require(not army.has("routing"), f"{army.name} is routing, {running}. Order `rally`.")
    context.require(
        army.tactic != "retreat", f"{army.name} is retreating, {running}. Order another tactic."
    )
    return army


def foe_named(context: SkirmishPlanContext, army: Army, name: str) -> Army:
    foe = context.known.pieces[name]
    if foe.defeated:
        raise Illegal(f"{name} is out of the fight. Name a foe.")
    if name == army.name:
        raise Illegal(f"{name} cannot target itself. Name a foe.")
    context.require(foe.side != army.side, f"{name} is on {army.name}'s side. Name a foe.")
    return foe


def require_actions(context: SkirmishPlanContext, army: Army, needed: int) -> None:
    left = counted(army.conduct.actions, "action")
    context.require(
        army.conduct.actions >= needed,
        f"That takes {needed} of {army.name}'s actions, and it has {left} left this round.",
    )


def require_standard(context: SkirmishPlanContext, army: Army) -> None:
    context.require(army.has_standard, f"{army.name} has no standard action left this round.")
