"""What the channel and the sender are told, once a request has run."""

from collections.abc import Sequence

from bot.scheduling.deadlines import deadline_for
from bot.scheduling.waits import Wait, awaited_names, seats_to_ping, waits
from bot.table.buttons import join_buttons, question_buttons, turn_buttons
from bot.table.context import RequestContext
from bot.table.encounter import Encounter
from bot.table.gm_look import must_announce_look
from bot.table.messages import Button, Post
from renderers.narration import Line, event_lines
from rules.state.seats import PUBLIC
from rules.words import listed

ROWS_IN_A_MESSAGE = 5


def tell_sender(context: RequestContext) -> None:
    """Adds the secret events that the sender may hear, with a private map after a secret move."""
    encounter, viewer = context.encounter, context.viewer
    entries = [entry for entry, _ in encounter.entries]
    private = [
        e for entry in entries for e in entry.events if e.audience and viewer.hears(e.audience)
    ]
    look_is_announced = must_announce_look(encounter, context.seat)
    if look_is_announced:
        # Tell the GM only of their own commands. Anything more would be an unannounced look.
        own = [e for entry in entries if entry.seat == context.seat.id for e in entry.events]
        private = [event for event in private if event in own]
    context.reply.lines[:0] = event_lines(private, targets=encounter.shows_targets(viewer))
    moved = any(entry.kind != "note" and not entry.public for entry in entries)
    worth_a_map = moved and any(event.style != "note" for event in private)
    if worth_a_map and context.reply.view is None and not look_is_announced:
        context.show(encounter.view(viewer))


def channel_post(
    encounter: Encounter, awaited_before: set[str], notices: Sequence[Line]
) -> Post | None:
    """The request's public events, a prompt for each new wait, and any notices, as one post."""
    entries = [entry for entry, _ in encounter.entries]
    events = [event for entry in entries for event in entry.events if event.audience is None]
    lines = event_lines(events, targets=encounter.shows_targets(PUBLIC))
    awaited = [] if encounter.seating.paused else waits(encounter)
    news = [wait for wait in awaited if wait.key not in awaited_before]
    prompts = [_prompt(encounter, w) for w in news if w.question or not encounter.state.outcome]
    if not (lines or prompts or notices):
        return None
    seats = encounter.system.seats
    playing = encounter.state.phase != "setup" or not seats.prepares_unseen
    mapped = bool(prompts) or (playing and any(e.public and e.kind != "note" for e in entries))
    # A side's turn has many commands, so merge their reports into one message.
    side_turn = awaited and not seats.turn_piece(encounter.state.pieces[awaited[0].pieces[0]])
    same_turn = side_turn and mapped and not prompts and not notices
    return Post(
        lines=(*lines, *prompts, *notices),
        rows=_rows(encounter, awaited) if mapped or notices else (),
        encounter=encounter.record.id,
        sequence=encounter.record.head if mapped else None,
        merge_key=f"{encounter.record.id} {encounter.seating.epoch} {awaited[0].key}"
        if same_turn
        else None,
    )


def _prompt(encounter: Encounter, wait: Wait) -> Line:
    deadline = deadline_for(encounter, wait)
    text = f"{listed(awaited_names(encounter, wait))} to act."
    if question := wait.question:
        text = question.prompt + (f" With no answer: {question.default}." if deadline else "")
    due = deadline.due if deadline else None
    return Line(text=text, style="action", seats=seats_to_ping(encounter, wait), due=due)


def _rows(encounter: Encounter, awaited: list[Wait]) -> tuple[tuple[Button, ...], ...]:
    questions = [wait.question for wait in awaited if wait.question][:ROWS_IN_A_MESSAGE]
    if questions:
        return tuple(question_buttons(encounter, q, named=len(questions) > 1) for q in questions)
    if encounter.state.phase == "setup":
        return (join_buttons(encounter),)
    return (turn_buttons(encounter),) if awaited else ()
