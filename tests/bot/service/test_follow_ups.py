"""The rest of a `/do`, when a question comes up in the middle of it."""

import pytest


@pytest.fixture
def asked(desk):
    """Aria is next to the Orc, and its GM wants to be asked about opportunity attacks."""
    desk.do("encounter start system:5e size:10x8")
    for line in (
        "gm add Aria D4 owner:alice side:heroes initiative:20 hp:99",
        "gm add Orc E4 initiative:10 attacks:Longsword",
        "gm add Borin B6 owner:bob side:heroes initiative:5",
        "orders ask Orc",
        "encounter begin",
    ):
        desk.do(line)
    return desk


def leave(desk, rest):
    heard = desk.do(f"@alice do move A4; {rest}")
    assert desk.state.waiting
    return heard


def test_the_rest_outlives_a_restart_and_goes_on_after_the_answer(asked):
    assert "Kept for when the question is answered: `end`" in leave(asked, "end").private
    asked.restart()
    assert "Waiting for an answer: `end`" in asked.do("@alice queue").private
    asked.do("react no")
    assert (asked["Aria"].at, asked.active) == ("A4", ["Orc"])


def test_it_goes_on_after_a_deadline_answers(asked):
    leave(asked, "end")
    asked.wait("12h")
    assert asked.active == ["Orc"]


def test_it_stops_with_a_ping_and_a_private_reason_if_it_no_longer_works(asked):
    leave(asked, "attack Orc; end")
    told = asked.do("react no").channel
    assert "@alice The rest of alice's commands no longer works" in told
    assert "Not done: `attack target:Orc; end`" in asked.do("@alice queue").private
    assert "Not done" not in asked.do("@bob queue").private
    assert asked.active == ["Aria"]


def test_it_stops_if_the_interrupted_move_then_meets_a_trap(asked):
    asked.do("gm zone Pit B1:B8 hidden:true difficult:true")
    leave(asked, "end")
    assert "no longer works" in asked.do("react no").channel
    assert asked.active == ["Aria"]


def test_its_sender_can_drop_it(asked):
    leave(asked, "end")
    asked.do("@alice queue clear")
    asked.do("react no")
    assert asked.active == ["Aria"]


@pytest.mark.parametrize("faces", [(3, 5, 8, 8), (3, 5, 7, 9)])
def test_an_answer_in_the_list_is_used_only_if_its_question_comes_up(desk, faces):
    desk.start("willow-bridge", 1, 2)
    desk.do("gm set Wen river none")
    desk.do("@alice do constrain G4; react none; end", *faces)
    assert desk.active == ["Kite"]


def test_sending_the_rest_again_with_the_answer_does_not_play_it_twice(desk):
    desk.start("willow-bridge", 1, 2)
    desk.do("@alice do constrain G4; move G6", 3, 5, 8, 8)
    assert "no longer" not in desk.do("@alice do react best; move G6").channel
    assert (desk["Wen"].at, desk.record.seating.follow_up) == ("G6", None)
