"""What happened, as plain text with an audience."""

from collections.abc import Iterable
from typing import Literal

from rules.model import Frozen
from rules.state.seats import Audience

EventStyle = Literal["action", "result", "ruling", "turn", "note", "speaker", "speech"]
# Narration is an event that names the speaker, and then one for each paragraph.
NARRATION_STYLES = ("speaker", "speech")


class Event(Frozen):
    """`roll` itemises the dice behind the text, and `against` the number that they had to meet.

    They are apart so that a GM can hide target numbers: `text` should not repeat them.
    `dice` are the dice that it reports, as indexes into all those rolled by its command.
    """

    text: str
    roll: str = ""
    against: str = ""
    style: EventStyle = "action"
    audience: Audience | None = None
    dice: tuple[int, ...] = ()


def without_narration(events: Iterable[Event]) -> list[Event]:
    return [event for event in events if event.style not in NARRATION_STYLES]
