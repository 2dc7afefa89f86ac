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

# Quoted narration may have quotes of its own, in pairs: say:"She shouts "Run!"; he stays".
NARRATION = re.compile(
    r"""(?i:say)[:=]\s*["“„«]
    (?P<double>(?:\\.|[^"“”»\\]|(?<=[\s"“])["“](?=\w)[^"“”»\\]*["”])*)["“”»](?=[\s;]|$)""",
    re.VERBOSE,
)

# A comma before a name separates two pairs. Any other comma is in a list, or inside quotes.
PAIR_COMMA = re.compile(
    r"""(?P<quoted>["“„«](?:\\.|[^"“”»\\])*["“”»]|(?<=[:= ])['‘][^'’]*['’](?=[\s;]|$))
    |,\s*(?=[A-Za-z][A-Za-z_.-]*[:=])""",
    re.VERBOSE,
)
# Attacks have spaces in them. With no quotes, they run to the next line that is a pair.
UNQUOTED_ATTACKS = re.compile(
    r"""(?i:attacks)[ ]*[:=](?!\s*["“„«'‘]|[ ]*\S+[ ]+[a-z_.]+[:=]\S)
    (?P<lines>.*(?:\n(?![ ]*[a-z_.]+[:=][ ]*\S+[ ]*$).*)*)""",
    re.VERBOSE | re.MULTILINE,
)
# A monster's name has spaces too. With no quotes, it runs to the next pair.
UNQUOTED_MONSTER = re.compile(r"(?i:monster)[:=] *(?P<words>\w[\w'’-]*(?: +[\w'’-]+(?!\S))+)")


class Word(NamedTuple):
    name: str | None
    value: str
    written: str


def split(text: str) -> list[Word]:
    """A `;` outside quotes is a token of its own, and `C3, D4` is one token."""
    tokens = []
    text = text.strip()
    while text:
        tokens.append(_first_word(text))
        text = text[len(tokens[-1].written) :].lstrip()
    return tokens


def _first_word(text: str) -> Word:
    if narration := NARRATION.match(text):
        return Word("say", _unescaped(narration["double"]), narration[0])
    found = WORD.match(text)
    assert found is not None
    value = found["bare"] if found["bare"] is not None else found["single"]
    if found["double"] is not None:
        value = _unescaped(found["double"])
    elif found["bare"] and value[0] in '"“„«':
        raise Unreadable(
            f"The quote before {quoted(text[found.start('bare') + 1 :])} is never closed."
        )
    name = fold(found["name"]).replace(" ", "_") if found["name"] else None
    return Word(name, value, found[0])


def _unescaped(text: str) -> str:
    return re.sub(r"\\([\\\"“”»])", r"\1", text)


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
    text = PAIR_COMMA.sub(lambda found: found["quoted"] or " ", text.replace("\r", "")).strip()
    while text:
        if attacks := UNQUOTED_ATTACKS.match(text):
            token = Word("attacks", attacks["lines"].strip(), attacks[0])
        elif monster := UNQUOTED_MONSTER.match(text):
            token = Word("monster", monster["words"], monster[0])
        else:
            token = _first_word(text)
        text = text[len(token.written) :].lstrip()
        if token.name is None:
            raise Unreadable(f"{quoted(token.value)} is not a name and a value, like speed:30.")
        if token.name in pairs:
            raise Unreadable(f"{token.name} is given twice.")
        pairs[token.name] = token.value
    return pairs
