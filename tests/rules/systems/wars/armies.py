"""Small wars for tests. Red is alice and goes first; blue is bob."""

from importlib.resources import files

from rules.actions.dispatch import actions_of, operation_for
from rules.dice.source import SeededDice
from rules.engine.execute import execute
from rules.state.seats import Seat, Viewer
from tests.rules.table import GM, Game, piece

RED = Viewer("alice", frozenset({"red"}))
BLUE = Viewer("bob", frozenset({"blue"}))


def red(name, at, kind="infantry", **fields):
    return piece(name, "red", at, kind=kind, **{"owner": "alice", "initiative": 20, **fields})


def blue(name, at, kind="infantry", **fields):
    return piece(name, "blue", at, kind=kind, **{"owner": "bob", "initiative": 10, **fields})


def neutral(name, at, kind):
    return piece(name, "neutral", at, kind=kind)


def war(*pieces, size="16x10", walls=(), ground=None, **more):
    """`ground` maps a terrain to its cells. A side left without pieces gets a far-off wall."""
    sides = {each["side"] for each in pieces}
    spare = red("RW", "P9", "wall"), blue("BW", "P10", "wall")
    terrain = [{"kind": kind, "cells": cells} for kind, cells in (ground or {}).items()]
    board = {"size": size, "terrain": terrain, "walls": list(walls)}
    return Game("wars", *pieces, *(p for p in spare if p["side"] not in sides), map=board, **more)


def bundled(name, **more):
    text = (files("rules.systems.wars") / "scenarios" / f"{name}.toml").read_text("utf-8")
    return Game.from_toml(text, **more)


def carry_out(game, line, *faces):
    """The finished context of a command, which leaves the game as it was."""
    seat = GM
    if line.startswith("@"):
        name, line = line[1:].split(" ", 1)
        seat = Seat(name, name)
    operation = operation_for(game.system, actions_of(game.system).read(line))
    return execute(game.system, game.state, seat, operation, SeededDice(game.seed, 0, faces))


def hp(game, *names):
    values = tuple(game[name].stats["hp"] for name in names)
    return values if len(values) > 1 else values[0]


def names(game, *viewer):
    return {token.name for token in game.view(*viewer).tokens}


def next_round(game):
    game.do("end")
    return game.do("end")
