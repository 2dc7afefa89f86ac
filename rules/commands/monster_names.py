"""Joins the words of a monster's name, so that `gm add Goblin Boss` needs no quotes."""

from itertools import takewhile

from rules.bestiary import MONSTER, Bestiary
from rules.commands.lexer import Word, quote

MOST_WORDS = 5


def with_names_joined(tokens: list[Word], bestiary: Bestiary) -> list[Word]:
    """Words are joined only if they spell a monster, so `gm add Ogre raiders at:D4` has a side."""
    tokens = list(tokens)
    first_bare = next((token for token in tokens if not token.name), None)
    is_named = any(token.name == "name" for token in tokens)
    for index, token in enumerate(tokens):
        if token.name == "stats" and token.value.lower().startswith(f"{MONSTER}:"):
            token = Word(MONSTER, token.value.partition(":")[2], token.written)
        if token.name not in ("name", MONSTER) and (is_named or token is not first_bare):
            continue
        words = [token.value, *(t.value for t in takewhile(_is_word, tokens[index + 1 :]))]
        for count in range(min(len(words), MOST_WORDS), 1, -1):
            if bestiary.singular(name := " ".join(words[:count])):
                written = f"{token.name}:" * bool(token.name) + quote(name)
                tokens[index : index + count] = [Word(token.name, name, written)]
                break
    return tokens


def _is_word(token: Word) -> bool:
    """A cell or a count is never part of a name."""
    return not token.name and not any(map(str.isdigit, token.value))
