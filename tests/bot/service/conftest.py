import pytest

from tests.bot.service.duel import DUEL


@pytest.fixture
def duel(desk):
    desk.start(DUEL)
    return desk
