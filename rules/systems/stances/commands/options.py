"""Options that several commands share."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from rules.commands.parameters import MINE, AnyParseContext, Choice, Completer, Flag
from rules.words import fold

Mine = Annotated[str | None, MINE]
Split = Annotated[bool, Flag("If short of AP, begin it now and finish it next turn")]

# Other names that the rules use for a style or a called shot, folded.
SYNONYMS = {
    "normal attack": "normal",
    "ranged": "normal",
    "defensive attack": "defensive",
    "blindside attack": "blindside",
    "dual wielding": "dual",
    "dual wield": "dual",
    "fake": "feint",
    "trick": "feint",
    "break armor": "break-armour",
    "pummel attack": "pummel",
    "pummeling attack": "pummel",
}


def usual_word(text: str) -> str:
    return SYNONYMS.get(fold(text), fold(text).replace(" ", "-"))


@dataclass(frozen=True)
class LenientChoice(Choice):
    def read(self, text: str, context: AnyParseContext) -> str:
        return super().read(SYNONYMS.get(fold(text), text), context)


def open_choice(help_: str, among: Iterable[str], noun: str, suggestions: Completer) -> Choice:
    """Reads any of the words, so that a refusal can give its reason, and suggests only some."""
    words = tuple(among)
    return LenientChoice(help_, lambda _: words, noun, completer=suggestions)
