"""Orders in their time, no free movement, no shots without risk, and choices that can be made."""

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
    soldiers,
    tactic,
)

DRILLED = ["hedgehog", "shaped", "scatter"]
OPPORTUNITY = "Red takes an attack of opportunity on Blue"


def alone(**fields):
    return battle(blue(tactics=DRILLED, **fields), red(at="U1"))


@pytest.mark.parametrize("first", ["charge Red", "move 10s", "turn east", "attack Red"])
@pytest.mark.parametrize("order", ["hedgehog", "full-defense", "standard"])
def test_an_order_comes_before_the_army_moves_or_attacks(first, order):
    game = battle(blue(at="H12", ranged=0, tactics=DRILLED), red())
    game.do(first)
    assert "orders come before" in game.refused(f"order {order}")
    assert not [s for s in game.suggestions("Blue") if "order" in str(s)]


def test_a_commander_cannot_march_into_range_and_then_order():
    game = battle(blue(), blue("Levy", "P10", commander=False, initiative=2), red(at="A1"))
    game.do("move 30e")
    assert "Blue has already moved" in game.refused("order full-defense Levy")


def test_an_ally_that_has_acted_is_refused_by_name_and_left_out_of_all():
    game = battle(blue(), blue("Levy", "L10", commander=False, initiative=0), red(at="A1"))
    game.do("move 10n")
    game.do("end")
    assert "Levy has already moved" in game.refused("order full-defense Levy")
    game.do("order full-defense armies:all", PASS)
    assert (tactic(game), tactic(game, "Levy")) == ("full-defense", "standard")


def test_an_ally_that_always_runs_before_its_commanders_turn_can_still_be_rallied():
    levy = blue("Levy", "L6", commander=False, initiative=0)
    game = battle(blue(commander={"bonus_tactics": ["rally"]}), levy, red(at="A1"))
    game.do("gm condition Levy routing")
    game.do("end")
    assert "Levy rallies" in game.do("order rally Levy", PASS)


@pytest.mark.parametrize("order", ["open at:H12", "open", "hedgehog", "line"])
def test_reforming_in_threat_provokes_along_the_old_front(order):
    game = battle(blue(tactics=DRILLED), red())
    assert game.preview(f"order {order}").provokes == ["Red"]
    told = game.do(f"order {order}", PASS, *rolls(5))
    assert told.index(f"{OPPORTUNITY}: 5 hits of 12") < told.index("Blue is in")
    assert soldiers(game, "Blue") == 33


def test_an_army_reforms_with_the_soldiers_that_the_attack_leaves_it():
    game = battle(blue(), red(damage="6"))
    game.do("order open", PASS, *rolls(12))
    assert (soldiers(game, "Blue"), len(cells(game))) == (24, 12)


def test_a_failed_formation_and_a_kept_shape_provoke_nothing():
    assert "opportunity" not in battle(blue(), red()).do("order open", FAIL)
    line = blue(formation="shaped", tactics=DRILLED)
    assert "opportunity" not in battle(line, red()).do("order shaped", PASS)


@pytest.mark.parametrize("where", ["shaped cells:H4:H12", "column at:H6", "line at:A10"])
def test_reforming_gains_no_ground_beyond_a_move(where):
    assert "one move is 30 ft" in alone().refused(f"order {where}")


@pytest.mark.parametrize("where", ["shaped cells:H7:H15", "open at:H12", "shaped H10:P10"])
def test_ground_gained_in_reforming_takes_a_move_action(where):
    game = alone()
    assert "spends a move action" in game.do(f"order {where}", PASS)
    assert "can move 30 ft" in game.refused("move 40s")


@pytest.mark.parametrize("facing", "nesw")
@pytest.mark.parametrize("form", ["open", "line", "column", "wedge"])
def test_a_formation_with_no_place_named_costs_no_action(facing, form):
    game = alone(at="K11", facing=facing)
    game.do(f"order {form}", PASS)
    assert game.state.pieces["Blue"].conduct.actions == 2


def test_spreading_out_and_closing_up_again_gains_nothing():
    game = alone()
    before = cells(game)
    game.do("order column", PASS)
    end_round(game)
    assert "would gain 60 ft" in game.refused("order closed at:G16")
    game.do("order closed at:G10", PASS)
    assert {cell[1:] for cell in cells(game)} == {cell[1:] for cell in before}


@pytest.mark.parametrize("condition", ["prone", "grappled"])
def test_an_army_that_is_held_cannot_reform_out_of_it(condition):
    game = alone()
    game.do(f"gm condition Blue {condition}")
    assert condition in game.refused("order open")


def test_a_line_does_not_leave_threat_free_by_falling_back_or_wheeling():
    for line in ("move 10s", "turn east"):
        game = battle(blue(formation="shaped"), red(at="P7"))
        assert OPPORTUNITY in game.do(line, *rolls(0, 4))


def test_wheeling_to_face_a_foe_provokes_nothing():
    assert "opportunity" not in battle(blue(facing="e"), red()).do("turn north")


def test_a_withdrawal_guards_only_against_the_foes_that_it_beat():
    game = battle(blue(), red(), red("Other", "K13", facing="w", initiative=10))
    game.do("order withdrawal", PASS, FAIL)
    told = game.do("move 30s", *rolls(0, 4))
    assert "Other takes an attack of opportunity" in told
    assert OPPORTUNITY not in told


def test_a_withdrawal_is_no_advance():
    game = battle(blue(), red(at="K10", facing="w"))
    game.do("order withdrawal", PASS, FAIL)
    assert "further forward" in game.refused("move 30n")


