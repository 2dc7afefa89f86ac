"""Dice and conditions as people type them: each part is read, or the command is refused."""

import pytest

from rules.dice.notation import read_dice
from rules.refusals import Unreadable
from tests.rules.systems.freeform.tables import ARIA, ORC, table

SPEAR = {"name": "Spear", "roll": "+5", "damage": "1d8"}
FLASK = {"name": "Flask", "damage": "2", "range": 10, "area": "burst 5"}


@pytest.fixture
def game():
    return table(ARIA | {"attacks": [SPEAR, FLASK]}, ORC)


@pytest.mark.parametrize(
    "words", ["adv", "Spear adv", "roll:adv", "1d20+5 adv 1d8", "+5 1d8 adv", "Spear +5 advantage"]
)
def test_advantage_counts_wherever_it_is_typed(game, words):
    told = game.do(f"@alice attack Orc {words}", 2, 8, 3)
    assert "= 13 AC 13" in told
    assert "Orc takes 3 damage" in told


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("attack Orc 1d20 +5 1d8", "unclear"),
        ("attack Orc 1d20 +5", "unclear"),
        ("attack Orc roll:1d20+5 1d8", "unclear"),
        ("attack Orc adv dis", "only once"),
        ("attack Orc Flask adv", "no roll to hit"),
        ("attack Orc damage:-1d8+3", "is negative"),
        ("gm damage Orc -1d8+3", "is negative"),
        ("gm zone Fire A1 damage:-1d6+2", "is negative"),
        ("gm damage Orc 1d4 +3", "not a type of damage"),
        ("gm damage Orc 1d4 1d6", "not a type of damage"),
        ("gm condition Orc slow, -1.5 speed", "“-1.5 speed” is not like"),
        ("gm condition Orc slow, 2 rounds, 3 rounds", "both 2 and 3"),
        ("freeform area D4 burst 6 m", "measures in ft"),
    ],
)
def test_nothing_is_dropped_or_misread(game, line, cause):
    assert cause in game.refused(line)


@pytest.mark.parametrize("text", ["1 d 20", "2 D 6", "8d6 halved", "2d6 (doubled)"])
def test_a_comment_that_is_really_dice_or_arithmetic_is_refused(text):
    with pytest.raises(Unreadable):
        read_dice(text)


@pytest.mark.parametrize(
    ("words", "bonuses", "dice", "rounds"),
    [
        ("bless +1d4+1 attack", {"attack": 1}, {"attack": "+1d4"}, None),
        ("bless (+1d4 attack, 3 rounds)", {}, {"attack": "+1d4"}, 3),
        ("bless+1d4 to attack rolls", {}, {"attack": "+1d4"}, None),
        ("bless +1 attack and damage and for 2 rounds", {"attack": 1, "damage": 1}, {}, 2),
        ("bless +1 damage +2 damage", {"damage": 3}, {}, None),
    ],
)
def test_a_conditions_words(game, words, bonuses, dice, rounds):
    game.do(f"gm condition Aria {words}")
    [held] = game.state.pieces["Aria"].conditions
    assert (held.name, held.bonuses, held.dice, held.rounds) == ("bless", bonuses, dice, rounds)


def test_a_conditions_name_is_not_a_type_of_damage(game):
    game.do("gm condition Aria raging, +2 damage")
    assert "Orc takes 5 fire damage" in game.do('@alice attack Orc damage:"1d6 fire"', 3)


def test_an_area_aimed_past_its_range_says_so(game):
    assert "out of range" in game.do("@alice attack E2 Flask")
    assert "out of range" not in game.do("@alice attack D2 Flask")
