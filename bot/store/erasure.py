"""Deleting data: a channel's, a person's, or that of a server which the bot has left."""

import re
import zlib
from collections.abc import Callable
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json, to_json

from bot.store.database import Database
from bot.store.records import Seating
from bot.store.schema import blobs, departures, encounters, journal, library, members, memos, outbox

FORGOTTEN = "a former player"


def updated_message_memo(channel: str) -> str:
    return f"message {channel}"


class Erasure:
    def __init__(self, database: Database) -> None:
        self._database = database

    def forget_channel(self, channel: str) -> None:
        with self._database.writing() as connection:
            _forget_channel(connection, channel)

    def note_presence(self, guild: int, left_at: float | None) -> None:
        """The bot has left a server or, with no time, is in it."""
        with self._database.writing() as connection:
            connection.execute(departures.delete().where(departures.c.guild == guild))
            if left_at is not None:
                connection.execute(departures.insert().values(guild=guild, left_at=left_at))

    def guilds(self) -> dict[int, float | None]:
        """Each server with anything stored, and when the bot left it, if it has."""
        stored = sa.union(sa.select(encounters.c.guild), sa.select(library.c.guild))
        left = {row.guild: row.left_at for row in self._database.rows(departures.select())}
        return {row.guild: None for row in self._database.rows(stored)} | left

    def forget_guild(self, guild: int) -> None:
        with self._database.writing() as connection:
            channels = sa.select(encounters.c.channel).where(encounters.c.guild == guild).distinct()
            for channel in connection.scalars(channels).all():
                _forget_channel(connection, channel)
            for table in (library, outbox, departures):
                connection.execute(table.delete().where(table.c.guild == guild))

    def forget_person(self, seat: str) -> int:
        """Removes their id, name, token art and library. Returns how many encounters had them.

        The fights stay for the others at the table, and the GM takes over the person's pieces.
        """
        joined = self._database.rows(sa.select(members.c.encounter).where(members.c.seat == seat))
        for row in joined:
            with self._database.writing() as connection:
                _strike_out(connection, row.encounter, seat)
        with self._database.writing() as connection:
            connection.execute(library.delete().where(library.c.owner == seat))
        return len(joined)


def _forget_channel(connection: sa.Connection, channel: str) -> None:
    connection.execute(encounters.delete().where(encounters.c.channel == channel))
    connection.execute(outbox.delete().where(outbox.c.channel == channel))
    connection.execute(memos.delete().where(memos.c.name == updated_message_memo(channel)))


def _strike_out(connection: sa.Connection, encounter: str, seat: str) -> None:
    this = encounters.c.id == encounter
    row = connection.execute(encounters.select().where(this).with_for_update()).one()
    seating = Seating.model_validate_json(row.seating)
    name = seating.names.pop(seat, "")
    seating.gms = [gm for gm in seating.gms if gm != seat]
    seating.away = [away for away in seating.away if away != seat]
    seating.deadlines = [deadline for deadline in seating.deadlines if deadline.seat != seat]
    seating.queued = [queued for queued in seating.queued if queued.seat != seat]
    seating.last_posts.pop(seat, None)
    seating.refused = None
    values = {"seating": seating.model_dump_json(), "version": row.version + 1}
    connection.execute(encounters.update().where(this), values)
    mentions = "|".join(rf"(?<!\w){re.escape(word)}(?!\w)" for word in (seat, name) if word)
    art: set[str] = set()

    def scrub(key: str, value: Any) -> Any:
        if isinstance(value, dict) and value.get("owner") == seat:
            art.add(value.get("art") or "")
            return value | {"owner": None, "art": None}
        if key == "seat" and value == seat:
            return None
        if key == "seats":
            return [other for other in value if other != seat]
        return re.sub(mentions, FORGOTTEN, value) if key in ("text", "command") else value

    _rewrite_journal(connection, encounter, scrub)
    for post in connection.execute(outbox.select().where(outbox.c.channel == row.channel)).all():
        scrubbed = to_json(_walk(from_json(post.post), scrub)).decode()
        connection.execute(outbox.update().where(outbox.c.id == post.id), {"post": scrubbed})
    connection.execute(memos.delete().where(memos.c.name == updated_message_memo(row.channel)))
    connection.execute(blobs.delete().where(blobs.c.encounter == encounter, blobs.c.hash.in_(art)))
    connection.execute(
        members.delete().where(members.c.encounter == encounter, members.c.seat == seat)
    )


def _rewrite_journal(
    connection: sa.Connection, encounter: str, scrub: Callable[[str, Any], Any]
) -> None:
    own = journal.c.encounter == encounter
    for sequence in connection.scalars(sa.select(journal.c.sequence).where(own)).all():
        where = own, journal.c.sequence == sequence
        row = connection.execute(journal.select().where(*where)).one()
        state = _walk(from_json(zlib.decompress(row.state)), scrub)
        values = {
            "entry": to_json(_walk(from_json(row.entry), scrub)).decode(),
            "state": zlib.compress(to_json(state)),
        }
        connection.execute(journal.update().where(*where), values)


def _walk(value: Any, scrub: Callable[[str, Any], Any], key: str = "") -> Any:
    if isinstance(value, dict):
        return scrub("", {name: _walk(inner, scrub, name) for name, inner in value.items()})
    if isinstance(value, list):
        value = [_walk(inner, scrub) for inner in value]
    return scrub(key, value)
