"""Announcements that are stored and not yet delivered. A channel's go out in order."""

import json
import secrets
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from bot.store.database import Database, set_memo
from bot.store.schema import outbox

CLAIM_SECONDS = 60
FIRST_RETRY_SECONDS = 5
LONGEST_RETRY_SECONDS = 6 * 3600
HASTENED_RETRY_SECONDS = 30
MOST_WAITING = 50
LEFT_OUT = "Some reports were left out while the bot could not post here. `/log` has them."


class Claim(NamedTuple):
    id: int
    post: str
    attempts: int


def enqueue(connection: sa.Connection, channel: str, guild: int, posts: Sequence[str]) -> None:
    fresh = {"channel": channel, "guild": guild, "claimed_until": 0, "retry_at": 0, "attempts": 0}
    for post in posts:
        connection.execute(outbox.insert(), fresh | {"post": post})
    if posts:
        _trim(connection, channel)


def _trim(connection: sa.Connection, channel: str) -> None:
    """Past the cap, one notice takes the place of the oldest posts. The journal still has them.

    The first post stays, since it may be on its way. So does one post for each seat that is
    shown secrets, since the channel must be told of that.
    """
    own = outbox.c.channel == channel
    if (connection.scalar(sa.select(sa.func.count()).where(own)) or 0) <= MOST_WAITING:
        return
    rows = connection.execute(outbox.select().where(own).order_by(outbox.c.id)).all()
    old = rows[1 : 2 - MOST_WAITING]
    kept = {seat: row.id for row in old if (seat := json.loads(row.post).get("exposes_to"))}
    if dropped := [row.id for row in old if row.id not in kept.values()]:
        notice = json.dumps(
            {"lines": [{"text": LEFT_OUT, "seats": []}], "nonce": secrets.token_hex(10)}
        )
        connection.execute(outbox.update().where(outbox.c.id == dropped[0]), {"post": notice})
        connection.execute(outbox.delete().where(outbox.c.id.in_(dropped[1:])))


def _back_off(failures: int) -> float:
    """Each failure doubles the wait, since Discord bans a bot that keeps being refused."""
    return float(min(FIRST_RETRY_SECONDS * 2 ** min(failures - 1, 20), LONGEST_RETRY_SECONDS))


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
        failures = claim.attempts + 1
        later = {"claimed_until": 0, "retry_at": now + _back_off(failures), "attempts": failures}
        with self._database.writing() as connection:
            connection.execute(outbox.update().where(outbox.c.id == claim.id), later)

    def is_due(self, channel: str, now: float, *, hasten: bool = False) -> bool | None:
        """Whether the channel's oldest post may be tried now. None if it has no post.

        With `hasten`, a long back-off is cut short, for a channel that seems to work again.
        """
        query = sa.select(outbox.c.retry_at, outbox.c.attempts).where(outbox.c.channel == channel)
        for row in self._database.rows(query.order_by(outbox.c.id).limit(1)):
            retry_at, failures = row.retry_at, row.attempts
            if hasten and failures:
                retry_at -= max(0, _back_off(failures) - HASTENED_RETRY_SECONDS)
            return bool(retry_at <= now)
        return None

    def posts(self, channel: str) -> list[str]:
        query = sa.select(outbox.c.post).where(outbox.c.channel == channel).order_by(outbox.c.id)
        return [row.post for row in self._database.rows(query)]

    def owes_notice_of(self, guild: int, seat: str) -> bool:
        """Whether any channel of the server has yet to be told that the seat saw its secrets."""
        exposing = outbox.c.post.contains(f'"exposes_to":{json.dumps(seat)}', autoescape=True)
        query = sa.select(outbox.c.id).where(outbox.c.guild == guild, exposing).limit(1)
        return self._database.value(query) is not None

    def count(self) -> int:
        return int(self._database.value(sa.select(sa.func.count()).select_from(outbox)))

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
