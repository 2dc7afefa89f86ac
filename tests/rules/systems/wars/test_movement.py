import pytest

from rules.geometry.cells import cell_name
from tests.rules.systems.wars.armies import blue, hp, names, neutral, next_round, red, war


def test_a_move_a_double_move_and_a_run_go_once_twice_and_three_times_the_speed():
    game = war(red("A", "A1"))
    assert game.preview("move E1").cost == 4
    assert "pace:double" in game.refused("move F1")
    assert "pace:run" in game.refused("move J1 pace:double")
    assert "even at a run" in game.refused("move N1 pace:run")
    game.do("move M1 pace:run")
    assert "no action left" in game.refused("defend")


def test_a_refusal_counts_one_square_in_the_singular():
    assert "costs 2 squares, and A can go 1 square." in war(red("A", "A1", "juggernaut")).refused(
        "move C1"
    )


def test_a_second_move_takes_the_place_of_the_standard_action():
    game = war(red("A", "A1"))
    game.do("move E1")
    assert "whole turn" in game.refused("move G1 pace:double")
    game.do("move I1")
    assert game["A"].spent


def test_diagonals_alternate_one_and_two():
    game = war(red("A", "A1"))
    assert [game.preview(f"move {to}").cost for to in ("B2", "C3", "D4")] == [1, 3, 4]


@pytest.mark.parametrize(
    ("kind", "terrain", "cost"),
    [
        *(("infantry", t, 1) for t in ("plains", "desert", "hills", "marsh")),
        *(("infantry", t, 2) for t in ("forest", "mountains", "river")),
        *(("heavy-armor", t, 2) for t in ("forest", "marsh")),
        *(("interceptor", t, 1) for t in ("forest", "mountains", "aquatic")),
        *(("flying-bomber", t, 1) for t in ("marsh", "mountains", "aquatic")),
    ],
)
def test_terrain_sets_the_cost_of_a_square(kind, terrain, cost):
    game = war(red("A", "A1", kind), ground={terrain: "B1"})
    assert game.preview("move B1").cost == cost


@pytest.mark.parametrize(
    ("kind", "terrain"),
    [("heavy-armor", "mountains"), ("heavy-armor", "river"), ("infantry", "aquatic")],
)
def test_some_terrain_cannot_be_entered(kind, terrain):
    game = war(red("A", "A1", kind), ground={terrain: "B1"})
    assert terrain in game.refused("move B1")


@pytest.mark.parametrize("kind", ["battleship", "carrier-ship", "submarine"])
def test_ships_keep_to_deep_water(kind):
    game = war(red("A", "A1", kind), ground={"aquatic": "A1:D1", "river": "A2"})
    assert "aquatic" in game.refused("move B2")
    assert "aquatic" in game.refused("move A2")
    game.do("move D1")


def test_a_unit_can_always_move_one_square():
    game = war(red("A", "A1", "juggernaut"), ground={"forest": "B1"})
    game.do("gm condition A slowed")
    game.do("move B1")
    assert game["A"].at == "B1"


def test_a_slowed_unit_goes_half_as_far_and_improved_speed_one_further():
    game = war(red("A", "A1"), red("B", "A3", feat="improved-speed"))
    game.do("gm condition A slowed")
    assert "costs 6" in game.refused("move D1 piece:A")
    game.do("move F3 piece:B")


def test_any_road_carries_bulky_units_over_a_river_and_speeds_those_who_start_on_it():
    game = war(red("A", "A1", "heavy-armor"), blue("R", "B1", "road"), ground={"river": "B1:B10"})
    game.do("move B1")
    game.do("move E1")


def test_a_unit_stands_on_its_own_buildings_and_no_others():
    game = war(red("A", "B2"), red("Own", "B1", "city"), neutral("Town", "C2", "city"))
    assert "Town" in game.refused("move C2")
    game.do("move B1")


@pytest.mark.parametrize(("kind", "passes"), [("interceptor", False), ("flying-attacker", True)])
def test_walls_stop_all_but_flyers_even_at_their_joints(kind, passes):
    game = war(red("A", "A1", kind), red("W1", "B1", "wall"), red("W2", "A2", "wall"))
    if passes:
        game.do("move C3")
    else:
        assert "bar the way" in game.refused("move C3")


def test_a_route_goes_round_the_boards_walls_and_by_its_waypoints():
    game = war(red("A", "A1", "interceptor"), walls=["B1-B3"])
    assert "A3" in map(cell_name, game.preview("move B1").path)
    assert "A4" in map(cell_name, game.preview("move B3 via:A4").path)


def test_running_tires_a_unit_more_each_round_until_it_rests_for_one():
    game = war(red("A", "A1"), blue("B", "G1"), ground={"desert": "E1"})
    game.do("move C1 pace:run")
    next_round(game)
    game.do("move F1 via:E1 pace:run")
    next_round(game)
    assert "− 6 fatigue" in game.do("attack B", 20, 10)
    assert hp(game, "A", "B") == (8, 5)
    next_round(game)
    assert game["A"].stats["fatigue"] == 0


