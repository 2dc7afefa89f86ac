"""Exploring through the service: buttons, pings, clocks, going back, and files."""

import pytest

from tests.bot.panel.phone import Phone

TOMB = """
system = "d20"
options = { fog = "sight", harm = "hit_points" }
map = { size = "16x6", walls = ["F1-F7", "L1-L7", "F3-L3", "F4-L4"], doors = ["F3-F4", "L3-L4"] }
pieces = [
    { name = "Aria", at = "C3", owner = "alice", initiative = 20 },
    { name = "Bram", at = "B2", owner = "bob", initiative = 15 },
    { name = "Ghoul", at = "O3", initiative = 10, hp = 5 },
]
"""


def explore(desk, *lines):
    desk.start(TOMB, begin=False)
    return [desk.do(line) for line in ("encounter explore", *lines)][-1]


def meet_the_ghoul(desk):
    return explore(desk, "@alice move E3", "@alice door", "@alice lead K3", "@alice door")


def test_nobody_is_on_the_clock_and_nothing_is_queued(desk):
    meet_the_ghoul(desk)
    assert desk.wait("30d").posts == []
    assert "no turns to post ahead" in desk.refused("@bob queue move A1")


def test_a_turn_queued_in_one_fight_is_not_played_in_the_next(desk):
    desk.start(TOMB)
    desk.do("@bob queue move A1")
    desk.do("encounter explore")
    desk.do("encounter begin")
    desk.do("@alice end")
    assert (desk.active, desk["Bram"].at) == (["Bram"], "B2")


def test_a_party_move_can_be_undone_unless_it_showed_something(desk):
    explore(desk)
    assert "Following: Bram" in desk.do("@alice preview lead E6").private
    desk.do("@alice lead E6")
    desk.do("@alice undo")
    assert (desk["Aria"].at, desk["Bram"].at) == ("C3", "B2")
    desk.do("@alice do move E3; door")
    desk.refused("@alice undo")


def test_an_alert_outlasts_a_restart_and_an_export_and_can_be_rewound(desk):
    meet_the_ghoul(desk)
    desk.restart()
    assert "waiting for the GM" in desk.refused("@bob move A1")
    desk.do("gm rewind")
    assert desk.state.alert is None
    desk.do("@alice door")
    desk.do("encounter end")
    assert desk.do("encounter replay").reply.files
    desk.files["it"] = desk.do("encounter export").reply.files["encounter.json"]
    desk.do("encounter start file:it")
    assert (desk.state.exploring, desk.state.alert) == (True, "fight")
    desk.do("encounter begin")
    assert desk.state.order == ["Aria", "Bram", "Ghoul"]


def test_the_gm_can_lead_and_move_foes_from_the_panel(desk):
    explore(desk)
    phone = Phone(desk, "gm").open()
    assert "Lead the party…" in phone.labels
    assert "End turn" not in phone.labels
    assert Phone(desk, "gm").open("Ghoul").text.startswith("Ghoul")


@pytest.mark.parametrize("grid", ["square", "gridless"])
def test_the_panel_leads_to_doors_and_to_the_edge_of_the_fog(desk, grid):
    scenario = TOMB.replace('"O3"', '"L6"').replace("map = {", f'map = {{ grid = "{grid}",')
    desk.start(scenario, begin=False)
    desk.do("encounter explore")
    phone = Phone(desk, "alice").open()
    for door in ("F3", "L3"):
        phone.tap(f"Lead to the door at {door}", f"Open the door at {door}")
    assert desk.state.alert is None
    phone.tap(next(label for label in phone.labels if label.startswith("Lead east")))
    assert "The party sees Ghoul." in phone.heard.channel
    assert "waiting for the GM" in phone.text


def test_a_scout_who_does_not_follow_is_offered_moves_of_its_own(desk):
    explore(desk, "@alice follow off")
    assert "Go to the door at F3" in Phone(desk, "alice").open().labels


def test_the_gm_allows_the_attack_that_was_asked_about_with_one_tap(desk):
    meet_the_ghoul(desk)
    desk.do("encounter explore")
    desk.do("@alice move N3")
    asked = desk.do("@alice attack Ghoul")
    desk.refused("@bob move A1")
    desk.refused(asked.button("Allow it (GM)"), seat="alice")
    assert "Aria attacks Ghoul" in desk.do(asked.button("Allow it (GM)")).channel
    assert (desk.state.exploring, desk.state.alert) == (True, None)
    assert desk["Bram"].at != "A1"
