"""The channels that have something stored, and when each was found to be deleted."""

from typing import NamedTuple

import sqlalchemy as sa

from bot.store.database import Database, set_memo
from bot.store.schema import encounters, memos

DELETED = "deleted "


class StoredChannel(NamedTuple):
    id: str
    guild: int


class Channels:
    def __init__(self, database: Database) -> None:
        self._database = database

    def stored(self) -> list[StoredChannel]:
        query = sa.select(encounters.c.channel, encounters.c.guild).distinct()
        return [StoredChannel(row.channel, row.guild) for row in self._database.rows(query)]

    def deleted(self) -> dict[str, float]:
        rows = self._database.rows(memos.select().where(memos.c.name.startswith(DELETED)))
        return {row.name.removeprefix(DELETED): float(row.value) for row in rows}

    def note_deleted(self, channel: str, now: float) -> None:
        """Only the first time counts."""
        if self._database.recall(DELETED + channel) is None:
            self._database.remember(DELETED + channel, str(now))

    def drop_note(self, channel: str) -> None:
        with self._database.writing() as connection:
            set_memo(connection, DELETED + channel, None)
