"""Reading encounters, and the one transaction that writes a command."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from bot.store.database import Database
from bot.store.outbox import enqueue
from bot.store.quota import ROW_BYTES, OverQuota, add_to_encounter, bytes_used, entry_bytes
from bot.store.records import Entry, Record, Seating
from bot.store.schema import blobs, encounters, journal, members
from bot.store.snapshots import pack, unpack
from rules.caching import MEGABYTE
from rules.refusals import Illegal
from rules.state.position import AnyState

ENTRIES_AT_A_TIME = 200
LARGEST_WRITE = 16 * MEGABYTE

# Every command runs these. Building a query takes longer than running it, so they are built once.
_LATEST = (
    encounters.select()
    .where(encounters.c.channel == sa.bindparam("channel"))
    .order_by(encounters.c.number.desc())
    .limit(1)
)
_IN_ENCOUNTER = journal.c.encounter == sa.bindparam("encounter")
_AT_SEQUENCE = journal.c.sequence == sa.bindparam("sequence")
_ENTRY = sa.select(journal.c.entry).where(_IN_ENCOUNTER, _AT_SEQUENCE)
_STATE_AT = sa.select(sa.func.coalesce(journal.c.state_at, journal.c.sequence)).where(
    _IN_ENCOUNTER, _AT_SEQUENCE
)
_STATE = sa.select(journal.c.state).where(
    _IN_ENCOUNTER, journal.c.sequence == _STATE_AT.correlate(None).scalar_subquery()
)
_THE_BLOB = blobs.c.encounter == sa.bindparam("encounter"), blobs.c.hash == sa.bindparam("hash")
_BLOB, _BLOB_SIZE = (sa.select(column).where(*_THE_BLOB) for column in (blobs.c.data, blobs.c.size))
_UNCHANGED = encounters.c.id == sa.bindparam("key"), encounters.c.version == sa.bindparam("read")
_SEATING = sa.select(encounters.c.seating).where(*_UNCHANGED)
_UPDATE = encounters.update().where(*_UNCHANGED)


class Conflict(Exception):
    """Someone else wrote first. Nothing was written; read again and start over."""


@dataclass
class Change:
    """An entry has no state if it left the state as it was.

    With a `ceiling`, the change may not grow the server's storage past that many bytes, nor write
    over `LARGEST_WRITE` of states.
    """

    record: Record
    entries: Sequence[tuple[Entry, AnyState | None]] = ()
    posts: Sequence[str] = ()
    blobs: Mapping[str, bytes] = field(default_factory=dict)
    newcomers: Sequence[str] = ()
    interaction: str | None = None
    ceiling: int | None = None


class Encounters:
    def __init__(self, database: Database) -> None:
        self._database = database

    def latest(self, channel: str) -> Record | None:
        return next(map(record_from, self._database.rows(_LATEST, channel=channel)), None)

    def in_channel(self, channel: str) -> list[Record]:
        """Oldest first."""
        query = encounters.select().where(encounters.c.channel == channel)
        return list(map(record_from, self._database.rows(query.order_by(encounters.c.number))))

    def joined_by(self, seat: str) -> list[Record]:
        query = encounters.select().join(members).where(members.c.seat == seat)
        return list(map(record_from, self._database.rows(query)))

    def entry(self, encounter: str, sequence: int) -> Entry:
        return Entry.model_validate_json(self._column(_ENTRY, encounter, sequence))

    def state(self, encounter: str, sequence: int) -> AnyState:
        snapshot = self._column(_STATE, encounter, sequence)
        assert isinstance(snapshot, bytes)
        return unpack(snapshot, partial(self.blob, encounter))

    def _column(self, query: sa.Executable, encounter: str, sequence: int) -> str | bytes:
        value: str | bytes | None = self._database.value(
            query, encounter=encounter, sequence=sequence
        )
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
        data: bytes | None = self._database.value(_BLOB, encounter=encounter, hash=name)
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
        record = change.record
        rows, walls = self._journal_rows(change)
        try:
            with self._database.writing() as connection:
                size = save_record(connection, record)
                if not record.version and change.entries and (first := change.entries[0][1]):
                    new = encounters.update().where(encounters.c.id == record.id)
                    connection.execute(new, {"system": first.system})
                if rows:
                    connection.execute(journal.insert(), rows)
                for seat in change.newcomers:
                    connection.execute(members.insert().values(encounter=record.id, seat=seat))
                size += sum(entry_bytes(row["entry"], row["state"]) for row in rows)
                size += _save_blobs(connection, record.id, {**change.blobs, **walls})
                add_to_encounter(connection, record.id, record.guild, size)
                ceiling = change.ceiling if size > 0 else None
                if ceiling is not None and bytes_used(connection, record.guild) > ceiling:
                    raise OverQuota
                enqueue(connection, record.channel, record.guild, change.posts)
        except IntegrityError as clash:
            raise Conflict from clash

    def _journal_rows(self, change: Change) -> tuple[list[dict[str, Any]], dict[str, bytes]]:
        """The rows, and the sets of walls that their states refer to."""
        record, state_at, written = change.record, None, 0
        rows: list[dict[str, Any]] = []
        walls: dict[str, bytes] = {}
        for entry, state in change.entries:
            if state is None:
                snapshot = b""
                state_at = state_at or self._database.value(
                    _STATE_AT, encounter=record.id, sequence=entry.sequence - 1
                )
            else:
                if change.ceiling is not None and written > LARGEST_WRITE:
                    raise Illegal(
                        f"That would store over {LARGEST_WRITE // MEGABYTE} MB at once. Send fewer "
                        "commands at a time."
                    )
                snapshot, its_walls = pack(state)
                walls |= its_walls
                state_at, written = entry.sequence, written + len(snapshot)
            rows.append(
                {
                    "encounter": record.id,
                    "sequence": entry.sequence,
                    "interaction": None if rows else change.interaction,
                    "sender": record.seating.names.get(entry.seat or ""),
                    "entry": entry.model_dump_json(exclude_defaults=True),
                    "state": snapshot,
                    "state_at": None if snapshot else state_at,
                }
            )
        return rows, walls


def record_from(row: sa.Row[Any]) -> Record:
    values = {column.name: getattr(row, column.name) for column in fields(Record)}
    values["seating"] = Seating.model_validate_json(row.seating)
    return Record(**values)


def save_record(connection: sa.Connection, record: Record) -> int:
    """Returns how many bytes larger its row is."""
    seating = record.seating.model_dump_json(exclude_defaults=True)
    values = vars(record) | {
        "version": record.version + 1,
        "seating": seating,
        "wake_at": record.seating.wake_at,
    }
    if not record.version:
        connection.execute(encounters.insert(), values)
        return ROW_BYTES + len(seating.encode())
    as_read = {"key": record.id, "read": record.version}
    before = connection.scalar(_SEATING, as_read)
    if not connection.execute(_UPDATE, values | as_read).rowcount:
        raise Conflict
    return len(seating.encode()) - len(before.encode())


def _save_blobs(connection: sa.Connection, encounter: str, new: Mapping[str, bytes]) -> int:
    """Returns the bytes of those that the encounter did not have."""
    added = 0
    for name, data in new.items():
        key = {"encounter": encounter, "hash": name}
        if connection.scalar(_BLOB_SIZE, key) is None:
            connection.execute(blobs.insert(), key | {"size": len(data), "data": data})
            added += ROW_BYTES + len(data)
    return added
