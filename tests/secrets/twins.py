"""Two tables with one seed, which a test gives different secrets and then compares."""

import sqlite3
from dataclasses import fields, is_dataclass, replace
from unittest import mock

from pydantic import BaseModel

from tests.bot.desk import Desk

# Secret pieces use up seeded dice, so both tables are given the same faces. Every die has a 2.
FACES = (2,) * 200


class Twin(Desk):
    """`database` is a second connection to its file, for copying it."""

    def __init__(self, file):
        super().__init__(f"sqlite:///{file}")
        self.database, self._drained_at = sqlite3.connect(file), None
        self.database.execute("PRAGMA synchronous = OFF")

    def drain(self):
        """Most probes write nothing, and then the outbox need not be asked for posts."""
        posts = super().drain() if self._version() != self._drained_at else []
        self._drained_at = self._version()
        return posts

    def _version(self):
        return self.database.execute("PRAGMA data_version").fetchone()


class Twins:
    def __init__(self, folder):
        self.plain, self.secret = self.desks = [Twin(folder / n) for n in ("plain.db", "secret.db")]
        self._databases = [desk.database for desk in self.desks]
        self._empty = self._copy(self._databases[0])
        self._kept = []

    def clear(self):
        for database in self._databases:
            self._empty.backup(database)

    def start(self, scenario):
        """The second table is a copy of the first, so they share an id and a seed."""
        with mock.patch("secrets.token_hex", lambda size=32: "7" * 2 * size):
            self.plain.start(scenario, begin=False)
        self._databases[0].backup(self._databases[1])

    def do(self, line, *faces):
        return [desk.do(line, *faces) for desk in self.desks]

    def keep(self):
        """Remembers both tables for `restore`."""
        for copy in self._kept:
            copy.close()
        self._kept = [self._copy(database) for database in self._databases]

    def restore(self):
        for copy, database in zip(self._kept, self._databases, strict=True):
            copy.backup(database)

    def close(self):
        for each in (*self.desks, *self._databases, *self._kept, self._empty):
            each.close()

    @staticmethod
    def _copy(database):
        copy = sqlite3.connect(":memory:")
        database.backup(copy)
        return copy


def posted(desk, heard):
    """The public posts and their maps, less the numbers that only the outbox uses."""
    return [
        {"post": post.model_dump(exclude={"nonce", "sequence"}), "map": desk.service.view_in(post)}
        for post in heard.posts
    ]


def received(desk, heard):
    """All that a command sends to its sender and to the channel."""
    return {"reply": replace(heard.reply, faces_left=()), "posts": posted(desk, heard)}


def difference(plain, secret, path=""):
    """Where two values first differ, in words. None if they are equal."""
    if plain == secret:
        return None
    ours, theirs = _parts(plain), _parts(secret)
    if ours and theirs and ours.keys() == theirs.keys():
        inner = (difference(ours[key], theirs[key], f"{path}.{key}") for key in ours)
        if found := next(filter(None, inner), None):
            return found
    return f"{path}: {plain!r:.700} without the secrets, but {secret!r:.700} with them"


def _parts(value):
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, BaseModel | dict):
        return dict(value)
    return dict(enumerate(value)) if isinstance(value, list | tuple) else None
