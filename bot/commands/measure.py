"""`/measure`."""

from typing import Annotated

from bot.commands.base import TableCommand
from bot.table.context import RequestContext
from rules.commands.places import PlaceOrPiece, Spot
from rules.geometry.cells import Cell
from rules.refusals import Illegal
from rules.state.pieces import Piece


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
