from hypothesis import given
from hypothesis import strategies as st

from renderers.describe import describe
from rules.geometry.board import Board
from rules.view.model import Health, Link, Row
from tests.renderers.views import piece, view_of

BOARD = Board()
CROWD = view_of(BOARD, *(piece(BOARD, f"Orc{n}", "A1") for n in range(80)), active=("Orc79",))


def test_the_position_is_told_turn_first():
    orc = piece(BOARD, "Orc", "E4", "foes", health=Health(2, 4, "injured"), conditions=("prone",))
    overlay = {
        "headline": "Round 2",
        "links": (Link("Orc", "Aria"), Link("Aria", "Orc")),
        "rows": (Row("Aria", "Off-balance", "flanking", "Orc", 1),),
    }
    view = view_of(BOARD, orc, piece(BOARD, "Aria", "D4"), active=("Aria",), overlay=overlay)
    assert describe(view) == (
        "Round 2. Aria to act. Aria (heroes) at D4: unhurt. Orc (foes) at E4: injured, prone. "
        "Aria is engaged with Orc. Aria over Orc: Off-balance (flanking)."
    )


def test_a_crowd_is_cut_between_sentences_and_counted():
    assert describe(CROWD, 90) == (
        "The bridge. Orc79 to act. Orc79 (heroes) at A1: unhurt. And 79 more."
    )


@given(st.integers(0, 3000))
def test_the_limit_always_holds(limit):
    assert len(describe(CROWD, limit)) <= limit
