"""The service's lines, maps and buttons as the parts of Discord messages."""

import io
import logging
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import discord

from bot.table.messages import Button
from bot.workers.errors import summary
from rules.caching import MEGABYTE

LONGEST_MESSAGE = 2000
# Discord takes 25 MiB in one request, whatever a server allows for each file.
LARGEST_UPLOAD = 20 * MEGABYTE
STYLES = {
    "main": discord.ButtonStyle.primary,
    "plain": discord.ButtonStyle.secondary,
    "danger": discord.ButtonStyle.danger,
}
log = logging.getLogger(__name__)


class Attachment(NamedTuple):
    name: str
    data: bytes
    description: str | None = None

    def file(self) -> discord.File:
        return discord.File(io.BytesIO(self.data), self.name, description=self.description)


def components(rows: Sequence[Sequence[Button]]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for row, buttons in enumerate(rows):
        for button in buttons:
            view.add_item(_item(button, row))
    # Clicks are routed by their ids. A stopped view is sent without being kept in memory.
    view.stop()
    return view


def _item(button: Button, row: int) -> discord.ui.Item[discord.ui.View]:
    if not button.choices:
        style = STYLES[button.style]
        return discord.ui.Button(custom_id=button.id, label=button.label, style=style, row=row)
    values = button.values or [str(index) for index in range(len(button.choices))]
    options = [
        discord.SelectOption(label=text, value=value, description=note or None)
        for text, value, note in zip_longest(button.choices, values, button.notes)
    ]
    return discord.ui.Select(
        custom_id=button.id, placeholder=button.label, options=options, row=row
    )


def log_failure(what: str, error: BaseException) -> None:
    """Logs where it failed, but not the error's own text, which may name a hidden piece."""
    code = f" ({error.status}/{error.code})" if isinstance(error, discord.HTTPException) else ""
    log.error("%s%s: %s", what, code, summary(error))
