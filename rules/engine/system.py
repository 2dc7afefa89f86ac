"""A whole rule system: a `Ruleset`, its `Hooks`, and here its commands and its display."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import JsonValue

from rules.commands.command import Suggestion
from rules.engine.action import GameCommand
from rules.engine.context import Hooks
from rules.geometry.cells import Cell
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.view.model import Overlay, Token, Zone
from rules.visibility.known import Known

S = TypeVar("S", bound=AnyState)
P = TypeVar("P", bound=Piece)
Measurement = tuple[str, dict[str, JsonValue]]


class System(Hooks[S, P], Generic[S, P]):
    """Its bundled scenarios are the TOML files in `scenarios/`, beside the subclass's module."""

    # One with the path of a common command replaces it.
    actions: Sequence[type[GameCommand[S]]]

    # Texts for `/help`. The one named after the system is its rules in brief.
    topics: ClassVar[Mapping[str, str]] = {}

    @abstractmethod
    def token(self, known: Known[S], piece: P, plain: Token) -> Token:
        """Adds health, badges and the like to the token that the engine has made."""

    @abstractmethod
    def overlay(self, known: Known[S]) -> Overlay:
        """What is drawn besides the tokens. The engine fills in an empty headline."""

    @abstractmethod
    def suggestions(self, known: Known[S], piece: P) -> Iterable[Suggestion]:
        """Commands that an active piece might well give, best first, without `piece:` or `end`.

        They make its panel's quick buttons. An `attack` that is out of reach gets a move first,
        one that lacks a required option asks for it, and any other that is refused is dropped.
        """

    def turn_left(self, known: Known[S], piece: P) -> str:
        """What an active piece has yet to spend, for its panel: `1 action and 10 ft`."""
        return ""

    def has_nothing_left(self, known: Known[S], piece: P) -> bool:
        """Whether an active piece can do nothing more at all, so that its turn ends by itself."""
        return False

    @abstractmethod
    def movement(self, known: Known[S], piece: P) -> Sequence[Zone]:
        """Where the piece can get to, as `safe` and `risky` zones."""

    @abstractmethod
    def measure(self, known: Known[S], start: Cell | P, end: Cell | P) -> Measurement:
        """A distance in words, and as JSON with at least `feet`."""

    def status(self, known: Known[S], piece: P) -> list[str]:
        """Lines for `/status`, beyond the stats. Shown only to those who may read its sheet."""
        return []

    def setup_notes(self, state: S) -> list[str]:
        """What the GM should know about a scenario that they have just started."""
        return []

    def help_topics(self, known: Known[S] | None) -> Mapping[str, str]:
        """Override it where `topics` depend on the encounter."""
        return self.topics

    def scale(self, state: S) -> str:
        """The words about scale under the map."""
        return f"1 {state.board.tiles.noun} = {self.cell_feet} ft"


AnySystem = System[Any, Any]
