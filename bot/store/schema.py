"""The tables. A change here needs a migration in `migrations/versions`."""

import sqlalchemy as sa

metadata = sa.MetaData()

encounters = sa.Table(
    "encounters",
    metadata,
    sa.Column("id", sa.String(16), primary_key=True),
    sa.Column("channel", sa.String(32), nullable=False),
    # The channel's first encounter is 1. It is unique, so one of two simultaneous starts fails.
    sa.Column("number", sa.Integer, nullable=False),
    sa.Column("guild", sa.BigInteger, nullable=False, index=True),
    # Rises with every write. A write that did not start from the latest version is done again.
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("head", sa.Integer, nullable=False),
    sa.Column("seed", sa.String(64), nullable=False),
    sa.Column("dice_used", sa.Integer, nullable=False),
    sa.Column("seating", sa.Text, nullable=False),
    sa.Column("wake_at", sa.Double, index=True),
    # The bytes of this row, its journal and its blobs.
    sa.Column("size", sa.BigInteger, nullable=False, server_default="0"),
    # The rule system. It never changes, and is null only if the first state cannot be read.
    sa.Column("system", sa.String(32)),
    sa.UniqueConstraint("channel", "number"),
)


def _encounter_key() -> sa.Column[str]:
    key = sa.ForeignKey("encounters.id", ondelete="CASCADE")
    return sa.Column("encounter", sa.String(16), key, primary_key=True)


journal = sa.Table(
    "journal",
    metadata,
    _encounter_key(),
    sa.Column("sequence", sa.Integer, primary_key=True),
    sa.Column("interaction", sa.String(32), unique=True),
    # The sender's name at the time, so that `/forget-me` can erase their earlier names too.
    sa.Column("sender", sa.Text),
    sa.Column("entry", sa.Text, nullable=False),
    # Empty if the entry changed nothing. `state_at` is then the earlier entry that has the state.
    sa.Column("state", sa.LargeBinary, nullable=False),
    sa.Column("state_at", sa.Integer),
)

members = sa.Table(
    "members",
    metadata,
    _encounter_key(),
    sa.Column("seat", sa.String(64), primary_key=True, index=True),
)

# Pictures and large sets of walls, kept once for each encounter that uses them.
blobs = sa.Table(
    "blobs",
    metadata,
    _encounter_key(),
    sa.Column("hash", sa.String(64), primary_key=True),
    sa.Column("size", sa.Integer, nullable=False),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

# Characters and scenarios that people keep for later encounters on a server.
library = sa.Table(
    "library",
    metadata,
    sa.Column("guild", sa.BigInteger, primary_key=True),
    sa.Column("owner", sa.String(64), primary_key=True, index=True),
    sa.Column("kind", sa.String(32), primary_key=True),
    sa.Column("name", sa.String(100), primary_key=True),
    sa.Column("size", sa.Integer, nullable=False),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

# The bytes of each server's encounters and library.
storage = sa.Table(
    "storage",
    metadata,
    sa.Column("guild", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("size", sa.BigInteger, nullable=False),
)

outbox = sa.Table(
    "outbox",
    metadata,
    sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("channel", sa.String(32), nullable=False, index=True),
    sa.Column("guild", sa.BigInteger, nullable=False, index=True),
    sa.Column("post", sa.Text, nullable=False),
    sa.Column("claimed_until", sa.Double, nullable=False),
    sa.Column("retry_at", sa.Double, nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False),
    sqlite_autoincrement=True,
)

# Times in which a shard could take no commands. They do not count against a deadline.
outages = sa.Table(
    "outages",
    metadata,
    sa.Column("shard", sa.Integer, primary_key=True),
    sa.Column("shard_count", sa.Integer, primary_key=True),
    sa.Column("began", sa.Double, primary_key=True),
    sa.Column("ended", sa.Double, nullable=False, index=True),
)

departures = sa.Table(
    "departures",
    metadata,
    sa.Column("guild", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("left_at", sa.Double, nullable=False),
)

# Small facts by name: the commands last synced, each shard's heartbeat, a message being updated.
memos = sa.Table(
    "memos",
    metadata,
    sa.Column("name", sa.String(100), primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)
