"""Carrying a command out, which is the only way in which a state changes."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from rules.core.command import Action, Call
from rules.core.dice import Dice, ImpossibleFace, NoDice, RollNeeded
from rules.core.fog import update_fog
from rules.core.knowledge import known_to, viewer_for
from rules.core.play import AnyPlay, Play
from rules.core.scope import HAS_ENDED
from rules.core.seats import Seat
from rules.core.state import AnyState
from rules.core.system import AnySystem
from rules.refusals import Illegal, Refusal
from rules.words import listed

Step = Callable[[AnyPlay], None]


def execute(
    system: AnySystem,
    state: AnyState,
    seat: Seat,
    step: Step,
    dice: Dice,
    *,
    people: Mapping[str, str] | None = None,
    waived: bool = False,
) -> AnyPlay:
    """Runs a step and all that follows from it, on a copy. The given state is never changed."""
    play = Play(system, state.working_copy(), seat, dice, people or {}, waived)
    try:
        step(play)
        run_frames(play)
    except Refusal as refusal:
        if play.rolled and not isinstance(refusal, ImpossibleFace):
            # Taking the command back now would let its sender peek at the next dice.
            raise RuntimeError(f"Refused after rolling: {refusal}") from refusal
        raise
    return play


def rehearse(
    system: AnySystem,
    state: AnyState,
    seat: Seat,
    step: Step,
    people: Mapping[str, str] | None = None,
) -> AnyPlay:
    """Runs a step on what the seat knows, as far as its first die. Refuses as `execute` would."""
    known = known_to(system, state, viewer_for(system, state, seat))
    play = Play(system, known.working_copy(), seat, NoDice(), people or {}, rehearsal=True)
    with suppress(RollNeeded):
        step(play)
        run_frames(play)
    return play


def performing(action: type[Action[Any]], call: Call) -> Step:
    def step(play: AnyPlay) -> None:
        action.check_sender(play.seat)
        _check_timing(play, action)
        action.read(call, play.scope).run(play)

    return step


def _check_timing(play: AnyPlay, action: type[Action[Any]]) -> None:
    state = play.state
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


def run_frames(play: AnyPlay) -> None:
    """Works down the stack until it is empty or a question blocks it."""
    state, system = play.state, play.system
    play.waived = False
    while state.phase == "playing":
        _work_down(play)
        play.acting = None
        if not play.rehearsal:
            update_fog(play)
        if state.frames:
            return
        system.settle(play)
        if not state.frames:
            return


def _work_down(play: AnyPlay) -> None:
    state, system = play.state, play.system
    while state.frames:
        frame = state.frames[-1]
        lapsed = system.lapsed(state, frame)
        if frame.question and frame.answer is None and not lapsed:
            state.frames = [f for f in state.frames if not system.lapsed(state, f)]
            return
        state.frames.pop()
        if not lapsed:
            play.acting = state.pieces.get(frame.piece)
            system.resume(play, frame)
