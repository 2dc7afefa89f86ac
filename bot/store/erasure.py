"""Deleting data: a channel's, a person's, or that of a server which the bot has left."""

import json
import time
from collections import Counter
from collections.abc import Collection

import sqlalchemy as sa

from bot.store.anonymiser import Anonymiser
from bot.store.database import Database, put, set_memo
from bot.store.encounters import record_from, save_record
from bot.store.library import players_kind, remove_items
from bot.store.quota import ROW_BYTES, add_to_encounter, add_to_server, entry_bytes
from bot.store.records import Seating
from bot.store.schema import (
    blobs,
    departures,
    encounters,
    journal,
    library,
    members,
    outbox,
    storage,
)
from bot.store.slash_commands import server_memo

ENTRIES_AT_A_TIME = 50
PAUSE_SECONDS = 0.02


def updated_message_memo(channel: str) -> str:
    return f"message {channel}"


class Erasure:
    def __init__(self, database: Database) -> None:
        self._database = database

    def forget_channel(self, channel: str) -> None:
        with self._database.writing() as connection:
            _delete_encounters(connection, encounters.c.channel == channel)
            connection.execute(outbox.delete().where(outbox.c.channel == channel))
            set_memo(connection, updated_message_memo(channel), None)
        self._database.wipe_log()

    def forget_encounters(self, channel: str, ids: Collection[str]) -> None:
        """Deletes some of a channel's encounters, and their posts that are still waiting."""
        with self._database.writing() as connection:
            _delete_encounters(connection, encounters.c.id.in_(ids))
            for row in connection.execute(outbox.select().where(outbox.c.channel == channel)).all():
                if json.loads(row.post).get("encounter") in ids:
                    connection.execute(outbox.delete().where(outbox.c.id == row.id))
            set_memo(connection, updated_message_memo(channel), None)
        self._database.wipe_log()

    def note_presence(self, guild: int, left_at: float | None) -> None:
        """Records when the bot left a server. None means that it is in the server again."""
        with self._database.writing() as connection:
            if left_at is None:
                connection.execute(departures.delete().where(departures.c.guild == guild))
            else:
                put(connection, departures, {"guild": guild, "left_at": left_at})

    def guilds(self) -> dict[int, float | None]:
        """Each server with anything stored, and when the bot left it, if it has."""
        stored = sa.union(*(sa.select(table.c.guild) for table in (encounters, storage, outbox)))
        left = {row.guild: row.left_at for row in self._database.rows(departures.select())}
        return {row.guild: None for row in self._database.rows(stored)} | left

    def forget_guild(self, guild: int) -> None:
        with self._database.writing() as connection:
            channels = sa.select(encounters.c.channel).where(encounters.c.guild == guild).distinct()
            for channel in connection.scalars(channels).all():
                set_memo(connection, updated_message_memo(channel), None)
            set_memo(connection, server_memo(guild), None)
            for table in (encounters, storage, library, outbox, departures):
                connection.execute(table.delete().where(table.c.guild == guild))
        self._database.wipe_log()

    def forget_person(self, seat: str) -> int:
        """Removes their id, name, token art and library. Returns how many encounters had them.

        The fights stay for the others at the table, and the GM takes over the person's pieces.
        """
        joined = self._database.rows(sa.select(members.c.encounter).where(members.c.seat == seat))
        for row in joined:
            self._erase_from(row.encounter, seat)
        theirs = sa.or_(library.c.owner == seat, library.c.kind == players_kind(seat))
        for row in self._database.rows(sa.select(library.c.guild).where(theirs).distinct()):
            with self._database.writing() as connection:
                remove_items(connection, row.guild, theirs)
        self._database.wipe_log()
        return len(joined)

    def _erase_from(self, encounter: str, seat: str) -> None:
        """Rewrites a few entries in each transaction, so that other games are not held up.

        The seat is removed last, so an interrupted erasure can be finished by running it again.
        """
        anonymiser, done = Anonymiser(seat), 0
        locking = encounters.select().where(encounters.c.id == encounter).with_for_update()
        while True:
            with self._database.writing() as connection:
                row = connection.execute(locking).one_or_none()
                if row is None:
                    return
                record = record_from(row)
                anonymiser.known_as(record.seating.names.get(seat))
                growth = _rewrite_entries(connection, encounter, done, anonymiser)
                done += ENTRIES_AT_A_TIME
                if done >= record.head:
                    _unseat(record.seating, seat)
                    growth += save_record(connection, record)
                    growth -= _remove_traces(connection, encounter, record.channel, anonymiser)
                add_to_encounter(connection, encounter, record.guild, growth)
            if done >= record.head:
                return
            # Locks are not fair, so pause to let other writers take this one.
            time.sleep(PAUSE_SECONDS)


def _delete_encounters(connection: sa.Connection, which: sa.ColumnElement[bool]) -> None:
    freed = Counter[int]()
    deleting = encounters.delete().where(which).returning(encounters.c.guild, encounters.c.size)
    for guild, size in connection.execute(deleting).all():
        freed[guild] += size
    for guild, size in freed.items():
        add_to_server(connection, guild, -size)


def _rewrite_entries(
    connection: sa.Connection, encounter: str, after: int, anonymiser: Anonymiser
) -> int:
    """Returns how many bytes larger they are."""
    own, growth = journal.c.encounter == encounter, 0
    query = journal.select().where(own, journal.c.sequence > after).order_by(journal.c.sequence)
    for row in connection.execute(query.limit(ENTRIES_AT_A_TIME)).all():
        values = anonymiser.journal_row(row.sender, row.entry, row.state)
        connection.execute(journal.update().where(own, journal.c.sequence == row.sequence), values)
        growth += entry_bytes(values["entry"], values["state"]) - entry_bytes(row.entry, row.state)
    return growth


def _unseat(seating: Seating, seat: str) -> None:
    seating.names.pop(seat, None)
    seating.last_posts.pop(seat, None)
    seating.gms = [gm for gm in seating.gms if gm != seat]
    seating.drop_arrangements(seat)


def _remove_traces(
    connection: sa.Connection, encounter: str, channel: str, anonymiser: Anonymiser
) -> int:
    """Returns the bytes of token art deleted."""
    for row in connection.execute(outbox.select().where(outbox.c.channel == channel)).all():
        rewriting = outbox.update().where(outbox.c.id == row.id)
        connection.execute(rewriting, {"post": anonymiser.post(row.post)})
    set_memo(connection, updated_message_memo(channel), None)
    art = blobs.c.encounter == encounter, blobs.c.hash.in_(anonymiser.art)
    sizes = connection.scalars(blobs.delete().where(*art).returning(blobs.c.size)).all()
    membership = members.c.encounter == encounter, members.c.seat == anonymiser.seat
    connection.execute(members.delete().where(*membership))
    return sum(ROW_BYTES + size for size in sizes)
