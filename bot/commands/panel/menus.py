"""Laying buttons out in rows, and folding them into select menus with pages."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import NamedTuple, TypeVar

from bot.table.buttons import BUTTONS_IN_A_ROW, LONGEST_NOTE, MENU_CHOICES
from bot.table.messages import MENU, Button
from rules.words import clipped

T = TypeVar("T")
# Two of a menu's choices turn its pages.
PAGE = MENU_CHOICES - 2
Row = tuple[Button, ...]


class Entry(NamedTuple):
    """One choice of a menu: the button that it stands for, and a few words under its label."""

    button: Button
    note: str = ""


def in_rows(buttons: Sequence[Button]) -> list[Row]:
    """As few rows as will hold them, of about the same length."""
    unique = list({button.id: button for button in buttons}.values())
    if not unique:
        return []
    length = ceil(len(unique) / ceil(len(unique) / BUTTONS_IN_A_ROW))
    return [tuple(unique[start : start + length]) for start in range(0, len(unique), length)]


def menu(name: str, label: str, entries: Sequence[Entry]) -> Row:
    """A row with one menu, or an empty row. `name` tells it from the screen's other menus."""
    unique = {entry.button.id: entry for entry in entries}
    folded = Button(
        id=MENU + name,
        label=clipped(label, LONGEST_NOTE),
        choices=tuple(entry.button.label for entry in unique.values()),
        values=tuple(unique),
        notes=tuple(clipped(entry.note, LONGEST_NOTE) for entry in unique.values()),
    )
    return (folded,) if unique else ()


def paged(
    items: Sequence[T],
    page: int,
    entry: Callable[[T], Entry],
    turn_to: Callable[[str, int], Button],
) -> list[Entry]:
    """The entries of one page. `turn_to` makes a button, with a label, that opens another page."""
    if len(items) <= MENU_CHOICES:
        return [entry(item) for item in items]
    last = (len(items) - 1) // PAGE
    page = min(page, last)
    entries = [entry(item) for item in items[page * PAGE : (page + 1) * PAGE]]
    if page > 0:
        entries.insert(0, Entry(turn_to("Previous page", page - 1), f"{page} of {last + 1}"))
    if page < last:
        entries.append(Entry(turn_to("Next page", page + 1), f"{page + 2} of {last + 1}"))
    return entries
