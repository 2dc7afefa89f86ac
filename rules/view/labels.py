"""Labels, which name pieces in commands and in the terminal's JSON: Goblin1 is GO1."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count

from rules.caching import MEGABYTE, Cache
from rules.state.pieces import Piece
from rules.words import fold

LONGEST_LABEL = 5
LABELS = Cache(3 * MEGABYTE)


def labels(pieces: Iterable[Piece]) -> dict[str, str]:
    """Each piece's label, by name. Secret pieces go last, so they never change a visible label."""
    pieces = list(pieces)
    seen = _label(tuple(piece.name for piece in pieces if not piece.secret), ())
    unseen = _label(tuple(piece.name for piece in pieces if piece.secret), tuple(seen.values()))
    return seen | unseen


@LABELS.keep
def _label(names: Sequence[str], reserved: Sequence[str]) -> dict[str, str]:
    taken = {fold(label) for label in reserved}
    chosen = {n: n for n in names if len(n) <= LONGEST_LABEL and fold(n) not in taken}
    taken.update(map(fold, names))
    for attempt in range(3):
        wanted = {name: _candidates(name)[attempt] for name in names if name not in chosen}
        demand = Counter(map(fold, wanted.values()))
        for name, label in wanted.items():
            if demand[fold(label)] == 1 and fold(label) not in taken:
                chosen[name] = label
                taken.add(fold(label))
    for name in names:
        if name not in chosen:
            numbered = (f"{name[:2].upper()[:2]}{number}" for number in count(1))
            chosen[name] = next(label for label in numbered if fold(label) not in taken)
            taken.add(fold(chosen[name]))
    return chosen


def _candidates(name: str) -> list[str]:
    number = found[0] if (found := re.search(r"\d{1,3}$", name)) else ""
    words = re.findall(r"[^\W_]+", name.removesuffix(number)) or [name]
    letters = "".join(words)
    initials = "".join(word[0] for word in words).upper()
    if number:
        stems = [initials if len(words) > 1 else letters[:2].upper(), letters[:3].upper()]
        stems.append(initials[0] + words[-1][:3].lower())
    elif len(words) > 1:
        first = words[0] if 3 < len(words[0]) <= LONGEST_LABEL else initials
        stems = [first, initials, initials[0] + words[-1][:4]]
    else:
        stems = [letters[:4], letters[:5], letters[:3] + letters[-2:]]
    return [stem[: LONGEST_LABEL - len(number)] + number for stem in stems]
