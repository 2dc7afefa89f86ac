"""Reads a Multiattack entry into routines."""

import re
from collections.abc import Sequence

from rules.systems.fifth.bestiary.wording import (
    NUMBER,
    USER,
    Fields,
    NotUnderstood,
    read_number,
    sentences,
    start,
    whole,
)
from rules.systems.fifth.entries import ANY_SPELL
from rules.words import fold

SUBJECT = rf"(?:{USER}|it|he|she|(?-i:[A-Z]\w+))"
VERB = r"(?:(?:can |then |also )*(?:makes?|uses?|casts?))"
# Where one part of a routine ends, and the next begins.
NEXT_PART = rf"(?:,? and |, )(?:then )?(?:it )?(?={VERB} |{NUMBER} )"
OTHER_ROUTINE = rf",? or (?:it )?(?={VERB} )"
REPLACEMENT = (
    rf"it can replace (?P<which>{NUMBER}|any|the [\w ]+?)(?: of (?:its|the|these|those))? attacks? "
    r"with (?:an? use of |an? |one )(?P<names>.+?)(?: attack)?(?: if available)?"
)


class Names:
    """Finds the piece's own attacks and spells by the words that prose uses for them."""

    def __init__(self, deeds: Sequence[Fields]) -> None:
        self.deeds = deeds

    def one(self, words: str) -> list[str]:
        words = re.sub(r"\([A-Z]\) | \(level \d version\)|^(?:its|his|her|an?) ", "", words.strip())
        wanted = fold(words.removeprefix(f"{ANY_SPELL} to cast "))
        if wanted in ("spellcasting", "spell"):
            return [ANY_SPELL]
        if wanted in ("", "melee", "ranged", "weapon", "melee weapon"):
            key = {"m": "reach", "r": "range"}.get(wanted[:1], "bonus")
            names = [d["name"] for d in self.deeds if key in d and "bonus" in d and "cost" not in d]
        else:
            forms = (wanted, wanted.removesuffix("s"), f"{wanted}s")
            names = [d["name"] for form in forms for d in self.deeds if fold(d["name"]) == form][:1]
            # The Sphinx of Valor's Roar is its First Roar, its Second Roar and its Third Roar.
            steps = [f"{step} {wanted}" for step in ("first", "second", "third")]
            names += [d["name"] for d in self.deeds if fold(d["name"]) in steps]
            # An entry that only casts a spell is kept as that spell, with its own name as the pool.
            names = names or [d["name"] for d in self.deeds if fold(d.get("pool", "")) == wanted]
        if not names:
            raise NotUnderstood
        return names

    def any_of(self, words: str) -> list[str]:
        choices = re.split(r",? (?:or|and) |, ", words.removeprefix("either "))
        return list(dict.fromkeys(name for choice in choices for name in self.one(choice)))


def read_multiattack(text: str, names: Names) -> tuple[list[Fields], list[str]]:
    """The routines, and the prose that they leave out."""
    routines: list[list[Fields]] = []
    notes = []
    # "It can use its Frightful Presence. It then makes ..." is one routine.
    text = re.sub(r"\. It then makes", " and makes", text)
    for sentence in sentences(text):
        if found := whole(REPLACEMENT, sentence):
            try:
                routines = _replaced(routines, found["which"], names.any_of(found["names"]), names)
            except NotUnderstood:
                notes.append(f"{sentence}.")
            continue
        opening = start(rf"(?:alternatively, |or )?{SUBJECT} (?={VERB} )", sentence)
        if opening is None or (routines and not start("alternatively|or ", sentence)):
            notes.append(f"{sentence}.")
            continue
        for words in re.split(OTHER_ROUTINE, sentence[opening.end() :]):
            try:
                routines.append(_routine(words, names))
            except NotUnderstood:
                notes.append(f"It {words}.")
    return [{"parts": parts} for parts in routines], notes


def _routine(words: str, names: Names) -> list[Fields]:
    # "Makes three attacks: one with its bite and two with its claws" gives the total first.
    words = re.sub(rf"makes {NUMBER} (?:melee |ranged )?attacks ?[:—] ?", "makes ", words)
    return [_part(part, names) for part in re.split(NEXT_PART, words)]


def _part(words: str, names: Names) -> Fields:
    words = re.sub(rf"^{VERB} | if available$| in any combination$", "", words)
    found = whole(
        rf"({NUMBER})(?: other| melee| ranged)?(?: attacks?)?(?:,? using| with| to) (.+)", words
    )
    if found := found or whole(rf"({NUMBER}) ?(.*?) ?attacks?", words):
        return {"names": names.any_of(found[2]), "count": read_number(found[1])}
    if whole("(?:one|a) spell", words):
        return {"names": [ANY_SPELL], "count": 1}
    twice = words.endswith(" twice")
    return {"names": names.any_of(words.removesuffix(" twice")), "count": 2 if twice else 1}


def _replaced(
    routines: list[list[Fields]], which: str, others: list[str], names: Names
) -> list[list[Fields]]:
    if len(routines) != 1:
        raise NotUnderstood
    parts = routines[0]
    if which == "any":
        return [[part | {"names": [*part["names"], *others]} for part in parts]]
    named = names.one(which[4:]) if which.startswith("the ") else None
    count = 1 if named else read_number(which)
    changed = []
    for part in parts:
        if part["count"] < count or named not in (None, part["names"]):
            continue
        kept = [each for each in parts if each is not part]
        kept += [part | {"count": part["count"] - count}] if part["count"] > count else []
        changed.append([*kept, {"names": [*part["names"] * (count == 1), *others], "count": 1}])
    if not changed:
        raise NotUnderstood
    return changed if count == 1 else [parts, *changed]
