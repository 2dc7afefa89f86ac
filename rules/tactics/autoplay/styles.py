"""How boldly a piece plays."""

from typing import Literal, NamedTuple

StyleName = Literal["aggressive", "cautious", "guard", "coward"]
DEFAULT_STYLE: StyleName = "aggressive"


class Style(NamedTuple):
    """`caution` weighs the harm that foes could do next turn against a deed's gain now.

    waits: whether it stays where it is until it sees a foe.
    flees_at: the share of its health at which it runs away.
    """

    help: str
    caution: float
    waits: bool = False
    flees_at: float = 0


STYLES: dict[StyleName, Style] = {
    "aggressive": Style("Goes for the most harm", 0.25),
    "cautious": Style("Gives up some harm to stay out of reach", 1),
    "guard": Style("Holds its place until it sees a foe", 0.25, waits=True),
    "coward": Style("Cautious, and runs away at half health", 1, flees_at=0.5),
}
