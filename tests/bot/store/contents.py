"""Everything that a database holds."""

import zlib
from pathlib import Path

from bot.store.quota import ROW_BYTES
from bot.store.schema import blobs, encounters, journal, library, metadata, outbox


def rows_of(database):
    """Without the outbox's own numbering, which a copy does afresh."""
    found = {}
    for table in metadata.sorted_tables:
        rows = database.rows(table.select().order_by(*table.primary_key))
        found[table.name] = [tuple(row[table is outbox :]) for row in rows]
    return found


def readable(database):
    """Every row, with the states unpacked, and for SQLite the bytes of its files as well."""
    states = [zlib.decompress(row.state) for row in database.rows(journal.select()) if row.state]
    file = Path(database.engine.url.database)
    files = file.parent.glob(f"{file.name}*") if database.is_sqlite else ()
    raw = [found.read_bytes() for found in files if not found.name.endswith("-shm")]
    return b"\n".join([repr(rows_of(database)).encode(), *states, *raw])


def recount(database):
    """The bytes of every server's encounters and library, counted from the rows themselves."""
    contents = [row.seating.encode() for row in database.rows(encounters.select())]
    contents += (row.entry.encode() + row.state for row in database.rows(journal.select()))
    contents += (row.data for table in (blobs, library) for row in database.rows(table.select()))
    return sum(ROW_BYTES + len(content) for content in contents)
