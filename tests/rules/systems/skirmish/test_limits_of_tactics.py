"""Where each tactic's effect stops: in time, and in whom and what it covers."""

import pytest

from tests.rules.systems.skirmish.armies import (
    FAIL,
    PASS,
    battle,
    blue,
    end_round,
    red,
    rolls,
    tactic,
)


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("furious-charge Red", {"intimidate": 1}),
        ("cavalry-charge Red,Side", {"soldiers": 9, "traits": ["mounted", "ride-by-attack"]}),
        ("pass-through", {"formation": "open", "soldiers": 8}),
        ("set-spikes", {}),
        ("other-action drill dc:10", {}),
    ],
)
def test_a_tactic_for_one_round_gives_way_to_standard(line, fields):
    name = line.split()[0]
    game = battle(blue(at="H14", tactics=[name], **fields), red(), red("Side", "K10", facing="e"))
    game.do(f"order {line}", PASS)
    assert tactic(game) == name
    end_round(game)
    assert tactic(game) == "standard"


def test_a_withdrawal_covers_only_its_own_round():
    game = battle(blue(), red())
    game.do("order withdrawal", PASS, FAIL)
    end_round(game)
    assert game.preview("move 10s").provokes == ["Red"]


def test_a_rally_is_against_the_dc_that_was_failed():
    game = battle(blue(tactics=["rally"], rout_dc=18), red(at="A1"))
    game.do("gm condition Blue routing")
    assert "still routing" in game.do("order rally", 17)
    end_round(game)
    game.do("order rally", 18)
    end_round(game)
    assert (game["Blue"].conditions, tactic(game)) == ((), "standard")


def test_false_retreat_is_for_melee_with_its_one_foe():
    other = red("Other", "K10", facing="w")
    game = battle(blue(tactics=["false-retreat"]), red(ranged=2), other)
    game.do("order false-retreat Red", PASS)
    end_round(game)
    game.do("end")
    assert game.preview("attack Blue ranged").chance() == 8 / 20
    game.do("end")
    # The flank's +2, and nothing more.
    assert game.preview("attack Blue").chance() == 10 / 20
    game.do("end")
    assert tactic(game) == "standard"


def test_a_grappled_army_hits_less_and_a_prone_one_is_harder_to_shoot():
    game = battle(blue(ranged=2), red())
    game.do("gm condition Red prone")
    assert game.preview("attack Red ranged").chance() == 4 / 20
    game.do("gm condition Blue grappled")
    assert game.preview("attack Red ranged").chance() == 2 / 20


def test_a_screen_that_has_left_its_ward_protects_it_no_longer():
    game = battle(blue(at="G10", tactics=["screening-defense"]), blue("Ward", "J10"), red())
    game.do("order screening-defense Ward", PASS)
    game.do("gm place Blue F10")
    game.do("end")
    game.do("end")
    game.do("attack Ward")
    assert "Red strikes Ward" in game.do("end", *rolls(0, 4))


@pytest.mark.parametrize("defense", ["full-defense", "pike-square", "screening-defense"])
def test_an_onslaught_can_be_made_on_each_of_the_three_defenses(defense):
    army = blue(at="H14", intimidate=1, tactics=["overwhelming-onslaught"])
    game = battle(army, red(tactic=defense))
    game.do("order overwhelming-onslaught Red", PASS, FAIL)
    assert "is broken" in end_round(game, *rolls(0))
    assert tactic(game, "Red") == "standard"


@pytest.mark.parametrize(
    ("line", "hindered"), [("retreat", True), ("withdrawal", True), ("full-defense", False)]
)
def test_a_furious_charge_hinders_both_ways_of_leaving_and_nothing_else(line, hindered):
    game = battle(blue(at="H14", intimidate=1), red())
    game.do("order furious-charge Red", PASS)
    end_round(game)
    game.do("gm set Red morale 1")
    game.do("end")
    assert ("− 2 furious charge" in game.do(f"order {line}")) == hindered


def test_a_retreating_army_takes_no_attack_of_opportunity():
    game = battle(blue(), red(tactic="retreat"))
    assert game.preview("move 10s").provokes == []


def test_a_hidden_army_keeps_running_for_the_same_camp():
    game = battle(blue(at="A20"), red(at="H16", hidden=True))
    game.do("order retreat piece:Red")
    assert game["Red"].at == "H13"
    game.do("end Blue")
    game.do("end Red")
    assert game["Red"].at == "H7"


@pytest.mark.parametrize("start", ["hedgehog", "scatter"])
def test_a_shape_is_made_only_from_open_or_closed(start):
    game = battle(blue(tactics=["shaped"], formation=start), red(at="A1"))
    assert "only from closed or open" in game.refused("order line")


def test_reach_adds_a_rank_of_attackers_and_no_square_of_threat():
    game = battle(blue(at="H11"), red(traits=["reach"]))
    assert game.preview("move 10s").provokes == []
