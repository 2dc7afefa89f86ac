"""`/status`: the whole encounter, or one piece's sheet."""

from typing import Annotated

from bot.commands.base import TableCommand
from bot.table.context import RequestContext
from bot.table.gm_look import announce_look
from bot.table.storage import storage_report
from renderers.narration import Line
from rules.commands.parameters import (
    PieceName,
)
from rules.scenario.conditions import describe
from rules.state.pieces import Piece
from rules.state.stats import shown
from rules.view.model import Token

MOST_LISTED = 80


class Status(TableCommand):
    """See privately how the encounter stands, or one piece's sheet."""

    path = "status"

    piece: Annotated[str | None, PieceName("One piece; by default the whole encounter")] = None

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
        names = list(dict.fromkeys([*known.state.order, *known.pieces]))
        for name in names[:MOST_LISTED]:
            mark = "▶ " if name in view.active else ""
            reply.lines.append(
                Line(
                    text=mark + _summary(context, known.pieces[name], tokens[name]), style="action"
                )
            )
        if len(names) > MOST_LISTED:
            reply.tell(f"And {len(names) - MOST_LISTED} more. `/status piece:` shows any one.")
        for row in view.overlay.rows[:MOST_LISTED]:
            who = f"{row.subject} over {row.target}" if row.target else row.subject
            text = " ".join([f"{who}:", row.text, *map(str, row.dice)])
            reply.lines.append(Line(text=text, detail=row.detail, style="action"))
        reply.tell(*(f"Waiting: {question.prompt}" for question in known.waiting))
        own = [p for p in known.pieces.values() if p.owner == context.seat.id]
        if len(own) == 1:
            reply.tell(*encounter.system.status(known, own[0]))
        if context.seat.gm or context.request.manages_server:
            _storage(context)


def _storage(context: RequestContext) -> None:
    used = context.store.quota.bytes_used(context.request.guild)
    context.reply.lines.append(Line(text=storage_report(used, context.quota_bytes), style="note"))


def _summary(context: RequestContext, piece: Piece, token: Token) -> str:
    names = context.encounter.seating.names
    player = (
        names.get(piece.owner, piece.owner) if piece.owner else "free to join" * piece.claimable
    )
    timed = {held.name: describe(held) for held in piece.conditions}
    state = [token.health.words] if token.health else []
    state += [timed.get(name, name) for name in token.conditions if name not in state]
    state += ["hidden"] if token.hidden and "hidden" not in state else []
    label = token.short_name if token.short_name != token.name else ""
    who = ", ".join(part for part in (label, token.caption, token.side, player) if part)
    where = f" at {token.at}" if token.at else ""
    return f"{token.name} ({who}){where}: {', '.join(state)}".removesuffix(": ")


def _sheet(context: RequestContext, piece: Piece, token: Token) -> None:
    reply, system = context.reply, context.encounter.system
    reply.head(_summary(context, piece, token))
    stats = (f"{name} {shown(v)}" for name, v in token.stats.items() if v not in (None, [], ""))
    reply.lines.append(Line(text=" · ".join(stats), style="action"))
    if system.seats.reads_sheet(piece, context.viewer):
        reply.tell(*system.status(context.parse_context.known, piece))
