"""Named areas that last: a web, a wall of fire, a pit trap."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated

from pydantic import Field

from rules.dice.notation import DiceText
from rules.geometry.cells import Cell, block_cells, cell_name, read_blocks
from rules.state.pieces import Condition, Timed

MOST_ZONES = 100
MOST_ZONE_TILES = 2500
# A zone that the rules lay can be larger than a typed one. This holds a radius of 36 hexes.
MOST_AREA_TILES = 5000


class Zone(Timed):
    """It acts on a piece that walks into it. A `hidden` one is a trap.

    cells: its tiles, as a list of cells and blocks.
    condition: what it gives. Each piece gets a copy.
    by_player: whether a player placed it, and so may change it.
    """

    cells: Annotated[str, Field(max_length=8 * MOST_AREA_TILES)]
    difficult: bool = False
    damage: DiceText | None = None
    condition: Condition | None = None
    hidden: bool = False
    by_player: bool = False

    @property
    def tiles(self) -> frozenset[Cell]:
        return _tiles(self.cells)

    @property
    def harmful(self) -> bool:
        return bool(self.damage or self.condition)


def cell_list(tiles: Iterable[Cell]) -> str:
    return ",".join(map(cell_name, sorted(tiles)))


@lru_cache(maxsize=64)
def _tiles(cells: str) -> frozenset[Cell]:
    return frozenset(cell for block in read_blocks(cells) for cell in block_cells(*block))
