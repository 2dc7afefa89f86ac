import random
import time
from contextlib import suppress
from importlib.resources import files

import pytest

from rules.refusals import Refusal
from rules.state.seats import PUBLIC
from rules.systems.skirmish.tactics import MANEUVERS, TACTICS
from tests.rules.systems.skirmish.armies import battle, blue, red
from tests.rules.table import Game


def bundled(name, **more):
    text = (files("rules.systems.skirmish") / "scenarios" / f"{name}.toml").read_text("utf-8")
    return Game.from_toml(text, **more)


def test_a_bundled_battle_is_fought_to_a_rout():
    game = bundled("pike-and-horse", begin=False)
    game.play("pike-and-horse")
    assert game.state.outcome == "Victory: crown"


def meddling(chance, game):
    name = chance.choice(list(game.state.pieces))
    cell = f"{chance.choice('ABCDEFGHIJKLMN')}{chance.randint(1, 12)}"
    stat = chance.choice(
        [
            *("soldiers 0", "soldiers 17", "facing e", "formation shaped", "formation hedgehog"),
            *(
                "squares 2",
                "commander false",
                "side crown",
                f"tactic {chance.choice(list(TACTICS))}",
            ),
        ]
    )
    return chance.choice(
        [
            f"gm add Fresh at:{cell} side:{chance.choice(game.state.sides)} soldiers:12",
            *(f"gm {verb} {name}" for verb in ("hide", "reveal", "turn", "remove")),
            f"gm place {name} {cell}",
            f"gm set {name} {stat}",
            f"gm condition {name} routing",
            f"gm terrain cells:{cell} kind:{chance.choice(['impassable', 'spikes'])}",
            f"orders ask {name}",
        ]
    )


def play_out(seed, commands):
    chance = random.Random(seed)
    game = bundled(("pike-and-horse", "barrow")[seed % 2], seed=str(seed))
    everything = [*TACTICS, *MANEUVERS, "hedgehog", "scatter", "shaped", "other-action:dig"]
    for army in game.state.pieces.values():
        army.cr, army.tactics, army.morale = 99, list(everything), 8
    for _ in range(commands):
        state = game.state
        if len(state.pieces) > 1 and chance.random() < 0.12:
            with suppress(Refusal):
                game.do(meddling(chance, game))
        elif state.waiting:
            game.do(f"react {chance.choice(state.waiting[0].options)}")
        elif not state.active:
            assert all(army.defeated or army.secret for army in state.pieces.values())
            break
        else:
            name = chance.choice(state.active)
            offers = [offer.command for offer in game.suggestions(name)]
            game.do(
                chance.choice([*offers[:3], *chance.sample(offers, len(offers))[:2], f"end {name}"])
            )
        game.view(PUBLIC)
        covered = [cell for army in game.state.pieces.values() for cell in army.cells]
        assert game.state.pending or len(covered) == len(set(covered))
    return game


@pytest.mark.parametrize("seed", range(4))
def test_play_from_offers_with_a_meddling_gm_never_sticks(seed):
    assert play_out(seed, 70).state.round > 1


def test_a_great_battle_stays_quick():
    places = [f"{a}{b}{row}" for a in "ABCD" for b in "AEIMQU" for row in range(4, 80, 8)]
    armies = [blue(f"B{n}", at) for n, at in enumerate(places)]
    armies += [red(f"R{n}", at[:2] + str(int(at[2:]) - 3)) for n, at in enumerate(places)]
    game = battle(*armies, map={"size": "200x200"}, options={"strike_back": True})
    start = time.process_time()
    game.suggestions("B0")
    game.do("order retreat")
    game.do(f"gm turn R{len(places) - 1}")
    assert "Melee phase" in game.do("end")
    game.view()
    assert time.process_time() - start < 5
