"""`/panel`: private buttons for what a piece can do now."""

from contextlib import suppress
from typing import Annotated

from bot.commands.base import TableCommand
from bot.commands.panel.home import show_home
from bot.commands.panel.screen import Screen, is_spent
from bot.table.context import RequestContext
from rules.commands.parameters import MINE, AnyParseContext
from rules.commands.parsing import NOT_BEGUN
from rules.effort import limited_effort
from rules.refusals import Illegal, Refusal
from rules.tactics.battlefield import visible
from rules.tactics.hidden_turns import in_unexplored_ground
from rules.words import listed


class Panel(TableCommand):
    """Open private buttons for what your piece can do now."""

    path = "panel"

    piece: Annotated[str | None, MINE] = None

    def run(self, context: RequestContext) -> None:
        open_panel(context, self.piece)


def open_panel(context: RequestContext, named: str | None, pages: tuple[int, int] = (0, 0)) -> None:
    """`pages` are those of its two menus: more actions, and other pieces."""
    parsing = context.running.parse_context(context.seat)
    pieces = pieces_to_act(context, parsing)
    if named and named not in pieces:
        if not _can_act(parsing, named):
            raise _not_their_turn(parsing)
        pieces = [named]
    if not pieces:
        raise _not_their_turn(parsing)
    show_home(Screen(context, parsing, named or pieces[0]), pieces, pages)


@limited_effort()
def reopen_panel(context: RequestContext, last_piece: str | None) -> None:
    """Shows the panel again after a tap, unless the sender has nothing more to play."""
    with suppress(Refusal):
        parsing = context.parse_context
        known, seat = parsing.known, parsing.seat
        own = [
            name
            for name in pieces_to_act(context, parsing)
            if known.pieces[name].owner in (seat.id, None)
            if parsing.system.seats.is_awaited(known.pieces[name])
        ]
        if last_piece and _can_act(parsing, last_piece):
            spent = is_spent(parsing, last_piece)
            open_panel(context, own[0] if spent and own else last_piece)
        elif own:
            open_panel(context, own[0])


def pieces_to_act(context: RequestContext, parsing: AnyParseContext) -> list[str]:
    """The pieces that the sender can play now, with the likeliest first."""
    known = parsing.known
    ready = parsing.ready()
    if known.state.exploring and parsing.seat.gm:
        seen = sorted(visible(known.pieces.values()), key=lambda piece: not piece.in_party)
        ready += [piece.name for piece in seen if piece.name not in ready]
    owners = {known.pieces[name].owner for name in ready} | ({None} if parsing.seat.gm else set())
    active = (known.pieces[name] for name in known.state.active if name not in ready)
    hidden = [
        piece.name
        for piece in active
        if piece.owner in owners and not in_unexplored_ground(known.state, piece)
    ]
    names = [name for name in (*ready, *hidden) if _can_act(parsing, name)]
    if len(names) < 2:
        return names
    tokens = {token.name: token for token in context.encounter.view(context.viewer).tokens}
    return sorted(
        names, key=lambda n: (is_spent(parsing, n), tokens[n].spent, tokens[n].form == "building")
    )


def _can_act(parsing: AnyParseContext, name: str) -> bool:
    known = parsing.known
    piece = known.pieces.get(name)
    if piece is None or known.waiting or not parsing.controls(piece):
        return False
    return piece.takes_turns if known.state.exploring else name in known.state.active


def _not_their_turn(parsing: AnyParseContext) -> Illegal:
    known, seats = parsing.known, parsing.system.seats
    if known.state.phase == "setup":
        return Illegal(NOT_BEGUN)
    if known.state.exploring and not known.waiting:
        return Illegal("You have no piece that can act. A GM names one: `/panel piece:`.")
    active = (known.pieces[name] for name in known.state.active)
    acting = dict.fromkeys(seats.seat_name(piece) for piece in active if seats.is_awaited(piece))
    awaited = listed([question.piece for question in known.waiting] or acting)
    return Illegal(
        f"It is not your turn: the game is waiting for {awaited or 'the GM'}. "
        "`/queue` posts a turn ahead."
    )
