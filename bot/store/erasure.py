"""Deleting data: a channel's, a person's, or that of a server which the bot has left."""

import time

import sqlalchemy as sa

from bot.store.anonymiser import Anonymiser
from bot.store.database import Database, put, set_memo
from bot.store.encounters import record_from, save_record
from bot.store.records import Seating
from bot.store.schema import blobs, departures, encounters, journal, library, members, outbox

ENTRIES_AT_A_TIME = 50
PAUSE_SECONDS = 0.02


def updated_message_memo(channel: str) -> str:
    return f"message {channel}"


class Erasure:
    def __init__(self, database: Database) -> None:
        self._database = database

    def forget_channel(self, channel: str) -> None:
        with self._database.writing() as connection:
            _forget_channel(connection, channel)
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
        stored = sa.union(*(sa.select(table.c.guild) for table in (encounters, library, outbox)))
        left = {row.guild: row.left_at for row in self._database.rows(departures.select())}
        return {row.guild: None for row in self._database.rows(stored)} | left

    def forget_guild(self, guild: int) -> None:
        with self._database.writing() as connection:
            channels = sa.select(encounters.c.channel).where(encounters.c.guild == guild).distinct()
            for channel in connection.scalars(channels).all():
                _forget_channel(connection, channel)
            for table in (library, outbox, departures):
                connection.execute(table.delete().where(table.c.guild == guild))
        self._database.wipe_log()

    def forget_person(self, seat: str) -> int:
        """Removes their id, name, token art and library. Returns how many encounters had them.

        The fights stay for the others at the table, and the GM takes over the person's pieces.
        """
        joined = self._database.rows(sa.select(members.c.encounter).where(members.c.seat == seat))
        for row in joined:
            self._erase_from(row.encounter, seat)
        with self._database.writing() as connection:
            connection.execute(library.delete().where(library.c.owner == seat))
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
                _rewrite_entries(connection, encounter, done, anonymiser)
                done += ENTRIES_AT_A_TIME
                if done >= record.head:
                    _unseat(record.seating, seat)
                    save_record(connection, record)
                    _remove_traces(connection, encounter, record.channel, anonymiser)
                    return
            # Locks are not fair, so pause to let other writers take this one.
            time.sleep(PAUSE_SECONDS)


def _forget_channel(connection: sa.Connection, channel: str) -> None:
    connection.execute(encounters.delete().where(encounters.c.channel == channel))
    connection.execute(outbox.delete().where(outbox.c.channel == channel))
    set_memo(connection, updated_message_memo(channel), None)


def _rewrite_entries(
    connection: sa.Connection, encounter: str, after: int, anonymiser: Anonymiser
) -> None:
    own = journal.c.encounter == encounter
    query = journal.select().where(own, journal.c.sequence > after).order_by(journal.c.sequence)
    for row in connection.execute(query.limit(ENTRIES_AT_A_TIME)).all():
        values = anonymiser.journal_row(row.sender, row.entry, row.state)
        connection.execute(journal.update().where(own, journal.c.sequence == row.sequence), values)


def _unseat(seating: Seating, seat: str) -> None:
    seating.names.pop(seat, None)
    seating.last_posts.pop(seat, None)
    seating.gms = [gm for gm in seating.gms if gm != seat]
    seating.away = [away for away in seating.away if away != seat]
    seating.deadlines = [deadline for deadline in seating.deadlines if deadline.seat != seat]
    seating.queued = [queued for queued in seating.queued if queued.seat != seat]
    seating.refused = None


def _remove_traces(
    connection: sa.Connection, encounter: str, channel: str, anonymiser: Anonymiser
) -> None:
    for row in connection.execute(outbox.select().where(outbox.c.channel == channel)).all():
        rewriting = outbox.update().where(outbox.c.id == row.id)
        connection.execute(rewriting, {"post": anonymiser.post(row.post)})
    set_memo(connection, updated_message_memo(channel), None)
    art = blobs.c.encounter == encounter, blobs.c.hash.in_(anonymiser.art)
    connection.execute(blobs.delete().where(*art))
    membership = members.c.encounter == encounter, members.c.seat == anonymiser.seat
    connection.execute(members.delete().where(*membership))
