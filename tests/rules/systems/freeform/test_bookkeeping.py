"""Attacks, and what players keep count of themselves."""

import pytest

from rules.state.seats import PUBLIC
from tests.rules.systems.freeform.tables import ARIA, BORIN, ORC, table
from tests.rules.table import piece

SPEAR = {"name": "Spear", "roll": "+5", "damage": "1d8+3 piercing"}
FLASK = {"name": "Flask", "damage": "2d6 fire", "area": "burst 10"}


@pytest.mark.parametrize(
    "line",
    [
        "Orc",
        "Orc spear",
        "Orc 1d20+5 1d8+3",
        "Orc roll:1d20+5 damage:1d8+3",
        "Orc roll:5 damage:1d8+3",
    ],
)
def test_a_total_equal_to_ac_hits(line):
    game = table(ARIA | {"attacks": [SPEAR]}, ORC)
    assert game.preview(f"@alice attack {line}").chance() == pytest.approx(13 / 20)
    assert "a miss" in game.do(f"@alice attack {line}", 7)
    assert "a hit" in game.do(f"@alice attack {line}", 8, 4)
    assert game["Orc"].stats["hp"] == 5


def test_no_ac_is_always_hit_and_no_roll_rolls_nothing_to_hit():
    game = table()
    game.do("attack Borin roll:1d20 damage:3 piece:Orc", 1)
    game.do("@alice attack Orc damage:1d6", 4)
    assert (game["Borin"].stats["hp"], game["Orc"].stats["hp"]) == (7, 8)


def test_range_cover_flanks_and_advantage_are_told_and_change_no_roll():
    bow = {"name": "Bow", "roll": "1d20", "range": 10}
    game = table(ARIA | {"attacks": [bow]}, BORIN | {"at": "F2"}, ORC)
    assert "Range 15 ft, with a clear line. That is out of range." in game.do(
        "attack Orc piece:Aria", 3
    )
    game.do("@alice move D2")
    game.do("gm advantage Aria Orc")
    assert "It is flanked. It has advantage. 1d20 (3) = 3" in game.do("@alice attack Orc", 3)
    rows = [(row.subject, row.text, row.target) for row in game.view().overlay.rows]
    assert rows == [
        ("Aria", "Flanking", "Orc"),
        ("Borin", "Flanking", "Orc"),
        ("Aria", "Advantage", "Orc"),
    ]
    game.do("gm remove Orc")
    assert not game.view().overlay.rows


def test_an_area_rolls_its_damage_once_and_tells_nobody_of_a_hidden_piece():
    rat, spy = piece("Rat", "foes", "F2", hp=9, initiative=2), piece("Spy", "foes", "E3", hp=9)
    game = table(ARIA | {"attacks": [FLASK]}, ORC, rat, spy | {"hidden": True, "initiative": 1})
    told = game.do("@alice attack E2", 3, 4)
    assert "catching Orc and Rat" in told
    assert "Spy" not in told
    assert [game[name].stats["hp"] for name in ("Orc", "Rat", "Spy")] == [5, 2, 2]


def test_conditions_add_numbers_and_dice():
    game = table(ARIA | {"attacks": [SPEAR]}, ORC)
    game.do("@bob join Bo", 1)
    game.do('@bob condition Aria "blessed, +1d4 attack, +2 damage"')
    game.do('@bob condition Orc "shielded +2 ac"')
    # 1d20 + 5 + 1d4 needs 15, so the d20 needs 9, 8, 7 or 6.
    assert game.preview("@alice attack Orc").chance() == pytest.approx((12 + 13 + 14 + 15) / 80)
    assert "a hit" in game.do("@alice attack Orc", 6, 4, 1)
    assert game["Orc"].stats["hp"] == 12 - (1 + 3 + 2)


