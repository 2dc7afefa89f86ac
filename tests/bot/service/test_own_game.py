"""A group brings its own map to a game that the bot does not know."""

import io

import pytest
from PIL import Image


def test_from_an_empty_channel_it_takes_the_gm_four_commands(desk):
    picture = io.BytesIO()
    Image.new("RGB", (600, 400), "tan").save(picture, "PNG")
    desk.files["cave_12x8.png"] = picture.getvalue()
    desk.do("encounter start system:freeform")
    desk.do("gm map picture:cave_12x8.png")
    desk.do("gm add Goblin J4 count:3 hp:7 ac:15")
    desk.do("@alice join Thorin hp:30 ac:18")
    desk.do("encounter begin", 5, 4, 3, 20)
    assert desk.view().board.art
    assert "Thorin moves" in desk.do("@alice move Goblin1").channel
    assert (
        "Goblin1 takes 7 damage (down)"
        in desk.do("@alice attack Goblin1 1d20+5 1d8+3", 10, 4).channel
    )


def test_a_sprung_trap_cannot_be_undone_and_a_new_map_has_no_old_zones(desk):
    desk.start("toll-house", 15, 9, 8, 7, 3)
    desk.do("gm zone Wire C4 hidden")
    assert "springs a trap" in desk.do("@alice move D4").channel
    assert "secret came out" in desk.refused("@alice undo")
    assert "zones and traps are gone" in desk.do("gm map address:otfbm.io/10x10").private
    assert desk.state.zones == []


CORRIDOR = """
system = "freeform"
map = { size = "8x1" }
pieces = [
    { name = "Aria", side = "party", at = "A1", initiative = 20, owner = "alice", hp = 5 },
    { name = "Orc", side = "foes", at = "H1", initiative = 10 },
    { name = "Bram", side = "party", at = "G1", initiative = 5 },
]
"""


@pytest.mark.parametrize("surprise", ["gm zone Wire C1 hidden", "gm add Imp C1 hidden:true"])
def test_a_surprise_on_the_way_stops_the_list(desk, surprise):
    desk.start(CORRIDOR)
    desk.do(surprise, 1)
    assert "Not done: `end`" in desk.do("@alice do move E1; end").private
    assert "Aria" in desk.active


def test_status_lists_pieces_in_the_order_that_they_will_act(desk):
    desk.start(CORRIDOR)
    status = desk.do("status").private
    assert status.index("Aria (") < status.index("Bram (") < status.index("Orc (")


def test_ending_the_turn_of_many_pieces_takes_one_line_and_counts_no_hidden_one(desk):
    desk.start(CORRIDOR.replace("8x1", "8x8"), begin=False)
    desk.do("gm add Guard D4 count:13 side:party")
    desk.do("gm add Spy H8 side:party hidden:true")
    desk.do("encounter begin")
    line, left = desk.do("end").channel.splitlines()
    assert left == "Still to act: Aria."
    assert line.startswith("The turn ends for ")
    assert line.endswith(" and 3 more.")
