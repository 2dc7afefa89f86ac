"""Names short enough for a token that can still be said: Skeleton1 as Skel1, Captain Vex as Vex."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count

from rules.geometry.cells import CELL_NAME
from rules.state.icons import is_kind
from rules.state.pieces import Piece
from rules.view.labels import LABELS, labels
from rules.words import fold

# In Latin letters. A Chinese, Japanese or Korean character counts as two.
LONGEST = 6
FILLERS = frozenset({"a", "an", "the", "of", "de", "van", "von"})
TITLES = frozenset(
    {"sir", "dame", "lord", "lady", "king", "queen", "prince", "princess", "captain", "chief"}
    | {"brother", "sister", "father", "mother", "master", "doctor", "dr", "mr", "mrs", "old"}
)
EMOJI_FILLERS = frozenset({"Face", "Sign", "Symbol", "Large", "Regional", "Indicator", "Letter"})
# What tells like pieces apart: the 2 of Goblin2, or the K of Goblin K.
TAG = re.compile(r"(\d{1,3}| [A-Z]{1,2}\d?)$")
SYLLABLE_END = re.compile(
    r".*[aeiouy](?:[cst]h|ck|ff|l[dflt]|m[bp]|n[cdgkt]|r(?:ch|[cdgkmnt])|s[kst]|[^aeiouy])",
    re.IGNORECASE,
)


def short_names(pieces: Iterable[Piece]) -> dict[str, str]:
    """By name. None is another's name or label, and secret pieces never change what others see."""
    pieces = list(pieces)
    label = labels(pieces)
    public = tuple((p.name, label[p.name]) for p in pieces if not p.secret)
    secret = tuple((p.name, label[p.name]) for p in pieces if p.secret)
    seen = _shorten(public, ())
    if not secret:
        return dict(seen)
    reserved = tuple((name, word) for name in seen for word in (label[name], seen[name]))
    return seen | _shorten(secret, reserved)


def spoken(name: str) -> str:
    """The name, or if it has emoji and no letters, their words: a wolf's face is Wolf."""
    if name.isascii() or any(map(str.isalpha, name)):
        return name
    words = (unicodedata.name(s, "") if unicodedata.category(s) == "So" else "" for s in name)
    said = [word for word in " ".join(words).title().split() if word not in EMOJI_FILLERS]
    return " ".join(said) + "".join(filter(str.isdecimal, name)) if said else name


@LABELS.keep
def _shorten(
    labelled: Sequence[tuple[str, str]], reserved: Sequence[tuple[str, str]]
) -> dict[str, str]:
    """Both arguments pair a piece's name with a word that already means that piece."""
    means = {fold(word): name for name, word in (*reserved, *labelled)}
    means |= {fold(name): name for name, _ in (*reserved, *labelled)}
    starts = {folded[:end] for folded in map(fold, means.values()) for end in range(LONGEST + 2)}

    def is_free(name: str, word: str) -> bool:
        # The start of a name is a way to type that name, so no other piece may take it.
        folded = fold(word)
        steals = folded in starts and not fold(name).startswith(folded)
        return means.get(folded, name) == name and not steals and not CELL_NAME.fullmatch(word)

    chosen = {
        name: name for name, _ in labelled if _width(name) <= LONGEST and spoken(name) == name
    }
    options = {name: _candidates(spoken(name)) for name, _ in labelled if name not in chosen}
    for attempt in count():
        wanted = {n: o[attempt] for n, o in options.items() if n not in chosen and attempt < len(o)}
        if not wanted:
            break
        demand = Counter(map(fold, wanted.values()))
        for name, word in wanted.items():
            if demand[fold(word)] == 1 and is_free(name, word):
                chosen[name], means[fold(word)] = word, name
    return {name: chosen.get(name, label) for name, label in labelled}


def _candidates(name: str) -> list[str]:
    """Best first."""
    tag = found[0] if (found := TAG.search(name)) else ""
    words = [word.strip("'\"()[],.:;!?#") for word in re.split(r"[\s_-]+", name.removesuffix(tag))]
    words = [word for word in words if any(map(str.isalnum, word))]
    named = [word for word in words if fold(word) not in FILLERS]
    if not named:
        return []
    if len(named) > 1 and fold(named[0]) in TITLES:
        named = [*named[1:], named[0]]
    elif len(named) == len(words) and (tag or is_kind(named[-1])):
        named = [named[-1], *named[:-1]]
    room = max(4, LONGEST - len(tag.strip()))
    stems = [_cut(word, room) for word in named[:2]]
    stems.append(_start(named[0], room))
    if len(words) > 1:
        stems.append(words[0][0] + _cut(words[-1], room - 1))
    stems.append(_start(named[0], room - 2) + named[0][-2:])
    return [stem + tag for stem in stems]


def _cut(word: str, room: int) -> str:
    """The whole word if it fits, or else as many syllables as do."""
    if _width(word) <= room:
        return word
    found = SYLLABLE_END.match(word[: min(room, LONGEST - 1)])
    return found[0] if found and len(found[0]) > 2 else _start(word, room)


def _start(word: str, room: int) -> str:
    return next(word[:end] for end in range(len(word), -1, -1) if _width(word[:end]) <= room)


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)
