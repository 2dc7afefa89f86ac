"""Format 1's wars move under way, as a `Walk`."""

from typing import Any

Json = dict[str, Any]


def walk(frame: Json, mover: Json) -> Json:
    """Format 1 kept no costs, which wars never shows once a move has begun.

    Its `provokes` only said that the move was longer than one square, which the steps still show.
    """
    return {
        "type": "walk",
        "piece": frame["piece"],
        "steps": [{"to": cell} for cell in frame["ahead"]],
        "walked": [{"to": cell} for cell in frame["walked"]],
        "pace": frame["pace"],
        "provoked": frame["provoked"],
        "seen_from": frame["seen_from"],
        "paused": True,
    }
