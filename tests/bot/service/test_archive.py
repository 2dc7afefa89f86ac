"""A channel's earlier encounters."""

import json

import pytest

from bot.service.cost import cost_of

AMBUSH = """
system = "d20"
title = "The ambush"
pieces = [
    { name = "Aria", at = "B2", owner = "alice" },
    { name = "Orc", at = "H3" },
    { name = "Lurker", at = "H7", hidden = true },
]
"""


@pytest.fixture
def two(desk):
    """The ambush was run by gm, and the second encounter is eve's."""
    desk.start(AMBUSH)
    desk.do("encounter end")
    desk.do("@eve encounter start bridge")
    return desk


def exported(heard):
    return json.loads(heard.reply.files["encounter.json"])["state"]


def test_history_lists_encounters_by_title_newest_first(two):
    heard = two.do("@alice encounter history")
    assert heard.posts == []
    assert heard.private.index("No. 2: ") < heard.private.index("No. 1: The ambush")
    assert "run by eve · still going" in heard.private


@pytest.mark.parametrize(("seat", "sees"), [("gm", True), ("eve", False), ("alice", False)])
def test_an_export_holds_what_its_sender_could_know_at_the_time(two, seat, sees):
    heard = two.do(f"@{seat} encounter export number:1")
    assert exported(heard)["title"] == "The ambush"
    assert [b"Lurker" in data for data in heard.reply.files.values()] == [sees, sees]


def test_an_earlier_encounter_is_replayed_by_taps_in_the_heavy_lane(two):
    chosen = two.do(two.do("@alice encounter history").button("No. 1"), seat="alice")
    assert cost_of(chosen.button("Replay")).heavy
    assert two.do(chosen.button("Replay"), seat="alice").reply.files


def test_only_its_own_gm_or_a_manager_forgets_one(two):
    assert "Only the GM" in two.refused("@eve encounter forget number:1")
    assert "still going" in two.refused("@eve encounter forget number:2")
    two.do("encounter forget number:1")
    assert "no encounter 1" in two.refused("encounter export number:1")
    assert two.record.number == 2


def test_a_long_history_comes_in_pages(desk):
    for _ in range(12):
        desk.do("encounter start")
        desk.do("encounter end")
    first = desk.do("encounter history")
    older = desk.do(first.button("Older"))
    assert ("No. 3:" in first.private, "No. 2:" in first.private) == (True, False)
    assert ("No. 3:" in older.private, "No. 1:" in older.private) == (False, True)
