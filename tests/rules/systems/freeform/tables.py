from tests.rules.table import Game, piece

ARIA = piece("Aria", "heroes", "B2", owner="alice", initiative=20, hp=20, ac=15)
BORIN = piece("Borin", "heroes", "B6", owner="bob", initiative=1, hp=10)
ORC = piece("Orc", "foes", "E2", initiative=10, hp=12, ac=13)


def table(*pieces, **more):
    return Game("freeform", *(pieces or (ARIA, BORIN, ORC)), **more)
