"""Dice stored in format 1 still open and roll."""

import json
from pathlib import Path

import pytest

from bot.store.snapshots import read_state
from bot.store.upgrades.dice import upgraded_dice
from rules.dice.notation import read_dice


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


def test_a_stored_sheet_whose_comment_looks_like_arithmetic_still_opens():
    frozen = Path(__file__).parents[2] / "saves" / "d20-flight.json"
    saved = json.loads(frozen.read_text(encoding="utf-8"))["state"]
    saved["pieces"]["Orc"] |= {
        "damage": "1d6 fire + ice",
        "attacks": [{"name": "Axe", "damage": "1d8 or 2 + x"}],
    }
    orc = read_state(saved).pieces["Orc"]
    assert (read_dice(orc.damage).maximum, read_dice(orc.attacks[0].damage).maximum) == (6, 8)
