import pytest

from tests.bot.conftest import database_url
from tests.process.host import Host

__all__ = ["database_url"]


@pytest.fixture
async def host(database_url):
    async with Host(database_url) as host:
        yield host
        host.check_logs()
