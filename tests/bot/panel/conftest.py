import pytest

from tests.bot.panel.phone import DiscordDesk, Phone


@pytest.fixture
def desk(database_url):
    desk = DiscordDesk(database_url)
    yield desk
    desk.close()


@pytest.fixture
def alice(desk):
    return Phone(desk, "alice")
