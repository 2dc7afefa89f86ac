"""Turns that are posted ahead, and checked again when their time comes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.scheduling.waits import Wait, acting_name, waits
from bot.store.records import Planned, Queued
from bot.table.context import RequestContext
from bot.table.encounter import Encounter
from renderers.narration import Line
from rules.actions.dispatch import operation_for
from rules.commands.command import Call
from rules.engine.execute import rehearse
from rules.refusals import Refusal
from rules.state.seats import Seat
from rules.visibility.known import AnyKnown
from rules.words import listed


class Trial(NamedTuple):
    """How a command would go. It is not `certain` once dice or answers come before it."""

    provokes: tuple[str, ...]
    refusal: str | None
    certain: bool


def try_out(
    encounter: Encounter, known: AnyKnown, seat: Seat, calls: Sequence[Call]
) -> Iterator[Trial]:
    system, certain = encounter.system, True
    for call in calls:
        try:
            context = rehearse(system, known, seat, operation_for(system, call))
        except Refusal as refusal:
            yield Trial((), str(refusal), certain)
            continue
        yield Trial(tuple(context.forecast.provokes or ()), None, certain)
        if context.rolled or context.state.pending:
            certain = False
        else:
            known = context.known


def _moment(encounter: Encounter) -> tuple[int, int]:
    return encounter.seating.epoch, encounter.state.turn


def drop_spent_queues(encounter: Encounter) -> None:
    """What is left of a plan goes with its turn, and a whole plan with its piece."""
    encounter.seating.queued = [
        queued
        for queued in encounter.seating.queued
        if queued.begun in (None, _moment(encounter))
        if queued.piece is None or queued.piece in encounter.state.pieces
    ]


def queue_for(encounter: Encounter, wait: Wait) -> Queued | None:
    seating = encounter.seating
    for queued in () if wait.question else seating.queued:
        theirs = queued.seat == wait.seat or (wait.seat is None and queued.seat in seating.gms)
        current = queued.begun in (None, _moment(encounter)) and not queued.failed
        if theirs and current and queued.piece in (None, *wait.pieces):
            return queued
    return None


def play_queue(context: RequestContext, queued: Queued) -> bool:
    """Plays until the turn ends or a question opens. False if it could play nothing."""
    encounter = context.encounter
    seat, head = encounter.seat(queued.seat), encounter.record.head
    queued.begun = _moment(encounter)
    while wait := next((w for w in waits(encounter) if queue_for(encounter, w) is queued), None):
        problem = _problem(encounter, seat, queued.plan)
        if problem and queued.fallback and not _problem(encounter, seat, queued.fallback):
            queued.plan, queued.fallback, problem = queued.fallback, [], None
        if problem := problem or _play_next(encounter, seat, queued):
            queued.failed = problem
            who = listed(acting_name(encounter, wait))
            text = f"The turn queued for {who} no longer works as posted. `/queue` says why."
            context.calls.append(Line(text=text, seats=(queued.seat,)))
    return encounter.record.head != head


def _play_next(encounter: Encounter, seat: Seat, queued: Queued) -> str | None:
    """A refusal is returned: raising it would take back the command that led to this turn."""
    ending = Call(path="end", options={"piece": queued.piece} if queued.piece else {})
    call, turn = queued.plan[0].call if queued.plan else ending, encounter.state.turn
    try:
        encounter.apply(seat, operation_for(encounter.system, call), f"{call} (queued)")
    except Refusal as refusal:
        return f"`{call}`: {refusal}"
    # A fallback stands in for the whole turn, not for what is left of one.
    queued.plan, queued.fallback, queued.turn = queued.plan[1:], [], -1
    if call.path == "end" or encounter.state.turn != turn:
        encounter.seating.queued.remove(queued)
    return None


def _problem(encounter: Encounter, seat: Seat, plan: Sequence[Planned]) -> str | None:
    trials = try_out(encounter, encounter.known(seat), seat, [planned.call for planned in plan])
    for planned, trial in zip(plan, trials, strict=True):
        if not trial.certain:
            break
        if trial.refusal:
            return f"`{planned.call}`: {trial.refusal}"
        if new := [foe for foe in trial.provokes if foe not in planned.provokes]:
            return f"`{planned.call}` would now provoke {listed(new)}."
    return None
