"""A small arena. Hero acts first, at C1, and column C runs straight down from there."""

from tests.rules.table import Game, piece


def hero(at="C1", **fields):
    return piece("Hero", "heroes", at, **{"owner": "alice", "initiative": 30, **fields})


def foe(at="A12", name="Foe", **fields):
    return piece(name, "foes", at, **{"initiative": 20, **fields})


def ally(at, **fields):
    return piece("Ally", "heroes", at, **{"owner": "bob", "initiative": 10, **fields})


def arena(*pieces, terrain=(), walls=(), size="8x12", **more):
    board = {"size": size, "terrain": list(terrain), "walls": list(walls)}
    return Game("wuxia", *pieces, map=board, **more)


def lane(*pieces, terrain=(), **more):
    """Only column C can be walked, so there is no way round."""
    sides = {"kind": "impassable", "cells": "B1:B12,D1:D12"}
    return arena(*pieces, terrain=[sides, *terrain], **more)


def hard(cells, difficulty, kind=None):
    return {"cells": cells, "difficulty": difficulty, "kind": kind}
