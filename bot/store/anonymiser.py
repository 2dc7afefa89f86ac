"""Removing one person from an encounter's history, while keeping the fight readable.

It works on the stored JSON, so it needs no rules and suits a state of any system.
"""

import re
import zlib
from typing import Any

from pydantic_core import from_json, to_json

FORGOTTEN = "a former player"
ERASED = "(erased)"
NARRATION_OPTION = re.compile(r' say:("(\\.|[^"\\])*"|\S+)', re.DOTALL)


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
        self._texts_to_keep: set[str] = set()
        self._narration: set[str] = set()

    def known_as(self, name: str | None) -> None:
        if name:
            self._names.add(name)

    def journal_row(self, sender: str | None, written: str, snapshot: bytes) -> dict[str, Any]:
        entry = from_json(written)
        saved = from_json(zlib.decompress(snapshot)) if snapshot else None
        own = entry["seat"] == self.seat
        if own:
            self.known_as(sender)
        took_a_seat = saved and self._disown(saved["state"]["pieces"], own=own)
        for event in entry["events"]:
            # Moves name pieces. People are named in notes, rulings, joins and as speakers.
            ruling, move = event.get("style") == "ruling", entry["kind"] == "command"
            speaker = own and event.get("style") == "speaker"
            if own and event.get("style") == "speech":
                self._narration.add(event["text"])
                event["text"] = ERASED
            elif speaker or took_a_seat or ((own and ruling) if move else (own or ruling)):
                event["text"] = self._without_names(event["text"], self._names)
            elif any(name in event["text"] for name in self._names):
                self._texts_to_keep.add(event["text"])
        if own:
            entry["command"] = NARRATION_OPTION.sub("", entry["command"])
        entry["command"] = self._without_names(
            entry["command"], self._names if took_a_seat and not own else {self.seat}
        )
        return {
            "sender": None if own else sender,
            "entry": to_json(self._without_seat(entry)).decode(),
            "state": zlib.compress(to_json(self._without_seat(saved)), 3) if saved else b"",
        }

    def post(self, written: str) -> str:
        post = from_json(written)
        for line in post["lines"]:
            if line.get("style") == "speech" and line["text"] in self._narration:
                line["text"] = ERASED
            elif line["text"] not in self._texts_to_keep:
                line["text"] = self._without_names(line["text"], self._names)
            line["seats"] = [seat for seat in line["seats"] if seat != self.seat]
        if post.get("exposes_to") == self.seat:
            post["exposes_to"] = None
        # The keys of prompts are made from people's ids, and so were format 1's merge keys.
        return to_json(post | {"merge_key": None, "turn": None}).decode()

    def _disown(self, pieces: dict[str, dict[str, Any]], *, own: bool) -> bool:
        """Removes the person's ownership and art. Returns whether they just gained a piece."""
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

    def _without_names(self, text: str, names: set[str]) -> str:
        if not any(name in text for name in names):
            return text
        longest_first = sorted(names | self._pieces, key=len, reverse=True)
        words = rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)"
        return re.sub(words, lambda m: m[0] if m[0] in self._pieces else FORGOTTEN, text)

    def _without_seat(self, value: Any) -> Any:
        """A copy in which each `seat` field that holds the person's id is None."""
        if isinstance(value, list):
            return [self._without_seat(inner) for inner in value]
        if not isinstance(value, dict):
            return value
        return {
            key: None if (key, inner) == ("seat", self.seat) else self._without_seat(inner)
            for key, inner in value.items()
        }
