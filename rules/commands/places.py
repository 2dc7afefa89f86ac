"""Options that name places: a cell, several cells, or somewhere to go or aim."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from rules.commands.parameters import AnyParseContext, Completion, ParameterType, piece_completions
from rules.geometry.cells import CELL_NAME, Cell, cell_name
from rules.geometry.grids import FEET_POINT, Grid, Gridless
from rules.refusals import Illegal, Unreadable
from rules.words import fold

LEG = re.compile(r"(\d{1,4}(?:\.\d+)?)\s*(?:ft|m)?\s*(ne|nw|se|sw|n|e|s|w)[\s,]*", re.IGNORECASE)
MOST_WAYPOINTS = 20


class Spot(NamedTuple):
    """Exactly one of: a cell, a piece, or legs of so many feet toward a compass point."""

    cell: Cell | None = None
    piece: str | None = None
    legs: tuple[tuple[float, str], ...] = ()

    def waypoints(
        self, grid: Grid, start: Cell, cell_length: float, unit: str = "ft"
    ) -> list[Cell]:
        """The cell, or where each leg ends. On tiles, a diagonal leg counts cells, not cost."""
        if self.cell:
            return [self.cell]
        points = [start]
        for feet, compass in self.legs:
            if (cells := round(feet / cell_length, 6)) % 1 and not isinstance(grid, Gridless):
                raise Unreadable(
                    f"A leg is a multiple of {cell_length:g} {unit} here, not {feet:g}."
                )
            points.append(grid.toward(points[-1], compass, cells))
            if not grid.fits(points[-1]):
                raise Illegal(f"{feet:g} {unit} {compass} leads off the board.")
        return points[1:]


def _grid(context: AnyParseContext) -> Grid:
    if context.known.board.grid_kind == "none":
        raise Illegal("This encounter has no map, so it has no cells. Name a piece instead.")
    return context.known.board.grid


@dataclass(frozen=True)
class Place(ParameterType):
    def read(self, text: str, context: AnyParseContext) -> object:
        return _grid(context).read(text)

    def candidates(self, typed: str, context: AnyParseContext) -> Iterable[Completion]:
        """Cells that begin as typed, nearest to whoever is acting first."""
        board = context.known.board
        if board.grid_kind == "none":
            return []
        actor = context.known.pieces.get(context.likely_actor() or "")
        home = board.tiles.at(board.grid.centre(actor.at)) if actor and actor.at else Cell(0, 0)
        done, comma, last = typed.rpartition(",")
        wanted = last.strip().upper()
        cells = board.tiles.within(home, 8 if wanted else 2)
        cells.sort(key=lambda cell: abs(cell.x - home.x) + abs(cell.y - home.y))
        names = [name for name in map(cell_name, cells) if name.startswith(wanted)]
        if CELL_NAME.fullmatch(wanted) and _on_board(board.tiles, wanted):
            names.insert(0, wanted)
        return [done + comma + name for name in dict.fromkeys(names)]


@dataclass(frozen=True)
class Places(Place):
    """A list or block, in the order typed."""

    most: int = 40_000

    def read(self, text: str, context: AnyParseContext) -> tuple[Cell, ...]:
        cells = _grid(context).read_many(text)
        if not 0 < len(cells) <= self.most:
            raise Unreadable(f"Name from 1 to {self.most} cells here, not {len(cells)}.")
        return cells


@dataclass(frozen=True)
class PlaceOrPiece(Place):
    """Reads a `Spot`. Compass legs (`10n5ne`) are read only with `legs`."""

    legs: bool = False

    def read(self, text: str, context: AnyParseContext) -> Spot:
        board, text = context.known.board, text.strip()
        if board.grid_kind == "none":
            return Spot(piece=context.piece(text))
        # GO1 is both a label and the name of a far-off cell.
        if _on_board(board.grid, text):
            return Spot(cell=board.grid.read(text))
        if name := context.exactly(text):
            return Spot(piece=name)
        if self.legs and text and not LEG.sub("", text):
            legs = tuple((float(feet), way.lower()) for feet, way in LEG.findall(text))
            if len(legs) > MOST_WAYPOINTS:
                raise Unreadable(f"A move has {MOST_WAYPOINTS} legs at most.")
            return Spot(legs=legs)
        begins_a_name = any(fold(name).startswith(fold(text)) for name in context.known.pieces)
        if (CELL_NAME.fullmatch(text) or FEET_POINT.fullmatch(text)) and not begins_a_name:
            return Spot(cell=board.grid.read(text))
        return Spot(piece=context.piece(text))

    def candidates(self, typed: str, context: AnyParseContext) -> Iterable[Completion]:
        pieces, cells = piece_completions(context, "foe"), super().candidates(typed, context)
        return [*cells, *pieces] if typed else [*pieces[:5], *cells]


def _on_board(grid: Grid, text: str) -> bool:
    try:
        grid.read(text)
    except Unreadable:
        return False
    return True


DESTINATION = PlaceOrPiece("A cell, a piece to go next to, or legs like 10n5e", legs=True)
WAYPOINTS = Places("Cells to pass through, like C3,C5", most=MOST_WAYPOINTS)
TARGET = PlaceOrPiece("Whom to attack, or a cell", completer=lambda c: piece_completions(c, "foe"))
