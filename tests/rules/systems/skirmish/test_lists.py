"""A failed order stops the commands that were listed or queued after it, if they relied on it."""

import pytest

from tests.rules.systems.skirmish.armies import FAIL, PASS

FIELD = """
system = "skirmish"
map = { size = "24x24" }
pieces = [
    { name = "First", side = "red", at = "A1", initiative = 0 },
    { name = "Blue", side = "blue", at = "H12", initiative = 1, owner = "alice", intimidate = 1 },
    { name = "Foe", side = "red", at = "H7", initiative = 9, facing = "s" },
]
"""


@pytest.fixture
def field(desk):
    desk.start(FIELD)
    return desk


@pytest.mark.parametrize("order", ["furious-charge Foe", "open"])
def test_a_failed_order_stops_the_list_and_leaves_the_turn_open(field, order):
    field.do("end")
    heard = field.do(f"@alice do order {order}; end", FAIL)
    assert "fails to heed" in heard.channel
    assert "Not done: `end`" in heard.private
    field.do("@alice charge Foe")


@pytest.mark.parametrize(("order", "face"), [("furious-charge Foe", PASS), ("full-defense", FAIL)])
def test_the_list_goes_on_if_nothing_that_it_relied_on_failed(field, order, face):
    field.do("end")
    field.do(f"@alice do order {order}; end", face)
    assert field.active == ["Foe"]


@pytest.mark.parametrize("plan", ["order furious-charge Foe; end", "order furious-charge Foe"])
@pytest.mark.parametrize(("face", "active"), [(FAIL, "Blue"), (PASS, "Foe")])
def test_a_queued_turn_stops_at_a_failed_order(field, plan, face, active):
    field.do(f"@alice queue {plan}")
    field.do("end", face)
    assert field.active == [active]
    assert ("did not carry out Furious Charge" in field.do("@alice queue").private) == (
        face == FAIL
    )
