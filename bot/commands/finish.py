"""`/encounter end`."""

from bot.commands.base import TableCommand
from bot.table.buttons import turn_stamp
from bot.table.context import RequestContext
from bot.table.messages import Button
from rules.commands.command import Call
from rules.engine.context import AnyContext


class Finish(TableCommand):
    """End the encounter for good, and reveal the dice seed so that anyone can check the rolls."""

    path = "encounter end"
    gm_only = True

    def run(self, context: RequestContext) -> None:
        encounter, sent = context.running, context.request.what
        undecided = encounter.state.phase == "playing" and not encounter.state.outcome
        # In the picker it is beside `/end`. Typed in full, or tapped, it is surely meant.
        if undecided and isinstance(sent, Call) and sent.path == self.path:
            context.reply.tell(
                "The fight is not decided, and an ended encounter cannot be reopened. To end only "
                "a turn, use `/end`. To take a break, use `/encounter pause`."
            )
            confirm = f"turn:{turn_stamp(encounter)}:{self.path}"
            context.reply.rows.append((Button(id=confirm, label="End the encounter"),))
            return

        def close(action: AnyContext) -> None:
            state = action.state
            if state.phase == "setup" and action.system.seats.prepares_unseen:
                # The players never saw the GM's pieces, so keep those hidden.
                for piece in state.pieces.values():
                    piece.hidden |= not piece.in_party
            state.phase = "ended"
            action.announce("The encounter has ended.")
            action.announce(f"Dice seed: {encounter.record.seed}", "note")

        encounter.apply(context.seat, close, self.path)
        encounter.seating.queued, encounter.seating.paused = [], None
        context.reply.tell(
            "`/encounter replay` and `/encounter export` keep the fight. After the next "
            "`/encounter start`, `/gm party` brings the players' pieces along."
        )
