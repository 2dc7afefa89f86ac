"""Private sheets, fog, and a player's export."""

from bot.importers.saves import portable, read_save
from rules.state.seats import PUBLIC
from rules.systems.stances import SYSTEM
from tests.rules.systems.stances.company import HIT, fight, hero, orc
from tests.rules.table import piece


def exported(game):
    return portable(SYSTEM, game.state, PUBLIC, bytes).model_dump_json()


def test_a_players_export_loads_with_foes_as_they_looked():
    troll = orc("Troll", "D4", qualities=["great size", "craven"], weapon="mattock")
    game = fight(hero(), orc(endurance=5), troll)
    game.do("attack Orc", *HIT)
    game.do("gm condition Troll wounded")
    game.do("gm set Troll endurance 14")
    pieces = read_save(exported(game).encode(), seated=True).state.pieces
    assert [(p.hero, p.defeated) for p in pieces.values()] == [
        *((True, False), (False, True), (False, False))
    ]
    troll = pieces["Troll"]
    assert (troll.weapon, troll.qualities, troll.quarters) == ("mattock", ["great size"], 2)


def test_an_export_tells_nothing_of_a_foes_numbers_or_a_hidden_ones_weapon():
    plain = fight(hero(), orc())
    other = fight(
        hero(),
        orc(attribute=9, endurance=70, hate=1, parry=7, armour=5),
        orc("Spider", "J9", hidden=True, weapon="sting"),
        weapons=[{"name": "sting"}],
    )
    assert exported(plain) == exported(other)


def test_a_hero_whom_the_gm_plays_keeps_their_numbers_private():
    game = fight(orc(), piece("Aria", "heroes", "C3", hope=7, parry=3))
    assert "left" not in game.do("attack Aria", *HIT)
    [_, aria] = game.view(PUBLIC).tokens
    assert (aria.health.words, aria.health.number) == ("hurt", None)
    game.do("end")
    game.do("attack Orc", 6, 1, 1)
    assert game.state.waiting[0].prompt == "Spend 1 Hope to add Body, and succeed?"


def test_a_sheet_lists_only_the_stats_of_its_kind():
    game = fight(hero(), orc())
    assert "hate" not in game["Aria"].stats
    assert "stance" not in game["Orc"].stats


def test_unexplored_ground_can_be_neither_walked_into_nor_rejoined_at():
    game = fight(
        hero(battle=9),
        hero("Bram", "A1", owner="bob"),
        orc(at="N9"),
        map={"size": "14x10", "walls": ["E1-E11"]},
        options={"fog": "sight"},
    )
    assert "F3: it is under the fog" in game.refused("@alice move F3")
    game.do("@alice escape")
    game.do("@bob end")
    game.do("@bob end")
    assert "would do" in game.refused("@alice rejoin F3")
