"""Looking into another program's JSON, where any key may be missing or of the wrong kind."""

import re
from typing import Any, NamedTuple

from rules.refusals import Unreadable
from rules.state.reasons import described
from rules.words import clipped, one_line

LONGEST_TEXT = 20_000
MOST_CHILDREN = 2000
NUMBER = re.compile(r"[-+]?\d{1,6}(\.\d{1,20})?")


class Node(NamedTuple):
    """A value and its path. A missing value reads as empty, and a wrong one is refused."""

    value: Any
    path: str = ""

    def at(self, path: str) -> "Node":
        value = self.value
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return Node(value, f"{self.path}.{path}".lstrip("."))

    def first(self, *paths: str) -> "Node":
        """The first that has a value, for a key that has moved between versions."""
        return next((node for node in map(self.at, paths) if node.given), self.at(paths[0]))

    @property
    def given(self) -> bool:
        return self.value not in (None, "", [], {})

    @property
    def is_true(self) -> bool:
        return self.given and str(self.value).lower() not in ("0", "0.0", "false")

    @property
    def text(self) -> str:
        if not self.given:
            return ""
        if isinstance(self.value, dict | list):
            raise self._wrong("text")
        if isinstance(self.value, float) and self.value.is_integer():
            return f"{self.value:.0f}"
        if len(text := str(self.value)) > LONGEST_TEXT:
            raise Unreadable(f"{self.path} is over {LONGEST_TEXT:,} characters long.")
        # JSON can hold half of a surrogate pair, which no database or message can.
        return text.encode(errors="replace").decode()

    @property
    def line(self) -> str:
        return one_line(self.text)

    @property
    def decimal(self) -> float | None:
        if not self.given:
            return None
        if not NUMBER.fullmatch(self.line):
            raise self._wrong("a number")
        return float(self.line)

    @property
    def number(self) -> int | None:
        decimal = self.decimal
        if decimal is not None and decimal % 1:
            raise self._wrong("a whole number")
        return None if decimal is None else int(decimal)

    @property
    def children(self) -> list["Node"]:
        """The values of a list or a table."""
        if not self.given:
            return []
        if not isinstance(self.value, dict | list):
            raise self._wrong("a list")
        if len(self.value) > MOST_CHILDREN:
            raise Unreadable(f"{self.path} has over {MOST_CHILDREN:,} entries.")
        pairs = self.value.items() if isinstance(self.value, dict) else enumerate(self.value, 1)
        return [Node(value, f"{self.path}.{key}") for key, value in pairs]

    @property
    def lines(self) -> list[str]:
        """A list of texts, or one text."""
        nodes = [self] if isinstance(self.value, str) else self.children
        return [node.line for node in nodes if node.line]

    def _wrong(self, kind: str) -> Unreadable:
        return Unreadable(
            f"{clipped(self.path, 80)} should be {kind}, not {described(self.value)}."
        )