@pytest.mark.parametrize(
    ("fields", "weapon"), [({"ranged": 2}, "ranged"), ({"spell": {}}, "spell")]
)
def test_shooting_or_casting_in_threat_provokes_once(fields, weapon):
    game = battle(blue(**fields, traits=["caster"]), red())
    assert game.preview(f"attack Red {weapon}").provokes == ["Red"]
    assert f"{OPPORTUNITY}: 5 hits of 12" in game.do(f"attack Red {weapon}", *rolls(5))
    assert "opportunity" not in game.do("end")


def test_a_foe_that_lets_a_shot_go_is_not_asked_again():
    game = battle(blue(ranged=2), red())
    game.do("orders ask piece:Red")
    game.do("attack Red ranged")
    game.do("react no")
    game.do("end")
    assert (game.waiting, game.active) == ([], ["Red"])


def test_naming_a_shot_and_then_closing_in_provokes_too():
    game = battle(blue(at="H11", ranged=2), red())
    game.do("attack Red")
    game.do("move 10n")
    assert OPPORTUNITY in game.do("end", *rolls(0))


def test_a_shot_that_a_tactic_makes_provokes_too():
    archers = blue(ranged=2, tactics=["covering-fire"])
    game = battle(archers, blue("Ward", "K10", initiative=2), red(at="I7"))
    game.do("order covering-fire Red", PASS)
    assert OPPORTUNITY in game.do("end", *rolls(0, 8))


@pytest.mark.parametrize("facing", "esw")
def test_an_army_shoots_only_to_its_front(facing):
    game = battle(blue(at="H14", ranged=2, facing=facing), red())
    assert "outside that arc" in game.refused("attack Red")


def test_only_the_squares_with_the_foe_in_their_arc_shoot():
    # From H10:J12, L9 is within 45 degrees of north for J11, I12 and J12.
    game = battle(blue(ranged=2), red(at="L9", soldiers=4))
    assert "12 army actions" in game.do("attack Red")


def test_a_hedgehog_shoots_all_round():
    game = battle(blue(at="H13", ranged=2, facing="s", formation="hedgehog"), red())
    assert "36 army actions" in game.do("attack Red")


def test_a_charge_makes_the_most_contact_that_it_can_reach():
    game = battle(blue(at="E14"), red())
    game.do("charge Red")
    assert game["Blue"].at == "H10"
    assert "0 hits of 12" in end_round(game, *rolls(0))


def test_nine_knights_charge_on_their_whole_front():
    knights = blue(at="N12", soldiers=9, speed=50, traits=["mounted"])
    game = battle(knights, red(at="K5"))
    game.do("charge Red")
    assert "0 hits of 6" in end_round(game, *rolls(0, 6))


@pytest.mark.parametrize(
    ("line", "faces"), [("charge Red at:G10", []), ("order furious-charge Red at:G10", [PASS])]
)
def test_a_charge_can_be_aimed(line, faces):
    game = battle(blue(at="E14", intimidate=1), red())
    assert "`at:H10`" in game.refused(line.replace("G10", "B10"))
    game.do(line, *faces)
    assert game["Blue"].at == "G10"


def test_a_failed_retreat_provokes_and_makes_no_attack_in_that_round():
    game = battle(blue(), red(), options={"strike_back": True})
    assert OPPORTUNITY in game.do("order retreat", FAIL, PASS, *rolls(0))
    assert "no attacks" in game.refused("attack Red")
    assert "Blue strikes" not in end_round(game, *rolls(0))
    assert "12 army actions" in game.do("attack Red")


def test_combat_expertise_gives_no_armour_to_an_army_that_shoots():
    game = battle(blue(at="H12", ranged=2, traits=["combat-expertise"]), red(ranged=0))
    game.do("order full-defense", PASS)
    game.do("attack Red")
    game.do("end")
    # AC 15 + 2 is met by 17 to 20.
    assert game.preview("attack Blue").chance() == pytest.approx(4 / 20)


def test_casters_can_break_spells_with_their_own():
    casters = {"soldiers": 4, "traits": ["caster"]}
    game = battle(blue(tactics=["spellbreaker"], **casters), red(**casters))
    game.do("order spellbreaker Red", PASS)
    game.do("end")
    game.do("attack Blue")
    assert "Red loses its spells" in game.do("end", *[PASS] * 4, FAIL)


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("shaped wedge", "in wedge formation"),
        ("change-formation shaped line", "in line formation"),
        ("change formation open", "in open formation"),
        ("hedgehog formation", "in hedgehog formation"),
        ("shield wall above", "Shield Wall (above)"),
        ("bull rush", "Combat Maneuver (bull-rush)"),
        ("combat maneuver bull-rush", "Combat Maneuver (bull-rush)"),
    ],
)
def test_an_order_can_be_typed_as_it_is_said(words, told):
    lessons = ["shaped", "hedgehog", "shield-wall", "bull-rush"]
    game = battle(blue(tactics=lessons, traits=["shields"]), red(at="U1"))
    assert told in game.do(f"order {words}", PASS)


def test_two_formations_at_once_are_refused():
    assert "not both" in alone().refused("order open wedge")
    assert "not a kind of Full Defense" in alone().refused("order full-defense wedge")


def test_the_round_waits_for_an_answer_to_the_last_armys_shot():
    game = battle(blue(at="H11", ranged=2, initiative=20), red())
    game.do("orders ask piece:Red")
    for line in ("end", "attack Red", "move 10n", "end"):
        game.do(line)
    assert game.waiting == [("Red", "opportunity")]
    told = game.do("react yes", *rolls(5), *rolls(0))
    assert told.index(OPPORTUNITY) < told.index("Blue shoots at Red: 0 hits of 12")
