import logging

import pytest
import simcord

from tests.bot.chat.driver import Server
from tests.bot.chat.limits import check_request, check_schema


@pytest.fixture
async def server(database_url, caplog):
    """Afterwards, every request that the bot made is checked against Discord's limits and schema.

    A test that means the bot to log a failure says so with `caplog.clear()`.
    """
    server = Server(database_url)
    env = simcord.Env(server.bot, settle_timeout=60)
    await env.start()
    await server.open(env)
    yield server
    await env.shutdown()
    env.raise_errors()
    for store in server.stores:
        store.database.close()
    assert not [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    for request in env.http_requests:
        check_request(request.method, request.path, request.json)
    # Last, because it reports a skip if the schema is not available.
    for request in env.http_requests:
        check_schema(request.method, request.path, request.json)
