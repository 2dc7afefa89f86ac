"""Choosing any cell of the board with two menus, a column and then a row, under a private map."""

import math
from contextlib import suppress
from dataclasses import replace

from bot.commands.panel.choices import with_choice
from bot.commands.panel.menus import PAGE, Entry, Row, menu, paged
from bot.commands.panel.screen import Screen, Step
from bot.table.messages import Button
from rules.commands.command import Call, Parameter
from rules.effort import TooMuchEffort
from rules.geometry.cells import Cell, cell_name, column_name
from rules.view.model import Focus, Zone


class CellPicker:
    """On a gridless board it lists the ruled squares. A point between them is typed in the form."""

    def __init__(self, screen: Screen, call: Call, parameter: Parameter) -> None:
        self._screen, self._call, self._parameter = screen, call, parameter
        known, system, piece = screen.parsing.known, screen.system, screen.piece
        self._board = board = known.board
        self._home = board.tiles.at(board.grid.centre(piece.at)) if piece.at else Cell(0, 0)
        self._zones: list[Zone] = []
        if parameter.name in ("to", "via") and piece.at:
            with suppress(TooMuchEffort):
                self._zones += system.movement(known, piece)
        self._reach = {cell: zone for zone in reversed(self._zones) for cell in zone.cells}
        view = screen.context.encounter.view(screen.context.viewer)
        overlay = replace(view.overlay, zones=(*self._zones, *view.overlay.zones))
        self.view = replace(view, overlay=overlay)

    def focus(self, step: Step) -> Focus:
        """The piece and its reach, or the part of a big board whose cells are listed."""
        tiles, home = self._board.tiles, self._home
        if step.column is not None and step.second_page is not None:
            top = step.second_page * PAGE
            bottom = min(top + PAGE, self._board.rows) - 1
            return Focus(tuple(tiles.centre(Cell(step.column, y)) for y in (top, bottom)))
        cells = [home, *self._reach, *([] if step.column is None else [Cell(step.column, home.y)])]
        xs, ys = [cell.x for cell in cells], [cell.y for cell in cells]
        corners = Cell(min(xs), min(ys)), Cell(max(xs), max(ys))
        return Focus(tuple(map(tiles.centre, corners))) if len(cells) > 1 else Focus()

    def columns(self, step: Step) -> Row:
        screen, call = self._screen, self._call
        reached = {cell.x for cell in self._reach}

        def entry(column: int) -> Entry:
            chosen = Step(step.option, column=column)
            note = f"{screen.name} is here" if column == self._home.x else ""
            note = note or "within reach" * (column in reached)
            return Entry(screen.choose(f"Column {column_name(column)}", call, chosen), note)

        def turn_to(label: str, page: int) -> Button:
            return screen.choose(label, call, Step(step.option, second_page=page))

        page = (self._home.x if step.column is None else step.column) // PAGE
        if step.column is None and step.second_page is not None:
            page = step.second_page
        label = "A cell: first its column…" if step.column is None else "Another column…"
        return menu("columns", label, paged(range(self._board.columns), page, entry, turn_to))

    def rows(self, step: Step) -> Row:
        screen, call, column = self._screen, self._call, step.column
        if column is None or column >= self._board.columns:
            return ()
        standing = {cell: token.name for token in self.view.tokens for cell in token.cells}

        def entry(row: int) -> Entry:
            cell = Cell(column, row)
            zone, unreached = self._reach.get(cell), "out of reach" * bool(self._reach)
            note = standing.get(cell) or (zone.legend if zone else unreached)
            chosen = with_choice(call, self._parameter, cell_name(cell))
            return Entry(screen.choose(cell_name(cell), chosen), note)

        def turn_to(label: str, page: int) -> Button:
            return screen.choose(label, call, Step(step.option, 0, page, column))

        page = self._home.y // PAGE if step.second_page is None else step.second_page
        entries = paged(range(self._board.rows), page, entry, turn_to)
        return menu("rows", f"Which cell in column {column_name(column)}?", entries)

    def retreat(self) -> list[Button]:
        """A button for the cell in reach that is furthest from any foe, by a safe way if any."""
        tiles, side = self._board.tiles, self._screen.piece.side
        tokens = self.view.tokens
        foes = [t.centre for t in tokens if t.centre and t.side != side and not t.defeated]
        if self._parameter.name != "to" or not foes:
            return []
        foes = sorted(foes, key=lambda foe: math.dist(foe, tiles.centre(self._home)))[:PAGE]

        def distance(cell: Cell) -> float:
            return min(math.dist(tiles.centre(cell), foe) for foe in foes)

        now = distance(self._home)
        further = [cell for cell in sorted(self._reach) if distance(cell) > now]
        if not further:
            return []
        best = max(further, key=lambda cell: (self._reach[cell].style == "safe", distance(cell)))
        chosen = with_choice(self._call, self._parameter, cell_name(best))
        return [self._screen.choose("Retreat", chosen)]
