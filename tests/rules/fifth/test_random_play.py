"""Random commands among creatures that have everything: no crash, and no fight that is stuck."""

import random
from contextlib import suppress

import pytest

from rules.commands.lexer import quote
from rules.refusals import Refusal
from rules.state.seats import PUBLIC, Seat
from rules.systems.fifth.features import FEATURES
from rules.systems.fifth.spellbook import automated_spells
from rules.systems.fifth.terms import CONDITIONS
from tests.rules.fifth.arena import CASTER, ana, ben, fight, orc
from tests.rules.table import piece

GAMES, COMMANDS = 4, 120
MONSTERS = ("Aboleth", "Troll", "Ghast", "Magmin", "Lich", "Roper", "Vampire", "Stirge", "Zombie")
SPELLS = [spell.name for spell in automated_spells().values()]
PLAIN = ("dash", "dodge", "disengage", "5e hide", "search", "escape", "stand", "release", "ready")
PLAIN += ("prone",)


def any_line(game, chance):
    state = game.state
    if state.waiting and chance.random() < 0.9:
        question = state.waiting[0]
        return f"react {quote(chance.choice(question.options))} piece:{question.piece}"
    actor = state.pieces[chance.choice(state.active or list(state.pieces))]
    other = chance.choice(list(state.pieces))
    cell = f"{chance.choice('ABCDEFGH')}{chance.randint(1, 8)}"
    if state.board.grid_kind == "gridless":
        cell = f"{chance.randint(3, 40)},{chance.randint(3, 40)}"
    spot = chance.choice([other, other, cell, ""])
    spell = quote(chance.choice([entry.name for entry in actor.spells] or SPELLS))
    deed = quote(chance.choice([*(deed.name for deed in actor.attacks), *FEATURES]))
    own = [f"cast {spell} {spot}"] * 6 + [f"use {deed} {spot}", f"attack {other}", "end"] * 3
    own += [f"move {spot}"] * 3 + [f"{verb} {other}" for verb in ("grapple", "shove", "assist")]
    own += [chance.choice(PLAIN), chance.choice(PLAIN), f"ready {spell}", "end", "end"]
    rulings = [f"gm {verb} {other} 20" for verb in ("damage", "heal")] + [
        f"gm place {other} {cell}"
    ]
    rulings += [f"gm condition {other} {chance.choice(CONDITIONS)}", f"gm turn {other}"]
    rulings += ["gm rest long", "gm rest short", f"gm hide {other}", f"gm reveal {other}"]
    rulings += [f"gm set {other} {chance.choice(['hp 0', 'hp 9', 'dead on', 'dead off'])}"]
    rulings += [f"gm remove {other}"] * (len(state.pieces) > 3)
    rulings += ["encounter explore", "encounter begin", "encounter begin"]
    if chance.random() < 0.12:
        return chance.choice(rulings)
    return f"{chance.choice(own)} piece:{actor.name}"


@pytest.mark.parametrize("number", range(GAMES))
def test_random_play(number):
    chance, grid = random.Random(number), ("square", "hex", "gridless", "none")[number % 4]

    def sheet():
        spells = ["Shield", "Counterspell", "Hellish Rebuke", *chance.sample(SPELLS, 20)]
        features = chance.sample(sorted(FEATURES), 8)
        weapons = "Greataxe, Warhammer, Dagger, Shortsword, Longbow"
        return CASTER | {"spells": spells, "features": features, "attacks": weapons, "level": 5}

    at = ["7,7", "7,17", "17,7", "32,32"] if grid == "gridless" else ["B2", "B4", "D2", "F6"]
    at = [None] * 4 if grid == "none" else at
    monster = piece("It", "foes", at[3], monster=chance.choice(MONSTERS))
    pieces = ana(at[0], **sheet()), ben(at[1], **sheet()), orc(at[2], **sheet()), monster
    game, accepted = fight(*pieces, size="10x10", grid=grid, seed=str(number)), 0
    for _ in range(COMMANDS):
        line = any_line(game, chance)
        with suppress(Refusal):
            game.preview(f"@alice {line}")
        with suppress(Refusal):
            game.do(line, waived=chance.random() < 0.1)
            accepted += 1
            game.view(PUBLIC)
        state = game.state
        for name in state.active:
            list(game.system.suggestions(game.known(Seat("gm", "GM", gm=True)), state.pieces[name]))
        able = any(
            p.takes_turns and not p.secret and p.name in state.order for p in state.pieces.values()
        )
        assert state.waiting or state.active or state.exploring or not able, line
    assert accepted > COMMANDS / 5
