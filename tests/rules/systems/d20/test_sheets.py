"""Actions that heal, and stats that belong to another game or another harm option."""

import pytest

from rules.state.seats import ALL_SEEING
from tests.rules.systems.d20.fights import fight, foe, hero

OFFER = "/gm option harm hit_points"
CURES = ["Cure: heals 1d8+3", "Word: heals 2, range 15"]


def ward(orc="L12", borin="B1", grid="square"):
    places = ("A1", borin, "A2", orc) if grid != "none" else (None,) * 4
    mira, *others = places
    return fight(
        hero("Mira", mira, attacks=CURES),
        hero("Borin", others[0], hp=2, max_hp=20),
        hero("Cade", others[1]),
        foe("Orc", others[2]),
        grid=grid,
        options={"harm": "hit_points"},
    )


@pytest.mark.parametrize("grid", ["square", "none"])
def test_a_cure_takes_an_action_and_rolls_only_its_amount(grid):
    game = ward(grid=grid)
    assert "Mira uses Cure on Borin" in game.do("@alice attack Borin with:Cure", 5)
    assert (game["Borin"].stats["hp"], game["Mira"].stats["actions"]) == (10, 1)


def test_on_the_harm_track_the_system_is_given_the_amount(monkeypatch):
    game, healed = fight(hero("Mira", "A1", attacks=CURES, injuries=2), foe("Orc", "L12")), []
    assert "Cure on Mira" in [label for label, _ in game.suggestions("Mira")]
    monkeypatch.setattr(type(game.system), "heal", lambda _, c, p, n: healed.append((p.name, n)))
    game.do("@alice attack Mira with:Cure", 1)
    assert healed == [("Mira", 4)]


def test_a_cure_needs_an_ally_in_its_range():
    assert "not an ally" in ward().refused("@alice attack Orc with:Word")
    assert "5 ft reach" in ward(borin="C1").refused("@alice attack Borin with:Cure")
    assert "range is 15 ft" in ward(borin="E1").refused("@alice attack Borin with:Word")
    game = ward(borin="D1")
    game.do("@alice attack Borin with:Word")
    assert game["Borin"].stats["hp"] == 4


def test_a_cure_is_risky_and_is_spoiled_if_the_healer_falls():
    game = ward(orc="B2")
    preview = game.preview("@alice attack Borin with:Cure")
    assert (preview.provokes, preview.chance) == (["Orc"], None)
    assert preview.notes == ["Cure heals Borin by 1d8+3, with no roll to hit."]
    game.do("gm set Mira hp 1")
    assert "healing is spoiled" in game.do("@alice attack Borin with:Cure", 19, 3)
    assert game["Borin"].stats["hp"] == 2


def test_only_hurt_allies_get_a_button_and_a_cure_is_no_weapon():
    game = ward(orc="B2")
    labels = [label for label, _ in game.suggestions("Mira")]
    assert [label for label in labels if "Cure" in label] == ["Cure on Borin"]
    assert [a.name for a in game.state.pieces["Mira"].all_attacks] == ["melee", "trip", "disarm"]


def test_arm_takes_a_whole_line():
    game = ward()
    assert "Mend: heals 2d4" in game.do('d20 arm Cade "Mend: heals 2d4"')
    game.do('d20 arm Cade "Sword +1"')
    attacks = game.state.pieces["Cade"].attacks
    assert [(a.name, a.heal) for a in attacks] == [("Mend", "2d4"), ("Sword +1", None)]


def test_a_shot_stops_at_its_long_range():
    archer = hero("Aria", "A1", attacks=["Bow +4 range 10/20", "Bomb burst 5 range 10/20"])
    game = fight(archer, foe("Near", "E1"), foe("Far", "A6"))
    assert game.preview("attack Near with:Bow").chance() == pytest.approx(0.65)
    assert "20 ft at most" in game.refused("attack Far with:Bow")
    assert "20 ft at most" in game.refused("attack A6 with:Bomb")


@pytest.mark.parametrize(
    "line",
    [
        "gm add Rat C3 count:3 hp:7 damage:1d4",
        "gm add Rat C3 damage:1d6",
        'gm add Rat C3 attacks:"Bite 1d4"',
        "gm set Orc hp 7",
        "gm set Orc max_hp 7",
        "gm set Orc damage 2d6",
        "d20 arm Orc Bite damage:1d4",
    ],
)
def test_the_gm_is_told_once_that_hit_points_are_not_in_use(line):
    game = fight(hero("Aria", "A1"), foe("Orc", "L12"))
    assert OFFER not in game.do(line)
    assert game.told(ALL_SEEING).count(OFFER) == 1
    game.do("gm option harm hit_points")
    game.do(line.replace("C3", "H8"))
    assert OFFER not in game.told(ALL_SEEING)


def test_a_joining_player_and_the_gm_are_told_in_the_channel():
    game = fight(hero("Aria", "A1"), foe("Orc", "L12"))
    assert OFFER in game.do("@bob join Mira hp:12")
    assert OFFER not in game.do("@carol join Cade hp:none damage:1d6")


@pytest.mark.parametrize(
    ("field", "instead"),
    [("ac", "`defense`"), ("attack", "`melee`"), ("con", "`toughness`"), ("dmg", "`effect`")],
)
def test_another_games_field_is_answered_with_what_d20_uses(field, instead):
    game = ward()
    for line in (
        f"gm add Rat C3 {field}:15",
        f"@bob join Zed {field}:15",
        f"gm set Orc {field} 15",
    ):
        refusal = game.refused(line)
        assert instead in refusal
        assert "actions" not in refusal


def test_negative_damage_on_a_sheet_or_an_attack_names_what_heals():
    for line in ("gm add Rat C3 damage:-1d8-3", "d20 arm Mira Mend damage:-1d8-3"):
        assert "Cure: heals 1d8+3" in ward().refused(line)
