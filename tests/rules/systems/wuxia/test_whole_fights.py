import random
import time
from importlib.resources import files

import pytest

from rules.commands.lexer import quote
from rules.refusals import Refusal
from rules.state.seats import PUBLIC
from tests.rules.systems.wuxia.arena import arena, foe, hard, hero
from tests.rules.table import Game

BRIDGE = (files("rules.systems.wuxia") / "scenarios/willow-bridge.toml").read_text()


def test_the_fight_for_willow_bridge():
    Game.from_toml(BRIDGE, begin=False).play("willow-bridge")


def next_command(game, rng):
    if game.state.waiting:
        return f"react {quote(rng.choice(game.state.waiting[0].options))}"
    name = rng.choice(game.active)
    offers = [offer.command for offer in game.suggestions(name)]
    return rng.choice(offers[:3]) if offers and rng.random() < 0.85 else f"end {quote(name)}"


def meddling(game, rng):
    name = quote(rng.choice(list(game.state.pieces)))
    cell = f"{rng.choice('DEFGHI')}{rng.randint(2, 8)}"
    about_a_piece = [
        *(f"gm {verb} {name}" for verb in ("remove", "hide", "reveal", "turn")),
        *(f"gm set {name} {stat}" for stat in ("health 0", "health 3", "river 7,7", "river none")),
        *(f"gm set {name} {stat}" for stat in ("side escort", "initiative 25", "chi 0")),
        f"gm place {name} {cell}",
        f"orders {rng.choice(['ask', 'always', 'never'])} {name}",
        f"stretch {cell} piece:{name}",
    ]
    others = [f"gm add Extra {cell} hidden:{rng.random() < 0.5}", f"gm terrain {cell} impassable"]
    return rng.choice(about_a_piece + others * 2)


@pytest.mark.parametrize("seed", range(2))
def test_a_fight_played_from_offers_comes_to_an_end(seed):
    game, rng = Game.from_toml(BRIDGE, seed=str(seed)), random.Random(seed)
    for _ in range(600):
        game.do(next_command(game, rng))
        if game.state.outcome:
            return
    pytest.fail("The fight never ended.")


@pytest.mark.parametrize("seed", range(6))
def test_no_meddling_breaks_or_stalls_a_fight(seed):
    game, rng = Game.from_toml(BRIDGE, seed=str(seed)), random.Random(seed)
    for _ in range(120):
        pieces = game.state.pieces.values()
        if all(piece.defeated or piece.secret for piece in pieces):
            return
        assert game.active
        assert len({piece.at for piece in pieces}) == len(pieces)
        shown = repr(game.view(PUBLIC).overlay)
        assert not any(f"'{piece.name}'" in shown for piece in pieces if piece.secret)
        if rng.random() < 0.7:
            game.do(next_command(game, rng))
            continue
        try:
            game.do(meddling(game, rng))
        except Refusal:
            continue


def test_the_largest_board_stays_quick():
    crowd = [foe(f"B{chr(65 + n % 25)}{100 + n // 25}", f"Foe{n}") for n in range(300)]
    game = arena(hero(athletics=20), *crowd, size="200x200", terrain=[hard("A10:GR12", 20)])
    started = time.process_time()
    assert any(offer.label.startswith("Advance") for offer in game.suggestions("Hero"))
    game.do("stretch M30 as:full river:none")
    game.view()
    assert time.process_time() - started < 3
