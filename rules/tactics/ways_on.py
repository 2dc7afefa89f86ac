"""Where an exploring party might go next: closed doors, and the edges of the fog."""

import math
from collections.abc import Iterator

from rules.commands.command import Suggestion
from rules.commands.lexer import quote
from rules.engine.system import AnySystem
from rules.geometry.board import Board
from rules.geometry.cells import Cell, Point
from rules.geometry.doors import door_name, leaves_of, within_reach
from rules.state.pieces import Piece
from rules.tactics.exploring import ExploringSystem
from rules.tactics.party import followers_of
from rules.visibility.known import AnyKnown

MOST_DOORS = 4
MOST_EDGES = 4
# Places at the fog's edge that are within this many cells of each other lead the same way.
SAME_WAY = 6
COMPASS = ("east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east")


def ways_on(system: AnySystem, known: AnyKnown, piece: Piece) -> Iterator[Suggestion]:
    """The nearest first. Each takes the party along, unless the piece keeps apart from it."""
    if not (isinstance(system, ExploringSystem) and known.state.exploring and piece.at):
        return
    board, mover = known.board, system.named(known.state, [piece.name])[0]
    leads = mover.follows and not mover.secret and followers_of(system, known, mover)
    verb, path = ("Lead", "lead") if leads else ("Go", "move")
    home = board.grid.centre(piece.at, piece.span)
    tiles = system.planner_type(known, mover).reachable()
    places = {tile: _place(board, tile) for tile in tiles if piece.at != _place(board, tile)}
    for name, place in _at_doors(board, piece, places):
        yield Suggestion(f"{verb} to the door at {name}", f"{path} {quote(board.grid.name(place))}")
    for place in _at_the_fog(board, piece, places):
        name, way = board.grid.name(place), _direction(home, board.grid.centre(place, piece.span))
        yield Suggestion(f"{verb} {way}, to {name}", f"{path} {quote(name)}")


def _place(board: Board, tile: Cell) -> Cell:
    return board.grid.at(board.tiles.centre(tile)) if board.grid_kind == "gridless" else tile


def _at_doors(board: Board, piece: Piece, places: dict[Cell, Cell]) -> Iterator[tuple[str, Cell]]:
    """Each closed door's name, with the place from which to open it."""
    home, found = board.grid.centre(piece.stand.at, piece.span), 0
    closed = [door for door in board.doors if door.kind != "open"]
    for door in sorted(closed, key=lambda door: math.dist(home, door.middle)):
        around = board.tiles.within(board.tiles.at(door.middle), piece.span + 1)
        stands = [piece.stand._replace(at=places[tile]) for tile in around if tile in places]
        stands.sort(key=lambda s: math.dist(board.grid.centre(s.at, s.span), door.middle))
        stand = next((each for each in stands if within_reach(board, each, door)), None)
        if not stand or within_reach(board, piece.stand, door):
            continue
        if door == min(leaves_of(board, door)):
            yield door_name(board, door), stand.at
            if (found := found + 1) == MOST_DOORS:
                return


def _at_the_fog(board: Board, piece: Piece, places: dict[Cell, Cell]) -> Iterator[Cell]:
    """Places with unexplored ground next to them, and no wall between."""
    tiles, home = board.tiles, board.grid.centre(piece.stand.at, piece.span)
    chosen: list[Point] = []
    for tile in sorted(places if board.fog else (), key=lambda t: math.dist(home, tiles.centre(t))):
        centre = board.grid.centre(places[tile], piece.span)
        dark = [cell for cell in tiles.within(tiles.at(centre), piece.span) if cell in board.fog]
        if not dark or any(math.dist(centre, other) < SAME_WAY for other in chosen):
            continue
        if any(not board.solid.blocks(centre, tiles.centre(cell)) for cell in dark):
            chosen.append(centre)
            yield places[tile]
            if len(chosen) == MOST_EDGES:
                return


def _direction(start: Point, end: Point) -> str:
    turns = math.atan2(end.y - start.y, end.x - start.x) / math.tau
    return COMPASS[round(turns * len(COMPASS)) % len(COMPASS)]
