"""Delay: putting off a turn, to take it just before a foe's."""

from collections.abc import Sequence

from rules.commands.parameters import PieceName
from rules.refusals import Illegal
from rules.systems.stances.action import Option, StancesAction, Terms
from rules.systems.stances.battlefield import StancesBattlefield
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import CuttingIn, Effect, Intent, StancesContext


class Delay(StancesAction):
    """Put off your turn, to cut in before a foe's. Each turn that goes by costs 1 AP."""

    id = "delay"
    terms = Terms("Delay", 0, timing="start")
    command = "stances delay"
    options = (
        Option("target", PieceName("The one foe to wait for; by default any"), required=False),
    )
    priority = 66
    overt = False

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        if piece.secret or piece.name not in battlefield.state.active:
            raise Illegal(f"{piece.name} can delay only in their own turn, and not while hidden.")
        if any(foe.secret for foe in battlefield.foes_named(piece, intent)):
            raise Illegal("A hidden foe cannot be waited for. Name a visible one, or none.")
        if not piece.ap:
            raise Illegal(f"{piece.name} has no AP to wait with. `end` the turn.")
        return intent

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        state = context.state
        foes = intent.targets or [foe.name for foe in StancesBattlefield(state).foes(piece)]
        # If the foes have all had their turns, the wait runs into the next round.
        until = state.round + all(name in state.done for name in foes)
        awaited = next(iter(intent.targets), None)
        state.impose(
            Effect(
                kind="delaying",
                piece=piece.name,
                other=awaited,
                until=until,
                until_turn_of=piece.name,
            )
        )
        piece.spent.put_off = True
        state.active.remove(piece.name)
        state.done.append(piece.name)
        context.say(f"{piece.name} waits for {awaited or 'a foe'} to act.", piece)


def _waiting(context: StancesContext) -> list[tuple[Combatant, str | None]]:
    state = context.state
    waits = [effect for effect in state.effects if effect.kind == "delaying"]
    return [(hero, wait.other) for wait in waits for hero in state.standing((wait.piece,))]


def offer_to_cut_in(context: StancesContext, block: Sequence[Combatant]) -> None:
    state = context.state
    coming = [piece for piece in block if piece.name not in state.awaited]
    waiting = _waiting(context)
    if waiting:
        state.awaited += [piece.name for piece in coming]
    for hero, awaited in reversed(waiting):
        foes = [p.name for p in coming if p.side != hero.side and awaited in (None, p.name)]
        if foes and not hero.secret:
            prompt = f"{foes[0]} is about to act. Cut in first, with {hero.ap} AP?"
            question = context.ask(hero, "delay", prompt)
            state.pending.append(CuttingIn(piece=hero.name, other=foes[0], question=question))


def charge_for_waiting(context: StancesContext, acted: Combatant) -> None:
    for hero, _ in _waiting(context) if not acted.secret else ():
        hero.ap = max(0, hero.ap - 1)
        if not hero.ap:
            context.state.lift("delaying", hero)
            context.say(f"{hero.name} has waited their AP away.", hero, style="note")
