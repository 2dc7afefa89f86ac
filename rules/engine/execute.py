"""Carrying a command out, which is the only way in which a state changes."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from rules.commands.command import Call
from rules.commands.narration import NARRATION, OPTION
from rules.commands.parsing import HAS_ENDED, NOT_BEGUN
from rules.dice.source import Dice, ImpossibleFace, NoDice, RollNeeded
from rules.engine.action import AnyGameCommand, no_refusals
from rules.engine.context import ActionContext, AnyContext
from rules.engine.marks import expiring_marks
from rules.engine.speech import narrate, own_voice, publish_if_revealed
from rules.engine.system import AnySystem
from rules.refusals import Illegal, Refusal
from rules.state.facts import Defeated
from rules.state.position import AnyState
from rules.state.seats import Seat
from rules.visibility.known import AnyKnown
from rules.words import listed

# Anything that the engine can carry out: a typed command, a button's answer, a missed deadline.
Operation = Callable[[AnyContext], None]


def execute(
    system: AnySystem,
    state: AnyState,
    seat: Seat,
    operation: Operation,
    dice: Dice,
    *,
    people: Mapping[str, str] | None = None,
    waived: bool = False,
) -> AnyContext:
    """Runs an operation and all that follows from it, on a copy. The state is never changed."""
    copy = state.working_copy()
    return execute_in_place(system, copy, seat, operation, dice, people=people, waived=waived)


def execute_in_place(
    system: AnySystem,
    state: AnyState,
    seat: Seat,
    operation: Operation,
    dice: Dice,
    *,
    people: Mapping[str, str] | None = None,
    waived: bool = False,
) -> AnyContext:
    """For a simulation's own state. A refused `Action` leaves it whole, but a `Ruling` may not."""
    context = ActionContext(system, state, seat, dice, people=people, waived=waived)
    try:
        with expiring_marks(context):
            _run(context, operation)
            publish_if_revealed(context)
    except Refusal as refusal:
        if context.rolled and not isinstance(refusal, ImpossibleFace):
            # Taking the command back now would let its sender peek at the next dice.
            raise RuntimeError(f"Refused after rolling: {refusal}") from refusal
        raise
    return context


def rehearse(
    system: AnySystem,
    known: AnyKnown,
    seat: Seat,
    operation: Operation,
    people: Mapping[str, str] | None = None,
) -> AnyContext:
    """Runs an operation on what the seat knows, up to the first die. Refuses as `execute` would."""
    state = known.state.working_copy()
    context = ActionContext(system, state, seat, NoDice(), people=people, rehearsal=True)
    with expiring_marks(context), suppress(RollNeeded):
        _run(context, operation)
    return context


def performing(command: type[AnyGameCommand], call: Call) -> Operation:
    def perform(context: AnyContext) -> None:
        command.check_sender(context.seat)
        planning = context.planning()
        _check_timing(planning.known, command)
        given = command.read(call, planning)
        if not (words := NARRATION.read(call.options.get(OPTION, ""), planning)):
            given.perform(context, planning)
            return
        secret = {name for name, piece in context.state.pieces.items() if piece.secret}
        voice = own_voice(planning) if given.acts_for_several(planning) else ""
        given.perform(context, planning)
        narrate(context, words, secret, voice)

    return perform


def _check_timing(known: AnyKnown, command: type[AnyGameCommand]) -> None:
    state = known.state
    if state.phase == "ended":
        raise Illegal(HAS_ENDED)
    if command.when == "setup" and state.phase != "setup":
        raise Illegal(f"The fight has begun, and `/{command.path}` is only for before it.")
    if command.when != "turn":
        return
    if state.phase == "setup":
        raise Illegal(NOT_BEGUN)
    if known.waiting:
        asked = listed(dict.fromkeys("the GM" if q.for_gm else q.piece for q in known.waiting))
        raise Illegal(f"The game is waiting for {asked} to answer, by button or `/react`.")
    if state.outcome and not state.active:
        raise Illegal(f"The fight is over. {state.outcome}")


def _run(context: AnyContext, operation: Operation) -> None:
    """The operation, then the pending steps, until none is left or a question is open."""
    state, defeats = context.state, _Defeats(context)
    operation(context)
    context.waived = False
    with no_refusals():
        defeats.emit_new()
        while state.phase == "playing":
            while _resume_next(context):
                defeats.emit_new()
            context.acting = None
            if not context.rehearsal:
                context.update_fog()
            if state.pending:
                return
            context.system.settle(context)
            # A piece may fall as its turn starts. Then the turn must be moved on again.
            if not defeats.emit_new() and not state.pending:
                return


def _resume_next(context: AnyContext) -> bool:
    """Carries out the top pending step. False if there is none, or it waits for an answer."""
    state, system = context.state, context.system
    if not state.pending:
        return False
    step = state.pending[-1]
    lapsed = system.lapsed(state, step)
    if step.question and step.answer is None and not lapsed:
        state.pending = [other for other in state.pending if not system.lapsed(state, other)]
        return False
    state.pending.pop()
    if not lapsed:
        context.acting = state.pieces.get(step.piece)
        system.resume(context, step)
    return True


class _Defeats:
    """Emits `Defeated` for pieces as they fall, so that no rule has to remember to."""

    def __init__(self, context: AnyContext) -> None:
        self._context = context
        self._standing = {name for name, p in context.state.pieces.items() if not p.defeated}

    def emit_new(self) -> bool:
        """Returns whether any piece has fallen since the last call."""
        pieces = self._context.state.pieces
        before, self._standing = self._standing, {n for n, p in pieces.items() if not p.defeated}
        fallen = [pieces[name] for name in sorted(before.intersection(pieces) - self._standing)]
        for piece in fallen:
            self._context.emit(Defeated(piece))
        return bool(fallen)
