"""Commands that once searched for minutes: each is answered, or refused after a bounded search."""

import pytest

from rules import effort
from rules.commands.command import Call
from rules.geometry.open_ground import OpenGround
from rules.geometry.search import NODE_EFFORT
from rules.tactics.routes import RoutePlanner
from rules.tactics.tile_search import TileSearch
from tests.bench.scenes import as_toml, scenario

LONG_MOVES = "; ".join(f"move G{'PQR'[n % 3]}{100 + n}" for n in range(60))


def start(desk, grid, **sheet):
    tables = scenario("d20", 200, 200, 0, grid=grid)
    tables["options"]["diagonal"] = "alternating"
    tables["pieces"] = [
        {"name": "Roc", "at": "K2", "owner": "alice", "initiative": 20, **sheet},
        {"name": "Orc", "at": "GR200", "initiative": 1},
    ]
    desk.start(as_toml(tables))


def counting(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)

    def counted(*arguments):
        calls.append(1)
        return original(*arguments)

    monkeypatch.setattr(owner, name, counted)
    return calls


@pytest.mark.parametrize("grid", ["square", "hex", "gridless"])
def test_reach_at_the_top_speed_is_found_without_a_search_step_by_step(desk, monkeypatch, grid):
    start(desk, grid, speed=1000, fly=1000, size="gargantuan")
    steps = counting(monkeypatch, RoutePlanner, "can_step")
    corners = counting(monkeypatch, OpenGround, "_unblocked")
    zone = desk.do("map reach:Roc").reply.view.overlay.zones[0]
    assert len(zone.cells) > 10_000
    assert len(steps) + len(corners) <= 2


@pytest.mark.parametrize("grid", ["square", "gridless"])
def test_a_queue_of_sixty_long_moves_is_refused_when_its_effort_is_spent(desk, monkeypatch, grid):
    start(desk, grid, speed=700)
    places = counting(monkeypatch, TileSearch, "_extend")
    queue = Call(path="queue", options={"command": LONG_MOVES, "fallback": LONG_MOVES})
    assert "too long to plan" in desk.refused(queue, seat="alice")
    assert len(places) <= effort.MOST_EFFORT / NODE_EFFORT
    assert not desk.record.seating.queued


def test_the_longest_real_move_is_planned(desk):
    start(desk, "square", speed=300, size="large")
    assert "Roc moves" in desk.do("@alice move AY31").channel


def test_a_list_shares_one_allowance_and_the_next_request_has_its_own(desk, monkeypatch):
    start(desk, "square", speed=300)
    monkeypatch.setattr(effort, "MOST_EFFORT", 3000)
    assert "too long to plan" in desk.refused("; ".join(["move K9", "move K2", "end", "end"] * 15))
    assert "Roc moves" in desk.do("move K9").channel


def test_a_panel_that_runs_out_of_effort_still_ends_the_turn(desk, monkeypatch):
    start(desk, "square", speed=1000)
    monkeypatch.setattr(effort, "MOST_EFFORT", 100)
    assert desk.do("@alice panel").button("End turn")


def test_a_queued_move_that_takes_too_long_asks_its_player(desk, monkeypatch):
    start(desk, "square", speed=300)
    desk.do("end")
    desk.do("@alice queue move AY31")
    monkeypatch.setattr(effort, "MOST_EFFORT", 100)
    assert "no longer works" in desk.do("end").channel
