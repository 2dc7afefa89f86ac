"""Reading and setting a model's fields by the names and values that people type."""

import re
import types
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, JsonValue, ValidationError

from rules.refusals import Unreadable
from rules.state.pieces import Internal, Piece, Running
from rules.words import fold, listed, pick, quoted

M = TypeVar("M", bound=BaseModel)


@cache
def stat_names(piece_type: type[Piece]) -> tuple[str, ...]:
    return tuple(
        name
        for name, info in piece_type.model_fields.items()
        if name not in Piece.model_fields and Internal not in info.metadata
    )


@cache
def running_names(piece_type: type[Piece]) -> tuple[str, ...]:
    return tuple(n for n, info in piece_type.model_fields.items() if Running in info.metadata)


def stats(piece: Piece, *, sheet: bool = True) -> dict[str, JsonValue]:
    """The piece's stats as JSON. Without `sheet`, only those marked `Running`."""
    names = stat_names(type(piece)) if sheet else running_names(type(piece))
    return piece.model_dump(mode="json", include=set(names))


def build(model: type[M], values: Mapping[str, Any], what: str) -> M:
    """Validates loosely typed values, or refuses by naming the field."""
    try:
        return model.model_validate(_tidy(model, values))
    except ValidationError as error:
        raise Unreadable(f"{what}: {explain(error)}") from error


def with_field(current: M, path: str | Sequence[str], value: object, what: str) -> M:
    """A copy with one field set. The path `commander.charisma` reaches into a table."""
    values = current.model_dump()
    *outer, last = path.split(".") if isinstance(path, str) else path
    table = values
    for key in outer:
        if not isinstance(table.get(key), dict):
            table[key] = {}
        table = table[key]
    table[last] = value
    return build(type(current), values, what)


def changed_by(current: int, text: str) -> int | str:
    """`+5` and `-5` change a number. Any other text is its new value, still to be checked."""
    signed = re.fullmatch(r"([-+−–])\s*(\d{1,9})", text.strip())
    return text if signed is None else current + int(signed[2]) * (1 if signed[1] == "+" else -1)


def nested(flat: Mapping[str, Any]) -> dict[str, Any]:
    """`{"commander.name": x}` as `{"commander": {"name": x}}`."""
    values: dict[str, Any] = {}
    for path, value in flat.items():
        outer, dot, inner = path.partition(".")
        if dot and not isinstance(values.setdefault(outer, {}), dict):
            raise Unreadable(f"{quoted(outer)} is given both whole and in parts.")
        if dot:
            values[outer][inner] = value
        else:
            values[path] = value
    return values


def field_name(text: str, names: tuple[str, ...] | list[str], noun: str) -> str:
    outer, dot, inner = text.partition(".")
    return pick(outer, names, noun) + dot + fold(inner).replace(" ", "_")


def explain(error: ValidationError) -> str:
    problem = error.errors()[0]
    # For a union, pydantic puts a type's name in the path. Drop it: users would not know it.
    steps = [str(s + 1) if isinstance(s, int) else s for s in problem["loc"]]
    where = ".".join(step for step in steps if re.fullmatch(r"[a-z0-9_ -]+", step))
    if problem["type"] == "missing":
        return f"{where} is missing."
    reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    reason = reason.split(", unable to")[0].rstrip(".")
    if not where:
        return f"{reason}."
    return f"{where} cannot be {quoted(str(problem['input']))}: {reason[0].lower()}{reason[1:]}."


def allowed_values(model: type[BaseModel], name: str) -> list[str]:
    """The values of a literal or boolean field. Any other field gives an empty list."""
    members = _members(model.model_fields[name].annotation)
    words = [str(v) for m in members if get_origin(m) is Literal for v in get_args(m)]
    return words + (["on", "off"] if bool in members else [])


def _tidy(model: type[BaseModel], values: Mapping[str, Any]) -> dict[str, Any]:
    tidied = {}
    for key, value in values.items():
        name = key if key in model.model_fields else fold(key).replace(" ", "_")
        if name not in model.model_fields:
            names = [n for n, info in model.model_fields.items() if Internal not in info.metadata]
            near = pick(key, names, "field")
            raise Unreadable(f"There is no field {quoted(key)}. Did you mean {near}?")
        if name in tidied:
            raise Unreadable(f"The field {name} is given twice.")
        tidied[name] = _tidy_value(model.model_fields[name].annotation, value)
    return tidied


def _tidy_value(annotation: Any, value: Any) -> Any:
    members = _members(annotation)
    if isinstance(value, str) and type(None) in members and fold(value) in ("none", ""):
        return None
    for member in members:
        origin, inner = get_origin(member), get_args(member)
        if origin is Literal and isinstance(value, str):
            by_fold = {fold(word): word for word in inner if isinstance(word, str)}
            value = by_fold.get(fold(value), value)
        elif origin is list and isinstance(value, str | list):
            if isinstance(value, str):
                parts = [] if fold(value) == "none" else re.split(r"[,;|]", value)
                value = [part.strip() for part in parts if part.strip()]
            return [_tidy_value(inner[0], item) for item in value]
        elif isinstance(member, type) and issubclass(member, BaseModel) and isinstance(value, dict):
            return _tidy(member, value)
    if int in members and isinstance(value, str):
        return _tidy_number(value)
    return value


def _tidy_number(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).strip().replace("−", "-").replace("–", "-")
    if re.fullmatch(r"[1-9]\d{0,2}[., ]\d{3}", plain):
        # 1.000 is one in some countries and a thousand in others.
        raise Unreadable(f"{quoted(text)} is unclear. Write a whole number with no separators.")
    return re.sub(r"\s*(ft\.?|feet)$", "", plain, flags=re.IGNORECASE)


def _members(annotation: Any) -> list[Any]:
    """The plain types in a union, with any `Annotated` peeled off."""
    if get_origin(annotation) is Annotated:
        return _members(get_args(annotation)[0])
    if get_origin(annotation) in (Union, types.UnionType):
        return [member for part in get_args(annotation) for member in _members(part)]
    return [annotation]


def shown(value: JsonValue) -> str:
    """A stat or an option's value, for a reader."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        return listed(map(shown, value)) or "none"
    if isinstance(value, dict):
        parts = [f"{k} {shown(v)}" for k, v in value.items() if k != "name" and v]
        return f"{value.get('name', '')} ({', '.join(parts)})".strip()
    return "none" if value is None else str(value)
