"""Opening the database, and bringing it up to date."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError

from bot.store.schema import memos
from rules.refusals import Unreadable

MIGRATION_LOCK = 0x67726964
BUSY_MILLISECONDS = 30_000


class NewerDatabase(Exception):
    def __init__(self) -> None:
        super().__init__("This database is from a newer Gridmarshal. Upgrade to open it.")


class Database:
    # A last write for each of the current thread's transactions. Receipts use it.
    before_commit: ContextVar[Callable[[sa.Connection], None] | None] = ContextVar(
        "before_commit", default=None
    )

    def __init__(self, url: str | sa.URL) -> None:
        address = address_of(url)
        self.is_sqlite = address.get_backend_name() == "sqlite"
        if self.is_sqlite:
            file = Path(address.database or "")
            file.parent.mkdir(parents=True, exist_ok=True)
            if not file.exists():
                # It holds dice seeds and hidden pieces, so only its owner may read it.
                file.touch(0o600)
        try:
            # Parameters hold seeds and hidden pieces, which must not reach a log through an error.
            self.engine = sa.create_engine(
                address, hide_parameters=True, pool_pre_ping=not self.is_sqlite
            )
        except ImportError:
            raise Unreadable("For PostgreSQL, install with the `postgres` extra.") from None
        # SQLite makes a second writer sleep and try again. Waiting on a lock is quicker.
        self._one_writer = threading.Lock() if self.is_sqlite else nullcontext()
        if self.is_sqlite:
            sa.event.listen(self.engine, "connect", _configure_sqlite)
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """One transaction, which is on disk when the block ends."""
        with self._one_writer, self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            if last_write := self.before_commit.get():
                last_write(connection)

    def rows(self, query: sa.Executable, **parameters: object) -> list[sa.Row[Any]]:
        with self.engine.connect() as connection:
            return list(connection.execute(query, parameters))

    def value(self, query: sa.Executable, **parameters: object) -> Any:
        """The first column of the first row, or None."""
        with self.engine.connect() as connection:
            return connection.scalar(query, parameters)

    def recall(self, name: str) -> str | None:
        value: str | None = self.value(sa.select(memos.c.value).where(memos.c.name == name))
        return value

    def remember(self, name: str, value: str) -> None:
        with self.writing() as connection:
            set_memo(connection, name, value)

    @contextmanager
    def snapshot(self) -> Iterator[sa.Connection]:
        """Reads that all see the database as it was at one moment."""
        with self.engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    def wipe_log(self) -> None:
        """SQLite's log keeps old copies of deleted rows until it is emptied.

        Emptying it blocks writers, so give up after a second if a backup or other read is running.
        """
        if self.is_sqlite:
            with self._one_writer, self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA busy_timeout = 1000")
                try:
                    connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
                finally:
                    connection.exec_driver_sql(f"PRAGMA busy_timeout = {BUSY_MILLISECONDS}")

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", "bot.store:migrations")
        known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
        with self.writing() as connection:
            if not self.is_sqlite:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            present = MigrationContext.configure(connection).get_current_revision()
            if present is not None and present not in known:
                raise NewerDatabase
            config.attributes["connection"] = connection
            command.upgrade(config, "head")


def address_of(url: str | sa.URL) -> sa.URL:
    with suppress(ArgumentError, ValueError):
        address = sa.make_url(url)
        if address.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
            return address.set(drivername="postgresql+psycopg")
        if address.get_backend_name() == "sqlite" and address.database not in (
            None,
            "",
            ":memory:",
        ):
            return address
    # Do not quote the URL, which may hold a password.
    raise Unreadable("The database must be sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME.")


def put(
    connection: sa.Connection,
    table: sa.Table,
    row: Mapping[str, object],
    update: Sequence[str] = (),
) -> None:
    """Inserts or replaces in one step, so that two writers cannot both find the row missing.

    With `update`, only those columns of an existing row are replaced.
    """
    new = {column: row[column] for column in update or row}
    dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
    inserting = dialect.insert(table).values(row)
    connection.execute(inserting.on_conflict_do_update(index_elements=table.primary_key, set_=new))


def set_memo(connection: sa.Connection, name: str, value: str | None) -> None:
    if value is None:
        connection.execute(memos.delete().where(memos.c.name == name))
    else:
        put(connection, memos, {"name": name, "value": value})


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None
    for setting in (
        f"busy_timeout = {BUSY_MILLISECONDS}",
        "journal_mode = WAL",
        "journal_size_limit = 16777216",
        "synchronous = FULL",
        "foreign_keys = ON",
        "secure_delete = ON",
    ):
        connection.execute(f"PRAGMA {setting}")
