import pytest

from tests.rules.systems.wuxia.arena import ally, arena, foe, hero


def barred(**runner):
    """A board five hexes high, with Hero in the middle of it and two hexes held on each side."""
    game = arena(
        hero("C3", tactics=4, river=[8]),
        foe("D2", athletics=3, **runner),
        ally("D4"),
        size="6x5",
    )
    game.do("@alice constrain C1,C2,C4,C5 with a whirling staff river:best", 3, 5, 8, 8)
    return game


def test_a_38_over_four_hexes_makes_difficulty_23_and_empties_the_river():
    game = barred()
    assert "38 − 15 for 4 hexes = 23" in game.told()
    assert game.facts["difficulty"] == dict.fromkeys(["C1", "C2", "C4", "C5"], 23)
    assert game["Hero"].stats["river"] == []
    assert game.facts["constraints"][0]["how"] == "with a whirling staff"
    marks = game.view().overlay.marks
    assert {(mark.text, mark.legend) for mark in marks} == {("23", "Hero's constraint")}


@pytest.mark.parametrize(
    ("line", "faces", "at"),
    [
        ("move B1", (3, 3, 3), "B1"),
        ("move B1", (2, 2, 2), "D2"),
        ("stretch B1 via:C2 as:free", (3, 3, 3), "B1"),
        ("stretch B1 via:C2 as:free", (2, 2, 2), "D2"),
        ("stretch B1 via:C2 as:full", (3, 3, 1), "B1"),
        ("stretch B1 via:C2 as:full", (2, 2, 1), "D2"),
        ("move B1 lightfoot:true", (3, 3, 1), "B1"),
        ("move B1 lightfoot:true", (2, 2, 1), "D2"),
    ],
)
def test_it_takes_33_to_pass_free_or_23_as_a_full_action_or_with_lightfoot(line, faces, at):
    game = barred(lightfoot=2, chi=2)
    game.do("end")
    game.do(f"{line} river:none", *faces)
    assert game["Foe"].at == at


@pytest.mark.parametrize(
    ("cells", "difficulty"),
    [("C6", 27), ("C8", 17), ("C8,C9", 12), ("C3,C7", 12), ("C6,C7,C6", 22), ("C5", 27)],
)
def test_each_further_hex_and_each_groups_gap_costs_five(cells, difficulty):
    game = arena(hero("C5", tactics=2), foe())
    game.do(f"constrain {cells} river:none", 7, 7)
    assert set(game.facts["difficulty"].values()) == {difficulty}


def test_allies_cross_freely_and_it_ends_with_the_round():
    game = barred()
    game.do("end")
    game.do("end")
    game.do("@bob move B4")
    assert (game["Ally"].at, game.counter) == ("B4", 0)
    assert game.facts["difficulty"]
    game.do("end")
    assert game.facts["difficulty"] == {}


def test_it_is_free_but_once_a_turn():
    game = barred()
    assert "once a turn" in game.refused("constrain B2")
    assert game["Hero"].stats["full_action"]
    assert game["Hero"].stats["free_move"]


def test_a_result_of_nothing_constrains_nothing():
    game = arena(hero(), foe())
    assert "no effect" in game.do("constrain C2:C5", 5)
    assert game.facts["constraints"] == []


def test_hexes_behind_a_wall_cannot_be_constrained():
    assert "hides C4" in arena(hero(), foe(), walls=["A3-I3"]).refused("constrain C2,C4")


def test_it_outlasts_its_makers_fall_but_not_their_removal():
    game = barred()
    game.do("gm set Hero health 0")
    assert game.facts["constraints"]
    game.do("gm remove Hero")
    assert game.facts["constraints"] == []


def test_hexes_parted_by_spaces_are_not_taken_for_a_description():
    assert "cells:C2,C3,C4" in arena(hero(), foe()).refused("constrain C2 C3 C4")


def test_a_constraint_with_no_how_asks_for_it_and_can_be_described_out_of_turn():
    game = arena(hero(), foe())
    assert "How does Hero do it?" in game.do("@alice constrain C2", 8)
    game.do("@alice end")
    assert "not yours" in game.refused("@bob describe a net piece:Hero")
    assert "Hero holds C2 (a whirling staff)" in game.do("@alice describe a whirling staff")
    assert game.facts["constraints"] == [
        {"piece": "Hero", "cells": ["C2"], "difficulty": 18, "how": "a whirling staff"}
    ]
    assert "left to describe" in game.refused("@alice describe a net")


def test_a_constraint_that_says_how_is_not_asked_about():
    assert "How does" not in arena(hero(), foe()).do("@alice constrain C2 a whirling staff", 8)


def test_a_hidden_piece_is_asked_and_answers_in_secret():
    game = arena(hero(), foe(), foe("D4", "Lurker", hidden=True))
    game.do("@alice end")
    assert game.do("constrain D3 piece:Lurker", 8) == game.do("describe a tripwire") == ""
    assert game.facts["constraints"][0]["how"] == "a tripwire"
