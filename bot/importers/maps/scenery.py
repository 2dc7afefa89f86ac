"""Fitting a map's objects, revealed areas and tokens to the board, and noting what did not fit."""

from bot.importers.maps.parsed_map import MapToken, ParsedMap, counts
from rules.engine.system import AnySystem
from rules.geometry.board import Board, Patch
from rules.geometry.cells import Cell, Point, block_cells, cell_name, read_blocks
from rules.scenario.boards import terrain_kinds
from rules.scenario.loading import check_terrain_size
from rules.words import listed


def object_terrain(system: AnySystem, parsed: ParsedMap, board: Board) -> list[Patch]:
    patches, painted, dropped = [], [], []
    for thing in parsed.objects:
        label, kind = f"{thing.name} at {thing.cells}", thing.terrain
        if kind in terrain_kinds(system) and (cells := _on_board(board, thing.cells)):
            patches.append(Patch(cells=cells, kind=kind))
            painted.append(f"{label} ({kind})")
        else:
            dropped.append(label)
    check_terrain_size(patches)
    if painted:
        parsed.notes.append(f"Objects became terrain: {listed(painted)}.")
    if dropped:
        parsed.left_out.append(listed(dropped))
    return patches


def revealed_tiles(parsed: ParsedMap, board: Board) -> set[Cell] | None:
    """The tiles that start explored, or None if the map has no fog of its own."""
    if not parsed.revealed:
        return None
    blocks = filter(None, (_on_board(board, block) for block in set(parsed.revealed)))
    return {cell for block in blocks for cell in block_cells(*read_blocks(block)[0])}


def tokens_on_board(parsed: ParsedMap, board: Board) -> list[MapToken]:
    right, bottom = map(max, parsed.size, board.tiles.extent)
    inside: list[MapToken] = []
    outside: list[MapToken] = []
    for token in parsed.tokens:
        x, y = token.centre
        (inside if 0 <= x <= right and 0 <= y <= bottom else outside).append(token)
    for count in counts([(len(outside), "token")]):
        parsed.left_out.append(f"{count} outside the map ({listed(t.name for t in outside)})")
    return inside


def _on_board(board: Board, squares: str) -> str | None:
    """The block of the board's tiles that lies under a block of the map's squares."""
    first, last = (board.tiles.at(Point(x + 0.5, y + 0.5)) for x, y in read_blocks(squares)[0])
    if not board.tiles.contains(first):
        return None
    last = Cell(min(last.x, board.columns - 1), min(last.y, board.rows - 1))
    return f"{cell_name(first)}:{cell_name(last)}"
