"""Whether a piece fits where it is put, and finding it room."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rules.geometry.board import Board
from rules.geometry.cells import Cell
from rules.refusals import Full, Illegal
from rules.ruleset import AnyRuleset
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.visibility.known import AnyKnown
from rules.words import fold

SHORT_WALK = 6
# A piece is placed near the one added this many before it, which keeps each search short.
GROUP_SIZE = 8


def check_room(system: AnyRuleset, known: AnyKnown, piece: Piece) -> None:
    """Refuses if the piece cannot be at its `at`, as far as the sender knows."""
    if problem := _obstruction(system, known.state, piece):
        raise Illegal(problem)


def fits(system: AnyRuleset, state: AnyState, piece: Piece) -> bool:
    return _obstruction(system, state, piece) is None


def nearest_room(system: AnyRuleset, state: AnyState, piece: Piece, near: Cell) -> Cell:
    """The closest place where the piece fits, on this side of any wall if there is one."""
    board = state.board
    trial, holders = piece.model_copy(), defaultdict(list)
    for other in state.pieces.values():
        for tile in _tiles_held(board, other):
            holders[tile].append(other)
    for place in _places_around(board, near):
        trial.at = place
        # In a crowd most places are occupied, so test that before the slower `fits`.
        held = (p for tile in _tiles_held(board, trial) for p in holders.get(tile, ()))
        taken = board.grid.fits(place, piece.span) and in_the_way(system, state, trial, held)
        if not taken and fits(system, state, trial):
            return place
    raise Full("There is no room left on the board.")


def gathering_place(state: AnyState, piece: Piece) -> Cell:
    """Beside its own side. If it has none, west for the first player's piece, or else east."""
    allies = [p.at for p in state.pieces.values() if p.at and fold(p.side) == fold(piece.side)]
    if allies:
        return allies[max(0, len(allies) - GROUP_SIZE)]
    board = state.board
    west = piece.in_party and not any(other.in_party for other in state.pieces.values())
    tile = Cell(board.columns * (1 if west else 3) // 4, board.rows // 2)
    return board.grid.at(board.tiles.centre(tile))


def _places_around(board: Board, near: Cell) -> Iterator[Cell]:
    """Nearest first. Those behind a wall come after all that are a short walk away."""
    origin, tried, behind_walls = board.grid.centre(near), set[Cell](), []
    for radius in (2, SHORT_WALK, 25, max(board.columns, board.rows)):
        tiles = board.tiles.within(board.tiles.at(origin), radius)
        places = [board.grid.at(board.tiles.centre(tile)) for tile in tiles if tile not in tried]
        tried.update(tiles)
        for place in sorted(places, key=lambda p: math.dist(origin, board.grid.centre(p))):
            if board.walled_off(near, place):
                behind_walls.append(place)
            else:
                yield place
        if radius == SHORT_WALK:
            walk = _walk_from(board, board.tiles.at(origin))
            yield from (board.grid.at(board.tiles.centre(tile)) for tile in walk)
        if radius >= SHORT_WALK:
            yield from behind_walls
            behind_walls = []


def _walk_from(board: Board, start: Cell) -> list[Cell]:
    """The tiles within a short walk, round corners too, nearest first."""
    steps, centre = {start: 0}, board.tiles.centre
    for tile in (reached := [start]):
        for beside in board.tiles.neighbours(tile) if steps[tile] < SHORT_WALK else ():
            if beside not in steps and not board.solid.blocks(centre(tile), centre(beside)):
                steps[beside] = steps[tile] + 1
                reached.append(beside)
    return reached


def in_the_way(
    system: AnyRuleset, state: AnyState, piece: Piece, others: Iterable[Piece]
) -> Piece | None:
    """The first of the others with which the piece cannot share its place."""
    assert piece.at is not None
    board = state.board
    cells, gridless = set(piece.tiles(board)), board.grid_kind == "gridless"
    for other in others:
        if other.name == piece.name or other.at is None:
            continue
        if gridless:
            apart = math.dist(board.grid.centre(piece.at), board.grid.centre(other.at))
            overlap = apart < (piece.span + other.span) / 2 - 1e-6
        else:
            overlap = not cells.isdisjoint(other.tiles(board))
        if overlap and not system.may_share(state, piece, other):
            return other
    return None


def _obstruction(system: AnyRuleset, state: AnyState, piece: Piece) -> str | None:
    if piece.at is None:
        return None
    board = state.board
    where = board.grid.name(piece.at)
    if board.in_fog(piece.at, piece.span):
        return f"{where} is under the fog. Choose a place that has been explored."
    on_board = all(map(board.tiles.contains, piece.tiles(board)))
    if not board.has_room(piece.at, piece.span) or not on_board:
        return f"{piece.name} does not fit at {where}: a wall or the board's edge is in the way."
    if other := in_the_way(system, state, piece, state.pieces.values()):
        return f"{other.name} is in the way at {where}. Choose a free place."
    return system.ground_objection(state, piece)


def _tiles_held(board: Board, piece: Piece) -> Sequence[Cell]:
    if piece.at and board.grid_kind == "gridless":
        return [board.tiles.at(board.grid.centre(piece.at))]
    return piece.tiles(board)
