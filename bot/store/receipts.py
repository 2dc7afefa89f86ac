"""Receipts, which show whether a job had written anything when its process was killed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import sqlalchemy as sa

from bot.store.database import Database, put, set_memo
from bot.store.schema import memos


@dataclass
class Receipt:
    """Each worker keeps only its latest. It is `issued` once the job begins to commit."""

    worker: str
    job: str
    issued: bool = False

    @property
    def memo(self) -> str:
        return f"receipt {self.worker}"

    def write(self, connection: sa.Connection) -> None:
        self.issued = True
        set_memo(connection, self.memo, self.job)


class Receipts:
    def __init__(self, database: Database) -> None:
        self._database = database

    @contextmanager
    def issuing(self, receipt: Receipt | None) -> Iterator[None]:
        """Stores the receipt in each transaction that this thread commits. None stores none."""
        earlier = self._database.before_commit.set(receipt.write if receipt else None)
        try:
            yield
        finally:
            self._database.before_commit.reset(earlier)

    def is_stored(self, receipt: Receipt) -> bool:
        return self._database.recall(receipt.memo) == receipt.job

    def settle(self, receipt: Receipt) -> bool:
        """Whether a dead worker's job had committed.

        PostgreSQL may still be finishing that commit. Writing to the same row waits for it.
        """
        with self._database.writing() as connection:
            put(connection, memos, {"name": receipt.memo, "value": ""}, update=["name"])
            stored = connection.scalar(sa.select(memos.c.value).where(memos.c.name == receipt.memo))
        return bool(stored == receipt.job)
