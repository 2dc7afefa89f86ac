"""The types of a command's options. Each reads typed text, and offers completions."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from rules.commands.lexer import read_pairs
from rules.commands.parsing import ParseContext
from rules.refusals import Unreadable
from rules.state.position import AnyState
from rules.words import fold, one_line, pick, quoted

# A value, or a value with a few words about it.
Completion = str | tuple[str, str]
Completer = Callable[[ParseContext[Any]], Iterable[Completion]]
AnyParseContext = ParseContext[AnyState]
YES, NO = ("true", "yes", "y", "on", "1"), ("false", "no", "n", "off", "0")


@dataclass(frozen=True)
class ParameterType:
    """`completer` replaces the type's own completions. It does not limit what can be read.

    `is_name` says whether several bare words are one name, like Fire Bolt, and need no quotes.
    """

    help: str
    _: KW_ONLY
    completer: Completer | None = None
    is_name: Callable[[str], bool] | None = None

    def read(self, text: str, context: AnyParseContext) -> object:
        raise NotImplementedError

    def suggest(self, typed: str, context: AnyParseContext) -> Iterable[Completion]:
        return self.completer(context) if self.completer else self.candidates(typed, context)

    def candidates(self, typed: str, context: AnyParseContext) -> Iterable[Completion]:
        return ()


@dataclass(frozen=True)
class Text(ParameterType):
    """With `rest`, it takes all the bare words that remain, so they need no quotes."""

    rest: bool = False
    longest: int = 200

    def read(self, text: str, context: AnyParseContext) -> str:
        if len(text) > self.longest:
            raise Unreadable(f"{quoted(text)} is over {self.longest} characters long.")
        return one_line(text)


@dataclass(frozen=True)
class Number(ParameterType):
    low: int = 0
    high: int = 9999

    def read(self, text: str, context: AnyParseContext) -> int:
        found = re.fullmatch(r"([-+]?\d{1,9})\s*(ft|feet)?", text.strip().lower().replace("−", "-"))
        if not found or not self.low <= int(found[1]) <= self.high:
            raise Unreadable(
                f"{quoted(text)} is not a whole number from {self.low} to {self.high}."
            )
        return int(found[1])


@dataclass(frozen=True)
class Flag(ParameterType):
    def read(self, text: str, context: AnyParseContext) -> bool:
        if fold(text) not in YES + NO:
            raise Unreadable(f"{quoted(text)} is neither true nor false.")
        return fold(text) in YES

    def candidates(self, typed: str, context: AnyParseContext) -> Iterable[Completion]:
        return "true", "false"


@dataclass(frozen=True)
class Choice(ParameterType):
    """One of some words, which may depend on the game."""

    among: Sequence[str] | Callable[[ParseContext[Any]], Iterable[str]] = ()
    noun: str = "choice"

    def read(self, text: str, context: AnyParseContext) -> str:
        return pick(text, self.candidates(text, context), self.noun)

    def candidates(self, typed: str, context: AnyParseContext) -> Iterable[str]:
        return self.among(context) if callable(self.among) else self.among


@dataclass(frozen=True)
class PieceName(ParameterType):
    """Reads any piece that the sender knows of. `which` only narrows the completions."""

    which: Literal["any", "mine", "foe", "ally"] = "any"

    def read(self, text: str, context: AnyParseContext) -> object:
        return context.piece(text)

    def candidates(self, typed: str, context: AnyParseContext) -> Iterable[Completion]:
        return piece_completions(context, self.which)


@dataclass(frozen=True)
class PieceNames(PieceName):
    """Several, with commas between them."""

    def read(self, text: str, context: AnyParseContext) -> tuple[str, ...]:
        parts = [text] if context.exactly(text) else [p for p in text.split(",") if p.strip()]
        if not parts:
            raise Unreadable("Name at least one piece.")
        return tuple(dict.fromkeys(context.piece(part.strip()) for part in parts))


@dataclass(frozen=True)
class Person(ParameterType):
    """A member in Discord and a seat's name at the terminal. Its value is the seat's id."""

    def read(self, text: str, context: AnyParseContext) -> str:
        seat = found[1] if (found := re.fullmatch(r"<@!?(\d+)>", text)) else text.removeprefix("@")
        if seat in context.people:
            return seat
        name = pick(seat, context.people.values(), "player called")
        return next(known for known, called in context.people.items() if called == name)


@dataclass(frozen=True)
class Upload(ParameterType):
    """An attachment in Discord and a path at the terminal. Its value is the file's name.

    With `avatar`, Discord fills it with the sender's avatar when it is left out.
    """

    avatar: bool = False

    def read(self, text: str, context: AnyParseContext) -> str:
        return text


@dataclass(frozen=True)
class Fields(ParameterType):
    """Any `name:value` pairs that the command does not declare, such as a sheet's stats."""

    def read(self, text: str, context: AnyParseContext) -> dict[str, str]:
        return read_pairs(text)


def piece_completions(context: AnyParseContext, which: str = "any") -> list[Completion]:
    """For `mine`, active pieces come first. Otherwise, the nearest to the actor come first."""
    known = context.known.state
    pieces = list(known.pieces.values())
    actor = known.pieces.get(context.likely_actor() or "")
    if which == "mine":
        pieces = sorted(filter(context.controls, pieces), key=lambda p: p.name not in known.active)
    elif actor:
        if which != "any":
            pieces = [p for p in pieces if (p.side == actor.side) == (which == "ally")]
        x, y = actor.at or (0, 0)
        pieces.sort(key=lambda p: (p.defeated, abs(p.at.x - x) + abs(p.at.y - y) if p.at else 0))
    name = known.board.grid.name
    return [(p.name, f"{p.side}, {name(p.at)}" if p.at else p.side) for p in pieces]


MINE = PieceName("Which of your pieces; by default the one that can act", which="mine")
PIECES = PieceNames("Which piece, or several with commas")
