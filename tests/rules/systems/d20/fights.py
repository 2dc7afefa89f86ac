"""Small d20 fights. Pieces act in the order given, heroes are alice's and foes are the GM's."""

from rules.scenario.loading import MapTable
from tests.rules.table import Game, piece


def hero(name, at=None, **fields):
    return piece(name, "heroes", at, **{"owner": "alice", **fields})


def foe(name, at=None, **fields):
    return piece(name, "foes", at, **fields)


def fight(*pieces, grid="square", size="12x12", options=None, **board):
    ordered = [{"initiative": max(-99, 50 - 2 * n), **fields} for n, fields in enumerate(pieces)]
    table = MapTable(grid=grid, size=size, **board)
    return Game("d20", *ordered, map=table, options=options or {})


def patch(cells, kind=None, **more):
    return {"cells": cells, "kind": kind, **more}


def held(game):
    """Each advantage on the map, as `{(holder, target): (level, *sources)}`."""
    listed = game.facts["advantage"]
    return {(a["holder"], a["target"]): (a["level"], *a["sources"]) for a in listed}


def cost(game, move):
    return game.preview(f"move {move}").cost


def path(game, move):
    return [game.state.board.grid.name(cell) for cell in game.preview(f"move {move}").path]


def feet(game, start, end):
    state = game.state
    ends = (state.pieces.get(text) or state.board.grid.read(text) for text in (start, end))
    return game.system.measure(game.known(), *ends)[1]["feet"]


def zone(game, legend):
    (found,) = (zone for zone in game.view().overlay.zones if zone.legend == legend)
    return found


def names(game, cells):
    return {game.state.board.tiles.name(cell) for cell in cells}
