"""What the channel and the sender are told, once a request has been played out."""

from bot.scheduling.deadlines import deadline_for
from bot.scheduling.waits import Wait, acting_name, called, waits
from bot.service.clicks import join_buttons, question_buttons, turn_buttons
from bot.table.context import RequestContext
from bot.table.encounter import Encounter
from bot.table.messages import Button, Post
from renderers.narration import Line, event_lines
from rules.state.seats import PUBLIC
from rules.words import listed

ROWS_IN_A_MESSAGE = 5


def tell_sender(context: RequestContext) -> None:
    """Their secrets, and the map as they alone know it if the channel is not shown one."""
    encounter, viewer = context.encounter, context.viewer
    entries = [entry for entry, _ in encounter.entries]
    private = [
        e for entry in entries for e in entry.events if e.audience and viewer.hears(e.audience)
    ]
    if context.overlooks_rivals:
        # What a GM did themselves is no news to them; anything more would be an unannounced look.
        own = [e for entry in entries if entry.seat == context.seat.id for e in entry.events]
        private = [event for event in private if event in own]
    context.reply.lines[:0] = event_lines(private, targets=encounter.shows_targets(viewer))
    moved = any(entry.kind != "note" and not entry.public for entry in entries)
    worth_a_map = moved and any(event.style != "note" for event in private)
    if worth_a_map and context.reply.view is None and not context.overlooks_rivals:
        context.show(encounter.view(viewer))


def channel_post(context: RequestContext, awaited_before: set[str]) -> Post | None:
    encounter = context.encounter
    entries = [entry for entry, _ in encounter.entries]
    events = [event for entry in entries for event in entry.events if event.audience is None]
    lines = event_lines(events, targets=encounter.shows_targets(PUBLIC))
    awaited = [] if encounter.seating.paused else waits(encounter)
    news = [wait for wait in awaited if wait.key not in awaited_before]
    prompts = [_prompt(encounter, w) for w in news if w.question or not encounter.state.outcome]
    if not (lines or prompts or context.calls):
        return None
    seats = encounter.system.seats
    playing = encounter.state.phase != "setup" or not seats.prepares_unseen
    mapped = bool(prompts) or (playing and any(e.public and e.kind != "note" for e in entries))
    # A side's turn is many orders, which share one post.
    side_turn = awaited and not seats.turn_piece(encounter.state.pieces[awaited[0].pieces[0]])
    same_turn = side_turn and mapped and not prompts and not context.calls
    return Post(
        lines=(*lines, *prompts, *context.calls),
        rows=_rows(encounter, awaited) if mapped or context.calls else (),
        encounter=encounter.record.id,
        sequence=encounter.record.head if mapped else None,
        merge_key=f"{encounter.record.id} {encounter.seating.epoch} {awaited[0].key}"
        if same_turn
        else None,
    )


def _prompt(encounter: Encounter, wait: Wait) -> Line:
    deadline = deadline_for(encounter, wait)
    text = f"{listed(acting_name(encounter, wait))} to act."
    if question := wait.question:
        text = question.prompt + (f" With no answer: {question.default}." if deadline else "")
    due = deadline.due if deadline else None
    return Line(text=text, style="action", seats=called(encounter, wait), due=due)


def _rows(encounter: Encounter, awaited: list[Wait]) -> tuple[tuple[Button, ...], ...]:
    questions = [wait.question for wait in awaited if wait.question][:ROWS_IN_A_MESSAGE]
    if questions:
        return tuple(question_buttons(encounter, q, named=len(questions) > 1) for q in questions)
    if encounter.state.phase == "setup":
        return (join_buttons(encounter),)
    return (turn_buttons(encounter),) if awaited else ()