def test_endurance_runs_without_tiring():
    game = war(red("A", "A1", feat="endurance"))
    game.do("move M1 pace:run")
    assert game["A"].stats["fatigue"] == 0


def test_leaving_a_threatened_square_provokes_once_and_draws_a_counter():
    game = war(red("A", "C3"), blue("B", "D3"))
    assert game.preview("move E2 via:C2,D2").provokes == ["B"]
    game.do("move E2 via:C2,D2", 12, 16)
    assert (game["A"].at, *hp(game, "A", "B")) == ("E2", 7, 8)


def test_a_whole_move_of_one_square_provokes_nothing():
    game = war(red("A", "C3"), blue("B", "D3"))
    assert game.preview("move A3").provokes == ["B"]
    assert game.preview("move B3").provokes == []
    game.do("move C2")
    assert hp(game, "A") == 10


def test_a_unit_has_one_opportunity_a_round_and_three_unanswered_with_combat_reflexes():
    runners = [red(f"A{row}", f"C{row}") for row in (2, 3, 4)]
    game = war(*runners, blue("B", "D3"))
    game.do("move A2 piece:A2", 1, 1)
    assert game.preview("move A3 piece:A3").provokes == []
    game = war(*runners, red("A5", "D4"), blue("B", "D3", feat="combat-reflexes"))
    for row in (2, 3, 4):
        game.do(f"move A{row} piece:A{row}", 1)
    assert game.preview("move D7 piece:A5").provokes == []


@pytest.mark.parametrize("kind", ["sentry-tower", "artillery", "troop-transport", "defended-city"])
def test_some_pieces_threaten_nothing(kind):
    assert war(red("A", "C3"), blue("B", "D3", kind)).preview("move A3").provokes == []


def test_a_defending_unit_takes_no_opportunities():
    game = war(red("A", "C3"), blue("B", "D3"))
    game.do("defend")
    game.do("end")
    assert game.preview("move F3").provokes == []


def test_foes_are_asked_together_and_a_fallen_mover_ends_the_questions():
    game = war(red("A", "C3", hp=1), blue("B", "D3"), blue("C", "D4"))
    game.do("@bob orders ask")
    game.do("move A3")
    assert game.waiting == [("B", "opportunity"), ("C", "opportunity")]
    game.do("@bob react yes piece:B", 20, 1)
    assert "A" not in names(game)
    assert not game.waiting


def test_the_map_shades_safe_and_provoking_squares():
    game = war(red("A", "C3", "heavy-armor"), blue("B", "D3"))
    safe, risky = game.system.movement(game.known(), game.state.pieces["A"])
    assert len(safe.cells) == 7
    assert "A3" in map(cell_name, risky.cells)


def test_a_transport_carries_two_and_they_get_on_and_off_by_move_actions():
    troops = [red(f"A{row}", f"B{row}") for row in (1, 2, 3)]
    game = war(red("T", "A2", "troop-transport"), red("H", "A1", "heavy-armor"), *troops)
    assert "bulky" in game.refused("load T piece:H")
    game.do("load T piece:A1")
    game.do("load T piece:A2")
    assert "full" in game.refused("load T piece:A3")
    assert "aboard" in game.refused("move C1 piece:A1")
    game.do("move G2 piece:T")
    assert "not next to" in game.refused("unload J2 piece:A1")
    game.do("unload H2 piece:A1")
    assert (game["A1"].at, game["A2"].at) == ("H2", None)
    assert "no action left" in game.refused("defend piece:A1")


def test_a_troop_transport_cannot_attack_and_can_be_told_to_load_a_passenger():
    game = war(red("T", "A1", "troop-transport"), red("A", "B1"), blue("B", "A2"))
    assert "no attack" in game.refused("attack B piece:T")
    game.do("load A T")
    assert (game["A"].stats["actions"], game["T"].stats["actions"]) == (1, 2)
    assert "`piece:` A" in game.refused("unload B1 piece:T")


def test_a_passenger_regenerates_but_is_not_repaired():
    game = war(
        red("T", "A1", "troop-transport"), red("M", "B1", "medic", hp=5), red("F", "A2", "factory")
    )
    game.do("load T")
    next_round(game)
    assert hp(game, "M") == 6


def test_a_carrier_holds_four_cannot_attack_and_sinks_with_them():
    troops = [red(f"U{at}", at) for at in ("A1", "A2", "A3", "B1", "B3")]
    game = war(
        red("Ship", "B2", "carrier-ship", hp=1), *troops, blue("B", "C2"), ground={"aquatic": "B2"}
    )
    for troop in troops[:4]:
        game.do(f"load Ship piece:{troop['name']}")
    assert "full" in game.refused("load Ship piece:UB3")
    assert "no attack" in game.refused("attack B piece:Ship")
    game.do("end")
    game.do("attack Ship", 20)
    assert names(game) == {"UB3", "B"}
