"""Plain English for what pydantic finds wrong with a value. Its own messages are never shown."""

import re

from pydantic_core import ErrorDetails

from rules.words import listed, quoted

# By the error's type, or else by the first word of its type.
REASONS = {
    "int": "write a whole number",
    "int_parsing_size": "that number is too long",
    "float": "write a number",
    "decimal": "write a number",
    "finite_number": "write an ordinary number",
    "bool": "write true or false",
    "string": "write text, in quotes if it is in a file",
    "string_unicode": "it has a character that cannot be stored",
    "string_pattern_mismatch": "it is not written in the expected way",
    "bytes": "its data cannot be read",
    "greater_than": "it must be more than {gt}",
    "greater_than_equal": "the lowest allowed is {ge}",
    "less_than": "it must be less than {lt}",
    "less_than_equal": "the highest allowed is {le}",
    "multiple_of": "it must be a multiple of {multiple_of}",
    "string_too_short": "it is too short",
    "string_too_long": "the most characters allowed is {max_length}",
    "too_short": "it has too few entries, and needs {min_length}",
    "too_long": "it has too many entries, and can have {max_length}",
    "missing": "it is missing",
    "extra_forbidden": "there is no such field",
    "unexpected": "it has too many parts",
    "none_required": "leave it out",
    "union": "it is of no known kind",
    "json": "the text is not JSON, or it is cut short",
    "recursion_loop": "its brackets are nested too deeply",
    **dict.fromkeys(("list", "tuple", "set", "frozen_set_type", "arguments"), "write a list"),
    **dict.fromkeys(("dict", "mapping", "model", "dataclass"), "give its parts, each by name"),
}
ANY_OTHER = "that kind of value does not fit here"
# For a field of several types, pydantic adds the name of each type that it tried to the path.
TYPE_NAME = re.compile(r"int|float|str|bool|none|constrained-\w+|.*\[.*\]|[A-Z]\w*[a-z]\w*")


def reason(problem: ErrorDetails) -> str:
    """What is wrong, as a clause with no full stop. Only our own validators may quote the value."""
    kind, limits = problem["type"], problem.get("ctx", {})
    if kind == "value_error":
        return str(limits["error"]).rstrip(".")
    if kind in ("literal_error", "enum"):
        choices = re.split(r", | or ", limits["expected"].replace("'", ""))
        return f"choose {listed(choices, 'or')}"
    if kind in ("too_short", "too_long") and isinstance(problem["input"], str):
        kind = f"string_{kind}"
    wording = REASONS.get(kind) or REASONS.get(kind.partition("_")[0], ANY_OTHER)
    numbers = {key: f"{n:.12g}" for key, n in limits.items() if isinstance(n, int | float)}
    return wording.format_map(limits | numbers)


def place(problem: ErrorDetails) -> str:
    """The field's path, like `attacks.2.range`. Entries of a list are counted from 1."""
    steps = [str(step + 1) if isinstance(step, int) else step for step in problem["loc"]]
    named = steps[-1:] if problem["type"] in ("missing", "extra_forbidden") else []
    outer = steps[: len(steps) - len(named)]
    kept = outer[:1] + [step for step in outer[1:] if not TYPE_NAME.fullmatch(step)]
    return ".".join(step[:40] for step in kept + named)


def described(value: object) -> str:
    """A refused value, as its writer would know it."""
    if isinstance(value, bool):
        return quoted(str(value).lower())
    if isinstance(value, list | tuple | set | frozenset):
        return "a list"
    if isinstance(value, dict):
        return "a table"
    return "empty" if value in (None, "") else quoted(str(value))
