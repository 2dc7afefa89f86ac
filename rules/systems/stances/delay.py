"""Delay: putting off a turn, to take it just before a foe's turn or attack."""

from collections.abc import Sequence

from rules.commands.parameters import PieceName
from rules.refusals import Illegal
from rules.systems.stances.action import Option, StancesAction, Terms
from rules.systems.stances.battlefield import StancesBattlefield
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import (
    CuttingIn,
    Declaring,
    Doing,
    Effect,
    Intent,
    StancesContext,
    StancesState,
)
from rules.tactics.battlefield import visible
from rules.words import listed


class Delay(StancesAction):
    """Put off your turn, to cut in before a foe's turn or attack. Each turn waited costs 1 AP."""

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


def offer_to_cut_in(
    context: StancesContext, block: Sequence[Combatant], about_to: str = "act"
) -> None:
    state = context.state
    coming = [piece for piece in block if piece.name not in state.awaited]
    waiting = _waiting(context)
    if waiting:
        state.awaited += [piece.name for piece in coming]
    for hero, awaited in reversed(waiting):
        foes = [p.name for p in coming if p.side != hero.side and awaited in (None, p.name)]
        if foes and not hero.secret:
            prompt = f"{foes[0]} is about to {about_to}. Cut in first, with {hero.ap} AP?"
            question = context.ask(hero, "delay", prompt)
            state.pending.append(CuttingIn(piece=hero.name, other=foes[0], question=question))


def offer_before_attack(context: StancesContext, attacker: Combatant, intent: Intent) -> None:
    """Asks the waiting heroes again, unless nothing has happened since they were last asked."""
    if attacker.name in context.state.active:
        offer_to_cut_in(context, [attacker], f"attack {listed(intent.targets)}")


def note_action(state: StancesState, piece: Combatant) -> None:
    """What a waiting hero has seen done in a turn may change their mind about cutting in."""
    if piece.name in state.active and not piece.secret:
        state.awaited = [name for name in state.awaited if name not in state.active]


def interrupt(state: StancesState, attacker: Combatant) -> None:
    """Pauses the turn under way, and takes back the declared attack and any Feint against it."""
    for step in list(state.pending):
        if isinstance(step, Doing) and step.piece == attacker.name:
            attacker.ap += step.intent.paid
            state.held[attacker.name] = step.intent
            state.pending.remove(step)
        elif isinstance(step, Declaring) and step.other == attacker.name:
            state.pending.remove(step)
    for piece in [state.pieces[name] for name in state.active]:
        if piece is attacker or not piece.secret:
            piece.spent.interrupted = True
            state.active.remove(piece.name)
            state.awaited.append(piece.name)


def unpause(state: StancesState) -> list[Combatant]:
    """Makes the interrupted pieces active again, and returns them."""
    paused = [piece for piece in state.pieces.values() if piece.spent.interrupted]
    for piece in paused:
        piece.spent.interrupted = False
    state.active += [piece.name for piece in paused if piece.name not in state.active]
    return paused


def resume_turn(context: StancesContext) -> None:
    """Goes on with an interrupted turn, once those who cut in have finished."""
    state = context.state
    acting = (state.pieces[name] for name in state.active if name not in state.hidden_turns)
    if any(piece.takes_turns for piece in visible(acting)):
        return
    going_on = [piece for piece in unpause(state) if piece.takes_turns]
    state.turn += bool(visible(going_on))
    for piece in going_on:
        context.say(f"{piece.name}'s turn goes on.", piece, style="note")
        if intent := state.held.pop(piece.name, None):
            state.pending.append(Declaring(piece=piece.name, intent=intent))


def charge_for_waiting(context: StancesContext, acted: Combatant) -> None:
    for hero, _ in _waiting(context) if not acted.secret else ():
        hero.ap = max(0, hero.ap - 1)
        if not hero.ap:
            context.state.lift("delaying", hero)
            context.say(f"{hero.name} has waited their AP away.", hero, style="note")
