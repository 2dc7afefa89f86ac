"""The clock: reminders, defaults and passed turns, and knowing when to stop."""

from bot.scheduling.queues import play_queue, queue_for
from bot.scheduling.waits import Wait, acting_name, called, waits
from bot.store.records import Deadline
from bot.table.context import RequestContext
from bot.table.encounter import CLOCK, Encounter
from renderers.narration import Line
from rules.actions.reactions import answer_question
from rules.engine.context import AnyContext
from rules.state.options import seconds
from rules.words import listed

REMIND_AFTER = 0.75
UNDELIVERED_GRACE = 3600
MOST_UNATTENDED_STEPS = 200


def allowed_seconds(encounter: Encounter, wait: Wait) -> int | None:
    """None where the game waits for ever: for a GM's own turn, or once the fight is decided."""
    options = encounter.state.options
    if wait.question:
        return seconds(options.reaction_deadline)
    if wait.seat is None or wait.seat in encounter.seating.gms or encounter.state.outcome:
        return None
    return seconds(options.turn_deadline)


def sync_deadlines(encounter: Encounter) -> None:
    """Starts a deadline for each new wait, and drops those that are over."""
    seating, now = encounter.seating, encounter.now
    running = {deadline.key: deadline for deadline in seating.deadlines}
    seating.deadlines = []
    for wait in [] if seating.paused else waits(encounter):
        if length := allowed_seconds(encounter, wait):
            # With the length in the key, changing the option starts the wait afresh.
            key = f"{wait.key}/{length}"
            fresh = Deadline(
                key=key,
                seat=wait.seat,
                due=now + length,
                remind_at=now + length * REMIND_AFTER,
                counted_to=now,
            )
            seating.deadlines.append(running.get(key, fresh))


def deadline_for(encounter: Encounter, wait: Wait) -> Deadline | None:
    return next((d for d in encounter.seating.deadlines if d.key.startswith(f"{wait.key}/")), None)


def fire(context: RequestContext) -> None:
    """Does whatever has fallen due."""
    encounter, now = context.encounter, context.now
    # People who have not been told that it is their turn cannot be late for it.
    unheard = context.store.outbox.holds(encounter.record.channel)
    for wait in waits(encounter):
        deadline = deadline_for(encounter, wait)
        if deadline is None or wait.key not in (still.key for still in waits(encounter)):
            continue
        lost = context.store.outages.lost(encounter.record.guild, deadline.counted_to)
        if unheard:
            length = allowed_seconds(encounter, wait) or 0
            lost = now + length + UNDELIVERED_GRACE - deadline.due
        deadline.due, deadline.counted_to = deadline.due + lost, now
        deadline.remind_at = deadline.remind_at and deadline.remind_at + lost
        if deadline.due <= now:
            _lapse(context, wait, "is out of time")
        elif deadline.remind_at and deadline.remind_at <= now:
            deadline.remind_at = None
            what = (
                wait.question.prompt
                if wait.question
                else f"{listed(acting_name(encounter, wait))} to act."
            )
            context.calls.append(
                Line(
                    text=f"A reminder: {what}",
                    style="action",
                    seats=called(encounter, wait),
                    due=deadline.due,
                )
            )


def run_unattended(context: RequestContext) -> None:
    """Plays whatever needs nobody: queued turns, and the turns and questions of those away."""
    encounter = context.encounter
    for _ in range(MOST_UNATTENDED_STEPS):
        if encounter.seating.paused or not any(_unattended(context, w) for w in waits(encounter)):
            return


def _unattended(context: RequestContext, wait: Wait) -> bool:
    encounter = context.encounter
    queued = queue_for(encounter, wait)
    if queued and queued.turn != encounter.state.turn and play_queue(context, queued):
        return True
    away = wait.seat in encounter.seating.away and wait.seat not in encounter.seating.gms
    if not away or (encounter.state.outcome and not wait.question):
        return False
    _lapse(context, wait, "is away")
    return True


def _lapse(context: RequestContext, wait: Wait, why: str) -> None:
    encounter, question = context.encounter, wait.question
    seating, who = encounter.seating, acting_name(encounter, wait)

    def take_default(game: AnyContext) -> None:
        assert question is not None
        game.announce(
            f"{'The GM' if question.for_gm else who[0]} {why}: {question.default}.", "note"
        )
        answer_question(game, question.number, question.default)

    def pass_turn(game: AnyContext) -> None:
        game.announce(f"{listed(who)} {why}, and the turn passes.", "action")
        game.system.end(game, [game.state.pieces[name] for name in wait.pieces])

    queued = queue_for(encounter, wait)
    if question:
        encounter.apply(CLOCK, take_default, "default answer")
    elif not (queued and play_queue(context, queued)):
        encounter.apply(CLOCK, pass_turn, "pass")
        seating.passed += who
    if _silent_for_a_round(encounter):
        seating.paused, seating.passed = "for silence", []
        text = "A whole round has gone by in silence, so the encounter is paused."
        encounter.announce(CLOCK, "encounter pause", f"{text} Any move starts it again.")


def _silent_for_a_round(encounter: Encounter) -> bool:
    """Being up again is not enough: with a new order, one round's last can be the next's first."""
    state, passed = encounter.state, encounter.seating.passed
    turns = (wait for wait in waits(encounter) if not wait.question)
    times = max(
        (passed.count(n) for wait in turns for n in acting_name(encounter, wait)), default=0
    )
    takers = {
        name
        for name in state.order
        if not (state.pieces[name].secret or state.pieces[name].defeated)
    }
    return times > 1 or (times == 1 and takers <= set(passed))
