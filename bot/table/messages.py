"""What goes into the service, and what comes out of it."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field, JsonValue

from renderers.narration import Line
from rules.caching import MEGABYTE
from rules.commands.command import Call
from rules.model import Frozen
from rules.refusals import Unreadable
from rules.view.model import Focus, View

DEFAULT_UPLOAD_LIMIT = 10 * MEGABYTE
MENU = "menu:"


def no_file(name: str) -> bytes:
    raise Unreadable("A file cannot be typed. Use the slash command, and attach it.")


@dataclass(frozen=True)
class Click:
    """A button's id, with the value chosen in a menu or the text typed in a form."""

    id: str
    value: str | None = None


@dataclass(frozen=True)
class Request:
    """`people` names the members that the command mentions, and `read_file` gets its uploads.

    `lacks` names the permissions that the bot is missing in the channel.
    `seated` is true at the terminal, where any name is a seat. `faces` are set there by `!dice`.
    """

    channel: str
    user: str
    name: str
    what: str | Call | Click
    guild: int = 0
    interaction: str | None = None
    people: Mapping[str, str] = field(default_factory=dict)
    read_file: Callable[[str], bytes] = no_file
    manages_server: bool = False
    lacks: tuple[str, ...] = ()
    upload_limit: int = DEFAULT_UPLOAD_LIMIT
    seated: bool = False
    faces: tuple[int, ...] = ()


class Button(Frozen):
    """A button, or a select menu if it has `choices`, each of which may have a note.

    If its id starts with `MENU`, each choice stands for a button, whose id is in `values`.
    """

    id: str
    label: str
    style: Literal["main", "plain", "danger"] = "plain"
    choices: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


class TextForm(Frozen):
    """A form with one box. Sending it is a `Click` with its id, and the text as the value."""

    id: str
    title: str
    label: str
    help: str
    text: str
    longest: int
    required: bool
    paragraphs: bool


class TurnPart(Frozen):
    """What Discord needs to know to make one message of a turn's posts.

    Waits are known by keys. `prompts` has one for each of the post's last lines, which call on
    someone to act. `awaited` has those whose earlier prompts should stay on show.

    With a `hand_off`, that many lines finish the last turn, and the rest begin a new message.
    `closing_sequence` is the position that those lines left, if they changed it.
    `may_replace` is whether the last message can be deleted without anyone losing a ping.
    """

    prompts: tuple[str, ...] = ()
    awaited: tuple[str, ...] = ()
    hand_off: int | None = None
    closing_sequence: int | None = None
    may_replace: bool = False


class Post(Frozen):
    """A message for the channel, as it waits in the outbox.

    Its map is the public view of the state at `sequence`. Posts with the same `merge_key` may
    share a message, as `turn` directs. `exposes_to` is a seat that has taken over or has looked
    at the players' secrets, and is shown nothing until this post is delivered.
    """

    lines: tuple[Line, ...]
    rows: tuple[tuple[Button, ...], ...] = ()
    encounter: str | None = None
    sequence: int | None = None
    focus: Focus = Focus()
    merge_key: str | None = None
    turn: TurnPart | None = None
    exposes_to: str | None = None
    nonce: str = Field(default_factory=lambda: secrets.token_hex(10))


@dataclass
class Reply:
    """For the sender alone. With an `error`, nothing happened.

    `posted` is whether the request left a post in the outbox. If the reply is `embargoed`, it may
    be shown only once that post has been delivered. A `panel` replaces the sender's earlier
    one. `turn` is the stamp of the turn under way, by which panels of past turns are known.
    """

    error: str | None = None
    lines: list[Line] = field(default_factory=list)
    rows: list[tuple[Button, ...]] = field(default_factory=list)
    view: View | None = None
    encounter: str | None = None
    focus: Focus = field(default_factory=Focus)
    files: dict[str, bytes] = field(default_factory=dict)
    result: dict[str, JsonValue] | None = None
    faces_left: tuple[int, ...] = ()
    form: TextForm | None = None
    panel: bool = False
    turn: str | None = None
    posted: bool = False
    embargoed: bool = False
    # Words that follow a slash in users' own text, and so must not be linked as commands.
    lookalikes: frozenset[str] = frozenset()

    def tell(self, *texts: str) -> None:
        self.lines += (Line(text=text) for text in texts)

    def head(self, text: str) -> None:
        self.lines.append(Line(text=text, style="heading"))
