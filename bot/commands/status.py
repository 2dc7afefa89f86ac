"""Commands that only look: the map, a piece's sheet, and a distance."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from bot.table.context import RequestContext, TableCommand
from bot.table.messages import Post
from renderers.narration import Line
from rules.actions.gm_conditions import describe
from rules.commands.parameters import (
    AnyParseContext,
    Completion,
    Flag,
    PieceName,
    Text,
    piece_completions,
)
from rules.commands.places import PlaceOrPiece, Spot
from rules.geometry.cells import CELL_NAME, Cell
from rules.refusals import Forbidden, Illegal
from rules.state.pieces import Piece
from rules.state.stats import shown
from rules.view.model import Focus, Token
from rules.words import fold

WHOLE = ("all", "whole")
MOST_LISTED = 80


def _focuses(context: AnyParseContext) -> Iterable[Completion]:
    return [("all", "the whole board"), *piece_completions(context)]


class ShowMap(TableCommand):
    """Show the map: framed on the fight, on a part that you name, or whole."""

    path = "map"

    focus: Annotated[
        str | None, Text("A piece, a cell, a block like C3:M12, or all", completer=_focuses)
    ] = None
    private: Annotated[bool, Flag("For your eyes only, with what you alone know")] = False
    reach: Annotated[str | None, PieceName("Shade where this piece can get to", which="mine")] = (
        None
    )

    def run(self, context: RequestContext) -> None:
        encounter, parsing = context.encounter, context.parse_context
        by_word = fold(self.focus or "") == "reach" and not parsing.exactly("reach")
        reach = self.reach or (parsing.likely_actor() if by_word else None)
        focus, secret = (Focus(), False) if by_word else self._focus(parsing)
        if not (self.private or reach or secret or encounter.state.phase == "setup"):
            record = encounter.record
            line = Line(text=f"{context.seat.name} asked for the map.", style="note")
            context.posts.append(
                Post(lines=(line,), encounter=record.id, sequence=record.head, focus=focus)
            )
            return
        view = encounter.view(context.viewer)
        if reach:
            piece = parsing.known.pieces[reach]
            if not encounter.system.seats.reads_sheet(piece, context.viewer):
                raise Forbidden(f"How far {reach} can go is for the GM to know.")
            zones = (*encounter.system.movement(parsing.known, piece), *view.overlay.zones)
            view = replace(view, overlay=replace(view.overlay, zones=zones))
        context.announce_gm_look()
        context.show(view, focus)

    def _focus(self, context: AnyParseContext) -> tuple[Focus, bool]:
        """And whether it is on something that the channel must not be shown."""
        if not self.focus or fold(self.focus) in WHOLE:
            return Focus(whole=bool(self.focus)), False
        board = context.known.board
        if ":" in self.focus and CELL_NAME.match(self.focus):
            cells = board.tiles.read_many(self.focus)
            return Focus((board.tiles.centre(min(cells)), board.tiles.centre(max(cells)))), False
        spot = PlaceOrPiece("").read(self.focus, context)
        piece = context.known.pieces.get(spot.piece or "")
        at = piece.at if piece else spot.cell
        return Focus((board.grid.centre(at),) if at else ()), bool(piece and piece.secret)


class Status(TableCommand):
    """See privately how the encounter stands, or one piece's sheet."""

    path = "status"

    piece: Annotated[str | None, PieceName("One piece; by default the whole encounter")] = None

    def run(self, context: RequestContext) -> None:
        if context.loaded is None:
            context.reply.tell("No encounter has been started here. `/encounter start` does that.")
            return
        encounter, known, reply = context.encounter, context.parse_context.known, context.reply
        view = encounter.view(context.viewer)
        tokens = {token.name: token for token in view.tokens}
        if any(token.hidden for token in view.tokens):
            context.announce_gm_look()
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


def _summary(context: RequestContext, piece: Piece, token: Token) -> str:
    names = context.encounter.seating.names
    player = (
        names.get(piece.owner, piece.owner) if piece.owner else "free to join" * piece.claimable
    )
    timed = {held.name: describe(held) for held in piece.conditions}
    state = [token.health.words] if token.health else []
    state += [timed.get(name, name) for name in token.conditions if name not in state]
    state += ["hidden"] if token.hidden and "hidden" not in state else []
    label = token.label if token.label != token.name else ""
    who = ", ".join(part for part in (label, token.side, player) if part)
    where = f" at {token.at}" if token.at else ""
    return f"{token.name} ({who}){where}: {', '.join(state)}".removesuffix(": ")


def _sheet(context: RequestContext, piece: Piece, token: Token) -> None:
    reply, system = context.reply, context.encounter.system
    reply.head(_summary(context, piece, token))
    stats = (f"{name} {shown(v)}" for name, v in token.stats.items() if v not in (None, [], ""))
    reply.lines.append(Line(text=" · ".join(stats), style="action"))
    if system.seats.reads_sheet(piece, context.viewer):
        reply.tell(*system.status(context.parse_context.known, piece))


class Measure(TableCommand):
    """Measure privately between two cells or pieces."""

    path = "measure"

    from_: Annotated[Spot, PlaceOrPiece("A cell or a piece")]
    to: Annotated[Spot, PlaceOrPiece("A cell or a piece")]

    def run(self, context: RequestContext) -> None:
        known = context.parse_context.known
        ends: list[Cell | Piece] = [
            s.cell or known.pieces[s.piece or ""] for s in (self.from_, self.to)
        ]
        if any(isinstance(end, Piece) and end.at is None for end in ends):
            raise Illegal("There is nothing to measure without a place on a map.")
        words, result = context.encounter.system.measure(known, *ends)
        start, end = (e.name if isinstance(e, Piece) else known.board.grid.name(e) for e in ends)
        context.reply.tell(f"{start} to {end}: {words}.")
        context.reply.result = result
