"""The terminal table: the bot's own service, with lines of text in place of Discord."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from pydantic import JsonValue

from bot.importers.limits import check_size
from bot.service.pipeline import GameService
from bot.store.store import Store
from bot.table.messages import Post, Reply, Request
from renderers.narration import plain
from renderers.picture import draw_map
from rules.commands.command import Call
from rules.refusals import Refusal, Unreadable
from rules.state.options import seconds
from rules.view.model import Focus, View
from rules.words import quoted

CHANNEL = "terminal"
GM = "gm"
CLOCK_MEMO = "terminal clock"
SEAT = re.compile(r"@(\S{1,32})\s*(.*)", re.DOTALL)


@dataclass
class Message:
    """`to` is `channel` or a seat. `files` are exports and replays."""

    to: str
    text: str
    images: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)


@dataclass
class Outcome:
    seat: str
    error: str | None = None
    messages: list[Message] = field(default_factory=list)
    result: dict[str, JsonValue] | None = None


def is_path(scenario: str) -> bool:
    return Path(scenario).is_file() or bool(Path(scenario).suffix)


def read_file(name: str) -> bytes:
    path = Path(name).expanduser()
    try:
        check_size(path.stat().st_size)
        return path.read_bytes()
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else "that is not a file name"
        raise Unreadable(f"Cannot read {name}: {reason}.") from error


class Terminal:
    """Its clock moves only by `!wait`, so a game put away for a week has lost no turns."""

    def __init__(self, store: Store, out: Path) -> None:
        self._now = float(store.database.recall(CLOCK_MEMO) or int(time.time()))
        store.database.remember(CLOCK_MEMO, str(self._now))
        self._service = GameService(store, lambda: self._now)
        self._out = out
        self._numbers = count(1)
        self._faces: tuple[int, ...] = ()
        store.outbox.release(CHANNEL)

    def start(self, scenario: str) -> Outcome:
        """Starts a scenario from a file if it looks like a path, and otherwise by name."""
        option = "file" if is_path(scenario) else "scenario"
        return self._send(GM, Call(path="encounter start", options={option: scenario}))

    def enter(self, line: str) -> Outcome:
        seat, line = GM, line.strip()
        if found := SEAT.fullmatch(line):
            seat, line = found[1].casefold(), found[2]
        if not line or line.startswith("#"):
            return Outcome(seat)
        if not line.startswith("!"):
            return self._send(seat, line)
        try:
            return Outcome(seat, messages=self._run_directive(*line[1:].partition(" ")[::2]))
        except Refusal as refusal:
            return Outcome(seat, str(refusal))

    def view(self, seat: str) -> View | None:
        return self._service.view_for(CHANNEL, seat)

    def _send(self, seat: str, what: str | Call) -> Outcome:
        name = "GM" if seat == GM else seat
        request = Request(
            CHANNEL, seat, name, what, read_file=read_file, seated=True, faces=self._faces
        )
        reply = self._service.handle(request)
        self._faces = reply.faces_left
        messages = [*self._posted(), *self._private(seat, reply)]
        try:
            # A long run of automatic turns goes on in further steps, which are due at once.
            messages += [] if reply.error else self._wait(0)
        except Refusal as refusal:
            return Outcome(seat, str(refusal), messages)
        return Outcome(seat, reply.error, messages, reply.result)

    def _run_directive(self, directive: str, rest: str) -> list[Message]:
        if directive.lower() == "dice":
            faces = rest.replace(",", " ").split()
            if not all(re.fullmatch(r"[0-9]{1,4}", face) for face in faces):
                raise Unreadable("!dice takes the faces that the next dice show, like !dice 12 7.")
            self._faces = tuple(map(int, faces))
            return []
        if directive.lower() != "wait":
            raise Unreadable(
                f"There is no directive {quoted(directive)}. There are !dice and !wait."
            )
        try:
            return self._wait(seconds(rest) or 0)
        except ValueError as error:
            raise Unreadable("!wait takes a time, like 25h, 90m or 2d.") from error

    def _wait(self, length: int) -> list[Message]:
        store, until = self._service.store, self._now + length
        messages: list[Message] = []
        while (wake := store.encounters.next_wake(CHANNEL)) is not None and wake <= until:
            self._now = max(self._now, wake)
            reply = self._service.tick(CHANNEL, self._faces)
            if reply.error:
                raise Unreadable(reply.error)
            self._faces = reply.faces_left
            messages += self._posted()
        self._now = until
        store.database.remember(CLOCK_MEMO, str(until))
        return messages

    def _posted(self) -> Iterator[Message]:
        outbox = self._service.store.outbox
        while claim := outbox.claim(CHANNEL, self._now):
            post = Post.model_validate_json(claim.post)
            images = self._draw(self._service.view_in(post), post.focus, post.encounter)
            yield Message("channel", plain(post.lines, {GM: "GM"}), images)
            outbox.delivered(claim)

    def _private(self, seat: str, reply: Reply) -> Iterator[Message]:
        images = self._draw(reply.view, reply.focus, reply.encounter)
        saved = [self._save(f"-{name}", data) for name, data in reply.files.items()]
        images += (path for path in saved if path.endswith(".gif"))
        if reply.lines or images or saved:
            yield Message(seat, plain(reply.lines, {}), images, saved)

    def _draw(self, view: View | None, focus: Focus, encounter: str | None) -> list[str]:
        if view is None:
            return []
        picture = draw_map(view, focus, self._service.art_of(encounter))
        return [self._save(f".{picture.extension}", picture.data)]

    def _save(self, ending: str, data: bytes) -> str:
        """Writes a file under the next free number, so that an earlier game's files are kept."""
        self._out.mkdir(parents=True, exist_ok=True)
        paths = (self._out / f"{number:04}{ending}" for number in self._numbers)
        path = next(path for path in paths if not path.exists())
        path.write_bytes(data)
        return str(path)
