import pytest

from rules.refusals import Unreadable
from rules.state.stats import build
from rules.systems.fifth.piece import Combatant


def attacks(text, **fields):
    sheet = {"name": "Wren", "side": "heroes", "str": 16, "dex": 18, "attacks": text, **fields}
    return [attack.line() for attack in build(Combatant, sheet, "Wren").attacks]


def test_a_weapon_by_name_takes_its_figures_from_the_sheet():
    assert attacks("Glaive, Rapier, light crossbow", level=5) == [
        "Glaive: +6 to hit, damage 1d10+3 slashing, reach 10, heavy",
        "Rapier: +7 to hit, damage 1d8+4 piercing, reach 5, finesse",
        "light crossbow: +7 to hit, damage 1d8+4 piercing, range 80/320, loading",
    ]


def test_a_versatile_weapon_in_two_hands_rolls_its_larger_die():
    assert "1d10+3 slashing" in attacks(["Longsword (two-handed)"])[0]


def test_a_mastery_needs_the_feature_or_its_own_name():
    assert "sap" not in attacks("Longsword")[0]
    assert "sap" in attacks("Longsword", features=["Weapon Mastery"])[0]
    assert "sap" in attacks("Longsword, sap")[0]


def test_typed_figures_stand_and_only_the_range_is_filled_in():
    assert attacks("Longbow +9 2d8 piercing") == [
        "Longbow: +9 to hit, damage 2d8 piercing, range 150/600, heavy"
    ]


def test_an_unknown_weapon_is_refused():
    with pytest.raises(Unreadable, match="Did you mean Longsword"):
        attacks("Longsward")
