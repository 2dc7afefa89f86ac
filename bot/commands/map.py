"""`/map`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from bot.commands.base import TableCommand
from bot.table.context import RequestContext
from bot.table.gm_look import announce_look
from bot.table.messages import Post
from renderers.narration import Line
from rules.commands.parameters import (
    AnyParseContext,
    Completion,
    Flag,
    PieceName,
    Text,
    piece_completions,
)
from rules.commands.places import PlaceOrPiece
from rules.geometry.cells import CELL_NAME
from rules.refusals import Forbidden
from rules.view.model import Focus
from rules.words import fold

WHOLE = ("all", "whole")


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
        private = self.private or encounter.is_kicked(context.seat.id)
        if not (private or reach or secret or encounter.state.phase == "setup"):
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
                raise Forbidden(f"Only the GM can see how far {reach} can move.")
            zones = (*encounter.system.movement(parsing.known, piece), *view.overlay.zones)
            view = replace(view, overlay=replace(view.overlay, zones=zones))
        announce_look(context.encounter, context.seat)
        context.show(view, focus)

    def _focus(self, context: AnyParseContext) -> tuple[Focus, bool]:
        """Where to centre the map, and whether that is a secret piece."""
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
