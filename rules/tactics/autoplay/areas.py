"""Where to aim a burst, a cone or a line."""

import math
from typing import Any, TypeVar

from rules.caching import MEGABYTE, Cache
from rules.geometry.areas import Area, Blast
from rules.geometry.cells import CELL_FEET, Cell, Stand
from rules.geometry.space import Space
from rules.state.pieces import Piece
from rules.tactics.autoplay.tactician import Tactician

P = TypeVar("P", bound=Piece)
MOST_AIMS = 2
CATCHES = Cache(2 * MEGABYTE)


def aims(tactician: Tactician[Any, P], area: str, margin: float = 0) -> list[tuple[Cell, P]]:
    """The likeliest cells to aim at, each with a foe that it should catch.

    `margin` is how many cells inside a burst's edge a piece's centre must be.
    """
    shape, feet = area.split()
    if shape != "burst":
        return [(foe.stand.at, foe) for foe in tactician.targets[: MOST_AIMS + 1]]
    board, space, side = tactician.state.board, tactician.battlefield.space, tactician.piece.side
    radius = int(feet) / CELL_FEET - margin
    standing = (p for p in (*tactician.foes, *tactician.allies) if p.at and not p.defeated)
    pieces = [(space.centre(p.stand), p) for p in standing]
    best: dict[tuple[str, ...], tuple[int, float, Cell, P]] = {}
    for foe in tactician.targets:
        home = space.centre(foe.stand)
        near = [(centre, p) for centre, p in pieces if math.dist(centre, home) <= 2 * radius + 1]
        for tile in board.tiles.within(board.tiles.at(home), min(4, int(radius))):
            middle = board.tiles.centre(tile)
            if (offset := math.dist(middle, home)) > max(radius, 0.75):
                continue
            caught = [p for centre, p in near if p is foe or math.dist(centre, middle) <= radius]
            loss = sum(2 if p.side == side else -1 for p in caught)
            key = tuple(p.name for p in caught)
            if (key not in best or offset < best[key][1]) and tile not in board.fog:
                best[key] = loss, offset, board.grid.at(middle), foe
    ranked = sorted(best.values(), key=lambda aim: aim[:3])
    return [(cell, foe) for loss, _, cell, foe in ranked[:MOST_AIMS] if loss < 0]


def caught(space: Space, blast: Blast, height: int, pieces: list[P]) -> list[P]:
    """Those of the pieces that the area catches. `height` is that of its source."""
    area = Area(space, blast)
    # A burst is the same wherever it is thrown from.
    shape = blast.area, blast.aim, blast.by_centres, area.source

    def catches(stand: Stand) -> bool:
        if math.dist(space.centre(stand), area.source) > area.radius + stand.span:
            return False
        key = space.terrain.solid.fingerprint, space.board.grid, shape, blast.span, stand
        return CATCHES.get(
            (*key, space.height(stand) - height), lambda: area.catches(stand, height)
        )

    return [piece for piece in pieces if piece.at and catches(piece.stand)]
