"""Bringing a stored state from an older format up to date, as plain dicts."""

from collections.abc import Mapping
from typing import Any

from rules.refusals import Unreadable

FORMAT = 2
Json = dict[str, Any]


def upgraded(saved: Mapping[str, Any]) -> Mapping[str, Any]:
    try:
        return _from_format_1(dict(saved)) if saved.get("format") == 1 else saved
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise Unreadable("The export is damaged: an unfinished move cannot be read.") from error


def _from_format_1(state: Json) -> Json:
    state["format"] = 2
    state["hidden_turns"] = state.pop("riding", [])
    state["pending"] = [_pending_step(dict(frame)) for frame in state.pop("frames", [])]
    return state


def _pending_step(frame: Json) -> Json:
    frame["type"] = frame.pop("frame")
    return frame
