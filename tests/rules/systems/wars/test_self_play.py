import random
from contextlib import suppress

import pytest

from rules.geometry.cells import cell_name
from rules.refusals import Refusal
from rules.state.seats import PUBLIC
from rules.systems.wars.tables import KINDS, TERRAIN
from tests.rules.systems.wars.armies import bundled


def meddling(chance, game):
    name = chance.choice(list(game.state.pieces))
    cell = cell_name(chance.choice(game.state.board.tiles.cells()))
    side, kind = chance.choice(["red", "blue", "green", "neutral"]), chance.choice(list(KINDS))
    return chance.choice(
        [
            f"gm add New {cell} side:{side} kind:{kind}",
            f"gm remove {name}",
            f"gm place {name} {cell}",
            f"gm turn {name}",
            f"gm hide {name}",
            f"gm set {name} side {side}",
            f"gm set {name} kind {kind}",
            f"gm set {name} hp {chance.choice([0, 3])}",
            f"gm set {name} initiative {chance.randint(1, 20)}",
            f"gm condition {name} {chance.choice(game.system.conditions)} 1",
            f"gm terrain {cell} {chance.choice(list(TERRAIN))}",
            f"orders {chance.choice(['ask', 'always'])} piece:{name}",
        ]
    )


def self_play(scenario, seed, steps):
    chance, game = random.Random(seed), bundled(scenario, seed=str(seed))
    game.do("@bob orders ask")
    for _ in range(steps):
        if game.state.outcome:
            break
        if chance.random() < 0.15:
            with suppress(Refusal):
                game.do(meddling(chance, game))
        elif game.state.waiting:
            game.do(f"react {chance.choice(['yes', 'no'])}")
        else:
            actor = chance.choice(game.state.active)
            offers = game.suggestions(actor)
            if offers:
                game.do(chance.choice(offers[: chance.choice([2, 30])]).command)
            elif chance.random() < 0.3:
                game.do(f"end piece:{actor}")
        game.view(PUBLIC)
    return game


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("scenario", ["river-crossing", "the-strait"])
def test_a_war_played_from_offers_moves_on_whatever_the_gm_does(scenario, seed):
    game = self_play(scenario, seed, 100)
    assert game.state.turn > 3 or game.state.outcome
