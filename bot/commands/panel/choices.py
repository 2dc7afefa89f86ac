"""The values that the chooser lists for an option, from its type and its completions."""

from collections.abc import Iterable
from dataclasses import replace

from rules.commands.command import Call, Parameter
from rules.commands.parameters import (
    AnyParseContext,
    Completion,
    Number,
    PieceName,
    PieceNames,
    Text,
    piece_completions,
)
from rules.commands.places import Place, PlaceOrPiece, Places

# A wider range of numbers is typed into a form.
MOST_NUMBERS = 100


def is_free_text(parameter: Parameter) -> bool:
    """Whether there is nothing to list, so that it can only be typed into a form."""
    kind = parameter.type
    many = isinstance(kind, Number) and kind.high - kind.low >= MOST_NUMBERS
    return (many or isinstance(kind, Text)) and not kind.completer


def choices_for(parsing: AnyParseContext, call: Call, parameter: Parameter) -> dict[str, str]:
    """Each value with a few words about it, the likeliest first. Cells are listed elsewhere."""
    parsing, kind = replace(parsing, typed=call.options), parameter.type
    offered: Iterable[Completion]
    if isinstance(kind, PlaceOrPiece):
        suggested = kind.suggest("", parsing) if kind.completer else ()
        pieces = [each for each in suggested if _pair(each)[0] in parsing.known.pieces]
        offered = [*pieces, *piece_completions(parsing, "foe"), *piece_completions(parsing)]
    elif isinstance(kind, Place):
        offered = ()
    elif isinstance(kind, Number) and not kind.completer:
        offered = () if is_free_text(parameter) else map(str, range(kind.low, kind.high + 1))
    else:
        # A completer lists only the likely values, and any of the type's own may be given.
        any_piece = isinstance(kind, PieceName) and kind.which != "mine"
        everyone = piece_completions(parsing) if any_piece else ()
        offered = [*kind.suggest("", parsing), *kind.candidates("", parsing), *everyone]
    found: dict[str, str] = {}
    for value, note in map(_pair, offered):
        if value:
            found.setdefault(value, note)
    if (actor := call.options.get("piece", "")) in found:
        found[actor] = found.pop(actor)
    return found


def _pair(completion: Completion) -> tuple[str, str]:
    return (completion, "") if isinstance(completion, str) else completion


def with_option(call: Call, name: str, value: str | None) -> Call:
    """The call with that option set, or for an empty value, left out."""
    options = {key: text for key, text in (call.options | {name: value}).items() if text}
    return Call(path=call.path, options=options)


def with_choice(call: Call, parameter: Parameter, value: str) -> Call:
    """For an option that takes a list, the value is added to it, or taken out if it is there."""
    given = call.options.get(parameter.name)
    if given and isinstance(parameter.type, PieceNames | Places):
        values = given.split(",")
        kept = [each for each in values if each != value] if value in values else [*values, value]
        value = ",".join(kept)
    return with_option(call, parameter.name, value)
