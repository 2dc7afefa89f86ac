"""Two games that differ only in the numbers that the GM hides look the same to a player."""

import secrets
from contextlib import ExitStack, closing

import pytest

from rules.state.seats import Viewer
from rules.systems.wuxia import SYSTEM
from rules.visibility.redaction import known_to
from tests.bot.desk import Desk

ALICE = Viewer("alice", frozenset({"heroes"}))
SCENARIO = """
system = "wuxia"
options = {{ hide_targets = {hide}, fog = "{fog}" }}
pieces = [
  {{ name = "Foe", side = "foes", at = "C3", initiative = 40, tactics = 2, melee = 2 }},
  {{ name = "Hero", side = "heroes", at = "C1", owner = "alice", initiative = 30, athletics = 3 }},
]
[map]
size = "8x9"
terrain = [{terrain}]
"""
TERRAINS = (
    """{ kind = "water", cells = "C5" }, { cells = "B1,D1", difficulty = 41 },
       { cells = "B2", difficulty = 12 }, { cells = "D2", difficulty = 35 }""",
    """{ kind = "water", cells = "C5", difficulty = 47 }, { cells = "B1", difficulty = 44 },
       { cells = "D2", difficulty = 11 }, { cells = "B2,D1", difficulty = 36 }""",
)


@pytest.fixture
def twins(tmp_path, monkeypatch):
    monkeypatch.setattr(secrets, "token_hex", lambda size: "ab" * size)
    with ExitStack() as stack:

        def start(hide="true", fog="off"):
            desks = [Desk(f"sqlite:///{tmp_path}/{n}.db") for n in (0, 1)]
            for desk, terrain in zip(desks, TERRAINS, strict=True):
                stack.enter_context(closing(desk))
                desk.start(SCENARIO.format(hide=hide, fog=fog, terrain=terrain))
            return desks

        yield start


def export(desk, seat="alice"):
    return desk.do("encounter export", seat=seat).reply.files


def known(desk):
    return known_to(SYSTEM, desk.state, ALICE).state.model_dump()


@pytest.mark.parametrize("fog", ["off", "sight"])
def test_a_players_export_holds_no_hidden_number(twins, fog):
    first, second = twins(fog=fog)
    for desk in first, second:
        desk.do("orders ask Foe river")
    first.do("gm terrain E5 difficulty:22")
    second.do("gm terrain E5 difficulty:33")
    for line, *faces in [
        ("constrain C2", (6, 6), (8, 8)),
        ("react none", (), ()),
        ("end", (), ()),
        # Hero's 31 beats the constraint and Foe's roll, and then runs out of path.
        ("@alice stretch C4 via:C2,C3 as:full river:none", (1, 1, 1, 9, 9), (1, 1, 1, 7, 7)),
        ("react none", (), ()),
        ("@alice end", (), ()),
        ("end", (), ()),
        ("@alice move C5 river:none", (1, 2, 3), (1, 2, 3)),
        ("@alice attack Foe river:none", (1, 9, 9), (1, 4, 4)),
        ("react none", (), ()),
    ]:
        told = first.do(line, *faces[0]).channel, second.do(line, *faces[1]).channel
        assert told[0] == told[1], line
        assert known(first) == known(second), line
    assert first["Hero"].at == "C4"
    assert export(first) == export(second)
    theirs = export(second, "gm")["encounter.json"]
    assert b'"difficulty":47' in theirs
    assert b"difficulty 33" in theirs


def test_numbers_leave_the_position_when_the_gm_begins_to_hide_them(twins):
    first, second = twins(hide="false")
    for desk, face in (first, 6), (second, 8):
        desk.do("constrain C2 river:none", face, face)
        desk.do("gm option hide_targets on")
    assert known(first) == known(second)
    for desk in first, second:
        desk.do("gm option hide_targets off")
        desk.do("end")
        desk.do("@alice move C2 river:none", 1, 2, 3)
    assert known(first)["trails"] != known(second)["trails"]
    for desk in first, second:
        desk.do("gm option hide_targets on")
    assert known(first)["trails"] == known(second)["trails"]
    assert known(first)["reports"] == known(second)["reports"]


def test_paths_and_reach_rest_on_guesses_and_still_avoid_hard_ground(twins):
    first, second = twins()
    for desk in first, second:
        desk.do("gm place Hero C2")
        desk.do("gm place Foe H9")
        desk.do("end")
    for line in "move E2", "move A2", "stretch C6":
        assert first.do(f"@alice preview {line}").reply.result == (
            second.do(f"@alice preview {line}").reply.result
        )
    assert "C5" not in first.do("@alice preview stretch C6").reply.result["path"]
    assert "on an athletics roll" in first.do("@alice preview move B2").private
    reach = [
        SYSTEM.movement(known_to(SYSTEM, desk.state, ALICE), desk.state.pieces["Hero"])
        for desk in (first, second)
    ]
    assert reach[0] == reach[1]
    # The GM's own preview goes by the true numbers: 11 at D2, against 36 at D1.
    assert second.do("preview move E2").reply.result["path"] == ["C2", "D2", "E2"]


def test_the_roll_meets_the_true_number_and_no_preview_guesses_the_outcome(twins):
    first, second = twins()
    for desk in first, second:
        desk.do("end")
        desk.do("@alice stretch B2 via:C2 river:none", 1, 1, 3)
    assert "may hide" in first.do("@alice preview react full").private
    # At the second table both actions end at C2, which the question would have shown.
    first.do("@alice react full")
    assert (first["Hero"].at, second["Hero"].at) == ("B2", "C2")


def test_a_players_export_can_be_played_on(twins, monkeypatch):
    desk, _ = twins()
    monkeypatch.undo()
    desk.files["it"] = export(desk)["encounter.json"]
    desk.do("encounter end")
    desk.do("encounter start file:it")
    guesses = dict.fromkeys(["B1", "B2", "D1", "D2"], 15) | {"C5": 20}
    assert desk.view().overlay.facts["difficulty"] == guesses
