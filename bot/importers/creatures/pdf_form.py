"""Looking up a character sheet's boxes, whose names have stray spaces and odd case."""

import re

from bot.importers.creatures.phrases import leading_number, plain
from bot.importers.creatures.reading import Reading
from rules.refusals import Unreadable
from rules.words import quoted


class Form:
    """Ask for a box by its name in lower case, with no spaces."""

    def __init__(self, fields: list[tuple[str, str]]) -> None:
        self._fields = [("".join(name.lower().split()), value) for name, value in fields]
        self._first = dict(reversed(self._fields))

    def text(self, *names: str) -> str:
        """The first of these boxes that is filled. D&D Beyond fills an empty one with dashes."""
        texts = (plain(self._first.get(name, "")) for name in names)
        return next((text for text in texts if text.strip("-— ")), "")

    def number(self, reading: Reading, what: str, *names: str) -> int | None:
        """A box that does not hold a number is reported as left out."""
        text = self.text(*names)
        try:
            number = leading_number(text, what) if text else None
        except Unreadable:
            reading.left_out.append(f"{what} {quoted(text)}")
            return None
        if len(re.findall(r"\d+", text)) > 1:
            reading.notes.append(f"Its {what} is {quoted(text)}, and {number} is used.")
        return number

    def matching(self, pattern: str) -> list[str]:
        """The text of each box whose name fits, with its line breaks."""
        found = (value for name, value in self._fields if re.fullmatch(pattern, name))
        return ["\n".join(value.splitlines()) for value in found]

    @property
    def slot_headers(self) -> dict[int, str]:
        """By spell level. A header's number is its place on the page, not always its level."""
        headers: dict[int, str] = {}
        titles: dict[str, str] = {}
        for name, value in self._fields:
            titles[name] = value
            if found := re.fullmatch(r"spellslotheader(\d{1,2})", name):
                title = titles.get(key := f"spellheader{found[1]}") or self.text(key)
                if level := re.search(r"\d", title or found[1]):
                    headers.setdefault(int(level[0]), value)
        return headers
