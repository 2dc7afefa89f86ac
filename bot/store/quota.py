"""How much each server stores. Every write keeps a running total, so reading it is one look-up."""

import sqlalchemy as sa

from bot.store.database import Database
from bot.store.schema import encounters, outbox, storage

# Each row counts this much more than its contents, for its keys and indexes.
ROW_BYTES = 100

_GUILD = sa.bindparam("server", type_=sa.BigInteger)
_TOTAL = sa.select(storage.c.size).where(storage.c.guild == _GUILD)
# Posts wait only until they are delivered, so they are summed and not kept in the total.
_WAITING = sa.select(sa.func.sum(sa.func.length(outbox.c.post))).where(outbox.c.guild == _GUILD)
_USED = sa.select(
    sa.func.coalesce(_TOTAL.scalar_subquery(), 0) + sa.func.coalesce(_WAITING.scalar_subquery(), 0)
)
_GROW = (
    encounters.update()
    .where(encounters.c.id == sa.bindparam("key"))
    .values(size=encounters.c.size + sa.bindparam("more"))
)
_ADD = sa.text(
    "INSERT INTO storage (guild, size) VALUES (:guild, :size) "
    "ON CONFLICT (guild) DO UPDATE SET size = storage.size + excluded.size"
)


class OverQuota(Exception):
    """The write would take the server past its ceiling. Nothing was written."""


class Quota:
    def __init__(self, database: Database) -> None:
        self._database = database

    def bytes_used(self, guild: int) -> int:
        return int(self._database.value(_USED, server=guild))


def bytes_used(connection: sa.Connection, guild: int) -> int:
    return int(connection.scalar(_USED, {"server": guild}))


def add_to_server(connection: sa.Connection, guild: int, size: int) -> None:
    """It also locks the server's total until the transaction ends."""
    connection.execute(_ADD, {"guild": guild, "size": size})


def add_to_encounter(connection: sa.Connection, encounter: str, guild: int, size: int) -> None:
    connection.execute(_GROW, {"key": encounter, "more": size})
    add_to_server(connection, guild, size)


def entry_bytes(entry: str, state: bytes) -> int:
    return ROW_BYTES + len(entry.encode()) + len(state)
