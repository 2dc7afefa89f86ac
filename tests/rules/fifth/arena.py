"""A small fifth edition fight. Ana, whom alice plays, acts first at C3. The Orc is at D3."""

from tests.rules.table import Game, piece

SWORD = {"name": "Sword", "bonus": 5, "damage": "1d8+3 slashing"}
CLUB = {"name": "Club", "bonus": 4, "damage": "1d6+2 bludgeoning"}
CASTER = {"spell_dc": 13, "spell_attack": 5, "spell_mod": 3, "slots": [4] * 9}


def ana(at="C3", **fields):
    sheet = {"ac": 15, "hp": 100, "attacks": [SWORD], "owner": "alice", "initiative": 20}
    return piece("Ana", "heroes", at, **sheet | fields)


def ben(at="C4", **fields):
    sheet = {"ac": 15, "hp": 100, "attacks": [SWORD], "owner": "bob", "initiative": 5}
    return piece("Ben", "heroes", at, **sheet | fields)


def orc(at="D3", name="Orc", **fields):
    return piece(
        name, "foes", at, **{"ac": 12, "hp": 200, "attacks": [CLUB], "initiative": 10} | fields
    )


def fight(*pieces, size="16x12", grid="square", **tables):
    layout = {"grid": grid} | ({} if grid == "none" else {"size": size}) | tables.pop("map", {})
    return Game("5e", *(pieces or (ana(), orc())), map=layout, **tables)


def casting(spell, *others, **fields):
    """Ana has the spell, with DC 13, +5 to hit and a modifier of 3."""
    return fight(ana(spells=[spell], **CASTER | fields), *(others or [orc()]))


def lost(game, name="Orc"):
    stats = game[name].stats
    return stats["max_hp"] - stats["hp"]


def has(game, name="Orc"):
    return set(game[name].conditions)
