"""`/preview`: a command tried on what the sender knows, with no dice."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from bot.commands.batches import Batch, read_actions
from bot.commands.panel.forecasts import forecast_view, write_forecast
from bot.commands.panel.review import confirm_button
from bot.commands.panel.screen import Screen
from bot.commands.panel.trials import try_calls
from bot.scheduling.lookahead import on_its_turn, piece_to_plan_for
from bot.table.context import RequestContext
from bot.table.gm_look import announce_look
from rules.commands.command import Call
from rules.commands.parameters import AnyParseContext, Text
from rules.commands.registry import LONGEST_COMMAND
from rules.engine.system import AnySystem
from rules.engine.views import view_of
from rules.refusals import Refusal, Unreadable
from rules.visibility.known import AnyKnown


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
        trial = try_calls(parsing, [call])
        action, viewer, reply = trial.actions[0], context.viewer, context.reply
        write_forecast(reply, action, viewer, targets=encounter.shows_targets(viewer))
        before, after = (
            view_of(system, parsing.known.state, viewer),
            forecast_view(system, action, viewer),
        )
        for row in after.overlay.rows:
            if row.target and row not in before.overlay.rows:
                reply.tell(f"{row.subject} over {row.target}: {row.text.lower()} ({row.detail}).")
        announce_look(encounter, seat)
        context.show(after)
        if not ahead:
            screen = Screen(context, parsing, action.commanded.name if action.commanded else "")
            reply.rows.append((confirm_button(screen, trial),))


def _skip_to_turn(system: AnySystem, parsing: AnyParseContext, call: Call) -> AnyKnown | None:
    """The position at the piece's next turn, or None to preview on the present one."""
    known = parsing.known
    with suppress(Refusal):
        piece = piece_to_plan_for(parsing, call.options.get("piece"))
        if not known.waiting and piece.name not in known.state.active and not known.state.exploring:
            return on_its_turn(system, known, parsing.seat, piece.name)
    return None
