"""`/panel`: private buttons for what a piece can do now."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Annotated

from bot.commands.base import TableCommand
from bot.table.buttons import BUTTONS_IN_A_ROW, command_button, position_stamp
from bot.table.context import RequestContext
from rules.actions.dispatch import legal_suggestions
from rules.commands.command import Call, Suggestion
from rules.commands.parameters import MINE, AnyParseContext
from rules.commands.parsing import NOT_BEGUN
from rules.effort import TooMuchEffort
from rules.engine.system import AnySystem
from rules.refusals import Illegal
from rules.words import listed

# These and the End turn button fill four rows.
MOST_SUGGESTIONS = 19


class Panel(TableCommand):
    """Open private buttons for what your piece can do now."""

    path = "panel"

    piece: Annotated[str | None, MINE] = None

    def run(self, context: RequestContext) -> None:
        encounter, reply = context.running, context.reply
        parsing = context.parse_context
        pieces = _pieces_to_act(parsing, self.piece)
        reply.head("Which piece?" if len(pieces) > 1 else f"{pieces[0]} can:")
        chosen = _labelled_commands(encounter.system, parsing, pieces)
        stamp = position_stamp(encounter, context.seat)
        buttons = []
        for command, label in chosen.items():
            if button := command_button(stamp, label, command):
                buttons.append(button)
            if context.request.seated or not button:
                reply.tell(f"{label}: `{command}`")
        starts = range(0, len(buttons), BUTTONS_IN_A_ROW)
        reply.rows += (tuple(buttons[start : start + BUTTONS_IN_A_ROW]) for start in starts)


def _pieces_to_act(parsing: AnyParseContext, named: str | None) -> list[str]:
    """The sender's active pieces, or just the named one. Refuses if none can act now."""
    known = parsing.known
    if known.state.phase == "setup":
        raise Illegal(NOT_BEGUN)
    ready = [named] if named else parsing.ready()
    mine = [n for n in ready if n in known.state.active and parsing.controls(known.pieces[n])]
    if mine and not known.waiting:
        return mine
    seats, active = parsing.system.seats, (known.pieces[name] for name in known.state.active)
    acting = dict.fromkeys(seats.seat_name(piece) for piece in active if seats.is_awaited(piece))
    awaited = listed([question.piece for question in known.waiting] or acting)
    raise Illegal(
        f"It is not your turn: the game is waiting for {awaited or 'the GM'}. "
        "`/queue` posts a turn ahead."
    )


def _labelled_commands(
    system: AnySystem, parsing: AnyParseContext, pieces: list[str]
) -> dict[str, str]:
    """Each button's command, with its label."""
    suggestions = islice(_suggestions(system, parsing, pieces), MOST_SUGGESTIONS)
    whole_side = len(pieces) > 1 or not system.seats.turn_piece(parsing.known.pieces[pieces[0]])
    ending = Call(path="end", options={} if whole_side else {"piece": pieces[0]})
    return {command: label for label, command in suggestions} | {str(ending): "End turn"}


def _suggestions(
    system: AnySystem, parsing: AnyParseContext, pieces: list[str]
) -> Iterator[Suggestion]:
    """For one piece, its commands. For several, a `/panel` for each piece that can do something."""
    open_to = partial(legal_suggestions, system, parsing.known, parsing.seat)
    # If planning runs out of effort, the panel has the buttons found so far.
    with suppress(TooMuchEffort):
        if len(pieces) == 1:
            yield from open_to(pieces[0])
            return
        for name in pieces:
            if any(open_to(name)):
                yield Suggestion(name, str(Call(path="panel", options={"piece": name})))
