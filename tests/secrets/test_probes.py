"""In every system, nothing tells a table with secrets from one without, for free."""

import pytest

from rules.geometry.board import GRIDS, kind_of
from rules.systems import SYSTEM_IDS, system_named
from tests.secrets.arena import FOGS
from tests.secrets.leaks import Search
from tests.secrets.probes import WAYS

OTHER_GRIDS = [
    (system, grid)
    for system in SYSTEM_IDS
    for grid in GRIDS
    if kind_of(grid) in system_named(system).grids
    if grid not in ("none", system_named(system).grids[0])
]


def assert_the_probes_ran(ran, fog):
    assert ran["autocomplete", "accepted"] >= 20
    for way in WAYS:
        assert ran[way, "refused"] >= (5 if fog == "off" else 2), way
    assert ran["queue", "accepted"] >= 3
    assert ran["real", "accepted"] >= 5
    for spelling in ("name", "label", "prefix"):
        assert ran[spelling, "refused"] >= 3, spelling
    if fog == "off":
        # Each of these walks into Spy.
        assert all(ran[aim, "revealing"] for aim in ("onto", "past", "via"))
        assert ran["preview", "accepted"] >= 3
        assert ran["attack", "accepted"] + ran["attack", "revealing"]
    if fog == "sight":
        assert ran["door", "revealing"]


@pytest.mark.parametrize("fog", FOGS)
@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_probing_for_a_secret_finds_nothing_for_free(twins, system, fog):
    search = Search(twins, system, fog)
    leaks = list(map(str, search.leaks()))
    assert not leaks, "\n".join(leaks)
    assert_the_probes_ran(search.ran, fog)


@pytest.mark.parametrize(("system", "grid"), OTHER_GRIDS)
def test_probing_finds_nothing_for_free_on_other_grids(twins, system, grid):
    search = Search(twins, system, "off", grid)
    leaks = list(map(str, search.leaks_by_cell()))
    assert not leaks, "\n".join(leaks)
    assert all(search.ran[aim, "revealing"] for aim in ("onto", "via"))


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_what_is_still_secret_at_the_end_stays_secret(twins, system):
    leaks = list(map(str, Search(twins, system, "sight").leaks_after_the_end()))
    assert not leaks, "\n".join(leaks)
