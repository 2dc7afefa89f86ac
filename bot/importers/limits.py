"""How big a file, and each value in it, may be. `docs/limits.md` lists every limit."""

from rules.caching import MEGABYTE
from rules.refusals import Unreadable
from rules.words import clipped, fold, quoted

LARGEST_FILE = 50 * MEGABYTE
LARGEST_TEXT = 2 * MEGABYTE
LARGEST_STATE = 4 * MEGABYTE
DEEPEST = 20
LONGEST_KEY = 200
LONGEST_STRING = 4000
# Long enough to name every cell of the largest board, one by one.
LONGEST_CELL_LIST = 500_000
LONGEST_LIST = 40_000
MOST_DIGITS = 20
# Keys that hold lists of cells as text, wherever they are; and a scenario's tables of such lists.
CELL_KEYS, CELL_TABLES = ("cells", "explored"), ("map", "camps")
TOO_DEEP = f"That file nests its brackets or keys too deeply. The limit is {DEEPEST} levels."

Path = tuple[str | int, ...]


def check_size(size: int, limit: int = LARGEST_FILE) -> None:
    if size > limit:
        raise Unreadable(
            f"That file is {size / MEGABYTE:.1f} MB, and the limit is {limit // MEGABYTE} MB."
        )


def check_state_size(size: int) -> None:
    if size > LARGEST_STATE:
        raise Unreadable(
            f"That makes the position {size / MEGABYTE:.1f} MB, and the limit is "
            f"{LARGEST_STATE // MEGABYTE} MB. Use fewer pieces or patches of terrain."
        )


def check_values(value: object, path: Path = ()) -> None:
    """Checks the depth of parsed TOML or JSON, and the length of each key, string and list."""
    if isinstance(value, str):
        if len(value) > LONGEST_STRING:
            _check_length(path, len(value), _longest_string(path), "characters")
    elif isinstance(value, int):
        if abs(value) >= 10**MOST_DIGITS:
            raise Unreadable(f"{_place(path)} has over {MOST_DIGITS} digits.")
    elif isinstance(value, dict | list):
        if len(path) >= DEEPEST:
            raise Unreadable(TOO_DEEP)
        _check_length(path, len(value), LONGEST_LIST, "entries")
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            if isinstance(key, str) and len(key) > LONGEST_KEY:
                raise Unreadable(f"The key {quoted(key)} is over {LONGEST_KEY} characters long.")
            check_values(inner, (*path, key))


def _longest_string(path: Path) -> int:
    keys = [fold(key) for key in path if isinstance(key, str)] or [""]
    holds_cells = keys[-1] in CELL_KEYS or keys[0] in CELL_TABLES
    return LONGEST_CELL_LIST if holds_cells else LONGEST_STRING


def _check_length(path: Path, length: int, limit: int, unit: str) -> None:
    if length > limit:
        raise Unreadable(f"{_place(path)} has {length:,} {unit}, and the limit is {limit:,}.")


def _place(path: Path) -> str:
    return clipped(".".join(map(str, path)), 80) or "That file"
