"""Copying a whole database to a SQLite file and back, while the bot goes on writing."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from bot.store.database import Database, address_of
from bot.store.schema import encounters, library, metadata, outbox
from rules.refusals import Unreadable

ROWS_AT_A_TIME = 20


def back_up(url: str, target: Path) -> None:
    address = address_of(url)
    if address.get_backend_name() == "sqlite" and not Path(address.database or "").is_file():
        raise Unreadable(f"There is no database at {address.database} to back up.")
    if target.exists():
        raise Unreadable(f"{target} already exists. Choose a new name.")
    target.parent.mkdir(parents=True, exist_ok=True)
    # Rename the file only when it is complete, so that a failed backup cannot pass for a good one.
    with TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
        partial = Path(scratch) / "backup.db"
        with closing(Database(url)) as source, closing(_open(partial)) as copy:
            _copy(source, copy)
        with closing(sqlite3.connect(partial)) as connection:
            # With no write-ahead log, the backup is one file, readable on a read-only disk.
            connection.execute("PRAGMA journal_mode = DELETE")
        partial.rename(target)


def restore_from(backup: Path, url: str) -> None:
    if not backup.is_file():
        raise Unreadable(f"There is no backup at {backup}.")
    with TemporaryDirectory() as scratch:
        # Opening an older database upgrades it, and a backup must stay as it is.
        working = _working_copy(backup, Path(scratch) / "backup.db")
        with closing(_open(working)) as source, closing(Database(url)) as target:
            if any(target.rows(table.select().limit(1)) for table in (encounters, library)):
                raise Unreadable("The database already has games in it. Restore into an empty one.")
            _copy(source, target)


def _open(file: Path) -> Database:
    return Database(sa.URL.create("sqlite", database=str(file)))


def _working_copy(backup: Path, file: Path) -> Path:
    read_only = f"{backup.resolve().as_uri()}?mode=ro"
    with closing(sqlite3.connect(read_only, uri=True)) as source:
        try:
            source.execute("SELECT 1 FROM alembic_version, encounters LIMIT 1").fetchall()
            with closing(sqlite3.connect(file)) as copy:
                source.backup(copy)
        except sqlite3.DatabaseError:
            raise Unreadable(
                f"{backup} cannot be read as a backup. Check the file, and the free disk space."
            ) from None
    return file


def _copy(source: Database, target: Database) -> None:
    with source.snapshot() as reading, target.writing() as writing:
        for table in metadata.sorted_tables:
            writing.execute(table.delete())
            # Let the target assign the outbox's ids, so that its id counter stays right.
            columns = [column for column in table.columns if column is not outbox.c.id]
            query = sa.select(*columns).order_by(*table.primary_key)
            found = reading.execute(query.execution_options(yield_per=ROWS_AT_A_TIME))
            for rows in found.mappings().partitions():
                writing.execute(table.insert(), [dict(row) for row in rows])
