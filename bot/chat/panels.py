"""Keeping each person to one panel in a channel."""

import hashlib
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

import discord

from bot.table.buttons import PANEL_KINDS, fits_in_id
from bot.table.messages import MENU, Button, Click

# A private message can be deleted only with its interaction's token, which lasts this long.
TOKEN_SECONDS = 15 * 60 - 10
MOST_KEPT = 2000
T = TypeVar("T")


class OpenPanel(NamedTuple):
    """`turn` is the stamp of the turn that it is for. `shown_at` is by the monotonic clock."""

    message: int
    turn: str | None
    delete: Callable[[], Awaitable[None]]
    shown_at: float


def is_on_panel(interaction: discord.Interaction, what: object) -> bool:
    """Whether this is a tap that should be answered by changing the message that was tapped."""
    private = interaction.message is not None and interaction.message.flags.ephemeral
    return private and isinstance(what, Click) and what.id.partition(":")[0] in PANEL_KINDS


class Panels:
    """A panel that is forgotten, by a restart or with age, still works: a tap brings a token."""

    def __init__(self) -> None:
        # Both are in order of use, and the oldest entries are dropped.
        self._open: dict[str, dict[str, OpenPanel]] = {}
        self._long_ids: dict[str, str] = {}

    async def keep(self, channel: str, user: str, panel: OpenPanel) -> None:
        """Makes this the person's panel, and deletes the one that they had."""
        panels = self._open.get(channel, {})
        _put(self._open, channel, panels | {user: panel})
        if (earlier := panels.get(user)) and earlier.message != panel.message:
            await _delete(earlier)

    async def close(self, channel: str, user: str, *, spared: int | None = None) -> None:
        """Forgets the person's panel, and deletes it unless it is the `spared` message."""
        panel = self._open.get(channel, {}).pop(user, None)
        if panel and panel.message != spared:
            await _delete(panel)

    async def close_past(self, channel: str, turn: str) -> None:
        """Deletes everyone's panels for any turn but this one."""
        for user in [user for user, p in self._open.get(channel, {}).items() if p.turn != turn]:
            await self.close(channel, user)

    def short_id(self, whole: str) -> str:
        """An id with a long deed or list of cells in it is kept here, under a short one.

        After a restart the short one has no valid stamp, so a tap on it gets a fresh panel.
        """
        if fits_in_id(whole):
            return whole
        short = f"pick:{hashlib.sha256(whole.encode()).hexdigest()[:32]}"
        _put(self._long_ids, short, whole)
        return short

    def read(self, click: Click) -> Click:
        """The click with its whole id. A choice in a menu becomes the button that it stands for."""
        if click.id.startswith(MENU) and click.value:
            click = Click(click.value)
        return Click(self._long_ids.get(click.id, click.id), click.value)

    def with_short_ids(self, rows: Sequence[Sequence[Button]]) -> list[list[Button]]:
        def shortened(button: Button) -> Button:
            values = tuple(map(self.short_id, button.values))
            return button.model_copy(update={"id": self.short_id(button.id), "values": values})

        return [[shortened(button) for button in row] for row in rows]


def _put(recent: dict[str, T], key: str, value: T) -> None:
    recent.pop(key, None)
    recent[key] = value
    if len(recent) > MOST_KEPT:
        del recent[next(iter(recent))]


async def _delete(panel: OpenPanel) -> None:
    # Discord counts requests with a dead token toward a ban.
    if time.monotonic() - panel.shown_at > TOKEN_SECONDS:
        return
    # Its owner may have dismissed it.
    with suppress(discord.HTTPException):
        await panel.delete()
