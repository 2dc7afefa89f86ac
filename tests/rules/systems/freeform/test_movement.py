"""It refuses only a move through a wall, out of turn, or of someone else's piece."""

from pathlib import Path

import pytest

from rules.systems import freeform
from tests.rules.systems.freeform.tables import ARIA, BORIN, ORC, table
from tests.rules.table import piece


def test_the_system_takes_at_most_500_lines():
    files = Path(freeform.__file__).parent.glob("*.py")
    assert sum(len(file.read_text(encoding="utf-8").splitlines()) for file in files) <= 500


def test_a_move_past_speed_is_allowed_and_the_turn_is_added_up():
    game = table()
    assert game.do("@alice move B5") == "Aria moves from B2 to B5: 15 ft."
    assert game.do("@alice move G5").endswith("25 ft.\nThat is 10 ft past its speed.")
    for line in ("@alice end", "@bob end", "end"):
        game.do(line)
    assert "past" not in game.do("@alice move L5")


def test_the_three_refusals():
    game = table(map={"walls": ["H1-H9"]})
    assert "no way there" in game.refused("@alice move J2")
    assert "not yours" in game.refused("@alice move C3 piece:Borin")
    assert "not Orc's turn" in game.refused("move F2 piece:Orc")


def test_a_piece_goes_round_a_foe_or_else_through_it_and_may_share_a_cell():
    assert "E2" not in map(table().state.board.grid.name, table().preview("@alice move G2").path)
    corridor = table(map={"walls": ["A2-L2", "A3-L3", "A2-A3"]})
    assert "to G2: 25 ft" in corridor.do("@alice move G2")
    assert "to E2" in corridor.do("@alice move E2")


def test_a_foe_in_the_only_doorway_of_a_huge_board_is_passed_through():
    room = {"size": "200x200", "walls": ["E2-H2-H3-E3"]}
    assert "to G2: 25 ft" in table(map=room).do("@alice move G2")


def test_leaving_reach_is_noted_and_nothing_is_rolled():
    game = table(ARIA, ORC | {"at": "C2"})
    assert game.preview("@alice move B5").provokes == ["Orc"]
    assert game.do("@alice move B5").endswith("Aria leaves the reach of Orc.")
    assert (game.counter, game.waiting) == (0, [])


@pytest.mark.parametrize(("rule", "feet"), [(None, 15), ("alternating", 20), ("double", 30)])
def test_three_diagonals(rule, feet):
    game = table(options={"diagonal": rule} if rule else {})
    assert game.preview("@alice move E5").cost == feet


@pytest.mark.parametrize("grid", ["square", "hex", "gridless"])
def test_going_to_a_foe_ends_in_reach_on_every_map(grid):
    game = table(map={"grid": grid})
    game.do("@alice move Orc")
    assert game.do("@alice attack Orc") == "Aria attacks Orc."
    assert game["Aria"].at != game["Orc"].at


def test_with_no_map_a_move_engages_one_piece():
    pieces = [{k: v for k, v in each.items() if k != "at"} for each in (ARIA, BORIN, ORC)]
    game = table(*pieces, map={"grid": "none"})
    assert game.do("@alice move Orc") == "Aria goes to Orc."
    assert [(link.source, link.target) for link in game.view().overlay.links] == [("Aria", "Orc")]
    assert game.do("@alice move Aria") == "Aria stands apart.\nAria leaves the reach of Orc."


def test_metres_rename_the_scale_and_the_defaults_keep_their_cells():
    game = table(options={"cell_size": 1.5, "unit": "m"})
    assert (game["Aria"].stats["speed"], game["Aria"].stats["reach"]) == (9, 1.5)
    assert game.view().scale == "1 square = 1.5 m"
    assert game.preview("@alice move 3s").cost == 3
    told = game.do("@alice move I5")
    assert told.startswith("Aria moves from B2 to I5: 10.5 m.\nThat is 1.5 m past its speed.")


def test_changing_the_scale_leaves_a_speed_that_was_given():
    game = table(ARIA, ORC | {"speed": 12})
    game.do("gm option cell_size 2")
    assert [game[name].stats["speed"] for name in ("Aria", "Orc")] == [12, 12]
    game.do("gm option cell_size 1")
    game.do("gm add Rat H8 speed:30", 5)
    assert (game["Aria"].stats["speed"], game["Rat"].stats["speed"]) == (6, 30)


def test_a_side_acts_together_in_the_order_of_its_best_initiative():
    game = table()
    assert game.active == ["Aria", "Borin"]
    game.do("@bob move C6")
    game.do("@bob end")
    assert game.active == ["Aria"]
    game.do("@alice end")
    assert game.active == ["Orc"]
    game.do("gm turn Borin")
    assert game.active == ["Aria", "Borin"]
    assert table(options={"side_initiative": False}).active == ["Aria"]


def test_initiative_is_a_bonus_on_a_d20_or_dice_of_its_own():
    quick, slow = piece("Quick", "a", "A1", init=3), piece("Slow", "b", "C3", init="2d6+1")
    game = table(quick, slow, dice=(9, 6, 4))
    assert [game.state.pieces[name].rolled_initiative for name in game.state.order] == [12, 11]
