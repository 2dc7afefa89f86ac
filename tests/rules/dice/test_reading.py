"""Dice as people write them, and as the seed rolls them."""

import icepool
import pytest

from rules.dice.notation import read_dice
from rules.dice.source import SeededDice, face_of
from rules.refusals import Unreadable


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("4d6kh3", (6, 1, 4, 5), 15),
        ("4d6dl1", (6, 1, 4, 5), 15),
        ("2D20KL1+5", (17, 3), 8),
        ("1d6 + -1", (4,), 3),
        ("d20 − 2 to hit", (9,), 7),
        ("(1d8 + 2) * 2 + 7/2", (3,), 13),
        ("d%", (73,), 73),
        ("2d6r<3", (1, 2, 5), 7),
        ("d6!", (6, 6, 2), 14),
    ],
)
def test_dice_are_read_as_people_write_them(text, faces, total):
    dice = SeededDice("", queued=faces)
    assert read_dice(text).roll(dice).total == total
    assert (dice.queued, dice.counter) == ([], 0)


@pytest.mark.parametrize(
    "text",
    ["", "fire", "1d", "1d1", "201d6", "1d6 +", "1d6/0", "(1d6", "2d6kh3", "1d6 2", "(" * 50 + "1"],
)
def test_a_bad_roll_is_refused_before_any_die_falls(text):
    with pytest.raises(Unreadable):
        read_dice(text)


def test_an_average_agrees_with_icepool():
    assert read_dice("2d6 + 1d8 - 1").average == (2 @ icepool.d6 + icepool.d8 - 1).mean()


def test_the_seeds_dice_are_even():
    faces = [face_of("seed", number, 20) for number in range(20_000)]
    chi_squared = sum((faces.count(face) - 1000) ** 2 / 1000 for face in range(1, 21))
    # The 99.9th percentile for 19 degrees of freedom.
    assert chi_squared < 43.8
