"""The names that are drawn on tokens."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.state.pieces import Piece
from rules.view.labels import labels
from rules.view.short_names import short_names
from rules.words import fold
from tests.rules.seeded import quick
from tests.rules.table import Game, piece


def pieces(*names, **fields):
    return [Piece(name=name, side="foes", **fields) for name in names]


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("Thorin", "Thorin"),
        ("Skeleton1", "Skel1"),
        ("Bandit Archer K", "Arch K"),
        ("Captain Vex", "Vex"),
        ("Thorin Oakenshield", "Thorin"),
        ("Grom the Barbarian", "Grom"),
        ("Young Red Dragon", "Dragon"),
        ("诸葛孔明", "诸葛孔"),
    ],
)
def test_a_short_name_can_be_said(name, short):
    assert short_names(pieces(name)) == {name: short}


def test_the_start_of_another_name_is_left_to_that_name():
    assert short_names(pieces("Captain Vex", "Vexation"))["Captain Vex"] != "Vex"


names = st.lists(st.text("GobA 12孙-", min_size=1, max_size=11).filter(fold), unique_by=fold)


@quick
@given(names)
def test_no_short_name_is_another_pieces_name_label_or_short_name(texts):
    crowd = pieces(*texts)
    short, label = short_names(crowd), labels(crowd)
    for name, word in short.items():
        others = {fold(w) for n in short if n != name for w in (n, label[n], short[n])}
        assert fold(word) not in others


@quick
@given(names)
def test_secret_pieces_change_nobodys_short_name(texts):
    seen, hidden = pieces(*texts[::2]), pieces(*texts[1::2], hidden=True)
    assert short_names(seen).items() <= short_names(hidden + seen).items()


@pytest.mark.parametrize("typed", ["Bandit Archer K", "BAK", "arch k"])
def test_a_piece_answers_to_its_name_its_label_and_its_short_name(typed):
    foes = piece("Bandit Archer K", "foes", "A1"), piece("Bandit Archer V", "foes", "A2")
    game = Game("d20", *foes, begin=False)
    game.do(f'gm place "{typed}" C3')
    assert game["Bandit Archer K"].at == "C3"
