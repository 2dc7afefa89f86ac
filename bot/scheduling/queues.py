"""Turns that are posted ahead, and checked again when their time comes."""

from typing import NamedTuple

from bot.scheduling.lookahead import problem_with
from bot.scheduling.waits import Wait, awaited_names, waits
from bot.store.records import Queued
from bot.table.encounter import Encounter
from renderers.narration import Line
from rules.actions.dispatch import operation_for
from rules.commands.command import Call
from rules.engine.context import AnyContext
from rules.refusals import Refusal
from rules.state.seats import Seat
from rules.view.turn_order import by_side
from rules.words import listed


def _moment(encounter: Encounter) -> tuple[int, int]:
    return encounter.seating.epoch, encounter.state.turn


def drop_spent_queues(encounter: Encounter) -> None:
    """Drops each plan whose turn or fight is over, or whose piece has left the game."""
    rest = encounter.seating.follow_up
    # One that has stopped is kept for about a round, so that its sender can read why.
    if rest and rest.failed and encounter.state.turn > rest.turn + len(encounter.state.order) + 1:
        encounter.seating.follow_up = None
    encounter.seating.queued = [
        queued
        for queued in encounter.seating.queued
        if queued.begun in (None, _moment(encounter)) and not encounter.state.exploring
        if queued.piece is None or queued.piece in encounter.state.pieces
    ]


def is_held_up(encounter: Encounter, name: str | None) -> bool:
    """Whether the piece could act in its side's turn, but for a question about someone else."""
    state = encounter.state
    if not (state.waiting and by_side(state) and name in state.active):
        return False
    return all(name not in (step.piece, step.other) for step in state.pending)


def queue_for(encounter: Encounter, wait: Wait) -> Queued | None:
    seating = encounter.seating
    for queued in () if wait.question else seating.queued:
        theirs = queued.seat == wait.seat or (wait.seat is None and queued.seat in seating.gms)
        current = queued.begun in (None, _moment(encounter)) and not queued.failed
        if theirs and current and queued.piece in (None, *wait.pieces):
            return queued
    return None


class PlayResult(NamedTuple):
    """`notices` are lines for the channel, about a plan that could not be played."""

    played: bool
    notices: list[Line]


def play_queue(encounter: Encounter, queued: Queued) -> PlayResult:
    """Plays queued commands until the turn ends, a question opens or the plan fails."""
    system, seat, head = encounter.system, encounter.seat(queued.seat), encounter.record.head
    # The command that a question interrupted may have gone wrong once it was answered.
    setback = encounter.setback if queued.begun else None
    queued.begun, notices = _moment(encounter), []
    while wait := next((w for w in waits(encounter) if queue_for(encounter, w) is queued), None):
        known = encounter.known(seat)
        problem = setback or problem_with(system, known, seat, queued.plan)
        if problem and queued.fallback and not problem_with(system, known, seat, queued.fallback):
            queued.plan, queued.fallback, problem = queued.fallback, [], None
        if problem := problem or _play_next(encounter, seat, queued):
            notices.append(_stop(queued, problem, listed(awaited_names(encounter, wait))))
    return PlayResult(encounter.record.head != head, notices)


def stop_after_setback(encounter: Encounter) -> list[Line]:
    """Stops a plan whose command has gone wrong, before the next answer hides that it did."""
    setback, now = encounter.setback, _moment(encounter)
    begun = (q for q in encounter.seating.queued if q.begun == now and not q.failed)
    return [_stop(q, setback, encounter.seat(q.seat).name) for q in begun] if setback else []


def _stop(queued: Queued, problem: str, who: str) -> Line:
    queued.failed = problem
    text = f"The turn queued for {who} no longer works as posted. `/queue` says why."
    return Line(text=text, seats=(queued.seat,))


def _play_next(encounter: Encounter, seat: Seat, queued: Queued) -> str | None:
    """Returns any refusal as text. Raising it would cancel the command that began this turn."""
    ending = Call(path="end", options={"piece": queued.piece} if queued.piece else {})
    call, turn = queued.plan[0].call if queued.plan else ending, encounter.state.turn

    def play(action: AnyContext) -> None:
        action.queued = True
        operation_for(encounter.system, call)(action)

    try:
        action = encounter.apply(seat, play, f"{call} (queued)")
    except Refusal as refusal:
        return f"`{call}`: {refusal}"
    # A fallback replaces a whole turn, so drop it once any command has been played.
    queued.plan, queued.fallback, queued.turn = queued.plan[1:], [], -1
    if call.path == "end" or encounter.state.turn != turn:
        encounter.seating.queued.remove(queued)
    elif action.setback:
        return f"`{call}`: {action.setback}"
    return None
