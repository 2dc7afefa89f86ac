"""`/preview`: a command tried on what the sender knows, with no dice."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from bot.commands.batches import Batch, read_actions
from bot.scheduling.lookahead import on_its_turn, piece_to_plan_for
from bot.table.buttons import command_button, position_stamp
from bot.table.context import RequestContext
from bot.table.gm_look import announce_look
from bot.table.messages import Reply
from renderers.narration import event_lines
from rules.actions.dispatch import operation_for
from rules.commands.command import Call
from rules.commands.parameters import AnyParseContext, Text
from rules.commands.registry import LONGEST_COMMAND
from rules.engine.execute import rehearse
from rules.engine.planning import Forecast
from rules.engine.system import AnySystem
from rules.engine.views import view_of
from rules.refusals import Refusal, Unreadable
from rules.state.seats import Viewer
from rules.view.model import View
from rules.visibility.known import AnyKnown
from rules.words import listed


class Preview(Batch):
    """See privately what a command would do, and its exact chance. No dice are rolled."""

    path = "preview"

    command: Annotated[str, Text("Like: move D4 pace:full", rest=True, longest=LONGEST_COMMAND)]

    def run(self, context: RequestContext) -> None:
        call, *more = read_actions(context.registry, self.command, "previewed")
        if more:
            raise Unreadable("Preview one command at a time.")
        encounter, seat = context.running, context.seat
        system, parsing = encounter.system, context.parse_context
        ahead = _skip_to_turn(system, parsing, call)
        context.reply.head(f"Preview{', as if it were your turn' if ahead else ''}: {call}")
        if ahead:
            parsing = replace(parsing, game=(system, ahead))
        targets = encounter.shows_targets(context.viewer)
        view = _rehearse(context.reply, system, parsing, context.viewer, call, targets=targets)
        announce_look(encounter, seat)
        context.show(view)
        confirm = command_button(position_stamp(encounter, seat), "Confirm", str(call))
        if confirm and not ahead:
            context.reply.rows.append((confirm.model_copy(update={"style": "main"}),))


def _skip_to_turn(system: AnySystem, parsing: AnyParseContext, call: Call) -> AnyKnown | None:
    """The position at the piece's next turn, or None to preview on the present one."""
    known = parsing.known
    with suppress(Refusal):
        piece = piece_to_plan_for(parsing, call.options.get("piece"))
        if not known.waiting and piece.name not in known.state.active:
            return on_its_turn(system, known, parsing.seat, piece.name)
    return None


def _rehearse(
    reply: Reply,
    system: AnySystem,
    parsing: AnyParseContext,
    viewer: Viewer,
    call: Call,
    *,
    targets: bool,
) -> View:
    """Writes what the call would do into the reply, and returns the map to show with it."""
    known = parsing.known
    action = rehearse(system, known, parsing.seat, operation_for(system, call), parsing.people)
    heard = (event for event in action.events if viewer.hears(event.audience))
    reply.lines += event_lines(heard, targets=targets)
    _write_forecast(reply, known, action.forecast, system.units(known.state).name, targets=targets)
    before, after = view_of(system, known.state, viewer), view_of(system, action.state, viewer)
    for row in after.overlay.rows:
        if row.target and row not in before.overlay.rows:
            reply.tell(f"{row.subject} over {row.target}: {row.text.lower()} ({row.detail}).")
    if action.forecast.path and action.commanded and (action.rolled or action.state.pending):
        action.trace(action.commanded, action.forecast.path, style="planned")
    return view_of(system, action.state, viewer)


def _write_forecast(
    reply: Reply, known: AnyKnown, forecast: Forecast, cost_unit: str, *, targets: bool
) -> None:
    name = known.board.grid.name
    reply.result = {}
    if forecast.cost is not None:
        reply.result["cost"] = int(forecast.cost) if forecast.cost % 1 == 0 else forecast.cost
        reply.tell(f"Cost: {forecast.cost:g} {cost_unit}.")
    if forecast.path is not None:
        reply.result["path"] = [name(cell) for cell in forecast.path]
        reply.tell(f"Path: {' → '.join(map(name, forecast.path))}.")
    if forecast.provokes is not None:
        reply.result["provokes"] = list(forecast.provokes)
        reply.tell(f"Provokes: {listed(forecast.provokes) or 'nobody'}.")
    reply.tell(*forecast.notes, *(forecast.targets if targets else ()))
    if forecast.chance and targets:
        reply.result["chance"] = chance = float(forecast.chance())
        reply.tell(f"Chance: {round(chance * 100, 2):g}%.")
