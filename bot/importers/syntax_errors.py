"""Where a TOML or JSON file goes wrong, and why, in plain words."""

import json
import re
from collections.abc import Sequence

from bot.importers.limits import MOST_DIGITS

LONG_NUMBER = f": a number has over {MOST_DIGITS} digits"
UNCLOSED_TEXT = "a text has no closing quote"
BACKSLASH = "a backslash in a text must be doubled"
# A pattern for the start of the parser's message, and what it means.
TOML_CAUSES = (
    ("Invalid value", "a value is missing, or is text that needs quotes around it"),
    ("Expected '=' after", "a key needs = and a value after it, and quotes if it has spaces"),
    ("Expected newline", "there is something extra after the value or heading"),
    (r"Expected '\]", "a heading has no closing bracket, or has a space in its name"),
    ("Cannot |Duplicate", "a key or heading is given twice"),
    ("Unclosed array", "a list is missing a comma or its closing ]"),
    ("Unclosed inline", "a table is missing a comma or its closing }, which must be on that line"),
    (r"Unterminated|Illegal character '\\n|Found invalid character '\\n", UNCLOSED_TEXT),
    ("Expected [\"']+$", UNCLOSED_TEXT),
    ("Unescaped|Invalid hex|Escaped", BACKSLASH),
    ("Invalid statement|Invalid initial", "a key is missing, or needs quotes around it"),
    ("Invalid date", "that date does not exist"),
)
JSON_CAUSES = (
    ("Expecting value|Illegal trailing", "a value is missing, or is text without double quotes"),
    ("Expecting property", "a key needs double quotes, or there is a comma too many"),
    ("Expecting ','", "a comma or a closing bracket is missing"),
    ("Expecting ':'", "a colon is missing after a key"),
    ("Unterminated|Invalid control", UNCLOSED_TEXT),
    (r"Invalid \\", BACKSLASH),
    ("Extra data", "there is something extra after the last bracket"),
)
TOML_MESSAGE = re.compile(r"(.*) \(at (?:(line \d+, column \d+)|end of document)\)", re.DOTALL)


def toml_fault(error: ValueError) -> str:
    """Words to follow "not valid TOML". Only an overlong number fails with no place."""
    if not (found := TOML_MESSAGE.fullmatch(str(error))):
        return LONG_NUMBER
    return f" at {found[2] or 'its end'}: {_cause(found[1], TOML_CAUSES)}"


def json_fault(error: ValueError) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return LONG_NUMBER
    cut_short = error.pos >= len(error.doc)
    cause = "it is cut short" if cut_short else _cause(error.msg, JSON_CAUSES)
    return f" at line {error.lineno}, column {error.colno}: {cause}"


def _cause(message: str, causes: Sequence[tuple[str, str]]) -> str:
    found = (cause for pattern, cause in causes if re.match(pattern, message))
    return next(found, "that character cannot go there")
