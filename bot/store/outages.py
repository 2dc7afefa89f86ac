"""Recording when the bot was offline, so that the time does not count against a deadline."""

import sqlalchemy as sa

from bot.store.database import Database, set_memo
from bot.store.schema import memos, outages

# A longer silence between two heartbeats is an outage.
LONGEST_BEAT = 120


def shard_of(guild: int, shard_count: int) -> int:
    return (guild >> 22) % shard_count


class Outages:
    def __init__(self, database: Database) -> None:
        self._database = database

    def beat(self, shard: int, shard_count: int, now: float) -> None:
        """Records that the shard is connected now, and any outage since its last heartbeat."""
        name = f"heartbeat {shard}/{shard_count}"
        with self._database.writing() as connection:
            query = sa.select(memos.c.name, memos.c.value).where(memos.c.name.like("heartbeat %"))
            beats = {row.name: float(row.value) for row in connection.execute(query)}
            # After a change in the number of shards, use the old shards' last heartbeat.
            older = (at for other, at in beats.items() if not other.endswith(f"/{shard_count}"))
            last = max(beats.get(name, 0), *older, 0) or now
            if now - last > LONGEST_BEAT:
                gap = {"shard": shard, "shard_count": shard_count, "began": last, "ended": now}
                connection.execute(outages.insert(), gap)
            set_memo(connection, name, str(now))

    def lost(self, guild: int, since: float) -> float:
        """The seconds since then in which that server's commands could not be taken."""
        rows = self._database.rows(outages.select().where(outages.c.ended > since))
        own = (row for row in rows if shard_of(guild, row.shard_count) == row.shard)
        return float(sum(row.ended - max(row.began, since) for row in own))
