"""Which foes an exploring party can see."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from rules.engine.context import AnyContext
from rules.geometry.regions import tiles_in_sight
from rules.state.position import AnyState
from rules.tactics.battlefield import visible
from rules.tactics.hidden_turns import some_names
from rules.tactics.state import TacticalPiece
from rules.visibility.fog import SIGHT_CELLS

P = TypeVar("P", bound=TacticalPiece)


def foes_in_sight(state: AnyState, pieces: Iterable[P]) -> list[P]:
    """The standing foes in the party's line of sight, less those that the GM has called peaceful.

    With manual fog or none, a foe behind a wall is on the map, but is not in sight.
    """
    shown, board = visible(pieces), state.board
    party = [piece for piece in shown if piece.in_party and not piece.defeated]
    friendly = {piece.side for piece in shown if piece.in_party}
    foes = [p for p in shown if p.side not in friendly and not (p.defeated or p.peaceful)]
    if not party or not foes:
        return []
    if board.grid_kind == "none":
        return foes
    eyes = tuple(board.grid.centre(piece.at, piece.span) for piece in party if piece.at)
    seen = tiles_in_sight(board.tiles, board.opaque, eyes, SIGHT_CELLS)
    return [
        foe
        for foe in foes
        if foe.at
        if not seen.isdisjoint(foe.tiles(board) or [board.tiles.at(board.grid.centre(foe.at))])
    ]


def report_sighting(context: AnyContext, foes: Sequence[TacticalPiece]) -> None:
    context.announce(f"The party sees {some_names(foes)}.", "result")
    context.call_gm("fight")
