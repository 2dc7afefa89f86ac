"""Bytes as text, TOML or JSON."""

import io
import json
import re
import tomllib
from typing import Any

from bot.importers.limits import (
    DEEPEST,
    LARGEST_FILE,
    LARGEST_TEXT,
    TOO_DEEP,
    check_size,
    check_values,
)
from bot.importers.syntax_errors import json_fault, toml_fault
from rules.refusals import Unreadable

# Parsed, a file of nothing but tiny values takes twenty times its size in memory.
MOST_JSON_VALUES = 2_000_000
# Damage that a word processor or a chat does to TOML, each with advice on fixing it.
PASTED = (
    ("= *[“”‘’]", 'Use straight quotes ("), not curly ones.'),
    ("\xa0=|=\xa0", "Retype the no-break space beside an = as a plain one."),
    ("```", "Take out the lines of backticks."),
)
# Each table or list takes tomllib about a kilobyte.
MOST_TOML_TABLES = 100_000
# No closing quote is required, so that an unclosed string is not searched again and again.
STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+",
    re.DOTALL,
)
DEEP_KEY = re.compile(rf"\.(?:[^.=,\[\]{{}}\n]*+\.){{{DEEPEST - 1}}}")


def read_text(data: bytes, limit: int = LARGEST_TEXT) -> str:
    check_size(len(data), limit)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(
            f"That file is not UTF-8 text (line {line}). Save it again as UTF-8; a spreadsheet "
            "calls that CSV UTF-8."
        ) from error


def toml_tables(text: str) -> dict[str, Any]:
    text = io.StringIO(text, newline=None).read()
    _check_structure(STRING_OR_COMMENT.sub("", text))
    try:
        tables = tomllib.loads(text)
    except RecursionError as error:
        raise Unreadable(TOO_DEEP) from error
    except ValueError as error:
        hint = next((f" {advice}" for damage, advice in PASTED if re.search(damage, text)), "")
        raise Unreadable(f"That is not valid TOML{toml_fault(error)}.{hint}") from error
    check_values(tables)
    return tables


def _check_structure(bare: str) -> None:
    """Done before parsing, since tomllib's memory grows with the square of a key's depth."""
    if DEEP_KEY.search(bare):
        raise Unreadable(TOO_DEEP)
    if sum(map(bare.count, ".[{")) > MOST_TOML_TABLES:
        raise Unreadable(
            f"That file holds over {MOST_TOML_TABLES:,} tables and lists, which is too many."
        )


def is_json(data: bytes) -> bool:
    return re.match(rb"(\xef\xbb\xbf)?\s*\{", data) is not None


def json_text(data: bytes) -> str:
    text = read_text(data, LARGEST_FILE)
    if sum(map(text.count, ",[{")) > MOST_JSON_VALUES:
        raise Unreadable(f"That file holds over {MOST_JSON_VALUES:,} values, which is too many.")
    return text


def read_json(data: bytes) -> Any:
    try:
        return json.loads(json_text(data))
    except RecursionError as error:
        raise Unreadable(TOO_DEEP) from error
    except ValueError as error:
        raise Unreadable(f"That file is not valid JSON{json_fault(error)}.") from error
