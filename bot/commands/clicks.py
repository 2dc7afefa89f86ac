"""Handling a click on one of the buttons that `bot.table.buttons` makes."""

from bot.commands.dispatch import perform
from bot.commands.panel.taps import STALE, handle_tap
from bot.commands.skipping import SKIP
from bot.scheduling.waits import waits
from bot.table.buttons import PANEL_KINDS, epoch_stamp, turn_stamp
from bot.table.context import RequestContext
from bot.table.messages import Click
from rules.actions.reactions import answer_question
from rules.commands.command import Call
from rules.refusals import Illegal


def handle_click(context: RequestContext, click: Click) -> None:
    kind, stamp, payload = [*click.id.split(":", 2), "", ""][:3]
    if kind in PANEL_KINDS:
        handle_tap(context, kind, stamp, payload, click.value)
        return
    encounter = context.encounter
    turn = turn_stamp(encounter)
    current = {"any": stamp, "turn": turn, SKIP: turn}.get(kind, epoch_stamp(encounter))
    if stamp != current:
        raise Illegal(f"{STALE} `/panel` has fresh ones.")
    if kind == "ask":
        _answer(context, f"{payload}:{click.value}" if click.value else payload)
        return
    call = context.registry.read(payload)
    own_turn = any(wait.seat in (None, context.seat.id) for wait in waits(encounter))
    if kind == "turn" and call.path == "end" and context.seat.gm and not own_turn:
        # A GM may end anyone's turn, so a double click would also end the next player's.
        raise Illegal("None of your own pieces has a turn to end. Use `/end` to end a player's.")
    perform(context, call)


def _answer(context: RequestContext, payload: str) -> None:
    number, _, index = payload.partition(":")
    question = next((q for q in context.encounter.state.waiting if str(q.number) == number), None)
    if question is None or not index.isdecimal() or int(index) >= len(question.options):
        raise Illegal("That question is no longer open, so nothing happened.")
    answer = question.options[int(index)]
    call = Call(path="react", options={"answer": answer, "piece": question.piece})
    context.act(lambda action: answer_question(action, question.number, answer), str(call))
