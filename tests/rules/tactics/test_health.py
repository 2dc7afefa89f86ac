"""`gm damage`, `gm heal` and signed changes to pools, as they work in every system."""

import random
from importlib.resources import files

import pytest

from rules.scenario.placement import in_the_way
from rules.state.seats import ALL_SEEING
from tests.rules.table import Game, piece

# Each system's health, a sheet with 10 of it, and any options.
SYSTEMS = {
    "d20": ("hp", {"hp": 10}, {"harm": "hit_points"}),
    "wuxia": ("health", {"health": 10}, {}),
    "stances": ("endurance", {"endurance": 10, "stance": "rearward"}, {}),
    "skirmish": ("soldiers", {"soldiers": 10, "soldier_hp": 1}, {}),
    "wars": ("hp", {"hp": 10}, {}),
}
PRIVATE_HEALTH = ("d20", "wuxia", "stances")


def start(system, **more):
    _, sheet, options = SYSTEMS[system]
    return Game(
        system,
        piece("Hero", "heroes", "B2", owner="alice", initiative=20, **sheet),
        piece("Orc", "foes", "H6", initiative=10, **sheet),
        piece("Lurker", "foes", "K2", initiative=5, hidden=True, **sheet),
        options=options,
        **more,
    )


def left(game, *names):
    return [game.state.pieces[name].pool.left for name in names]


@pytest.mark.parametrize("begin", [True, False])
@pytest.mark.parametrize("system", SYSTEMS)
def test_one_roll_hurts_and_heals_several_pieces_and_names_no_hidden_one(system, begin):
    game = start(system, begin=begin)
    told = game.do("gm damage Lurker,Hero,Orc 2d6 fire", 3, 4)
    assert left(game, "Hero", "Orc", "Lurker") == [3, 3, 3]
    assert "fire" in told
    assert "Lurker" not in told + game.do("gm heal Lurker,Hero,Orc 1d4", 2)
    assert "Lurker" in game.told(ALL_SEEING)
    assert left(game, "Hero", "Orc", "Lurker") == [5, 5, 5]
    assert game.do("gm damage Lurker 1d4", 1) + game.do("gm heal Lurker 1d4", 1) == ""


@pytest.mark.parametrize("system", SYSTEMS)
def test_healing_stops_at_full_health(system):
    game = start(system)
    game.do("gm damage Hero 4")
    game.do("gm heal Hero 999")
    pool = game.state.pieces["Hero"].pool
    assert pool.left == pool.full


@pytest.mark.parametrize("system", PRIVATE_HEALTH)
def test_reports_are_the_same_whatever_a_gms_piece_has_exactly(system):
    def told(health):
        game = start(system, begin=False)
        game.do(f"gm set Orc {SYSTEMS[system][0]} {health}")
        game.do("encounter begin")
        game.do(f"gm damage Orc {health - 90}")
        return game.do("gm damage Orc 2"), game.do("gm heal Orc 50")

    assert told(100) == told(103)


@pytest.mark.parametrize("system", [*PRIVATE_HEALTH, "skirmish"])
def test_the_last_foe_falls_is_hurt_again_and_returns_to_take_its_turn(system):
    game = start(system)
    assert "Victory: heroes" in game.do("gm damage Orc 99")
    game.do("gm damage Orc 1")
    game.do("gm heal Orc 1d4-1", 1)
    assert game["Orc"].defeated
    game.do("gm heal Orc 6")
    assert (left(game, "Orc"), game["Orc"].defeated, game.state.outcome) == ([6], False, None)
    game.do("gm turn Hero")
    game.do("@alice end")
    assert "Orc" in game.active


@pytest.mark.parametrize("system", ["stances", "skirmish"])
def test_a_piece_rises_beside_whoever_stands_where_it_fell(system):
    game = start(system)
    game.do("gm damage Orc 99")
    game.do("gm place Hero H6")
    assert "where there is room" in game.do("gm heal Orc 10")
    orc, hero = (game.state.pieces[name] for name in ("Orc", "Hero"))
    assert (game["Hero"].at, in_the_way(game.system, game.state, orc, [hero])) == ("H6", None)


@pytest.mark.parametrize("system", ["stances", "skirmish"])
def test_a_hidden_piece_makes_way_for_one_that_rises(system):
    def rise(lurker_at):
        game = start(system)
        game.do("gm damage Orc 99")
        game.do(f"gm place Lurker {lurker_at}")
        told, pieces = game.do("gm heal Orc 10"), game.state.pieces
        assert not in_the_way(game.system, game.state, pieces["Orc"], pieces.values())
        return told, game["Orc"].at

    assert rise("H6") == rise("K2")


@pytest.mark.parametrize(
    ("system", "stat"),
    [(system, row[0]) for system, row in SYSTEMS.items()]
    + [("d20", stat) for stat in ("hero_dice", "injuries", "actions")]
    + [("stances", stat) for stat in ("hope", "hate", "ap", "fatigue", "experience")]
    + [("wuxia", "chi"), ("skirmish", "traps"), ("wars", "actions")],
)
def test_a_sign_changes_a_pool(system, stat):
    game, values = start(system), []
    for value in ("1", "+1", "-1", "+0"):
        game.do(f"gm set Hero {stat} {value}")
        values.append(getattr(game.state.pieces["Hero"], stat))
    assert values == [1, 2, 1, 1]


@pytest.mark.parametrize(
    ("system", "stat"), [("d20", "melee"), ("wuxia", "strike"), ("skirmish", "morale")]
)
def test_a_sign_on_a_modifier_is_its_value(system, stat):
    game = start(system)
    game.do(f"gm set Hero {stat} +3")
    game.do(f"gm set Hero {stat} -1")
    assert game["Hero"].stats[stat] == -1


SCENARIOS = {
    "d20": "bridge",
    "wuxia": "willow-bridge",
    "stances": "old-road",
    "skirmish": "pike-and-horse",
    "wars": "river-crossing",
}


@pytest.mark.parametrize("system", SCENARIOS)
def test_neither_is_refused_at_any_point_of_a_fight(system):
    path = files(f"rules.systems.{system}") / "scenarios" / f"{SCENARIOS[system]}.toml"
    game, chooser = Game.from_toml(path.read_text("utf-8")), random.Random(1)
    for _ in range(40):
        state = game.state
        if not state.pieces or (state.outcome and not state.active):
            break
        names = ",".join(chooser.sample(sorted(state.pieces), min(2, len(state.pieces))))
        game.do(f'gm {chooser.choice(["damage", "heal"])} "{names}" {chooser.choice([1, 4, 30])}')
        state = game.state
        if state.pending:
            question = state.pending[-1].question
            game.do(f'react "{chooser.choice(question.options)}" piece:"{question.piece}"')
        elif game.active and (offered := game.suggestions(game.active[0])):
            game.do(chooser.choice(offered[:4]).command)
        elif game.active:
            game.do("end")
        state = game.state
        for each in () if state.pending else state.pieces.values():
            assert not (each.at and in_the_way(game.system, state, each, state.pieces.values()))
