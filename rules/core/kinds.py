"""The few kinds of option that commands have. Each reads typed text and suggests some."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from rules.core.scope import Scope
from rules.core.state import AnyState
from rules.core.tokens import read_pairs
from rules.refusals import Unreadable
from rules.words import fold, one_line, pick, quoted

# A value, or a value with a few words about it.
Suggestion = str | tuple[str, str]
Offers = Callable[[Scope[Any]], Iterable[Suggestion]]
AnyScope = Scope[AnyState]
YES, NO = ("true", "yes", "y", "on", "1"), ("false", "no", "n", "off", "0")


@dataclass(frozen=True)
class Kind:
    """`offers` replaces the kind's own suggestions, and does not limit what it reads."""

    help: str
    _: KW_ONLY
    offers: Offers | None = None

    def read(self, text: str, scope: AnyScope) -> object:
        raise NotImplementedError

    def suggest(self, typed: str, scope: AnyScope) -> Iterable[Suggestion]:
        return self.offers(scope) if self.offers else self.candidates(typed, scope)

    def candidates(self, typed: str, scope: AnyScope) -> Iterable[Suggestion]:
        return ()


@dataclass(frozen=True)
class Text(Kind):
    """With `rest`, it takes all the bare words that remain, so they need no quotes."""

    rest: bool = False
    longest: int = 200

    def read(self, text: str, scope: AnyScope) -> str:
        if len(text) > self.longest:
            raise Unreadable(f"{quoted(text)} is over {self.longest} characters long.")
        return one_line(text)


@dataclass(frozen=True)
class Number(Kind):
    low: int = 0
    high: int = 9999

    def read(self, text: str, scope: AnyScope) -> int:
        found = re.fullmatch(r"([-+]?\d{1,9})\s*(ft|feet)?", text.strip().lower().replace("−", "-"))
        if not found or not self.low <= int(found[1]) <= self.high:
            raise Unreadable(
                f"{quoted(text)} is not a whole number from {self.low} to {self.high}."
            )
        return int(found[1])


@dataclass(frozen=True)
class Flag(Kind):
    def read(self, text: str, scope: AnyScope) -> bool:
        if fold(text) not in YES + NO:
            raise Unreadable(f"{quoted(text)} is neither true nor false.")
        return fold(text) in YES

    def candidates(self, typed: str, scope: AnyScope) -> Iterable[Suggestion]:
        return "true", "false"


@dataclass(frozen=True)
class Choice(Kind):
    """One of some words, which may depend on the game."""

    among: Sequence[str] | Callable[[Scope[Any]], Iterable[str]] = ()
    noun: str = "choice"

    def read(self, text: str, scope: AnyScope) -> str:
        return pick(text, self.candidates(text, scope), self.noun)

    def candidates(self, typed: str, scope: AnyScope) -> Iterable[str]:
        return self.among(scope) if callable(self.among) else self.among


@dataclass(frozen=True)
class PieceName(Kind):
    """Reads any piece that the sender knows of. `which` only narrows the suggestions."""

    which: Literal["any", "mine", "foe", "ally"] = "any"

    def read(self, text: str, scope: AnyScope) -> object:
        return scope.piece(text)

    def candidates(self, typed: str, scope: AnyScope) -> Iterable[Suggestion]:
        return piece_suggestions(scope, self.which)


@dataclass(frozen=True)
class PieceNames(PieceName):
    """Several, with commas between them."""

    def read(self, text: str, scope: AnyScope) -> tuple[str, ...]:
        parts = [text] if scope.exactly(text) else [p for p in text.split(",") if p.strip()]
        if not parts:
            raise Unreadable("Name at least one piece.")
        return tuple(dict.fromkeys(scope.piece(part.strip()) for part in parts))


@dataclass(frozen=True)
class Person(Kind):
    """A member in Discord and a seat's name at the terminal. Its value is the seat's id."""

    def read(self, text: str, scope: AnyScope) -> str:
        seat = found[1] if (found := re.fullmatch(r"<@!?(\d+)>", text)) else text.removeprefix("@")
        if seat in scope.people:
            return seat
        name = pick(seat, scope.people.values(), "player called")
        return next(known for known, called in scope.people.items() if called == name)


@dataclass(frozen=True)
class Upload(Kind):
    """An attachment in Discord and a path at the terminal. Its value is the file's name.

    With `avatar`, Discord fills it with the sender's avatar when it is left out.
    """

    avatar: bool = False

    def read(self, text: str, scope: AnyScope) -> str:
        return text


@dataclass(frozen=True)
class Fields(Kind):
    """Any `name:value` pairs that the command does not declare, such as a sheet's stats."""

    def read(self, text: str, scope: AnyScope) -> dict[str, str]:
        return read_pairs(text)


def piece_suggestions(scope: AnyScope, which: str = "any") -> list[Suggestion]:
    """Those who can act first for `mine`; otherwise the nearest to whoever is acting first."""
    known = scope.known
    pieces = list(known.pieces.values())
    actor = known.pieces.get(scope.likely_actor() or "")
    if which == "mine":
        pieces = sorted(filter(scope.controls, pieces), key=lambda p: p.name not in known.active)
    elif actor:
        if which != "any":
            pieces = [p for p in pieces if (p.side == actor.side) == (which == "ally")]
        x, y = actor.at or (0, 0)
        pieces.sort(key=lambda p: (p.out, abs(p.at.x - x) + abs(p.at.y - y) if p.at else 0))
    name = known.board.grid.name
    return [(p.name, f"{p.side}, {name(p.at)}" if p.at else p.side) for p in pieces]


MINE = PieceName("Which of your pieces; by default the one that can act", which="mine")
