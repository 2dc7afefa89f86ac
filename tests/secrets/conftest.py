from contextlib import closing

import pytest

from tests.bot.service.duel import DUEL
from tests.secrets.twins import Twins


@pytest.fixture(scope="session")
def _two_databases(tmp_path_factory):
    with closing(Twins(tmp_path_factory.mktemp("twins"))) as twins:
        yield twins


@pytest.fixture
def twins(_two_databases):
    """Two empty tables."""
    _two_databases.clear()
    return _two_databases


@pytest.fixture
def desk(twins):
    return twins.plain


@pytest.fixture
def duel(desk):
    desk.start(DUEL)
    return desk
