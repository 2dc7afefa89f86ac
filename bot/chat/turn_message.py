"""The one message of a turn: what is remembered of it, and how a post joins or follows it."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from bot.chat.message_parts import LONGEST_MESSAGE
from bot.table.messages import Post, TurnPart
from renderers.narration import Line, joined, markdown
from rules.model import Frozen

# Discord caps edits to a message once it is an hour old.
EDITABLE_SECONDS = 55 * 60
MENTION = re.compile(r"<@\d")

# add: edit the post into the turn's message.
# move: send that message again with the post in it, and delete the old one.
# close: edit the end of the turn into it. Once that is done the method is `closed`.
# closed: send the rest of the post, which begins the next turn.
# new: send the whole post as a new message.
Method = Literal["add", "move", "close", "closed", "new"]


class Prompt(Frozen):
    """A line that calls on someone to act. It stays below the reports until they have."""

    key: str
    text: str
    seats: tuple[str, ...]


class TurnMessage(Frozen):
    """The message that has the live buttons, and the map of the position at `sequence`.

    If it `reports_earlier_turn`, its map is that turn's, and stays when the game moves on.
    """

    key: str
    id: int
    sent_at: float
    reports: str
    prompts: tuple[Prompt, ...]
    sequence: int | None
    has_map: bool
    has_buttons: bool
    reports_earlier_turn: bool


class Memo(BaseModel):
    """What is stored for a channel between posts. It ignores the fields that only format 1 had.

    While the post with `nonce` is on its way, `method` is how it is being sent, `parts` counts
    the leading messages that are out, and `sent` is its last message. A retry goes on from there.
    """

    turn: TurnMessage | None = None
    nonce: str = ""
    method: Method = "new"
    parts: int = 0
    sent: TurnMessage | None = None


def written(lines: Sequence[Line]) -> list[str]:
    return markdown(lines, LONGEST_MESSAGE) if lines else []


def reports_in(post: Post) -> tuple[Line, ...]:
    return post.lines[: len(post.lines) - len((post.turn or TurnPart()).prompts)]


def prompts_after(post: Post, old: TurnMessage | None) -> tuple[Prompt, ...]:
    """The old prompts that still wait for an answer, and then the post's own."""
    turn = post.turn or TurnPart()
    standing = set(turn.awaited) - set(turn.prompts)
    kept = (prompt for prompt in (old.prompts if old else ()) if prompt.key in standing)
    new = (
        Prompt(key=key, text=text, seats=line.seats)
        for key, line in zip(turn.prompts, post.lines[len(reports_in(post)) :], strict=True)
        for text in written([line])
    )
    return *kept, *new


def choose_method(post: Post, old: TurnMessage, now: float) -> Method:
    """For a post that has the same key as `old`, which is the channel's last message."""
    turn, editable = post.turn, now - old.sent_at < EDITABLE_SECONDS
    # An edit notifies nobody, so it does not count as telling the channel about a GM.
    if turn is None or post.exposes_to:
        return "new"
    if turn.hand_off is not None:
        closing = post.lines[: turn.hand_off]
        fits = len(joined(old.reports, *written(closing))) <= LONGEST_MESSAGE
        pings = any(line.seats for line in closing)
        return "close" if closing and fits and editable and not pings else "new"
    prompts = (prompt.text for prompt in prompts_after(post, old))
    if len(joined(old.reports, *written(reports_in(post)), *prompts)) > LONGEST_MESSAGE:
        return "new"
    if editable and not any(line.seats for line in post.lines):
        return "add"
    # Deleting a message would take away the ping of someone who has yet to read it.
    return "move" if turn.may_replace and not MENTION.search(old.reports) else "new"
