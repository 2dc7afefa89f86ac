"""Characters and scenarios that people keep on a server, and the space that a server uses."""

from typing import NamedTuple

import sqlalchemy as sa

from bot.store.database import Database, put
from bot.store.schema import blobs, encounters, library


class Shelf(NamedTuple):
    """One person's things of one kind, on one server."""

    guild: int
    owner: str
    kind: str


class Library:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self, shelf: Shelf) -> list[str]:
        query = sa.select(library.c.name).where(_on(shelf)).order_by(library.c.name)
        return [row.name for row in self._database.rows(query)]

    def fetch(self, shelf: Shelf, name: str) -> bytes | None:
        query = sa.select(library.c.data).where(_on(shelf), library.c.name == name)
        data: bytes | None = self._database.value(query)
        return data

    def keep(self, shelf: Shelf, name: str, data: bytes | None) -> None:
        """Saves the data under that name, replacing any old item. None deletes the item."""
        with self._database.writing() as connection:
            if data is None:
                connection.execute(library.delete().where(_on(shelf), library.c.name == name))
            else:
                row = shelf._asdict() | {"name": name, "size": len(data), "data": data}
                put(connection, library, row)

    def bytes_used(self, guild: int) -> int:
        """The size of a server's uploads and saved items. Journals are not counted."""
        kept = sa.select(sa.func.sum(library.c.size)).where(library.c.guild == guild)
        used = (
            sa.select(sa.func.sum(blobs.c.size)).join(encounters).where(encounters.c.guild == guild)
        )
        return sum(int(self._database.value(query) or 0) for query in (kept, used))


def _on(shelf: Shelf) -> sa.ColumnElement[bool]:
    return sa.and_(*(library.c[column] == value for column, value in shelf._asdict().items()))
