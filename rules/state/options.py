"""Settings that a GM can change in mid-fight. A system's subclass adds its own."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from rules.model import Model
from rules.state.pieces import MOST_PIECES

SECONDS = {"m": 60, "h": 3600, "d": 86_400}
DURATION = re.compile(r"(\d{1,4}(?:\.\d+)?)\s*(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)\s*")


def seconds(duration: str) -> int | None:
    """`24h`, `90m`, `1d 12h`; None for `off`."""
    text = duration.strip().lower()
    if text in ("off", "none", "never", "0"):
        return None
    if not text or DURATION.sub("", text):
        raise ValueError("write a time like 24h, 90m or 2d, or off")
    return round(sum(float(n) * SECONDS[unit[0]] for n, unit in DURATION.findall(text)))


def _deadline(text: str) -> str:
    length = seconds(text)
    if length is not None and not 60 <= length <= 60 * SECONDS["d"]:
        raise ValueError("a deadline is from 1m to 60d, or off")
    return text.strip().lower() if length else "off"


Deadline = Annotated[
    str, BeforeValidator(lambda v: "off" if v is False else str(v)), AfterValidator(_deadline)
]


class Options(Model):
    turn_deadline: Deadline = Field("24h", description="How long a player has for a turn")
    reaction_deadline: Deadline = Field("12h", description="How long a question stays open")
    hide_targets: bool = Field(False, description="Keep target numbers and chances from players")
    fog: Literal["off", "manual", "sight"] = Field(
        "off", description="Cover the board until the GM uncovers it, or until the party sees it"
    )
    joining: Literal["open", "closed"] = Field(
        "open", description="Anyone can /join, or only the GM gives out pieces"
    )
    pieces_per_player: int = Field(
        3, ge=1, le=MOST_PIECES, description="How many pieces one player can take with /join"
    )
    questions: Literal["all", "fewer", "fewest"] = Field(
        "fewer", description="How much is asked out of turn, where there are no standing orders"
    )


class TurnOptions(Options):
    block_initiative: bool = Field(
        False, description="Allies who are next in the order act in any order"
    )
    side_initiative: bool = Field(False, description="Each side acts together, in any order")
