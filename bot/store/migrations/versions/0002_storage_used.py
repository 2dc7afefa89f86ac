"""Count what each encounter and server stores, and let an entry share an earlier one's state."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ROW_BYTES = 100


def upgrade() -> None:
    op.add_column("journal", sa.Column("state_at", sa.Integer(), nullable=True))
    op.add_column(
        "encounters", sa.Column("size", sa.BigInteger(), nullable=False, server_default="0")
    )
    op.create_table(
        "storage",
        sa.Column("guild", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("guild"),
    )
    op.create_index(op.f("ix_outbox_guild"), "outbox", ["guild"], unique=False)
    on_sqlite = op.get_bind().dialect.name == "sqlite"
    bytes_in = ("length(CAST({} AS BLOB))" if on_sqlite else "octet_length({})").format
    op.execute(
        f"""
        UPDATE encounters SET size = {ROW_BYTES} + {bytes_in("seating")}
        + (SELECT coalesce(sum({ROW_BYTES} + {bytes_in("entry")} + length(state)), 0)
           FROM journal WHERE encounter = encounters.id)
        + (SELECT coalesce(sum({ROW_BYTES} + blobs.size), 0)
           FROM blobs WHERE encounter = encounters.id)
        """
    )
    op.execute(
        f"""
        INSERT INTO storage (guild, size)
        SELECT guild, sum(size) FROM (
            SELECT guild, size FROM encounters
            UNION ALL SELECT guild, {ROW_BYTES} + size FROM library
        ) AS stored GROUP BY guild
        """
    )
