import pytest

from rules.geometry.cells import cell_name
from tests.rules.systems.wuxia.arena import ally, arena, foe, hard, hero, lane


def path(game, line):
    return [cell_name(cell) for cell in game.preview(line).path]


def test_a_free_move_is_two_hexes_with_no_roll_once_a_turn():
    game = arena(hero(), foe())
    assert "stretch to:C4" in game.refused("move C4")
    game.do("@alice move 10s")
    assert (game["Hero"].at, game.counter) == ("C3", 0)
    assert "already moved" in game.refused("move C4")
    assert "already moved" in game.refused("stretch C6")


@pytest.mark.parametrize(("pace", "at", "action"), [("full", "C6", False), ("free", "C4", True)])
def test_a_stretch_of_25_is_five_hexes_full_and_three_free(pace, at, action):
    game = arena(hero(athletics=3), foe())
    game.do("@alice stretch C9 river:none", 5, 5, 1)
    assert game.waiting == [("Hero", "stretch")]
    prompt = game.state.waiting[0].prompt
    assert "5 hexes, to C6" in prompt
    assert "3 hexes, to C4" in prompt
    game.do(f"@alice react {pace}")
    assert (game["Hero"].at, game["Hero"].stats["full_action"]) == (at, action)
    assert "already moved" in game.refused("move D4")


@pytest.mark.parametrize(
    ("line", "face", "at"),
    [("C9 as:free", 0, "C3"), ("C9 as:full", 9, "C4"), ("C2 as:full", 9, "C2")],
)
def test_a_stretch_rounds_down_is_never_under_two_and_ends_with_its_path(line, face, at):
    game = arena(hero(), foe())
    game.do(f"stretch {line}", face)
    assert game["Hero"].at == at


def test_a_move_off_the_declared_path_is_refused_and_the_roll_stands():
    game = arena(hero(), foe())
    game.do("stretch C5", 5)
    assert game.facts["declared"] == ["C1", "C2", "C3", "C4", "C5"]
    assert "waiting for Hero" in game.refused("move D1")
    assert "declared path" in game.refused("react D1")
    game.do("react full")
    assert game["Hero"].at == "C4"


def test_after_an_attack_a_stretch_can_only_be_free():
    game = arena(hero(), foe("D1"))
    game.do("attack Foe", 1, 2)
    assert "full action is spent" in game.refused("stretch C5 as:full")
    game.do("stretch C5", 9)
    assert (game.waiting, game["Hero"].at) == ([], "C3")


@pytest.mark.parametrize(
    ("line", "faces", "at"),
    [
        ("move C3", (0, 0, 0), "C3"),
        ("move C3", (9, 9, 1), "C2"),
        ("move C3 pace:full", (0, 0, 1), "C3"),
    ],
)
def test_terrain_makes_a_move_roll_and_stops_it_short(line, faces, at):
    game = arena(hero(athletics=3), foe(), terrain=[hard("C3", 20)])
    game.do(f"{line} river:none", *faces)
    assert game["Hero"].at == at
    assert game["Hero"].stats["full_action"] == ("full" not in line)


def test_leaving_a_hard_hex_takes_no_roll():
    game = arena(hero(), foe(), terrain=[hard("C1", 40)])
    game.do("move C3")
    assert (game["Hero"].at, game.counter) == ("C3", 0)


def test_terrain_with_no_number_has_its_usual_difficulty():
    kinds = {"C2": "difficult", "C3": "water", "C4": "wall"}
    game = arena(hero(), foe(), terrain=[hard(at, None, kind) for at, kind in kinds.items()])
    assert game.facts["difficulty"] == {"C2": 15, "C3": 20, "C4": 30}


def test_a_move_passes_allies_and_the_fallen_but_ends_in_an_empty_hex():
    game = lane(hero(), ally("C2"), foe("C3", health=0), terrain=[hard("C4", 30)])
    assert "Ally is in the way at C2" in game.refused("move C2")
    assert "stays at C1" in game.do("stretch C5 as:full", 9)


@pytest.mark.parametrize(("theirs", "at"), [((1, 7), "C3"), ((1, 8), "C1")])
def test_a_foe_opposes_its_own_hex_with_its_better_skill(theirs, at):
    game = lane(hero(athletics=2), foe("C2", fight=2))
    assert "fight (1" in game.do("move C3 river:none", 7, 7, *theirs)
    assert game["Hero"].at == at


def test_a_foe_may_ask_to_choose_its_skill_and_may_use_its_river():
    game = lane(hero(), foe("C2", fight=3, river=[2]))
    game.do("orders ask Foe oppose")
    game.do("stretch C4 as:full", 9)
    assert game.waiting == [("Foe", "oppose")]
    game.do("react melee", 2)
    assert "held by Foe at C2" in game.do("react best")


def test_a_hex_is_as_hard_as_its_highest_difficulty_not_their_sum():
    game = lane(hero(athletics=2), foe("C2", initiative=40), terrain=[hard("C2", 20)])
    game.do("constrain C2", 8)
    game.do("end")
    game.do("stretch C4 as:full river:none", 0, 0, 9)
    assert game["Hero"].at == "C4"


def test_a_foe_whom_the_mover_cannot_get_beyond_does_not_roll():
    game = lane(hero(), foe("C3"))
    game.do("stretch C5 as:full", 4)
    assert (game["Hero"].at, game.counter) == ("C2", 0)


