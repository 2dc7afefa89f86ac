"""Moving a secret piece out of the way of a new one that is given its name."""

from itertools import count
from typing import Any

from pydantic import BaseModel

from rules.core.fields import allowed_values, stat_names
from rules.core.knowledge import audience_of
from rules.core.pieces import Condition, Piece
from rules.core.play import AnyPlay
from rules.words import fold

# Text in these is never a piece's name, whatever it happens to spell.
OTHER_TEXT = {"board", "options", "title", "system", "sides", "side", "owner", "orders", "kind"}


def free_name(play: AnyPlay, name: str) -> None:
    """Refusing the name as taken would tell the sender that a piece they cannot see is there."""
    holder = next((p for p in play.state.pieces.values() if fold(p.name) == fold(name)), None)
    if holder and holder.name not in play.known.pieces:
        rename(play, holder)


def rename(play: AnyPlay, holder: Piece) -> None:
    taken = set(map(fold, play.state.pieces))
    spares = (f"{holder.name[:28]}-{number}" for number in count(2))
    spare = next(spare for spare in spares if fold(spare) not in taken)
    text = f"{holder.name} is now called {spare}, since a new piece takes its name."
    play.whisper(text, audience_of(play.system, holder))
    _renamed(play.state, holder.name, spare)


def _renamed(value: Any, old: str, new: str) -> Any:
    """Models are changed in place where they can be, since callers hold on to them."""
    if isinstance(value, BaseModel):
        changes = {name: _renamed(getattr(value, name), old, new) for name in _naming_fields(value)}
        if value.model_config.get("frozen"):
            return value.model_copy(update=changes)
        for name, changed in changes.items():
            setattr(value, name, changed)
    elif isinstance(value, dict):
        return {_renamed(key, old, new): _renamed(each, old, new) for key, each in value.items()}
    elif type(value) in (list, tuple):
        return type(value)(_renamed(each, old, new) for each in value)
    return new if value == old else value


def _naming_fields(value: BaseModel) -> list[str]:
    if isinstance(value, Condition):
        return ["anchor"]
    model = type(value)
    stats = stat_names(type(value)) if isinstance(value, Piece) else ()
    fields = (name for name in model.model_fields if name not in (*OTHER_TEXT, *stats))
    return [name for name in fields if not allowed_values(model, name)]
