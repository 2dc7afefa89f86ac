"""Boards and crowds of any size, the same at every run."""

import json
import os
import random
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from rules.geometry.cells import Cell, block_cells, cell_name
from tests.bot.desk import Desk

# Each block of so many cells has a patch of terrain, and every other block a wall with a door.
BLOCK = 10
SIDES = ("heroes", "foes")
PARTY = 4
SHEETS = {"skirmish": {"soldiers": 16}, "wars": {"kind": "infantry"}}
AT_GATE = ("G13", "F12", "F13", "F14")
IN_TOMB = ("K11", "L15", "P7", "W10", "X15", "Y18", "AJ12", "AR10")


def tomb_file():
    folder = os.environ.get("GRIDMARSHAL_SHARED")
    return Path(folder) / "maps" / "litch-tomb.dd2vtt" if folder else None


@contextmanager
def new_desk():
    with TemporaryDirectory() as folder, closing(Desk(f"sqlite:///{folder}/bench.db")) as desk:
        yield desk


def scenario(system, columns, rows, pieces, *, grid="", fog="off", seed=0):
    """A scenario's tables: two sides strewn over a board with terrain, walls and doors."""
    chance, slow = random.Random(seed), "forest" if system == "wars" else "difficult"
    terrain, walls, doors = [], [], []
    for top in range(0, rows - BLOCK + 1, BLOCK):
        for left in range(0, columns - BLOCK + 1, BLOCK):
            x, y = left + chance.randrange(6), top + chance.randrange(6)
            terrain.append({"kind": slow, "cells": _joined(":", (x, y), (x + 3, y + 2))})
            if (left + top) // BLOCK % 2 == 0:
                x, y = left + chance.choice((2, 4)), top + chance.choice((2, 4))
                walls.append(_joined("-", (x, y + 4), (x, y), (x + 4, y)))
                doors.append(_joined("-", (x + 2, y), (x + 3, y)))
    # On even cells, as the walls are, so that an army of two squares by two always fits.
    spots = block_cells(Cell(0, 0), Cell(columns // 2 - 1, rows // 2 - 1))
    crowd = [
        {"name": f"{('Guard', 'Raider')[n % 2]}{n // 2 + 1}", "side": SIDES[n % 2]}
        | {"at": cell_name(Cell(2 * x, 2 * y)), **SHEETS.get(system, {})}
        | ({"owner": "alice"} if n % 2 == 0 and n < 2 * PARTY else {})
        for n, (x, y) in enumerate(chance.sample(spots, pieces))
    ]
    board = {"grid": grid, "size": f"{columns}x{rows}", "terrain": terrain}
    board |= {"walls": walls, "doors": doors}
    return {"system": system, "options": {"fog": fog}, "map": board, "pieces": crowd}


def as_toml(tables):
    return "\n".join(f"{key} = {_inline(value)}" for key, value in tables.items())


def _inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_inline(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return json.dumps(value)


def _joined(mark, *places):
    return mark.join(cell_name(Cell(*place)) for place in places)


def load_tomb(desk):
    """The party stands at its gate, and the foes wait inside."""
    party = [{"name": f"Guard{n}", "at": at, "owner": "alice"} for n, at in enumerate(AT_GATE, 1)]
    foes = [{"name": f"Raider{n}", "at": at} for n, at in enumerate(IN_TOMB, 1)]
    tables = {"system": "d20", "map": {"size": "48x27"}, "pieces": party + foes}
    desk.start(as_toml(tables), begin=False)
    desk.files[tomb_file().name] = tomb_file().read_bytes()
    return desk.do(f"gm map file:{tomb_file().name}")
