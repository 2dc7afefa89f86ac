import tomllib
from importlib.resources import files
from random import Random

import pytest

from tests.rules.table import Game

FOLDER = files("rules.systems.d20") / "scenarios"
BOARDS = {"bridge": "square", "eyrie": "hex", "smokehouse": "gridless", "taproom": "none"}


def bundled(name, **more):
    tables = tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
    return Game(tables.pop("system"), *tables.pop("pieces"), **tables, **more)


@pytest.mark.parametrize(("name", "grid"), BOARDS.items())
def test_each_board_has_a_scenario_whose_script_ends_in_victory(name, grid):
    game = bundled(name, begin=False)
    game.play(name)
    assert (game.state.board.grid_kind, game.state.outcome) == (grid, "Victory: heroes")


@pytest.mark.parametrize("name", BOARDS)
def test_a_fight_played_from_the_buttons_alone_draws_blood(name):
    game, random = bundled(name), Random(name)
    for _ in range(80):
        if game.waiting:
            game.do("react yes")
        elif offers := game.suggestions(game.active[0]):
            game.do(random.choice(offers[:2]).command)
        else:
            game.do("end")
        if sum(piece.injuries for piece in game.state.pieces.values()) >= 2:
            return
    pytest.fail("Nobody came to blows.")
