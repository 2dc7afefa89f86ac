"""Carrying a command out, which is the only way in which a state changes."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from rules.commands.command import Action, Call
from rules.commands.parsing import HAS_ENDED
from rules.dice.source import Dice, ImpossibleFace, NoDice, RollNeeded
from rules.engine.context import ActionContext, AnyContext
from rules.engine.system import AnySystem
from rules.refusals import Illegal, Refusal
from rules.state.position import AnyState
from rules.state.seats import Seat
from rules.visibility.fog import update_fog
from rules.visibility.redaction import known_to, viewer_for
from rules.words import listed

Operation = Callable[[AnyContext], None]


def execute(
    system: AnySystem,
    state: AnyState,
    seat: Seat,
    step: Operation,
    dice: Dice,
    *,
    people: Mapping[str, str] | None = None,
    waived: bool = False,
) -> AnyContext:
    """Runs a step and all that follows from it, on a copy. The given state is never changed."""
    context = ActionContext(system, state.working_copy(), seat, dice, people or {}, waived)
    try:
        step(context)
        run_pending(context)
    except Refusal as refusal:
        if context.rolled and not isinstance(refusal, ImpossibleFace):
            # Taking the command back now would let its sender peek at the next dice.
            raise RuntimeError(f"Refused after rolling: {refusal}") from refusal
        raise
    return context


def rehearse(
    system: AnySystem,
    state: AnyState,
    seat: Seat,
    step: Operation,
    people: Mapping[str, str] | None = None,
) -> AnyContext:
    """Runs a step on what the seat knows, as far as its first die. Refuses as `execute` would."""
    known = known_to(system, state, viewer_for(system, state, seat))
    context = ActionContext(
        system, known.working_copy(), seat, NoDice(), people or {}, rehearsal=True
    )
    with suppress(RollNeeded):
        step(context)
        run_pending(context)
    return context


def performing(action: type[Action[Any]], call: Call) -> Operation:
    def step(context: AnyContext) -> None:
        action.check_sender(context.seat)
        _check_timing(context, action)
        action.read(call, context.parse_context).run(context)

    return step


def _check_timing(context: AnyContext, action: type[Action[Any]]) -> None:
    state = context.state
    if state.phase == "ended":
        raise Illegal(HAS_ENDED)
    if action.when == "setup" and state.phase != "setup":
        raise Illegal(f"The fight has begun, and `/{action.path}` is only for before it.")
    if action.when != "turn":
        return
    if state.phase == "setup":
        raise Illegal("The fight has not begun. The GM begins it with `/encounter begin`.")
    if state.waiting:
        asked = listed(dict.fromkeys("the GM" if q.for_gm else q.piece for q in state.waiting))
        raise Illegal(f"The game is waiting for {asked} to answer, by button or `/react`.")
    if state.outcome and not state.active:
        raise Illegal(f"The fight is over. {state.outcome}")


def run_pending(context: AnyContext) -> None:
    """Works down the stack until it is empty or a question blocks it."""
    state, system = context.state, context.system
    context.waived = False
    while state.phase == "playing":
        _work_down(context)
        context.acting = None
        if not context.rehearsal:
            update_fog(context)
        if state.pending:
            return
        system.settle(context)
        if not state.pending:
            return


def _work_down(context: AnyContext) -> None:
    state, system = context.state, context.system
    while state.pending:
        pending = state.pending[-1]
        lapsed = system.lapsed(state, pending)
        if pending.question and pending.answer is None and not lapsed:
            state.pending = [f for f in state.pending if not system.lapsed(state, f)]
            return
        state.pending.pop()
        if not lapsed:
            context.acting = state.pieces.get(pending.piece)
            system.resume(context, pending)
