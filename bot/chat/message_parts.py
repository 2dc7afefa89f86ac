"""The service's lines, maps and buttons as the parts of Discord messages."""

import io
import logging
import traceback
from collections.abc import Callable, Sequence
from typing import NamedTuple

import discord

from bot.table.messages import Button
from renderers.describe import describe
from renderers.narration import Line
from renderers.picture import draw_map
from rules.view.model import Focus, View

LONGEST_MESSAGE = 2000
STYLES = {
    "main": discord.ButtonStyle.primary,
    "plain": discord.ButtonStyle.secondary,
}
log = logging.getLogger(__name__)


class Attachment(NamedTuple):
    name: str
    data: bytes
    description: str | None = None

    def file(self) -> discord.File:
        return discord.File(io.BytesIO(self.data), self.name, description=self.description)


class MapParts(NamedTuple):
    """A map or, if it could not be drawn, the position in words."""

    attachments: list[Attachment]
    lines: list[Line]


def draw(view: View | None, focus: Focus, art: Callable[[str], bytes]) -> MapParts:
    if view is None:
        return MapParts([], [])
    try:
        picture = draw_map(view, focus, art)
    except Exception as error:
        log_failure("A map could not be drawn", error)
        return in_words(view)
    return MapParts([Attachment(f"map.{picture.extension}", picture.data, describe(view))], [])


def in_words(view: View) -> MapParts:
    return MapParts([], [Line(text=f"The map cannot be shown. {describe(view)}", style="action")])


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
    options = [
        discord.SelectOption(label=text, value=str(n)) for n, text in enumerate(button.choices)
    ]
    return discord.ui.Select(
        custom_id=button.id, placeholder=button.label, options=options, row=row
    )


def log_failure(what: str, error: BaseException) -> None:
    """Logs where it failed, but not the error's own text, which may name a hidden piece."""
    code = f" {error.status}/{error.code}" if isinstance(error, discord.HTTPException) else ""
    where = "".join(traceback.format_tb(error.__traceback__))
    log.error("%s: %s%s\n%s", what, type(error).__name__, code, where)
