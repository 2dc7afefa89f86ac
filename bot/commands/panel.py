"""`/panel`: private buttons for what a piece can do now."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Annotated

from bot.scheduling.waits import acting_name, waits
from bot.service.clicks import BUTTONS_IN_A_ROW, command_button, position_stamp
from bot.table.context import RequestContext, TableCommand
from rules.actions.dispatch import legal_suggestions
from rules.commands.command import Call, Suggestion
from rules.commands.parameters import MINE
from rules.refusals import Illegal
from rules.words import listed

# With the button that ends the turn, four rows.
MOST_OFFERS = 19


class Panel(TableCommand):
    """Open private buttons for what your piece can do now."""

    path = "panel"

    piece: Annotated[str | None, MINE] = None

    def run(self, context: RequestContext) -> None:
        encounter, reply = context.running, context.reply
        mine = self._pieces(context)
        reply.head("Which piece?" if len(mine) > 1 else f"{mine[0]} can:")
        chosen = {command: label for label, command in islice(_offers(context, mine), MOST_OFFERS)}
        lead = context.parse_context.known.pieces[mine[0]]
        whole_side = len(mine) > 1 or not encounter.system.seats.turn_piece(lead)
        ending = Call(path="end", options={} if whole_side else {"piece": mine[0]})
        chosen[str(ending)] = "End turn"
        stamp = position_stamp(encounter, context.seat)
        buttons = []
        for command, label in chosen.items():
            if button := command_button(stamp, label, command):
                buttons.append(button)
            if context.request.seated or not button:
                reply.tell(f"{label}: `{command}`")
        starts = range(0, len(buttons), BUTTONS_IN_A_ROW)
        reply.rows += (tuple(buttons[start : start + BUTTONS_IN_A_ROW]) for start in starts)

    def _pieces(self, context: RequestContext) -> list[str]:
        encounter, parsing = context.encounter, context.parse_context
        if encounter.state.phase == "setup":
            raise Illegal("The fight has not begun. The GM begins it with `/encounter begin`.")
        ready = map(
            parsing.known.pieces.__getitem__, [self.piece] if self.piece else parsing.ready()
        )
        mine = [
            p.name for p in ready if p.name in parsing.known.state.active and parsing.controls(p)
        ]
        if mine and not encounter.state.waiting:
            return mine
        awaited = listed(name for wait in waits(encounter) for name in acting_name(encounter, wait))
        raise Illegal(
            f"It is not your turn: the game is waiting for {awaited or 'the GM'}. "
            "`/queue` posts a turn ahead."
        )


def _offers(context: RequestContext, pieces: list[str]) -> Iterator[Suggestion]:
    """One piece's commands or, for several, a way to the panel of each that can do anything."""
    encounter = context.encounter
    open_to = partial(
        legal_suggestions, encounter.system, encounter.known(context.seat), context.seat
    )
    if len(pieces) == 1:
        yield from open_to(pieces[0])
        return
    for name in pieces:
        if any(open_to(name)):
            yield Suggestion(name, str(Call(path="panel", options={"piece": name})))
