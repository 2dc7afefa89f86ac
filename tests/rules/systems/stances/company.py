"""The sheet's sample hero, an orc for her to fight, and faces to roll."""

from tests.rules.table import Game, piece

EYE, GANDALF = 11, 12
# A Feat die and two Success dice. With no tengwar, with one, and with two; none meets an Edge.
MISS, HIT, GREAT, EXTRAORDINARY = (1, 1, 1), (8, 5, 5), (8, 6, 5), (8, 6, 6)
SKILLS = dict.fromkeys(("stealth", "awe", "inspire", "song", "awareness"), 2)


def hero(name="Aria", at="C3", **fields):
    """6 AP, and two dice in everything."""
    sheet = {"valour": 3, "wisdom": 3, "athletics": 2, "battle": 2, "body": 5, "encumbrance": 19}
    more = {"endurance": 40, "parry": 3, "owner": "alice", **SKILLS}
    return piece(name, "heroes", at, **sheet | more | fields)


def orc(name="Orc", at="D3", **fields):
    sheet = {"attribute": 4, "endurance": 30, "hate": 5, "parry": 3, "shield": 1, "armour": 2}
    return piece(name, "foes", at, **sheet | fields)


def fight(*pieces, quiet=True, **tables):
    """With `quiet`, nobody is asked about Knockback. All else is asked, even out of turn."""
    tables["options"] = {"questions": "all", **tables.get("options", {})}
    game = Game("stances", *pieces, **{"map": {"size": "14x10"}} | tables)
    for each in pieces if quiet else ():
        game.do(f"orders never {each['name']} knockback")
    return game


def duel(foe=None, **fields):
    return fight(hero(**fields), orc(**foe or {}))


def archery(*foes, **fields):
    return fight(hero(**{"weapon": "bow", "stance": "rearward"} | fields), *foes or [orc(at="H3")])


def stat(game, name, field):
    return game[name].stats[field]


def ap(game, name="Aria"):
    return stat(game, name, "ap")


def lost(game, name="Orc"):
    return stat(game, name, "max_endurance") - stat(game, name, "endurance")


def next_round(game):
    now = game.state.round
    while game.state.round == now:
        game.do("end")
