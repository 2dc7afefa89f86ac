"""Reading encounters, and the one transaction that writes a command."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from bot.store.database import Database
from bot.store.outbox import enqueue
from bot.store.records import Entry, Record, Seating
from bot.store.schema import blobs, encounters, journal, members
from bot.store.snapshots import pack, unpack
from rules.state.position import AnyState

ENTRIES_AT_A_TIME = 200


class Conflict(Exception):
    """Someone else wrote first. Nothing was written; read again and start over."""


@dataclass
class Change:
    record: Record
    entries: Sequence[tuple[Entry, AnyState]] = ()
    posts: Sequence[str] = ()
    blobs: Mapping[str, bytes] = field(default_factory=dict)
    newcomers: Sequence[str] = ()
    interaction: str | None = None


class Encounters:
    def __init__(self, database: Database) -> None:
        self._database = database

    def latest(self, channel: str) -> Record | None:
        query = encounters.select().where(encounters.c.channel == channel)
        return self._record(query.order_by(encounters.c.number.desc()).limit(1))

    def joined_by(self, seat: str) -> list[Record]:
        query = encounters.select().join(members).where(members.c.seat == seat)
        return list(map(record_from, self._database.rows(query)))

    def _record(self, query: sa.Executable) -> Record | None:
        return next(map(record_from, self._database.rows(query)), None)

    def entry(self, encounter: str, sequence: int) -> Entry:
        return Entry.model_validate_json(self._column(journal.c.entry, encounter, sequence))

    def state(self, encounter: str, sequence: int) -> AnyState:
        snapshot = self._column(journal.c.state, encounter, sequence)
        assert isinstance(snapshot, bytes)
        return unpack(snapshot, partial(self.blob, encounter))

    def _column(
        self, column: sa.ColumnElement[object], encounter: str, sequence: int
    ) -> str | bytes:
        where = journal.c.encounter == encounter, journal.c.sequence == sequence
        value: str | bytes | None = self._database.value(sa.select(column).where(*where))
        if value is None:
            raise Conflict
        return value

    def entries(self, encounter: str, after: int = 0) -> Iterator[Entry]:
        query = sa.select(journal.c.entry).where(journal.c.encounter == encounter)
        query = query.order_by(journal.c.sequence).limit(ENTRIES_AT_A_TIME)
        while rows := self._database.rows(query.where(journal.c.sequence > after)):
            for row in rows:
                entry = Entry.model_validate_json(row.entry)
                after = entry.sequence
                yield entry

    def handled(self, interaction: str) -> bool:
        query = sa.select(journal.c.sequence).where(journal.c.interaction == interaction)
        return self._database.value(query) is not None

    def blob(self, encounter: str, name: str) -> bytes:
        where = blobs.c.encounter == encounter, blobs.c.hash == name
        data: bytes | None = self._database.value(sa.select(blobs.c.data).where(*where))
        if data is None:
            raise KeyError(name)
        return data

    def due(self, now: float) -> list[tuple[str, int]]:
        """The channel and server of each encounter with a deadline or reminder due."""
        query = sa.select(encounters.c.channel, encounters.c.guild).where(
            encounters.c.wake_at <= now
        )
        return [(row.channel, row.guild) for row in self._database.rows(query)]

    def next_wake(self, channel: str) -> float | None:
        query = sa.select(sa.func.min(encounters.c.wake_at)).where(encounters.c.channel == channel)
        wake_at: float | None = self._database.value(query)
        return wake_at

    def commit(self, change: Change) -> None:
        """Writes the entries, deadlines and posts in one transaction."""
        record, new_blobs = change.record, dict(change.blobs)
        rows: list[dict[str, object]] = []
        for entry, state in change.entries:
            snapshot, walls = pack(state)
            new_blobs |= walls
            rows.append(
                {
                    "encounter": record.id,
                    "sequence": entry.sequence,
                    "interaction": None if rows else change.interaction,
                    "sender": record.seating.names.get(entry.seat or ""),
                    "entry": entry.model_dump_json(exclude_defaults=True),
                    "state": snapshot,
                }
            )
        try:
            with self._database.writing() as connection:
                save_record(connection, record)
                if rows:
                    connection.execute(journal.insert(), rows)
                for seat in change.newcomers:
                    connection.execute(members.insert().values(encounter=record.id, seat=seat))
                _save_blobs(connection, record.id, new_blobs)
                enqueue(connection, record.channel, record.guild, change.posts)
        except IntegrityError as clash:
            raise Conflict from clash


def record_from(row: sa.Row[Any]) -> Record:
    values = {column.name: getattr(row, column.name) for column in fields(Record)}
    values["seating"] = Seating.model_validate_json(row.seating)
    return Record(**values)


def save_record(connection: sa.Connection, record: Record) -> None:
    wakes = (deadline.remind_at or deadline.due for deadline in record.seating.deadlines)
    values = vars(record) | {
        "version": record.version + 1,
        "seating": record.seating.model_dump_json(exclude_defaults=True),
        "wake_at": min(wakes, default=None),
    }
    if not record.version:
        connection.execute(encounters.insert(), values)
        return
    unchanged = encounters.c.id == record.id, encounters.c.version == record.version
    if not connection.execute(encounters.update().where(*unchanged), values).rowcount:
        raise Conflict


def _save_blobs(connection: sa.Connection, encounter: str, new: Mapping[str, bytes]) -> None:
    for name, data in new.items():
        where = blobs.c.encounter == encounter, blobs.c.hash == name
        if connection.scalar(sa.select(blobs.c.size).where(*where)) is None:
            values = {"encounter": encounter, "hash": name, "size": len(data), "data": data}
            connection.execute(blobs.insert(), values)
