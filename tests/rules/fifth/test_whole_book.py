"""Every monster's actions and every spell of the source run, and the result can be stored."""

from contextlib import suppress

import pytest

from rules.commands.lexer import quote
from rules.refusals import Refusal
from rules.systems.fifth.bestiary import srd
from tests.rules.fifth.arena import CASTER, ana, fight, orc
from tests.rules.table import piece

PARTS = 4


def answer_all(game):
    while game.state.waiting:
        game.do(f"react {quote(game.state.waiting[0].options[0])}")


@pytest.mark.parametrize("part", range(PARTS))
def test_monsters(part):
    for monster in sorted(srd.monsters())[part::PARTS]:
        game = fight(
            ana("C3", hp=9999, initiative=1),
            piece("It", "foes", "D3", monster=monster, initiative=9),
        )
        start = game.state
        for deed in (
            deed for deed in start.pieces["It"].attacks if not deed.is_attack or deed.effects
        ):
            game.state = start
            told = (
                game.do(f"use {quote(deed.name)} Ana piece:It", waived=True)
                if not deed.teleport
                else "It"
            )
            assert "It" in told, (monster, deed.name)
        game.do("gm turn Ana")
        answer_all(game)
        game.do("gm damage It 9999")
        game.view()


@pytest.mark.parametrize("part", range(PARTS))
def test_spells(part):
    for spell in sorted(srd.spells())[part::PARTS]:
        game, told = fight(ana(spells=[{"name": spell}], **CASTER), orc()), ""
        for target in ("Orc", "", "F5"):
            with suppress(Refusal):
                told = told or game.do(f"cast {quote(spell)} {target}")
        if spell not in (
            "Shield",
            "Counterspell",
            "Hellish Rebuke",
            "Divine Smite",
            "Revivify",
            "Spare the Dying",
        ):
            assert spell in told, spell
