"""Record each encounter's rule system, which decides the slash commands that its server sees."""

import json
import zlib

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

FIRST_STATE = sa.text("SELECT state FROM journal WHERE encounter = :id AND sequence = 1")
SET_SYSTEM = sa.text("UPDATE encounters SET system = :system WHERE id = :id")


def upgrade() -> None:
    op.add_column("encounters", sa.Column("system", sa.String(32), nullable=True))
    connection = op.get_bind()
    for encounter in connection.scalars(sa.text("SELECT id FROM encounters")).all():
        snapshot = connection.scalar(FIRST_STATE, {"id": encounter}) or b""
        try:
            system = json.loads(zlib.decompress(snapshot))["state"]["system"]
        except (zlib.error, ValueError, KeyError):
            # One damaged encounter must not keep the others from opening.
            continue
        connection.execute(SET_SYSTEM, {"id": encounter, "system": system})
