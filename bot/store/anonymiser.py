"""Taking one person out of an encounter's history, and leaving the fight readable.

It works on the stored JSON, so it needs no rules and suits a state of any system.
"""

import re
import zlib
from typing import Any

from pydantic_core import from_json, to_json

FORGOTTEN = "a former player"


class Anonymiser:
    """Give it the journal's rows in order. `art` gathers the hashes of the person's token art.

    A person may be called `hit` or `Ogre`. So their name is looked for only in sentences that can
    be about a person, and is left where it is a piece's name.
    """

    def __init__(self, seat: str) -> None:
        self.seat = seat
        self.art: set[str] = set()
        self._names = {seat}
        self._pieces: set[str] = set()
        self._owned: set[str] = set()
        self._art_seen: set[str] = set()
        self._innocent: set[str] = set()

    def known_as(self, name: str | None) -> None:
        if name:
            self._names.add(name)

    def journal_row(self, sender: str | None, written: str, snapshot: bytes) -> dict[str, object]:
        entry, saved = from_json(written), from_json(zlib.decompress(snapshot))
        own = entry["seat"] == self.seat
        if own:
            self.known_as(sender)
        took_a_seat = self._disown(saved["state"]["pieces"], own=own)
        for event in entry["events"]:
            # A move in the game tells of pieces. People appear in notes, rulings and joinings.
            ruling, move = event.get("style") == "ruling", entry["kind"] == "command"
            if took_a_seat or ((own and ruling) if move else (own or ruling)):
                event["text"] = self._unnamed(event["text"], self._names)
            elif any(name in event["text"] for name in self._names):
                self._innocent.add(event["text"])
        entry["command"] = self._unnamed(
            entry["command"], self._names if took_a_seat and not own else {self.seat}
        )
        return {
            "sender": None if own else sender,
            "entry": to_json(self._unaddressed(entry)).decode(),
            "state": zlib.compress(to_json(self._unaddressed(saved)), 3),
        }

    def post(self, written: str) -> str:
        post = from_json(written)
        for line in post["lines"]:
            if line["text"] not in self._innocent:
                line["text"] = self._unnamed(line["text"], self._names)
            line["seats"] = [seat for seat in line["seats"] if seat != self.seat]
        # The key names whoever has the turn.
        return to_json(post | {"merge_key": None}).decode()

    def _disown(self, pieces: dict[str, dict[str, Any]], *, own: bool) -> bool:
        """Returns whether the person has just come by a piece."""
        before = self._owned
        self._owned = {name for name, piece in pieces.items() if piece["owner"] == self.seat}
        self._pieces |= pieces.keys()
        for name, piece in pieces.items():
            if name in self._owned:
                piece["owner"] = None
            if (art := piece["art"]) and art not in self._art_seen:
                self._art_seen.add(art)
                if own or name in self._owned:
                    self.art.add(art)
            if art in self.art:
                piece["art"] = None
        return bool(self._owned - before)

    def _unnamed(self, text: str, names: set[str]) -> str:
        if not any(name in text for name in names):
            return text
        longest_first = sorted(names | self._pieces, key=len, reverse=True)
        words = rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)"
        return re.sub(words, lambda m: m[0] if m[0] in self._pieces else FORGOTTEN, text)

    def _unaddressed(self, value: Any) -> Any:
        """With no `seat`, however deep, that is the person's."""
        if isinstance(value, list):
            return [self._unaddressed(inner) for inner in value]
        if not isinstance(value, dict):
            return value
        return {
            key: None if (key, inner) == ("seat", self.seat) else self._unaddressed(inner)
            for key, inner in value.items()
        }