def test_any_player_can_damage_heal_and_count_out_of_turn_and_the_post_says_who():
    game = table()
    for line in ("@alice end", "@bob end"):
        game.do(line)
    assert game.do("@bob damage Orc,Aria 2d6 fire", 3, 2).splitlines() == [
        "The damage is 5. 2d6 (3, 2) = 5",
        "Orc takes 5 fire damage (badly hurt).",
        "Aria takes 5 fire damage (15 of 20 hp).",
        "By bob.",
    ]
    assert "Aria is healed by 5 (20 of 20 hp)" in game.do("@bob heal Aria 9")
    assert "Orc is healed by 9 (unhurt)" in game.do("@bob heal Orc 9")
    for line in (
        "count Aria stress",
        "count Aria Stress +3",
        "count Aria arrows 20",
        "count Aria arrows -2",
    ):
        game.do(f"@alice {line}")
    assert game["Aria"].stats["counters"] == {"stress": 4, "arrows": 18}


@pytest.mark.parametrize(
    "line", ["damage Orc 1", "heal Orc 1", "condition Orc prone", "count Orc x", "area C3 burst 10"]
)
def test_the_gm_can_keep_them_and_a_passer_by_has_none(line):
    assert "no piece in this encounter" in table().refused(f"@carol {line}")
    strict = table(options={"players_adjudicate": False})
    assert "only the GM" in strict.refused(f"@alice {line}")
    assert strict.do(line)


def test_temporary_hit_points_go_first_and_a_piece_with_none_at_all_never_falls():
    game = table(ARIA | {"temp_hp": 4}, piece("Ghost", "foes", "H8", initiative=1))
    game.do("gm damage Aria 6")
    assert (game["Aria"].stats["temp_hp"], game["Aria"].stats["hp"]) == (0, 18)
    assert game.do("gm damage Ghost 99") == "Ghost takes 99 damage."
    assert (game["Ghost"].health, game["Ghost"].defeated) == (None, False)


def test_at_0_a_players_piece_keeps_its_turn_and_the_gms_does_not():
    game = table(ARIA, BORIN, ORC, piece("Rat", "foes", "H8", initiative=2))
    game.do("gm damage Aria,Orc 50")
    assert [token.name for token in game.view(PUBLIC).tokens if token.defeated] == ["Aria", "Orc"]
    assert "to B3" in game.do("@alice move B3")
    for line in ("@alice end", "@bob end"):
        game.do(line)
    assert game.active == ["Rat"]


def test_a_players_area_is_drawn_for_its_rounds_and_cannot_touch_the_gms_zone():
    game = table()
    game.do("gm zone Fog H8")
    assert "over Orc" in game.do("@alice area E2 burst 10 name:Fog")
    assert [zone.label for zone in game.view(PUBLIC).overlay.zones if zone.style == "zone"] == [
        "Fog",
        "Fog · 1 round",
    ]
    for line in ("@alice end", "@bob end"):
        game.do(line)
    assert "Fog is gone" in game.do("end")
    assert [zone.cells for zone in game.state.zones] == ["H8"]


@pytest.mark.parametrize(
    ("stat", "value", "result"),
    [("hp", "+5", 25), ("hp", "-5", 15), ("hp", "5", 5), ("hp", "-99", 0), ("ac", "+5", 5)],
)
def test_a_signed_value_changes_a_pool_and_sets_a_modifier(stat, value, result):
    game = table()
    game.do(f"gm set Aria {stat} {value}")
    assert game["Aria"].stats[stat] == result


@pytest.mark.parametrize(("shape", "cells"), [("burst 10", 13), ("line 30", 6), ("cone 10", 4)])
def test_an_area_takes_the_cells_whose_centres_are_inside_it(shape, cells):
    game = table(ARIA | {"at": "B4"}, ORC)
    game.do(f"@alice area F4 {shape}")
    assert len(game.state.zones[0].tiles) == cells


def test_buttons_offer_only_attacks_in_range_and_moves_within_speed():
    bow = {"name": "Bow", "roll": "+4", "range": 20}
    far = piece("Rat", "foes", "L8", initiative=1)
    game = table(ARIA | {"attacks": [SPEAR, bow, FLASK]}, ORC, far)
    assert [each.label for each in game.suggestions("Aria")] == ["Bow at Orc", "Move next to Orc"]
