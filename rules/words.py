"""Matching what people type, and wording what they read."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from rules.refusals import Ambiguous, Unreadable

LISTED_AT_MOST = 12
LONGEST_REMEMBERED = 64
# Unicode's default-ignorable characters, and the blank Braille pattern. None of them is drawn.
INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffc"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
# Cyrillic, Greek and other letters that are drawn the same as these Latin ones.
LOOK_ALIKES = str.maketrans(
    "АВСЕНІЈКМОРЅТХУԚԜӀасԁеһіјӏорԛѕԝхуΑΒΕΖΗΙΚΜΝΟΡΤΥΧαινορυıɑɡ",
    "ABCEHIJKMOPSTXYQWIacdehijlopqswxyABEZHIKMNOPTYXaivopuiag",
)


def fold(text: str) -> str:
    """The text without case, accents or invisible characters, and with `-` and `_` as spaces."""
    return _fold_short(text) if len(text) <= LONGEST_REMEMBERED else _fold(text)


def _fold(text: str) -> str:
    shown = unicodedata.normalize("NFKD", INVISIBLE.sub("", text))
    letters = unicodedata.normalize("NFKD", shown.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"[\s_-]+", " ", bare).strip()


# Names are folded over and over. A file's text can be any length, and is not kept.
_fold_short = lru_cache(maxsize=4096)(_fold)


def look_alike(one: str, other: str) -> bool:
    """Whether a reader could take one name for the other."""
    if fold(one) == fold(other):
        return True
    return not (one.isascii() and other.isascii()) and _as_latin(one) == _as_latin(other)


def _as_latin(text: str) -> str:
    return fold(unicodedata.normalize("NFKD", text).translate(LOOK_ALIKES))


def check_visible(name: str) -> None:
    # Letters, numbers, punctuation and symbols. Cn is for those newer than this Python.
    kinds = map(unicodedata.category, INVISIBLE.sub("", name))
    if not any(kind[0] in "LNPS" or kind == "Cn" for kind in kinds):
        raise Unreadable("A name needs a letter, a digit or a symbol that can be seen.")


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
