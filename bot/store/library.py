"""Characters and scenarios that people keep on a server."""

from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple

import sqlalchemy as sa

from bot.store.database import Database
from bot.store.quota import ROW_BYTES, add_to_server
from bot.store.schema import library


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
            _replace_item(connection, shelf, name, data)

    def keep_scenario(
        self, shelf: Shelf, name: str, data: bytes | None, players: Mapping[str, bytes]
    ) -> None:
        """Who plays what is kept on each player's own shelf, so that erasing a person finds it."""
        kind = players_kind(shelf.owner)
        with self._database.writing() as connection:
            _replace_item(connection, shelf, name, data)
            remove_items(connection, shelf.guild, library.c.kind == kind, library.c.name == name)
            for seat, played in players.items():
                _replace_item(connection, Shelf(shelf.guild, seat, kind), name, played)

    def players_of(self, shelf: Shelf, name: str) -> dict[str, bytes]:
        query = sa.select(library.c.owner, library.c.data).where(
            library.c.guild == shelf.guild,
            library.c.kind == players_kind(shelf.owner),
            library.c.name == name,
        )
        return {row.owner: row.data for row in self._database.rows(query)}


def players_kind(gm: str) -> str:
    """The kind of the items that say who plays in this GM's saved scenarios."""
    return f"player {sha256(gm.encode()).hexdigest()[:24]}"


def _replace_item(connection: sa.Connection, shelf: Shelf, name: str, data: bytes | None) -> None:
    remove_items(connection, shelf.guild, _on(shelf), library.c.name == name)
    if data is not None:
        row = shelf._asdict() | {"name": name, "size": len(data), "data": data}
        connection.execute(library.insert(), row)
        add_to_server(connection, shelf.guild, ROW_BYTES + len(data))


def remove_items(connection: sa.Connection, guild: int, *which: sa.ColumnElement[bool]) -> None:
    # Lock the server's total first, so that writers to its library take turns.
    add_to_server(connection, guild, 0)
    deleting = library.delete().where(library.c.guild == guild, *which)
    sizes = connection.scalars(deleting.returning(library.c.size)).all()
    add_to_server(connection, guild, -sum(ROW_BYTES + size for size in sizes))


def _on(shelf: Shelf) -> sa.ColumnElement[bool]:
    return sa.and_(*(library.c[column] == value for column, value in shelf._asdict().items()))
