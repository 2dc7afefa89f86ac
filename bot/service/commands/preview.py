"""`/preview`: a command tried on what the sender knows, with no dice."""

from contextlib import suppress
from typing import Annotated

from bot.service.clicks import command_button, position_stamp
from bot.service.commands.batches import Batch, read_actions
from bot.service.commands.queue import on_its_turn, planner
from bot.service.sitting import Sitting
from renderers.narration import event_lines
from rules.core.engine import rehearse
from rules.core.kinds import Text
from rules.core.play import AnyPlay
from rules.core.preview import step_for
from rules.core.syntax import LONGEST_COMMAND
from rules.core.viewing import view_of
from rules.refusals import Refusal, Unreadable
from rules.words import listed


class Preview(Batch):
    """See privately what a command would do, and its exact chance. No dice are rolled."""

    path = "preview"

    command: Annotated[str, Text("Like: move D4 pace:full", rest=True, longest=LONGEST_COMMAND)]

    def run(self, sitting: Sitting) -> None:
        call, *more = read_actions(sitting, self.command, "previewed")
        if more:
            raise Unreadable("Preview one command at a time.")
        encounter, reply, viewer = sitting.running, sitting.reply, sitting.viewer
        system, seat = encounter.system, sitting.seat
        state, ahead = encounter.state, False
        with suppress(Refusal):
            piece = planner(sitting, call.options.get("piece"))
            if not state.waiting and piece and piece not in state.active:
                state, ahead = on_its_turn(sitting, piece), True
        play = rehearse(system, state, seat, step_for(system, call), encounter.seating.names)
        targets = encounter.shows_targets(viewer)
        reply.head(f"Preview{', as if it were your turn' * ahead}: {call}")
        reply.lines += event_lines(
            (e for e in play.events if viewer.hears(e.audience)), targets=targets
        )
        _forecast(sitting, play, targets=targets)
        before, after = view_of(system, state, viewer), view_of(system, play.state, viewer)
        for row in after.overlay.rows:
            if row.target and row not in before.overlay.rows:
                reply.tell(f"{row.subject} over {row.target}: {row.text.lower()} ({row.detail}).")
        if play.forecast.path and play.commanded and (play.rolled or play.state.frames):
            play.trace(play.commanded, play.forecast.path, style="planned")
        sitting.own_up_to_looking()
        sitting.show(view_of(system, play.state, viewer))
        confirm = command_button(position_stamp(encounter, seat), "Confirm", str(call))
        if confirm and not ahead:
            reply.rows.append((confirm.model_copy(update={"style": "main"}),))


def _forecast(sitting: Sitting, play: AnyPlay, *, targets: bool) -> None:
    forecast, reply, name = play.forecast, sitting.reply, play.state.board.grid.name
    reply.result = {}
    if forecast.cost is not None:
        reply.result["cost"] = int(forecast.cost) if forecast.cost % 1 == 0 else forecast.cost
        reply.tell(f"Cost: {forecast.cost:g} {play.system.cost_unit}.")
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
