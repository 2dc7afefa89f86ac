"""Matching the names that people type."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.refusals import Ambiguous
from rules.words import fold, pick
from tests.rules.seeded import quick


def test_names_match_by_prefix_and_without_case_or_accents():
    names = ["Élodie", "Orc", "Orc Chief", "Ωμέγα"]
    assert [pick(text, names, "piece") for text in ("elo", "ORC", "orc c", "ΩΜΕΓΑ")] == names
    with pytest.raises(Ambiguous, match="Orc or Orc Chief"):
        pick("or", names, "piece")


@quick
@given(st.text() | st.text("-_ 1ᴬ℃ß"))
def test_folding_twice_changes_nothing_more(text):
    assert fold(fold(text)) == fold(text)
