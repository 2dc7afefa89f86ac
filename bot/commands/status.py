"""`/status`: the whole encounter, or one piece's sheet."""

from collections.abc import Mapping
from typing import Annotated

from bot.commands.base import TableCommand
from bot.commands.overview import piece_line, show_overview, summary
from bot.table.context import RequestContext
from bot.table.gm_look import announce_look
from bot.table.storage import storage_report
from renderers.narration import Line
from rules.commands.parameters import Number, PieceName
from rules.state.entries import line_model
from rules.state.pieces import Piece
from rules.state.stats import shown, shown_field
from rules.view.model import Token
from rules.view.turn_order import turn_order
from rules.visibility.known import AnyKnown

MOST_LISTED = 80


class Status(TableCommand):
    """See privately how the encounter stands, or one piece's sheet.

    For a GM it is the overview: whom the game waits for, every piece's numbers, and what is hidden.
    """

    path = "status"

    piece: Annotated[str | None, PieceName("One piece; by default the whole encounter")] = None
    page: Annotated[int, Number("For a GM, which page of a long overview", 1, 99)] = 1

    def run(self, context: RequestContext) -> None:
        if context.loaded is None:
            context.reply.tell("No encounter has been started here. `/encounter start` does that.")
            if context.request.manages_server:
                _storage(context)
            return
        encounter, known, reply = context.encounter, context.parse_context.known, context.reply
        view = encounter.view(context.viewer)
        tokens = {token.name: token for token in view.tokens}
        if any(token.hidden for token in view.tokens):
            announce_look(context.encounter, context.seat)
        if self.piece:
            _sheet(context, known.pieces[self.piece], tokens[self.piece])
            return
        headline = view.overlay.headline
        reply.head(headline if known.state.phase == "setup" else f"{view.title}: {headline}")
        if encounter.seating.paused:
            reply.tell(f"Paused {encounter.seating.paused}.")
        if context.seat.gm:
            if not show_overview(context, known, tokens, self.page):
                return
        else:
            _list_pieces(context, known, tokens)
        for row in view.overlay.rows[:MOST_LISTED]:
            who = f"{row.subject} over {row.target}" if row.target else row.subject
            text = " ".join([f"{who}:", row.text, *map(str, row.dice)])
            reply.lines.append(Line(text=text, detail=row.detail, style="action"))
        if not context.seat.gm:
            reply.tell(*(f"Waiting: {question.prompt}" for question in known.waiting))
        own = [p for p in known.pieces.values() if p.owner == context.seat.id]
        if len(own) == 1:
            reply.tell(*encounter.system.status(known, own[0]))
        if context.seat.gm or context.request.manages_server:
            _storage(context)


def _list_pieces(context: RequestContext, known: AnyKnown, tokens: Mapping[str, Token]) -> None:
    reply, names = context.reply, list(dict.fromkeys([*turn_order(known.state), *known.pieces]))
    for name in names[:MOST_LISTED]:
        reply.lines.append(piece_line(context, known, tokens[name]))
    if len(names) > MOST_LISTED:
        reply.tell(f"And {len(names) - MOST_LISTED} more. `/status piece:` shows any one.")


def _storage(context: RequestContext) -> None:
    used = context.store.quota.bytes_used(context.request.guild)
    context.reply.lines.append(Line(text=storage_report(used, context.quota_bytes), style="note"))


def _sheet(context: RequestContext, piece: Piece, token: Token) -> None:
    reply, system = context.reply, context.encounter.system
    reply.head(summary(context, context.parse_context.known, token))
    reads_sheet = system.seats.reads_sheet(piece, context.viewer)
    # Of a private sheet there are only the running stats, and most of those are 0.
    empty: tuple[object, ...] = (None, [], {}, "") if reads_sheet else (None, [], {}, "", 0)
    given = {name: v for name, v in token.stats.items() if v not in empty}
    lists = [name for name in given if line_model(type(piece), name)]
    stats = (f"{name} {shown(v)}" for name, v in given.items() if name not in lists)
    if line := " · ".join(stats):
        reply.lines.append(Line(text=line, style="action"))
    for name in lists:
        reply.lines.append(Line(text=f"{name} {shown_field(piece, name)}", style="action"))
    if reads_sheet:
        reply.tell(*system.status(context.parse_context.known, piece))
