"""Which systems each server plays, and which slash commands Discord was last given."""

import secrets
from collections import defaultdict
from contextlib import suppress

import sqlalchemy as sa
from pydantic import ValidationError

from bot.store.database import Database
from bot.store.schema import encounters, memos
from rules.model import Frozen

SERVER_MEMO, FORCED_MEMO = "server commands ", "sync forced"


class Synced(Frozen):
    """A hash of what Discord was given, and its id for each top-level command."""

    digest: str
    ids: dict[str, int]
    systems: tuple[str, ...] = ()


def global_memo(application: int) -> str:
    return f"commands {application}"


def server_memo(guild: int) -> str:
    return f"{SERVER_MEMO}{guild}"


class SlashCommands:
    def __init__(self, database: Database) -> None:
        self._database = database

    def systems_played(self, guild: int | None = None) -> dict[int, set[str]]:
        """For one server or for all. Servers with a deadline running come first, soonest first."""
        query = (
            sa.select(encounters.c.guild, encounters.c.system)
            .where(encounters.c.system.is_not(None))
            .group_by(encounters.c.guild, encounters.c.system)
            .order_by(sa.func.min(encounters.c.wake_at).nulls_last())
        )
        if guild is not None:
            query = query.where(encounters.c.guild == guild)
        played = defaultdict(set)
        for row in self._database.rows(query):
            played[row.guild].add(row.system)
        return dict(played)

    def synced(self, memo: str) -> Synced | None:
        """None also for the first version's memo, which had no ids."""
        with suppress(ValidationError):
            return Synced.model_validate_json(self._database.recall(memo) or "")
        return None

    def synced_servers(self) -> dict[int, Synced]:
        rows = self._database.rows(memos.select().where(memos.c.name.startswith(SERVER_MEMO)))
        return {
            int(row.name.removeprefix(SERVER_MEMO)): Synced.model_validate_json(row.value)
            for row in rows
        }

    def note_synced(self, memo: str, synced: Synced) -> None:
        self._database.remember(memo, synced.model_dump_json())

    def force_sync(self) -> None:
        self._database.remember(FORCED_MEMO, secrets.token_hex(8))

    def forced(self) -> str:
        """Changes each time that the host forces a sync."""
        return self._database.recall(FORCED_MEMO) or ""
