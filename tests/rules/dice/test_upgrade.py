"""Dice stored in format 1 still open and roll."""

import pytest

from rules.dice.notation import read_dice
from rules.dice.upgrade import upgraded_dice


@pytest.mark.parametrize(
    ("stored", "upgraded"),
    [
        ("2d6r<3 + 1", "2d6r<3 + 1"),
        ("1d6 fire", "1d6 fire"),
        ("1d8 slashing + 2d6 fire", "1d8 slashing + 2d6 fire"),
        ("2d6r1 slashing + 1d6 fire", "2d6r1 slashing + 1d6 fire"),
        ("1d6 fire + ice", "1d6 # fire + ice"),
        ("1d8 +STR", "1d8 # +STR"),
        ("1d8 +", "1d8 # +"),
        ("1d8+1 with a +1 sword", "1d8+1 # with a +_1 sword"),
        ("1d6 or 1d8", "1d6 # or _1d_8"),
        # An army's damage must keep its simple average.
        ("2d6 kh1", "2d6 # kh_1"),
        ("1d20 adv", "1d20"),
        ("200d1000r<999", "200d1000"),
    ],
)
def test_stored_dice_become_text_that_is_read_today(stored, upgraded):
    assert upgraded_dice(stored) == upgraded
    assert upgraded_dice(upgraded) == upgraded
    assert read_dice(upgraded).maximum > 0