def test_lightfoot_one_ignores_water_and_walls_but_not_other_ground():
    terrain = [hard("C2", 30, "water"), hard("C3", 40, "wall"), hard("C4", 30)]
    game = lane(hero(lightfoot=1, chi=2), foe(), terrain=terrain)
    game.do("stretch C5 as:full lightfoot:true", 9)
    assert (game["Hero"].at, game["Hero"].stats["chi"]) == ("C3", 1)


def test_lightfoot_two_keeps_the_whole_distance_and_the_full_action():
    game = arena(hero(athletics=3, lightfoot=2, chi=2), foe())
    game.do("stretch C9 as:free lightfoot:true river:none", 5, 5, 1)
    stats = game["Hero"].stats
    assert (game["Hero"].at, stats["chi"], stats["full_action"]) == ("C6", 0, True)


def test_lightfoot_costs_only_the_level_that_is_used():
    game = arena(hero(lightfoot=2, chi=3), foe(), terrain=[hard("C2", 30, "water")])
    game.do("move C3 lightfoot:true")
    assert (game["Hero"].at, game["Hero"].stats["chi"], game.counter) == ("C3", 2, 0)


@pytest.mark.parametrize(("level", "chi"), [(0, 5), (2, 0), (2, 1), (1, 5)])
def test_lightfoot_that_cannot_help_is_refused(level, chi):
    game = arena(hero(lightfoot=level, chi=chi), foe())
    assert f"Lightfoot {level} and {chi} chi" in game.refused("stretch C6 lightfoot:true")


def test_the_path_takes_the_lowest_difficulty_unless_told_otherwise():
    game = arena(hero("C3"), foe(), terrain=[hard("D2", 25), hard("D3", 15)])
    assert path(game, "move E3") == ["C3", "D3", "E3"]
    assert path(game, "move E3 via:D2") == ["C3", "D2", "E3"]


def test_a_stretch_goes_round_only_if_a_roll_could_get_there():
    terrain = [hard("C3", 12)]
    assert "C3" not in path(arena(hero(athletics=2), foe(), terrain=terrain), "stretch C4")
    assert "C3" in path(arena(hero(athletics=1), foe(), terrain=terrain), "stretch C4")


def test_a_path_would_rather_cross_a_known_difficulty_than_a_foe_who_might_roll_higher():
    game = arena(hero("C3"), foe("D2", melee=2), terrain=[hard("D3", 23)])
    assert path(game, "move E3") == ["C3", "D3", "E3"]


def test_naming_a_piece_goes_next_to_it():
    game = arena(hero(), foe("C4"))
    game.do("move Foe")
    assert game["Hero"].at == "C3"


def test_drawn_walls_stop_even_lightfoot():
    game = arena(hero(lightfoot=2, chi=2), foe(), walls=["A3-I3"])
    assert "no way there" in game.refused("stretch C5 lightfoot:true")


def test_a_wall_drawn_after_the_roll_stops_the_move():
    game = arena(hero(), foe())
    game.do("stretch C4", 9)
    game.do("gm wall A3-I3")
    assert "the way to C3 is shut" in game.do("react full")


def test_the_gm_can_waive_the_limits_of_a_move():
    game = arena(hero(), foe())
    game.do("move A6 piece:Foe", waived=True)
    assert game["Foe"].at == "A6"


def test_a_move_goes_on_when_the_foe_who_was_rolling_is_removed():
    game = lane(hero(), foe("C2", melee=2), foe(name="Other"))
    game.do("stretch C4 as:full", 9, 5, 5)
    game.do("gm remove Foe")
    assert (game.waiting, game["Hero"].at) == ([], "C4")


def test_the_map_shows_where_the_mover_stopped_and_why():
    game = lane(hero(), foe(), terrain=[hard("C3", 20, "water")])
    game.do("stretch C4 as:full", 7)
    overlay = game.view().overlay
    arrows = {arrow.style: arrow.label for arrow in overlay.arrows}
    assert arrows == {"stopped": "5 ft", "planned": "needs 20"}
    assert [(row.text, row.dice) for row in overlay.rows] == [
        ("Athletics 17", (7,)),
        ("Stopped at C2", ()),
    ]
    assert "water terrain at C3" in overlay.rows[1].detail


def test_the_reach_map_parts_free_hexes_from_those_that_take_a_roll():
    game = lane(hero(athletics=2), foe(), terrain=[hard("C3", 20)])
    zones = game.system.movement(game.known(), game.state.pieces["Hero"])
    cells = {zone.style: set(map(cell_name, zone.cells)) for zone in zones}
    # Two dice make 20 exactly one time in ten.
    assert cells == {"safe": {"C2"}, "risky": {"C3", "C4", "C5"}}


def test_a_free_stretch_takes_no_detour_that_only_a_full_one_could_finish():
    game = arena(hero(athletics=2), foe(), terrain=[hard("C3", 12)])
    assert "C3" in path(game, "stretch C4 as:free")


def test_the_river_question_counts_the_ten_that_a_free_move_loses():
    game = lane(hero(athletics=2, river=[4]), foe(), terrain=[hard("C2", 23)])
    game.do("move C3", 4, 4)
    assert "33 as a free action" in game.state.waiting[0].prompt
