"""The short labels on tokens."""

from hypothesis import given
from hypothesis import strategies as st

from rules.state.pieces import Piece
from rules.view.labels import labels
from rules.words import fold
from tests.rules.seeded import quick


def label(*names):
    return list(labels(Piece(name=name, side="foes") for name in names).values())


def test_labels_are_short_and_say_which_is_which():
    assert label("Aria", "Goblin1", "Goblin2", "Дракон3") == ["Aria", "GO1", "GO2", "ДР3"]
    assert label("Goblin1", "Golem1") == ["GOB1", "GOL1"]


@quick
@given(st.lists(st.text("Gobßİ 12-", min_size=1, max_size=9).filter(str.strip), unique_by=fold))
def test_labels_are_always_distinct(names):
    made = label(*names)
    assert len({fold(text) for text in made}) == len(names)
    assert all(0 < len(text) <= 5 for text in made)
