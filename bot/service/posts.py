"""What the channel and the sender are told, once a request has run."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.scheduling.spent_turns import AUTO
from bot.scheduling.waits import Wait
from bot.service.hand_off import Closing, closing_of
from bot.service.prompts import Prompts
from bot.table.buttons import ROWS_IN_A_MESSAGE, join_buttons, question_buttons, turn_buttons
from bot.table.context import RequestContext
from bot.table.encounter import Encounter
from bot.table.exploring import MOST_PINGED, explore_button, exploring_buttons, exploring_pings
from bot.table.gm_look import must_announce_look
from bot.table.messages import Button, Post, TurnPart
from renderers.narration import Line, event_lines
from rules.state.position import AnyState
from rules.state.seats import PUBLIC

SAY_BUTTON = Button(id="any::say", label="Say")


class Earlier(NamedTuple):
    """What the channel knew before a request: the state, and the keys of the waits it was told of.

    `went_back` is whether the request undid or rewound something that the channel had seen.
    """

    state: AnyState | None
    awaited: set[str]
    went_back: bool


def tell_sender(context: RequestContext) -> None:
    """Adds the secret events that the sender may hear, with a private map after a secret move."""
    encounter, viewer = context.encounter, context.viewer
    entries = [entry for entry, _ in encounter.entries]
    if viewer.all_seeing and viewer.sides:
        # A GM who plays against the bot is not told what its hidden pieces do.
        entries = [entry for entry in entries if entry.seat or not entry.command.endswith(AUTO)]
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


def with_merge_key(encounter: Encounter, post: Post) -> Post:
    """Lets later posts add to a command's own post that has buttons, or take them off it."""
    return post.model_copy(update={"merge_key": _merge_key(encounter)}) if post.rows else post


def channel_post(
    encounter: Encounter, sender: str, earlier: Earlier, notices: Sequence[Line]
) -> Post | None:
    """The request's public events, a prompt for each new wait, and any notices, as one post."""
    entries = [entry for entry, _ in encounter.entries]
    calls = Prompts(encounter, sender, earlier.state, earlier.awaited)
    prompts = calls.new()
    reports = _reports(encounter, earlier) + exploring_pings(encounter, sender, earlier.state)
    for notice in notices:
        if prompt := calls.for_notice(notice):
            prompts.append(prompt)
        else:
            reports.append(notice)
    lines = tuple(_sparing(sender, line) for line in (*reports, *(line for _, line in prompts)))
    if not lines:
        return None
    moved = any(entry.public and entry.kind != "note" for entry in entries)
    playing = encounter.state.phase != "setup" or not encounter.system.seats.prepares_unseen
    pinged = {seat for line in lines for seat in line.seats}
    closing = _closing(encounter, earlier, pings=any(line.seats for line in lines[len(reports) :]))
    turn = TurnPart(
        prompts=tuple(prompt.key for prompt in prompts),
        awaited=calls.standing(moved=moved),
        hand_off=closing.events if closing else None,
        closing_sequence=closing.sequence if closing else None,
        may_replace=calls.all_reached(pinged),
    )
    return Post(
        lines=lines,
        rows=_rows(encounter, calls.awaited),
        encounter=encounter.record.id,
        sequence=encounter.record.head if calls.news or (playing and moved) else None,
        merge_key=_merge_key(encounter),
        turn=turn,
    )


def _merge_key(encounter: Encounter) -> str:
    return f"{encounter.record.id} {encounter.state.phase}"


def _reports(encounter: Encounter, earlier: Earlier) -> list[Line]:
    """A line for each public event. One that decides the fight pings the GM, who can close it."""
    events = [event for entry, _ in encounter.entries for event in entry.heard_by(PUBLIC)]
    lines = event_lines(events, targets=encounter.shows_targets(PUBLIC))
    outcome, gms = encounter.state.outcome, tuple(encounter.seating.gms[:MOST_PINGED])
    if not outcome or (earlier.state and earlier.state.outcome == outcome):
        return lines
    return [
        line.model_copy(update={"seats": gms})
        if line.style == "turn" and line.text.startswith(outcome)
        else line
        for line in lines
    ]


def _sparing(sender: str, line: Line) -> Line:
    """Nobody is pinged by their own command. A GM's command pings no other GM either."""
    return line.model_copy(update={"seats": ()}) if sender in line.seats else line


def _closing(encounter: Encounter, earlier: Earlier, *, pings: bool) -> Closing | None:
    """None if the same message can go on: one person's turns in a row share it, within a round."""
    old, new = earlier.state, encounter.state
    if old is None or (old.round == new.round and (old.turn == new.turn or not pings)):
        return None
    return Closing() if earlier.went_back else closing_of(encounter, old)


def _rows(encounter: Encounter, awaited: list[Wait]) -> tuple[tuple[Button, ...], ...]:
    questions = [wait.question for wait in awaited if wait.question][:ROWS_IN_A_MESSAGE]
    if questions:
        return tuple(question_buttons(encounter, q, named=len(questions) > 1) for q in questions)
    if encounter.state.phase == "setup":
        return ((*join_buttons(encounter), *explore_button(encounter)),)
    state = encounter.state
    if state.exploring and state.phase == "playing" and not encounter.seating.paused:
        return ((*exploring_buttons(encounter), SAY_BUTTON),)
    buttons = (*turn_buttons(encounter), SAY_BUTTON) if awaited else ()
    buttons += explore_button(encounter)
    return (buttons,) if buttons else ()
