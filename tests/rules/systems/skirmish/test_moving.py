from tests.rules.systems.skirmish.armies import (
    battle,
    blue,
    cells,
    red,
    rolls,
    soldiers,
)


def test_an_army_has_two_moves_or_a_move_and_an_attack():
    game = battle(blue(at="H13"), red())
    assert "can move 60 ft" in game.refused("move 70s")
    game.do("move Red")
    assert game["Blue"].at == "H10"
    game.do("attack Red")
    assert "0 actions left" in game.refused("turn east")


def test_a_double_move_leaves_no_attack():
    game = battle(blue(at="H16"), red())
    game.do("move 60n")
    assert "no standard action" in game.refused("attack Red")


def test_a_turn_is_one_move_action():
    game = battle(blue(at="H16"), red())
    game.do("turn s")
    assert game["Blue"].facing == "s"
    assert "can move 30 ft" in game.refused("move 40s")


def test_diagonals_alternate_and_slow_ground_doubles():
    game = battle(blue(at="H16"), red(), map={"terrain": [{"kind": "forest", "cells": "A19:X19"}]})
    assert game.preview("move J14").cost == 30
    assert game.preview("move H17").cost == 20


def test_the_whole_body_must_fit_through_a_gap():
    narrow = battle(blue(at="H16"), red(), map={"walls": ["A15-H15", "J15-Y15"]})
    assert "wide enough" in narrow.refused("move H12")
    wide = battle(blue(at="H16"), red(), map={"walls": ["A15-H15", "K15-Y15"]})
    assert wide.preview("move H12").cost == 40


def test_an_army_goes_round_another():
    game = battle(blue(at="H16", soldiers=4), blue("Ally", "H15", soldiers=4), red())
    assert game.preview("move H14").cost == 30


def test_leaving_threat_provokes_once_a_round():
    game = battle(blue(), red())
    assert game.preview("move 10s").provokes == ["Red"]
    assert "attack of opportunity" in game.do("move 10s", *rolls(4))
    assert soldiers(game, "Blue") == 33
    assert "opportunity" not in game.do("move 10n10s")


def test_a_flank_threatens_nothing():
    assert battle(blue(), red(facing="e")).preview("move 10s").provokes == []


def test_a_move_waits_for_an_opportunity_that_is_asked():
    game = battle(blue(), red())
    game.do("orders ask Red")
    game.do("move 20s")
    assert game.waiting == [("Red", "opportunity")]
    game.do("react no")
    assert (game["Blue"].at, soldiers(game, "Blue")) == ("H12", 36)


def test_a_charge_is_two_better_to_hit_and_two_worse_in_armour():
    game = battle(blue(at="H16"), red())
    assert game.preview("charge Red").chance() == 10 / 20
    game.do("charge Red")
    game.do("end")
    game.do("attack Blue")
    told = game.do("end", *rolls(3, face=11), *rolls(2, face=11))
    assert "Blue strikes Red: 3 hits" in told
    assert "Red strikes Blue: 2 hits" in told


def test_a_charge_needs_a_clear_straight_run_within_double_speed():
    assert "10 ft or more" in battle(blue(), red()).refused("charge Red")
    assert "10 to 60 ft" in battle(blue(at="H17"), red()).refused("charge Red")
    assert "straight" in battle(blue(at="H14", facing="e"), red()).refused("charge Red")
    rough = {"terrain": [{"kind": "difficult", "cells": "A12:X12"}]}
    assert "clear" in battle(blue(at="H14"), red(), map=rough).refused("charge Red")


def test_an_army_cannot_stand_on_impassable_ground():
    game = battle(blue(at="H16"), red(), map={"terrain": [{"kind": "impassable", "cells": "J19"}]})
    assert "J19" in game.refused("move H17")


def test_the_map_shades_safe_and_provoking_places():
    game = battle(blue(), red())
    safe, risky = game.system.movement(game.known(), game.state.pieces["Blue"])
    assert not safe.cells
    assert (7, 15) in risky.cells
    assert (7, 16) not in risky.cells


def test_a_camp_is_the_edge_behind_unless_it_is_given():
    game = battle(blue(at="H16"), red(), camps={"Red": "A1:B1"})
    game.do("turn e")
    assert game.facts["camps"]["red"] == ["A1", "B1"]
    assert {name[1:] for name in game.facts["camps"]["blue"]} == {"24"}
    game.do("camp blue west")
    game.do("gm turn Red")
    game.do("gm turn Blue")
    game.do("order retreat")
    assert "E16" in cells(game)


def test_measuring_gives_the_gap_and_the_centres():
    game = battle(blue(at="H13"), red())
    assert game.system.measure(game.known(), *game.state.pieces.values())[1] == {
        "feet": 40,
        "centres": 60,
    }


def test_losses_that_shift_the_top_left_do_not_shorten_the_move():
    # Twelve hits of 6 damage take the rear rank, row 10, before the first step.
    game = battle(blue(facing="s"), red(damage="6"))
    assert "Blue moves 30 ft to H14." in game.do("move 30s", *rolls(12))
    assert cells(game) == {f"{column}{row}" for column in "HIJ" for row in (14, 15)}


def test_slow_diagonals_cost_thirty_feet_each():
    game = battle(blue(at="H16"), red(), map={"terrain": [{"kind": "water", "cells": "A1:X24"}]})
    assert [game.preview(f"move {to}").cost for to in ("I15", "J14")] == [30, 60]


def test_a_move_to_an_army_goes_by_its_waypoints():
    path = battle(blue(at="H14"), red()).preview("move Red via:I13").path
    assert (path[1], path[-1]) == ((8, 12), (7, 9))


def test_steps_and_losses_are_facts_that_rules_can_react_to(monkeypatch):
    game, facts = battle(blue(), red()), []
    monkeypatch.setattr(game.system, "react", lambda _, fact: facts.append(fact))
    game.do("move 20s", *rolls(4))
    harm, *steps = facts
    assert (harm.piece.name, harm.amount, harm.source.name) == ("Blue", 3, "Red")
    assert [step.place for step in steps] == [(7, 10), (7, 11)]
