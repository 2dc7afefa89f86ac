"""Copying a whole database to a SQLite file and back, while the bot goes on writing."""

from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from bot.store.database import Database
from bot.store.schema import encounters, library, metadata, outbox
from rules.refusals import Unreadable

ROWS_AT_A_TIME = 50


def back_up(url: str, target: Path) -> None:
    address = sa.make_url(url)
    if address.get_backend_name() == "sqlite" and not Path(address.database or "").is_file():
        raise Unreadable(f"There is no database at {address.database} to back up.")
    if target.exists():
        raise Unreadable(f"{target} already exists. Choose a new name.")
    # Under its real name only when whole, so that a failed backup is never mistaken for one.
    partial = target.with_name(f"{target.name}.partial")
    partial.unlink(missing_ok=True)
    with closing(Database(url)) as source, closing(Database(f"sqlite:///{partial}")) as copy:
        _copy(source, copy)
    partial.rename(target)


def restore_from(backup: Path, url: str) -> None:
    if not backup.is_file():
        raise Unreadable(f"There is no backup at {backup}.")
    with closing(Database(f"sqlite:///{backup}")) as source, closing(Database(url)) as target:
        if any(target.rows(table.select().limit(1)) for table in (encounters, library)):
            raise Unreadable("The database already has games in it. Restore into an empty one.")
        _copy(source, target)


def _copy(source: Database, target: Database) -> None:
    with source.snapshot() as reading, target.writing() as writing:
        for table in metadata.sorted_tables:
            writing.execute(table.delete())
            # The target numbers waiting posts itself, so that its own next number is right.
            columns = [column for column in table.columns if column is not outbox.c.id]
            query = sa.select(*columns).order_by(*table.primary_key)
            found = reading.execute(query.execution_options(yield_per=ROWS_AT_A_TIME))
            for rows in found.mappings().partitions():
                writing.execute(table.insert(), [dict(row) for row in rows])
