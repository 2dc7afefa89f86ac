"""Format 1's skirmish move under way, as a `Walk`."""

from typing import Any

Json = dict[str, Any]


def walk(frame: Json, mover: Json) -> Json:
    return frame  # TEMPORARY
