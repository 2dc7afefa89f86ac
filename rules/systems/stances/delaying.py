"""Delay: putting off a turn, to take it just before a foe's."""

from collections.abc import Sequence

from rules.refusals import Illegal
from rules.systems.stances.battlefield import Battlefield
from rules.systems.stances.deed import Deed, foes_named
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import CuttingIn, Effect, Intent, StancesContext


class Delay(Deed):
    """Its target, if it has one, is the only foe that is waited for."""

    id = "delay"
    overt = False

    def vet(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Intent:
        if piece.secret or piece.name not in battlefield.state.active:
            raise Illegal(f"{piece.name} has no turn in the open to put off.")
        if any(foe.secret for foe in foes_named(battlefield, piece, intent)):
            raise Illegal("Only a foe who is in the open can be waited for.")
        if not piece.ap:
            raise Illegal(f"{piece.name} has no AP to wait with. `end` the turn.")
        return intent

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        state = context.state
        foes = intent.targets or [foe.name for foe in Battlefield(state).foes(piece)]
        # When the foes have had their turns, the wait is for those of the next round.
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
