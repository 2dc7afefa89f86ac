import pytest

from tests.rules.systems.skirmish.armies import (
    FAIL,
    PASS,
    battle,
    blue,
    cells,
    end_round,
    red,
    rolls,
)

FORMATIONS = ["hedgehog", "scatter", "shaped"]


def drilled(**fields):
    return battle(blue(tactics=FORMATIONS, **fields), red(at="U1"))


def size(game):
    return game["Blue"].stats["squares"], game["Blue"].stats["density"], len(cells(game))


@pytest.mark.parametrize(
    ("start", "ordered", "squares", "density"),
    [
        ("open", "closed", 9, 4),
        ("closed", "open", 18, 2),
        ("open", "scatter", 36, 1),
        ("closed", "hedgehog", 5, 8),
    ],
)
def test_thirty_six_soldiers_in_each_formation(start, ordered, squares, density):
    game = drilled(formation=start)
    game.do(f"order change-formation {ordered}", PASS)
    assert size(game) == (squares, density, squares)
    assert game["Blue"].stats["formation"] == ordered


def test_riders_stand_one_to_a_square():
    assert size(drilled(soldiers=9, traits=["mounted"])) == (9, 1, 9)


@pytest.mark.parametrize(("start", "ordered"), [("closed", "scatter"), ("open", "hedgehog")])
def test_a_formation_needs_its_parent_and_a_refusal_spends_nothing(start, ordered):
    game = drilled(formation=start)
    assert "only from" in game.refused(f"order change-formation {ordered}")
    game.do("order full-defense", PASS)


def test_opening_onto_another_army_is_refused_with_a_place_that_works():
    game = battle(blue(), red(at="K10"))
    refusal = game.refused("order change-formation open")
    assert "Red is in the way" in refusal
    game.do(f"order open {refusal.split('`')[1]}", PASS)
    assert size(game) == (18, 2, 18)


def test_each_further_formation_is_learned_apart():
    assert "has not learned hedgehog" in battle(blue(), red()).refused("order hedgehog")


def test_formation_and_tactic_stand_side_by_side():
    game = drilled(tactic="full-defense")
    game.do("order open", PASS)
    assert game["Blue"].caption == "open · Full Defense"
    end_round(game)
    game.do("order standard")
    assert game["Blue"].caption == "open"


def test_a_failed_check_keeps_the_formation():
    game = drilled()
    game.do("order open", FAIL)
    assert size(game) == (9, 4, 9)


def test_a_hedgehog_cannot_move_and_is_front_all_round():
    game = battle(blue(formation="hedgehog"), red(at="E10", facing="e"))
    assert "hedgehog" in game.refused("move H12")
    # Two squares of its west side, at density 8.
    assert "16 army actions" in game.do("attack Red")
    game.do("end")
    assert game.preview("attack Blue").chance() == 8 / 20


def test_a_hedgehog_cannot_use_double_weapons():
    game = battle(blue(formation="hedgehog", traits=["double"]), red())
    assert "double weapons" in game.refused("attack Red")


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ("line", "E10 F10 G10 H10 I10 J10 K10 L10 M10"),
        ("column", "H10 H11 H12 H13 H14 H15 H16 H17 H18"),
        ("wedge", "J10 I11 J11 K11 H12 I12 J12 K12 L12"),
        ("shaped cells:H10:I13,J13", "H10 I10 H11 I11 H12 I12 H13 I13 J13"),
    ],
)
def test_shapes_by_name_or_by_cells(shape, expected):
    game = drilled()
    game.do(f"order change-formation {shape}", PASS)
    assert cells(game) == set(expected.split())
    assert game["Blue"].stats["formation"] == "shaped"


@pytest.mark.parametrize(
    ("given", "fault"),
    [
        ("H10:J11", "9 squares"),
        ("H10:I11,J12:N12", "along their sides"),
        ("H10:L10,I11:K11,J12", "wider than its back"),
        ("H10:J10,H11,H12:L12", "one front and one back"),
        ("A20:I20", "present squares"),
    ],
)
def test_a_shape_is_checked_against_every_rule(given, fault):
    assert fault in drilled().refused(f"order shaped cells:{given}")


def test_a_shape_moves_only_in_a_round_in_which_it_is_ordered():
    game = drilled(formation="open")
    game.do("order wedge", PASS)
    game.do("move 10n")
    end_round(game)
    game.do("order shaped", PASS)
    game.do("move 10n")
    end_round(game)
    end_round(game)
    assert game["Blue"].caption == "wedge"
    assert "falls back into open" in game.do("move 10n")
    assert size(game) == (18, 2, 18)


def test_a_line_wheels_whole():
    game = drilled()
    game.do("order line", PASS)
    game.do("turn east")
    # Its middle was I10, and a wheel moves that 30 ft at most: to G12, nearest its old top left.
    assert cells(game) == {f"G{row}" for row in range(8, 17)}


def test_losses_come_off_the_back():
    game = battle(blue(damage="6"), red())
    game.do("attack Red")
    end_round(game, *rolls(12))
    assert cells(game, "Red") == {"H8", "I8", "J8", "H9", "I9", "J9"}
    assert game["Red"].at == "H8"


def test_the_gm_can_place_and_reshape_an_army():
    game = battle(blue(), red())
    game.do("gm place Blue A20")
    game.do("gm set Blue soldiers 12")
    assert cells(game) == {"A20", "B20", "C20"}
    game.do("gm set Blue formation open")
    assert size(game) == (6, 2, 6)
    game.do("gm set Blue squares 4")
    game.do("gm set Blue density 3")
    assert size(game) == (4, 3, 4)
    assert "Red is in the way" in game.refused("gm place Blue G6")
    assert "edge" in game.refused("gm place Blue X24")
