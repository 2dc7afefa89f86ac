"""Names new pieces, without giving away how many secret ones there are."""

import hashlib
from itertools import count, product
from string import ascii_uppercase
from typing import Any

from pydantic import BaseModel

from rules.engine.context import AnyContext
from rules.state.pieces import Piece, Timed
from rules.state.stats import allowed_values, stat_names
from rules.words import fold

# These fields never hold a piece's name, even if their text happens to match one.
OTHER_TEXT = {"board", "options", "title", "system", "sides", "side", "owner", "orders", "kind"}


def numbered(context: AnyContext, stem: str, how_many: int) -> list[str]:
    """Goblin, or Goblin1 and Goblin2. A secret piece with one of those names is renamed."""
    seen = {fold(piece.name) for piece in context.state.pieces.values() if not piece.secret}
    if how_many == 1 and not {fold(stem), fold(f"{stem}1")} & seen:
        names = [stem]
    else:
        free = (f"{stem}{number}" for number in count(1) if fold(f"{stem}{number}") not in seen)
        names = [next(free) for _ in range(how_many)]
    for piece in list(context.state.pieces.values()):
        if fold(piece.name) in map(fold, names):
            rename(context, piece)
    return names


def lettered(context: AnyContext, stem: str, how_many: int, salt: str) -> list[str]:
    """For secret pieces: Goblin, or Goblin Q and Goblin D, in an order that `salt` shuffles."""
    taken = set(map(fold, context.state.pieces))
    if how_many == 1 and fold(stem) not in taken:
        return [stem]
    tags = ["".join(letters) for n in (1, 2) for letters in product(ascii_uppercase, repeat=n)]
    tags.sort(key=lambda tag: (len(tag), hashlib.sha256(f"{salt} {tag}".encode()).digest()))
    return [f"{stem} {tag}" for tag in tags if fold(f"{stem} {tag}") not in taken][:how_many]


def rename(context: AnyContext, holder: Piece) -> None:
    """Renames a secret piece throughout the state, so that a new piece can have its name."""
    taken = set(map(fold, context.state.pieces))
    spares = (f"{holder.name[:28]}-{number}" for number in count(2))
    spare = next(spare for spare in spares if fold(spare) not in taken)
    text = f"{holder.name} is now called {spare}, since a new piece takes its name."
    context.whisper(text, context.system.seats.audience(holder))
    context.renamed[holder.name] = spare
    _renamed(context.state, holder.name, spare)


def _renamed(value: Any, old: str, new: str) -> Any:
    """Changes models in place unless they are frozen, since callers keep references to them."""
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
    if isinstance(value, Timed):
        return [name for name in ("anchor", "source") if name in type(value).model_fields]
    model = type(value)
    stats = stat_names(type(value)) if isinstance(value, Piece) else ()
    fields = (name for name in model.model_fields if name not in (*OTHER_TEXT, *stats))
    return [name for name in fields if not allowed_values(model, name)]
