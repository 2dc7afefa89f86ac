"""Where a player's piece stands when it arrives: in the start area, or beside the party."""

import math
from collections.abc import Sequence
from statistics import fmean

from rules.engine.context import AnyContext
from rules.geometry.cells import Cell, Point
from rules.ruleset import AnyRuleset
from rules.scenario.placement import fits, nearest_room
from rules.scenario.roster import make_way
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.visibility.fog import is_foggy


def arrival_place(system: AnyRuleset, state: AnyState, piece: Piece) -> Cell:
    """Pieces that players cannot see are not counted, or the place would give them away."""
    unseen_setup = state.phase == "setup" and system.seats.prepares_unseen
    seen = {
        name: other
        for name, other in state.pieces.items()
        if not other.secret and (other.in_party or not unseen_setup)
    }
    ground = state.model_copy(update={"pieces": seen})
    if area := _start_places(state):
        free = (at for at in area if fits(system, ground, piece.model_copy(update={"at": at})))
        return next(free, None) or nearest_room(system, ground, piece, area[0])
    standing_first = sorted(seen.values(), key=lambda other: other.defeated)
    ally = next((other.at for other in standing_first if other.in_party and other.at), None)
    return nearest_room(system, ground, piece, ally or _entrance(state))


def gather(context: AnyContext, pieces: Sequence[Piece]) -> list[Piece]:
    """Moves those that are outside the start area into it, and returns them."""
    area = _start_places(context.state)
    outside = [piece for piece in pieces if piece.at not in area]
    for piece in outside:
        piece.at = None
    for piece in outside:
        piece.at = arrival_place(context.system, context.state, piece)
        make_way(context, piece)
        context.system.changed(context, piece, "at")
    return outside


def _start_places(state: AnyState) -> list[Cell]:
    """The middle of the area comes first, so that a small party stands together."""
    board = state.board
    points = [board.tiles.centre(tile) for tile in state.start_area]
    middle = [fmean(axis) for axis in zip(*points, strict=True)]
    return [board.grid.at(point) for point in sorted(points, key=lambda p: math.dist(p, middle))]


def _entrance(state: AnyState) -> Cell:
    """The west edge. In a dungeon that is solid rock, so there it is outside the outermost door."""
    board, tiles = state.board, state.board.tiles
    if not (board.walls and (board.art or is_foggy(state))):
        return board.grid.at(tiles.centre(Cell(0, board.rows // 2)))
    middle = tiles.centre(Cell(board.columns // 2, board.rows // 2))
    doors = [door.middle for door in board.doors if door.kind != "secret"]
    door = max(doors, key=lambda point: math.dist(point, middle), default=middle)
    around: list[Point] = [tiles.centre(tile) for tile in tiles.within(tiles.at(door), 1)]
    beside = [point for point in around if math.dist(point, door) < 0.8] or [middle]
    return board.grid.at(max(beside, key=lambda point: math.dist(point, middle)))
