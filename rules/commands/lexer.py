"""Splitting typed text into words, quoted phrases and `name:value` pairs."""

import re
from typing import NamedTuple

from rules.refusals import Unreadable
from rules.words import fold, quoted

# Phones type curly quotes. An option's name has no digits, so `C3:E5` is not read as an option.
WORD = re.compile(
    r"""(?:(?P<name>[A-Za-z][A-Za-z_.-]*)[:=](?!//|\\)\s*)?
    (?:["“„«](?P<double>(?:\\.|[^"“”»\\])*)["“”»]|['‘](?P<single>[^'’]*)['’](?=[\s;]|$)
    |(?P<bare>;|[^\s;,]*(?:,[ ]*[^\s;,]*)*[^\s;]*))""",
    re.VERBOSE,
)


class Word(NamedTuple):
    name: str | None
    value: str
    written: str


def split(text: str) -> list[Word]:
    """A `;` outside quotes is a token of its own, and `C3, D4` is one token."""
    tokens = []
    text = text.strip()
    while text:
        found = WORD.match(text)
        assert found is not None
        value = found["bare"] if found["bare"] is not None else found["single"]
        if found["double"] is not None:
            value = re.sub(r"\\([\\\"“”»])", r"\1", found["double"])
        elif found["bare"] and value[0] in '"“„«':
            raise Unreadable(
                f"The quote before {quoted(text[found.start('bare') + 1 :])} is never closed."
            )
        name = fold(found["name"]).replace(" ", "_") if found["name"] else None
        tokens.append(Word(name, value, found[0]))
        text = text[found.end() :].lstrip()
    return tokens


def quote(value: str) -> str:
    """The value as one token."""
    if re.fullmatch(r"[^\s;\"“„«'‘=]*[^\s;\"“„«'‘=,]", value) and not split(value)[0].name:
        return value
    return '"' + re.sub(r"([\\\"“”»])", r"\\\1", value) + '"'


def split_commands(text: str) -> list[str]:
    commands: list[list[str]] = [[]]
    for token in split(text):
        if token.written == ";":
            commands.append([])
        else:
            commands[-1].append(token.written)
    return [" ".join(words) for words in commands if words]


def read_pairs(text: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    # A comma before a name separates two pairs. Any other comma is part of a list.
    for token in split(re.sub(r",\s*(?=[A-Za-z][A-Za-z_.-]*[:=])", " ", text)):
        if token.name is None:
            raise Unreadable(f"{quoted(token.value)} is not a name and a value, like speed:30.")
        if token.name in pairs:
            raise Unreadable(f"{token.name} is given twice.")
        pairs[token.name] = token.value
    return pairs
