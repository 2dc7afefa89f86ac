"""Whether a piece is free to take an action, and whether this is the time for it."""

from rules.systems.stances.action import StancesAction, Terms
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.piece import Combatant


def check_freedom(battlefield: KnownBattlefield, piece: Combatant, action: StancesAction) -> None:
    state, name, terms = battlefield.state, piece.name, action.terms
    if reason := battlefield.barred(piece):
        battlefield.require(False, f"{reason} `end` the turn." if name in state.active else reason)
    battlefield.require(
        name not in state.begun, f"{name} is in the middle of a split action until their next turn."
    )
    battlefield.require(
        terms.defensive or not state.effect("floored", piece),
        f"{name} is floored, and can only defend until the round ends.",
    )
    if terms.minor:
        return
    battlefield.require(
        terms.defensive or not piece.knocked_back,
        f"After a Knockback, {name}'s next action must be defensive: `attack style:defensive`, "
        "`defend`, `protect` or `stand-ground`.",
    )
    if ward := state.effect("protecting", piece):
        battlefield.require(
            terms.while_protecting,
            f"While {ward.other} is in danger, {name} can only `defend` or "
            "`attack style:defensive`.",
        )


def check_timing(battlefield: KnownBattlefield, piece: Combatant, terms: Terms) -> None:
    if terms.timing == "round":
        battlefield.require(
            not battlefield.state.stirred and not piece.spent.turn_start,
            f"Too late: {terms.name} is declared as a round opens, before anyone acts. "
            "Add `ahead:true` to name it for the next round.",
        )
    elif terms.timing != "any":
        battlefield.require(
            piece.name in battlefield.state.active, f"It is not {piece.name}'s turn."
        )
    if terms.timing == "start":
        battlefield.require(
            not piece.spent.turn_start,
            f"Too late: {terms.name} is declared at the beginning of a turn, and {piece.name} "
            "has acted. Try it first thing next turn.",
        )
