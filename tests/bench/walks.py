"""Endless d20 moves, each as a seat and a place. A move may be refused, as a player's may."""

import random
from itertools import pairwise, takewhile

from rules.geometry.cells import cell_name
from rules.geometry.search import Search
from rules.geometry.walls import Barrier
from rules.visibility.fog import explored

STRIDE = 4
TRIES = 8


def wandering(desk):
    """Each piece in its turn goes a few cells in any direction."""
    chance = random.Random(0)
    while True:
        yield from _wander(desk, chance)
        _end_turn(desk)


def exploring(desk):
    """The party makes for the nearest fog and opens the doors on its way, while the rest wander."""
    chance, board = random.Random(0), desk.state.board
    # Its own, so that planning here warms no cache of the game's.
    walls = Barrier([(w.start, w.end) for w in board.walls if w.kind == "wall"])
    while True:
        state = desk.state
        piece = _actor(state)
        if piece.owner and (path := _way_to_fog(state, piece, walls)):
            open_way = _up_to_a_door(state.board, path[: STRIDE + 1])
            yield from _first_allowed(desk, piece, reversed(open_way))
            if len(open_way) < min(STRIDE, len(path) - 1):
                desk.send("door", seat=piece.owner)
        if desk.state.active == state.active and desk.state.pieces[piece.name].at == piece.at:
            yield from _wander(desk, chance)
        _end_turn(desk, state.turn)


def _actor(state):
    return next(piece for name in state.active if not (piece := state.pieces[name]).secret)


def _wander(desk, chance):
    state = desk.state
    piece, board = _actor(state), state.board
    near = board.tiles.within(board.tiles.at(board.grid.centre(piece.at)), STRIDE)
    yield from _first_allowed(desk, piece, chance.sample(near, TRIES))


def _first_allowed(desk, piece, cells):
    head = desk.record.head
    for cell in cells:
        yield piece.owner or "gm", cell_name(cell)
        if desk.record.head != head:
            return


def _end_turn(desk, turn=None):
    if turn in (None, desk.state.turn):
        desk.do("end")


def _up_to_a_door(board, path):
    return [cell for _, cell in takewhile(lambda step: board.can_step(*step), pairwise(path))]


def _way_to_fog(state, piece, walls):
    tiles, seen = state.board.tiles, explored(state)

    def extend(cell, cost):
        for near in tiles.neighbours(cell):
            if not walls.blocks(tiles.centre(cell), tiles.centre(near)):
                yield near, (cost[0] + 1,)

    return Search(piece.at, (0,), extend).path_to(lambda cell: cell not in seen)
