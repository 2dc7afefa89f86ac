"""The limit is several times what the work takes: it catches all-pairs work, not a slow day."""

import math
import time
from random import Random

import pytest

from rules.geometry.cells import Cell, cell_name
from rules.systems.d20.battlefield import D20Battlefield
from tests.rules.systems.d20.fights import cost, fight, foe, hero, patch


@pytest.mark.parametrize("grid", ["square", "hex", "gridless"])
def test_500_archers_among_300_walls_in_smoke_stay_quick(grid):
    random = Random(grid)
    cells = [Cell(x, y) for x in range(3, 58) for y in range(58)]
    walls = [f"{cell_name(c)}-{cell_name(Cell(c.x + 2, c.y))}" for c in random.sample(cells, 300)]
    places = map(cell_name, random.sample(cells, 499))
    crowd = ((hero, foe)[n % 2](f"Archer{n}", at, ranged=0) for n, at in enumerate(places))
    smoke = [patch("A1:BH30", "smoke")]
    board = {"grid": grid, "size": "60x60", "walls": walls, "terrain": smoke}
    game = fight(hero("Aria", "A30", speed=200), *crowd, **board)
    centre = game.state.board.grid.centre
    foes = (piece for piece in game.state.pieces.values() if piece.side == "foes")
    far_off = min(foes, key=lambda piece: math.dist(centre(piece.at), (12, 30))).name
    began = time.process_time()
    assert D20Battlefield(game.state).advantages()
    assert cost(game, "A36") >= 30
    assert "Aria moves" in game.do(f"move {far_off}")
    assert time.process_time() - began < 8
