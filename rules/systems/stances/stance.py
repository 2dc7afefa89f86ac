"""Changing stance: once a round, by saying so or by choosing an action that needs another."""

from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import StancesContext
from rules.systems.stances.tables import STANCES, Stance
from rules.words import listed


def stance_for(
    battlefield: KnownBattlefield, hero: Combatant, allowed: tuple[Stance, ...], doing: str
) -> Stance:
    """The hero's own stance if it is allowed, and otherwise the nearest that is."""
    here = STANCES.index(hero.stance)
    stance = min(allowed, key=lambda other: abs(STANCES.index(other) - here))
    if stance != hero.stance:
        needs = listed((each.title() for each in allowed), "or")
        battlefield.require(
            not hero.spent.stance,
            f"{doing} needs the {needs} stance, and {hero.name} is in {hero.stance.title()} for "
            "the rest of this round.",
        )
        battlefield.require(
            not hero.spent.stance_kept,
            f"{doing} needs the {needs} stance, and {hero.name} chose to keep "
            f"{hero.stance.title()}. Change with `stance {stance}` first.",
        )
    check_stance(battlefield, hero, stance)
    return stance


def check_stance(battlefield: KnownBattlefield, hero: Combatant, stance: Stance) -> None:
    state = battlefield.state
    if stance == "rearward":
        if objection := battlefield.rearward_objection(hero):
            otherwise = "" if hero.spent.stance else ", or take a close `stance`"
            battlefield.require(False, f"{objection} Move away{otherwise}.")
    elif hero.absence:
        battlefield.require(
            state.round >= hero.absence.fights,
            f"Having fled, {hero.name} can only fight from Rearward before round "
            f"{hero.absence.fights}.",
        )
    if ward := state.effect("protecting", hero):
        battlefield.require(
            stance == "defensive", f"{hero.name} stays Defensive while {ward.other} is in danger."
        )


def take_stance(context: StancesContext, hero: Combatant, stance: Stance) -> None:
    """Fixes it for the round. If the GM waived Rearward's needs, they stay waived while in it."""
    if stance != hero.stance:
        context.say(f"{hero.name} takes the {stance.title()} stance.", hero, style="note")
    hero.rearward_waived = stance == "rearward" and (hero.rearward_waived or context.waived)
    hero.stance = stance
    hero.spent.stance = True
