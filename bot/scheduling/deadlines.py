"""Deadlines: reminders, default answers, passed turns, and pausing a silent game."""

from bot.scheduling.auto_turns import AutoRun, stand_in
from bot.scheduling.follow_ups import play_follow_up
from bot.scheduling.queues import PlayResult, play_queue, queue_for, stop_after_setback
from bot.scheduling.shared_deadlines import kept_deadlines
from bot.scheduling.waits import Wait, awaited_names, seats_to_ping, to_act, waits
from bot.store.records import Deadline
from bot.store.store import Store
from bot.table.autoplay import is_handed_over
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
    """None if there is no deadline, as for a GM's own turn or once the fight is decided."""
    options = encounter.state.options
    if wait.question:
        return seconds(options.reaction_deadline)
    if wait.seat is None or wait.seat in encounter.seating.gms or encounter.state.outcome:
        return None
    return seconds(options.turn_deadline)


def sync_deadlines(encounter: Encounter) -> None:
    """Starts a deadline for each new wait, and drops those that are over."""
    seating, now = encounter.seating, encounter.now
    running = {deadline.key: deadline for deadline in kept_deadlines(encounter)}
    seating.deadlines = []
    for wait in [] if seating.paused else waits(encounter):
        if length := allowed_seconds(encounter, wait):
            # With the length in the key, changing the option restarts the deadline.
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


def run_due(encounter: Encounter, store: Store) -> list[Line]:
    """Handles the deadlines and reminders that are due. Returns notices for the channel."""
    now, notices = encounter.now, []
    reminded: list[tuple[Wait, Deadline]] = []
    # This is a change, so the request is committed, and that plays on.
    encounter.seating.autoplay.wake_at = None
    # While a post is undelivered, players may not know that it is their turn, so extend their time.
    undelivered = store.outbox.holds(encounter.record.channel)
    for wait in waits(encounter):
        deadline = deadline_for(encounter, wait)
        if deadline is None or wait.key not in (still.key for still in waits(encounter)):
            continue
        lost = store.outages.lost(encounter.record.guild, deadline.counted_to)
        if undelivered:
            length = allowed_seconds(encounter, wait) or 0
            lost = now + length + UNDELIVERED_GRACE - deadline.due
        deadline.due, deadline.counted_to = deadline.due + lost, now
        deadline.remind_at = deadline.remind_at and deadline.remind_at + lost
        if deadline.due <= now:
            notices += _stop_waiting(encounter, wait, "is out of time")
        elif deadline.remind_at and deadline.remind_at <= now:
            deadline.remind_at = None
            reminded.append((wait, deadline))
    return notices + _reminders(encounter, reminded)


def _reminders(encounter: Encounter, due: list[tuple[Wait, Deadline]]) -> list[Line]:
    """A line for each question, and one for all who share a turn."""
    texts = [(wait.question.prompt, [wait], d.due) for wait, d in due if wait.question]
    if turns := [wait for wait, _ in due if not wait.question]:
        texts.append((f"{to_act(encounter, turns)} to act.", turns, min(d.due for _, d in due)))
    return [
        Line(text=f"A reminder: {text}", style="action", seats=seats_to_ping(encounter, *w), due=at)
        for text, w, at in texts
    ]


def run_unattended(encounter: Encounter, auto: AutoRun | None) -> list[Line]:
    """Plays automatic and queued turns, and acts for players who are away.

    Returns notices for the channel.
    """
    notices: list[Line] = []
    for _ in range(MOST_UNATTENDED_STEPS):
        notices += play_follow_up(encounter)
        while auto and auto.step():
            notices += play_follow_up(encounter)
        _pause_if_silent(encounter)
        for wait in [] if encounter.seating.paused else waits(encounter):
            played, more = _play_unattended(encounter, wait)
            notices += more
            if played:
                break
        else:
            break
    return notices


def _play_unattended(encounter: Encounter, wait: Wait) -> PlayResult:
    queued, result = queue_for(encounter, wait), PlayResult(False, [])
    if queued and queued.turn != encounter.state.turn:
        result = play_queue(encounter, queued)
    elif wait.question:
        result = PlayResult(False, stop_after_setback(encounter))
    away = wait.seat in encounter.seating.away and wait.seat not in encounter.seating.gms
    # The turn of a player on auto comes here only after going back, and is then left to people.
    left_alone = encounter.state.outcome or wait.seat in encounter.seating.autoplay.players
    if result.played or not away or (left_alone and not wait.question):
        return result
    return PlayResult(True, result.notices + _stop_waiting(encounter, wait, "is away"))


def _stop_waiting(encounter: Encounter, wait: Wait, why: str) -> list[Line]:
    """Takes a question's default. For a turn, plays what is queued, or else passes it.

    A player can choose to have the bot play in place of the default and the pass.
    """
    question, seating, who = wait.question, encounter.seating, awaited_names(encounter, wait)

    def take_default(action: AnyContext) -> None:
        assert question is not None
        action.announce(
            f"{'The GM' if question.for_gm else who[0]} {why}: {question.default}.", "note"
        )
        answer_question(action, question.number, question.default)

    def pass_turn(action: AnyContext) -> None:
        action.announce(f"{listed(who)} {why}, and the turn passes.", "action")
        action.system.end(action, [action.state.pieces[name] for name in wait.pieces])

    queued = queue_for(encounter, wait)
    played, notices = play_queue(encounter, queued) if queued else PlayResult(False, [])
    if not played and stand_in(encounter, wait, why):
        return notices
    if question:
        encounter.apply(CLOCK, take_default, "default answer")
    elif not played:
        encounter.apply(CLOCK, pass_turn, "pass")
        seating.passed += who
    return notices


def _pause_if_silent(encounter: Encounter) -> None:
    seating = encounter.seating
    if seating.passed and not seating.paused and _silent_for_a_round(encounter):
        seating.paused, seating.passed = "for silence", []
        text = "A whole round has gone by in silence, so the encounter is paused."
        encounter.announce(CLOCK, "encounter pause", f"{text} Any move starts it again.")


def _silent_for_a_round(encounter: Encounter) -> bool:
    """Whether every turn in a whole round has been passed, apart from those that the bot plays.

    It is not enough that a passed piece is up again: where initiative is rolled each round, the
    last piece of one round can be the first of the next.
    """
    state, passed = encounter.state, encounter.seating.passed
    turns = (wait for wait in waits(encounter) if not wait.question)
    times = max(
        (passed.count(n) for wait in turns for n in awaited_names(encounter, wait)), default=0
    )
    takers = {
        piece.name
        for piece in (state.pieces[name] for name in state.order)
        if not (piece.secret or piece.defeated or is_handed_over(encounter, piece))
    }
    return times > 1 or (times == 1 and takers <= set(passed))
