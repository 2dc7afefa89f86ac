"""Spells and attacks in the words that a player would type."""

import pytest

from rules.systems.fifth.entries import Spell
from tests.rules.fifth.arena import ana, casting, fight, has, lost, orc


@pytest.mark.parametrize(
    ("terms", "saved"),
    [
        ("WIS save or 2d6 necrotic", 0),
        ("wis save or take 2d6 necrotic damage, half on a success", 4),
        ("wis save, 2d6 necrotic, half damage on a successful save", 4),
    ],
)
def test_a_save_against_damage(terms, saved):
    for face, taken in ((12, 8), (13, saved)):
        game = casting(f"Toll: level 1, range 60, {terms}")
        game.do("cast Toll Orc", 4, 4, face)
        assert lost(game) == taken


def test_an_attack_with_a_save_against_more_damage():
    game = fight(ana(attacks="Sting: +5, 1d6 piercing, DC 12 con save or 2d6 poison"), orc())
    game.do("attack Orc", 10, 1, 11, 3, 3)
    assert lost(game) == 7


def test_two_conditions_until_a_next_turn():
    line = (
        "Daze: level 1, range 60, wis save or blinded and deafened until the end of your next turn"
    )
    game = casting(line)
    game.do("cast Daze Orc", 1)
    game.do("end")
    game.do("end")
    assert has(game) == {"blinded", "deafened"}
    game.do("end")
    assert not has(game)
    spell = game.state.pieces["Ana"].spells[0]
    assert Spell.model_validate(Spell.read_lines(spell.line())[0]) == spell


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ("dex save, con save, 2d6 fire", "two saves"),
        ("range 320/80, spell attack, 1d8 fire", "long range comes second"),
        ("wis save or dances", "“wis save or dances” is not understood"),
        ("level 12, 1d6 fire", "highest allowed is 9"),
    ],
)
def test_a_refusal_names_the_cause(terms, cause):
    assert cause in fight().refused(f'gm set Ana spells "Zap: {terms}"')
