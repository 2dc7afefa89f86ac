"""Bringing a stored state from an older format up to date, as plain dicts."""

from collections.abc import Mapping
from typing import Any

from bot.store.upgrades import d20, skirmish, wars, wuxia
from bot.store.upgrades.dice import upgraded_dice
from rules.refusals import Unreadable

FORMAT = 2
Json = dict[str, Any]
DICE_FIELDS = ("damage", "trap_damage")
# Format 1 had a kind of step for a move in each system. These are by the system and the step's tag.
WALKS = {
    ("d20", "moving"): d20.walk,
    ("skirmish", "marching"): skirmish.walk,
    ("wars", "march"): wars.walk,
}


def upgraded(saved: Mapping[str, Any]) -> Mapping[str, Any]:
    try:
        return _from_format_1(dict(saved)) if saved.get("format") == 1 else saved
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise Unreadable("The export is damaged: an unfinished move cannot be read.") from error


def _from_format_1(state: Json) -> Json:
    state["format"] = 2
    # A game that is under way goes on asking what it always did.
    state["options"] = {"questions": "all", **state.get("options", {})}
    state["hidden_turns"] = state.pop("riding", [])
    state["pending"] = [_pending_step(state, dict(frame)) for frame in state.pop("frames", [])]
    if state.get("system") == "skirmish":
        state["options"].setdefault("mounted_charge", False)
    if state.get("system") == "wuxia" and "board" in state:
        state["board"] = wuxia.board(state["board"])
    return {
        key: _with_dice(value) if key in ("pieces", "snares") else value
        for key, value in state.items()
    }


def _with_dice(value: Any, key: str = "") -> Any:
    """The value, with any dice in it written so that today's notation reads them."""
    if isinstance(value, dict):
        return {name: _with_dice(each, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_with_dice(each) for each in value]
    return upgraded_dice(value) if key in DICE_FIELDS and isinstance(value, str) else value


def _pending_step(state: Json, frame: Json) -> Json:
    frame["type"] = frame.pop("frame")
    upgrade = WALKS.get((state["system"], frame["type"]))
    return upgrade(frame, state["pieces"][frame["piece"]]) if upgrade else frame
