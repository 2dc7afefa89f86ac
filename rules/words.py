"""Matching what people type, and wording what they read."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from rules.refusals import Ambiguous, Unreadable

LISTED_AT_MOST = 12
LONGEST_REMEMBERED = 64


def fold(text: str) -> str:
    """The text without case, accents, or the difference between a space, `-` and `_`."""
    return _fold_short(text) if len(text) <= LONGEST_REMEMBERED else _fold(text)


def _fold(text: str) -> str:
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"[\s_-]+", " ", bare).strip()


# Names are folded over and over. A file's text can be any length, and is not kept.
_fold_short = lru_cache(maxsize=4096)(_fold)


def pick(text: str, names: Iterable[str], noun: str) -> str:
    """The one name that the text is, or begins."""
    names = list(dict.fromkeys(names))
    if text in names:
        return text
    wanted = fold(text)
    found = [name for name in names if fold(name) == wanted] or [
        name for name in names if wanted and fold(name).startswith(wanted)
    ]
    if len(found) == 1:
        return found[0]
    if found:
        raise Ambiguous(f"{quoted(text)} could be {listed(found, 'or')}. Type more of it.")
    by_fold = {fold(name): name for name in names}
    if close := difflib.get_close_matches(wanted, by_fold, n=1, cutoff=0.7):
        hint = f" Did you mean {by_fold[close[0]]}?"
    else:
        hint = f" Choose from {listed(names, 'or')}." if names else ""
    raise Unreadable(f"There is no {noun} {quoted(text)}.{hint}")


def quoted(text: str) -> str:
    return f"“{clipped(text, 60)}”"


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    """`a, b and c`, with a count in place of the tail of a long list."""
    words = list(items)
    if len(words) > LISTED_AT_MOST:
        words[LISTED_AT_MOST - 1 :] = [f"{len(words) - LISTED_AT_MOST + 1} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def one_line(text: str) -> str:
    """The text with its line breaks, control characters and runs of spaces made single spaces."""
    return " ".join(re.sub("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", text).split())
