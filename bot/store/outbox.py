"""Announcements that are stored and not yet delivered. A channel's go out in order."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from bot.store.database import Database, set_memo
from bot.store.schema import outbox

CLAIM_SECONDS = 60
FIRST_RETRY_SECONDS = 5
LONGEST_RETRY_SECONDS = 6 * 3600


class Claim(NamedTuple):
    id: int
    post: str
    attempts: int


def enqueue(connection: sa.Connection, channel: str, guild: int, posts: Sequence[str]) -> None:
    fresh = {"channel": channel, "guild": guild, "claimed_until": 0, "retry_at": 0, "attempts": 0}
    for post in posts:
        connection.execute(outbox.insert(), fresh | {"post": post})


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, channel: str, guild: int, posts: Sequence[str]) -> None:
        with self._database.writing() as connection:
            enqueue(connection, channel, guild, posts)

    def claim(self, channel: str, now: float) -> Claim | None:
        """The channel's oldest post, unless someone else is delivering it."""
        query = outbox.select().where(outbox.c.channel == channel).order_by(outbox.c.id).limit(1)
        for row in self._database.rows(query):
            free = outbox.c.id == row.id, outbox.c.claimed_until <= now
            with self._database.writing() as connection:
                taking = outbox.update().where(*free).values(claimed_until=now + CLAIM_SECONDS)
                if connection.execute(taking).rowcount:
                    return Claim(row.id, row.post, row.attempts)
        return None

    def delivered(self, claim: Claim, memo: tuple[str, str | None] | None = None) -> None:
        with self._database.writing() as connection:
            connection.execute(outbox.delete().where(outbox.c.id == claim.id))
            if memo:
                set_memo(connection, *memo)

    def postpone(self, claim: Claim, now: float) -> None:
        """Each failure doubles the wait, since Discord bans a bot that keeps being refused."""
        wait = min(FIRST_RETRY_SECONDS * 2 ** min(claim.attempts, 20), LONGEST_RETRY_SECONDS)
        later = {"claimed_until": 0, "retry_at": now + wait, "attempts": claim.attempts + 1}
        with self._database.writing() as connection:
            connection.execute(outbox.update().where(outbox.c.id == claim.id), later)

    def release(self, channel: str) -> None:
        """Frees the claims of a process that is known to be gone."""
        with self._database.writing() as connection:
            freeing = outbox.update().where(outbox.c.channel == channel)
            connection.execute(freeing.values(claimed_until=0))

    def claimed(self) -> list[tuple[str, int]]:
        """The channel and server of each post that someone has begun to deliver."""
        query = sa.select(outbox.c.channel, outbox.c.guild).where(outbox.c.claimed_until > 0)
        return [(row.channel, row.guild) for row in self._database.rows(query)]

    def holds(self, channel: str) -> bool:
        query = sa.select(outbox.c.id).where(outbox.c.channel == channel).limit(1)
        return self._database.value(query) is not None

    def discard(self, channel: str) -> None:
        with self._database.writing() as connection:
            connection.execute(outbox.delete().where(outbox.c.channel == channel))

    def waiting(self, now: float) -> list[tuple[str, int]]:
        """The channel and server of each queue that is ready for another try."""
        query = sa.select(outbox.c.channel, outbox.c.guild).group_by(
            outbox.c.channel, outbox.c.guild
        )
        ready = query.having(sa.func.max(outbox.c.retry_at) <= now)
        return [(row.channel, row.guild) for row in self._database.rows(ready)]
