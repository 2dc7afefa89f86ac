"""Picking a roster's rows by name, and naming the copies of a row."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import count

from rules.refusals import Unreadable
from rules.words import clipped, fold, pick, quoted

LONGEST_NAME = 32
TIMES = re.compile(r"(\d{1,4})\s*[x×*]?\s+(.+)|(.+?)\s*(?:\s[x×]|[×*])\s*(\d{1,4})", re.IGNORECASE)


def pick_rows(text: str, names: Sequence[str]) -> list[tuple[int, int | None]]:
    """For a list like `Goblin x3, Orc`: each row's index, and its count if one is given."""
    known = set(map(fold, names))
    entries = text.split(";")
    # A name can have a comma in it, like "Dragon, Red".
    if len(entries) == 1 and fold(_without_count(text.strip(), known)[0]) not in known:
        entries = text.split(",")
    picked: list[tuple[int, int | None]] = []
    for entry in filter(None, map(str.strip, entries)):
        wanted, copies = _without_count(entry, known)
        name = pick(wanted, filter(None, names), "row called")
        if copies == 0:
            raise Unreadable(f"{quoted(entry)} asks for none. Give a count of 1 or more.")
        picked += ((index, copies) for index, other in enumerate(names) if other == name)
    if not picked:
        raise Unreadable("List the rows to add, like `names:Goblin x3, Orc`.")
    return picked


def _without_count(entry: str, known: Collection[str]) -> tuple[str, int | None]:
    found = None if fold(entry) in known else TIMES.fullmatch(entry)
    return (found[2] or found[3], int(found[1] or found[4])) if found else (entry, None)


def unique_names(names: Sequence[str], taken: Collection[str]) -> list[str]:
    """Numbers each name that is repeated or taken, as Goblin1 and Goblin2, and cuts long ones."""
    names = [clipped(name, LONGEST_NAME) for name in names]
    repeats, used = Counter(names), set(map(fold, taken))
    kept = {name for name in names if not name or (repeats[name] == 1 and fold(name) not in used)}
    used.update(map(fold, kept))
    numbered = {name: _numbered(name, used) for name in repeats}
    return [name if name in kept else next(numbered[name]) for name in names]


def _numbered(name: str, used: set[str]) -> Iterator[str]:
    stem = clipped(name, LONGEST_NAME - 4) + " " * name[-1:].isdigit()
    for candidate in (f"{stem}{number}" for number in count(1)):
        if fold(candidate) not in used:
            used.add(fold(candidate))
            yield candidate
