"""`/preview`: a command tried on what the sender knows, with no dice."""

from contextlib import suppress
from typing import Annotated

from bot.commands.batches import Batch, read_actions
from bot.commands.queue import on_its_turn, planner
from bot.service.clicks import command_button, position_stamp
from bot.table.context import RequestContext
from renderers.narration import event_lines
from rules.actions.dispatch import operation_for
from rules.commands.parameters import Text
from rules.commands.registry import LONGEST_COMMAND
from rules.engine.context import AnyContext
from rules.engine.execute import rehearse
from rules.engine.views import view_of
from rules.refusals import Refusal, Unreadable
from rules.words import listed


class Preview(Batch):
    """See privately what a command would do, and its exact chance. No dice are rolled."""

    path = "preview"

    command: Annotated[str, Text("Like: move D4 pace:full", rest=True, longest=LONGEST_COMMAND)]

    def run(self, context: RequestContext) -> None:
        call, *more = read_actions(context, self.command, "previewed")
        if more:
            raise Unreadable("Preview one command at a time.")
        encounter, reply, viewer = context.running, context.reply, context.viewer
        system, seat = encounter.system, context.seat
        known, ahead = encounter.known(seat), False
        with suppress(Refusal):
            piece = planner(context, call.options.get("piece"))
            if not known.waiting and piece and piece not in known.state.active:
                known, ahead = on_its_turn(context, piece), True
        game = rehearse(system, known, seat, operation_for(system, call), encounter.seating.names)
        targets = encounter.shows_targets(viewer)
        reply.head(f"Preview{', as if it were your turn' * ahead}: {call}")
        reply.lines += event_lines(
            (e for e in game.events if viewer.hears(e.audience)), targets=targets
        )
        _forecast(context, game, targets=targets)
        before, after = view_of(system, known.state, viewer), view_of(system, game.state, viewer)
        for row in after.overlay.rows:
            if row.target and row not in before.overlay.rows:
                reply.tell(f"{row.subject} over {row.target}: {row.text.lower()} ({row.detail}).")
        if game.forecast.path and game.commanded and (game.rolled or game.state.pending):
            game.trace(game.commanded, game.forecast.path, style="planned")
        context.announce_gm_look()
        context.show(view_of(system, game.state, viewer))
        confirm = command_button(position_stamp(encounter, seat), "Confirm", str(call))
        if confirm and not ahead:
            reply.rows.append((confirm.model_copy(update={"style": "main"}),))


def _forecast(context: RequestContext, game: AnyContext, *, targets: bool) -> None:
    forecast, reply, name = game.forecast, context.reply, game.state.board.grid.name
    reply.result = {}
    if forecast.cost is not None:
        reply.result["cost"] = int(forecast.cost) if forecast.cost % 1 == 0 else forecast.cost
        reply.tell(f"Cost: {forecast.cost:g} {game.system.cost_unit}.")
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
