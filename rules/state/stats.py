"""Reading and setting a model's fields by the names and values that people type."""

import re
import types
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, JsonValue, ValidationError

from rules.dice.notation import read_dice
from rules.refusals import Unreadable
from rules.state.entries import EntryCheck, line_model, read_entries
from rules.state.pieces import Internal, Piece, Running
from rules.state.reasons import described, place, reason
from rules.words import clipped, fold, listed, pick, quoted

M = TypeVar("M", bound=BaseModel)
LONGEST_SUMMARY = 900
LONGEST_PART = 200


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
    return _validated(model, _tidy(model, values), what)


def _validated(model: type[M], values: Mapping[str, Any], what: str) -> M:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise Unreadable(f"{clipped(what, 60)}: {explain(error)}") from error


def with_field(current: M, path: str | Sequence[str], value: object, what: str) -> M:
    """A copy with one field set. The path `commander.charisma` reaches into a table."""
    values = current.model_dump()
    *outer, last = path.split(".") if isinstance(path, str) else path
    field = outer[0] if outer else last
    table = values
    for key in outer:
        if not isinstance(table.get(key), dict):
            table[key] = {}
        table = table[key]
    table[last] = value
    changed = _tidy(type(current), {field: values.pop(field)})
    return _validated(type(current), values | changed, what)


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


def field_name(text: str, names: Sequence[str], noun: str, piece: type[Piece] = Piece) -> str:
    """The field that the text names or begins."""
    outer, dot, inner = text.partition(".")
    # `init` is another game's field, but it is also the usual way to shorten `initiative`.
    if fold(outer) not in (*map(fold, names), "init"):
        _refuse_foreign(piece, outer, names, noun)
    return pick(outer, names, noun) + dot + fold(inner).replace(" ", "_")


def unknown_field(model: type[BaseModel], key: str, names: Sequence[str]) -> Unreadable:
    _refuse_foreign(model, key, names, "field")
    near = pick(key, names, "field")
    return Unreadable(f"There is no field {quoted(key)}. Did you mean {near}?")


def _refuse_foreign(model: type[BaseModel], key: str, names: Sequence[str], noun: str) -> None:
    """Another game's field is not a typo, so `ac` must not be taken for `actions`."""
    advice = model.foreign_fields.get(fold(key)) if issubclass(model, Piece) else None
    if advice or fold(key) == "ac":
        advice = advice or f"Choose from {listed(names, 'or')}."
        raise Unreadable(f"There is no {noun} {quoted(key)}. {advice}")


def explain(error: ValidationError) -> str:
    """The first fault, as a sentence that names the field."""
    problems = error.errors()
    where = place(problems[0])
    # A field that takes any number fails as a whole number first, which would mislead.
    here = (p for p in problems if place(p) == where and not p["type"].startswith("int_"))
    problem = next(here, problems[0])
    kind, value, why = problem["type"], problem["input"], reason(problem)
    if not where:
        return f"{why}."
    if kind.startswith("missing"):
        return f"{where} is missing."
    about_a_part = kind in ("value_error", "too_long", "too_short")
    if kind == "extra_forbidden" or (about_a_part and isinstance(value, dict | list | BaseModel)):
        return f"{where}: {why}."
    return f"{where} cannot be {described(value)}: {why[0].lower()}{why[1:]}."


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
            raise unknown_field(model, key, names)
        if name in tidied:
            raise Unreadable(f"The field {name} is given twice.")
        tidied[name] = _tidy_field(model, name, value)
    return tidied


def _tidy_field(model: type[BaseModel], name: str, value: Any) -> Any:
    info = model.model_fields[name]
    if entry := line_model(model, name):
        value = read_entries(entry, name, value)
    if isinstance(value, list | dict) and set(_members(info.annotation)) <= {str, type(None)}:
        raise Unreadable(f"{name} cannot be {described(value)}: write it as plain text.")
    value = _tidy_value(info.annotation, value)
    for marker in info.metadata:
        if isinstance(marker, EntryCheck) and _is_dice(str(value)):
            marker.check(str(value))
    return value


def _is_dice(text: str) -> bool:
    with suppress(Unreadable):
        read_dice(text)
        return True
    return False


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
        details = f" ({', '.join(parts)})" * bool(parts)
        return f"{value.get('name', '')}{details}".strip() or "none"
    return "none" if value is None else str(value)


def shown_field(model: BaseModel, name: str) -> str:
    """One field's value, for a reader. Attacks and the like are the lines that people type."""
    if line_model(type(model), name):
        lines = (entry.line().removesuffix(":") for entry in getattr(model, name))
        return "; ".join(lines) or "none"
    return shown(model.model_dump(mode="json", include={name})[name])


def sheet_summary(piece: Piece) -> str:
    """The stats that differ from a blank piece's, in one line. Attacks are given by name.

    Lists come last and are cut short one by one, so that no number is lost to a long spell book.
    """
    names = set(stat_names(type(piece)))
    values = piece.model_dump(mode="json", include=names, exclude_defaults=True)
    ordered = sorted(values.items(), key=lambda item: isinstance(item[1], list))
    parts = [f"{name} {shown(_names_alone(value))}" for name, value in ordered]
    summary = clipped(" · ".join(clipped(part, LONGEST_PART) for part in parts), LONGEST_SUMMARY)
    return summary if summary == " · ".join(parts) else f"{summary} `/status piece:` has it all."


def _names_alone(value: JsonValue) -> JsonValue:
    if not isinstance(value, list):
        return value
    return [entry.get("name", entry) if isinstance(entry, dict) else entry for entry in value]
