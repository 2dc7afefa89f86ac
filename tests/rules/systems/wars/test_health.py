"""The GM's damage, repairs and changes to funds."""

from tests.rules.systems.wars.armies import blue, hp, names, red, war


def test_destroying_the_last_headquarters_wins_the_war():
    game = war(red("Pike", "C3"), blue("Keep", "H3", "headquarters"), blue("Moss", "H5"))
    assert "Victory: red" in game.do("gm damage Keep,Moss 999")
    assert names(game) == {"Pike"}


def test_repairs_end_a_capture():
    game = war(red("Pike", "C3", hp=2), blue("Town", "D3", "city"))
    game.do("wars capture Town")
    assert "repaired by 2" in game.do("gm heal Town 9")
    assert not game.state.pieces["Town"].besieged


def test_a_mover_that_falls_during_a_question_ends_it():
    game = war(red("Pike", "C3"), red("Bow", "A1"), blue("Moss", "D3"))
    game.do("orders ask Moss opportunity")
    game.do("move A3 piece:Pike")
    assert game.waiting == [("Moss", "opportunity")]
    full = hp(game, "Moss")
    assert "Pike is defeated" in game.do("gm damage Pike 99")
    assert (game.waiting, hp(game, "Moss")) == ([], full)


def test_a_sign_changes_funds_which_never_go_below_nothing():
    game, seen = war(red("Pike", "C3")), []
    for amount in ("100", "+50", "-30", "-999"):
        game.do(f"wars funds red {amount}")
        seen.append(game.state.funds_of("red"))
    assert seen == [100, 150, 120, 0]
    assert "whole number" in game.refused("wars funds red lots")
