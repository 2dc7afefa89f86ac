"""Armies for the tests. Unless told otherwise, Blue faces north at Red, and moves first."""

from tests.rules.table import Game, piece

HIT, MISS, PASS, FAIL = 20, 1, 20, 1


def blue(name="Blue", at="H10", **fields):
    return piece(name, "blue", at, **{"initiative": 1, "cr": 8, "owner": "alice", **fields})


def red(name="Red", at="H7", **fields):
    return piece(name, "red", at, **{"initiative": 9, "cr": 8, "facing": "s", **fields})


def battle(*armies, map=(), **tables):  # noqa: A002
    return Game("skirmish", *armies, map={"size": "24x24", **dict(map)}, **tables)


def end_round(game, *faces):
    """Ends every turn that is left. The faces are for the attacks and the rout phase."""
    state = game.state
    left = [n for n in state.order if n not in state.done and not state.pieces[n].defeated]
    for _ in [name for name in left if not state.pieces[name].secret][1:]:
        game.do("end")
    return game.do("end", *faces)


def rolls(hits, of=12, face=HIT):
    """That many of one face, and misses for the rest."""
    return [face] * hits + [MISS] * (of - hits)


def soldiers(game, name):
    return game[name].stats["soldiers"]


def tactic(game, name="Blue"):
    return game[name].stats["tactic"]


def cells(game, name="Blue"):
    return set(game.facts["cells"][name])
