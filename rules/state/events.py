"""What happened, as plain text with an audience."""

from typing import Literal

from rules.model import Frozen
from rules.state.seats import Audience

EventStyle = Literal["action", "result", "ruling", "turn", "note"]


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
