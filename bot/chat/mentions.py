"""Command mentions, which Discord shows as links that fill in the command when tapped."""

from collections.abc import Mapping
from functools import lru_cache

from bot.chat.command_sync import GLOBAL
from bot.chat.slash import common_layout
from bot.commands.slash_paths import system_layout
from bot.store.slash_commands import Synced
from bot.table.messages import Reply


@lru_cache(64)
def _slash_paths(systems: tuple[str, ...]) -> dict[str, str]:
    """Where the picker has each command, by its own path and by its slash path."""
    layout = common_layout() | system_layout(systems)
    return {declared[0].path: slash for slash, declared in layout.items()} | {s: s for s in layout}


def command_mentions(synced: Mapping[int, Synced], guild: int, reply: Reply) -> dict[str, str]:
    """By path, the mention of each command that the server has and no user's text imitates."""
    scopes = [synced[scope] for scope in (GLOBAL, guild) if scope in synced]
    ids = {name: number for scope in scopes for name, number in scope.ids.items()}
    return {
        path: f"</{slash}:{ids[slash.split()[0]]}>"
        for path, slash in _slash_paths(scopes[-1].systems if scopes else ()).items()
        if slash.split()[0] in ids and path.split()[0] not in reply.lookalikes
    }
