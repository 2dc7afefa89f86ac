"""Buttons. Each id says all that a click needs, so it outlives a restart, and can tell if it is
stale."""

import hashlib
from contextlib import suppress

from bot.scheduling.waits import waits
from bot.table.context import RequestContext
from bot.table.encounter import Encounter
from bot.table.messages import Button, Click
from rules.actions.reactions import answer_question
from rules.commands.command import Call
from rules.refusals import Illegal, Refusal
from rules.state.position import Question
from rules.state.seats import Seat
from rules.words import clipped

LONGEST_ID = 100
LONGEST_LABEL = 80
BUTTONS_IN_A_ROW = 5
MENU_CHOICES = 25
STALE = "That button is from an earlier moment, so nothing happened. `/panel` has fresh ones."


def _stamp(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:10]


def _era(encounter: Encounter) -> str:
    return _stamp(encounter.record.id, encounter.seating.epoch)


def _turn(encounter: Encounter) -> str:
    return _stamp(_era(encounter), encounter.state.turn)


def position_stamp(encounter: Encounter, seat: Seat) -> str:
    """Changes with anything that the seat can see, and with nothing that it cannot."""
    view = encounter.view(encounter.viewer(seat))
    return _stamp(
        _turn(encounter), seat.id, view.tokens, view.active, view.waiting, view.board.walls
    )


def turn_buttons(encounter: Encounter) -> tuple[Button, ...]:
    stamp = _turn(encounter)
    return (
        Button(id=f"turn:{stamp}:panel", label="Act", style="main"),
        Button(id=f"turn:{stamp}:end", label="End turn"),
        Button(id=f"any:{stamp}:log", label="Catch up"),
    )


def join_buttons(encounter: Encounter) -> tuple[Button, ...]:
    return (
        Button(id=f"era:{_era(encounter)}:join", label="Join", style="main"),
        Button(id=f"era:{_era(encounter)}:encounter begin", label="Begin (GM)"),
    )


def question_buttons(
    encounter: Encounter, question: Question, *, named: bool
) -> tuple[Button, ...]:
    """`named` says on each whose it is, for when several are asked at once."""
    base = f"ask:{_era(encounter)}:{question.number}"
    if len(question.options) > BUTTONS_IN_A_ROW:
        choices = tuple(clipped(option, 100) for option in question.options[:MENU_CHOICES])
        return (Button(id=base, label=clipped(question.prompt, LONGEST_LABEL), choices=choices),)
    whose = f"{question.piece}: " if named else ""
    return tuple(
        Button(
            id=f"{base}:{index}",
            label=clipped(whose + option[:1].upper() + option[1:], LONGEST_LABEL),
            style="plain" if index else "main",
        )
        for index, option in enumerate(question.options)
    )


def command_button(stamp: str, label: str, command: str) -> Button | None:
    """None for a command too long to fit in an id, which must then be typed."""
    button = Button(id=f"do:{stamp}:{command}", label=clipped(label, LONGEST_LABEL))
    return button if len(button.id.encode("utf-16-le")) <= 2 * LONGEST_ID else None


def press(context: RequestContext, click: Click) -> None:
    kind, stamp, rest = [*click.id.split(":", 2), "", ""][:3]
    encounter = context.encounter
    if kind == "do":
        fresh = position_stamp(encounter, context.seat)
    else:
        fresh = {"any": stamp, "turn": _turn(encounter)}.get(kind, _era(encounter))
    if stamp != fresh:
        raise Illegal(STALE)
    if kind == "ask":
        _answer(context, f"{rest}:{click.value}" if click.value else rest)
        return
    call = context.registry.read(rest)
    own_turn = any(wait.seat in (None, context.seat.id) for wait in waits(encounter))
    if kind == "turn" and call.path == "end" and context.seat.gm and not own_turn:
        # A GM may end anyone's turn, so a second click would go on to a player's.
        raise Illegal("None of your own pieces has a turn to end. `/end` ends a player's.")
    context.perform(call)
    if kind == "do" and call.path not in ("panel", "end"):
        # The next panel, if the turn is still theirs. Its refusal must not take the command back.
        with suppress(Refusal):
            context.perform(Call(path="panel"))


def _answer(context: RequestContext, which: str) -> None:
    number, _, index = which.partition(":")
    question = next((q for q in context.encounter.state.waiting if str(q.number) == number), None)
    if question is None or not index.isdecimal() or int(index) >= len(question.options):
        raise Illegal("That question is no longer open, so nothing happened.")
    answer = question.options[int(index)]
    call = Call(path="react", options={"answer": answer, "piece": question.piece})
    context.act(lambda game: answer_question(game, question.number, answer), str(call))
