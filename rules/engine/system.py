"""What a rule system must tell the core, and what it may."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import JsonValue

from rules.commands.command import Action, Suggestion
from rules.engine.context import ActionContext
from rules.geometry.board import Board, GridKind
from rules.geometry.cells import Cell
from rules.state.options import Options
from rules.state.pieces import Piece, Policy
from rules.state.position import AnyState, Question
from rules.state.seats import Viewer
from rules.view.model import NEUTRAL, Overlay, Token, Zone
from rules.words import pick

S = TypeVar("S", bound=AnyState)
P = TypeVar("P", bound=Piece)


@dataclass(frozen=True)
class Reaction:
    """A kind of question. One that `spends` something is declined when its time runs out."""

    help: str
    policy: Policy = "always"
    spends: bool = False


class System(ABC, Generic[S, P]):
    """One rule system. It keeps nothing itself: all that changes is in the state.

    Bundled scenarios are the TOML files in `scenarios/`, beside the subclass's module.
    A parameter called `known` has no secrets in it, and must not be changed.
    """

    id: ClassVar[str]
    summary: ClassVar[str]
    state_type: type[S]
    piece_type: type[P]
    options_type: type[Options]
    actions: Sequence[type[Action[S]]]
    # The first is the default.
    grids: ClassVar[Sequence[GridKind]] = ("square",)
    cell_feet: ClassVar[int] = 5
    cost_unit: ClassVar[str] = "ft"
    # Terrain kinds with a line of help each, and the kind of an unpainted cell.
    terrain: ClassVar[Mapping[str, str]] = {}
    ground: ClassVar[str] = "clear"
    reactions: ClassVar[Mapping[str, Reaction]] = {}
    # Conditions that the rules act on, and the stats that a GM's own condition can add to.
    conditions: ClassVar[Sequence[str]] = ()
    bonus_stats: ClassVar[Sequence[str]] = ()
    # Players are whole sides, with secrets from each other, and a turn's orders share one post.
    rivals: ClassVar[bool] = False
    # Top-level keys of a scenario file that are fields of the state.
    scenario_keys: ClassVar[Sequence[str]] = ()

    @property
    def gm_side(self) -> str:
        """The side of a piece that is given none. Among rivals, it must not found a new one."""
        return NEUTRAL if self.rivals else "foes"

    # Play

    @abstractmethod
    def begin(self, context: ActionContext[S]) -> None:
        """Rolls initiative and opens round 1."""

    @abstractmethod
    def end(self, context: ActionContext[S], pieces: Sequence[P]) -> None:
        """Ends the turn of these active pieces, by `/end` or because their time ran out."""

    @abstractmethod
    def give_turn(self, context: ActionContext[S], piece: P) -> None:
        """The GM says that it is this piece's turn now."""

    @abstractmethod
    def resume(self, context: ActionContext[S], pending: Any) -> None:
        """Carries out a frame that has been taken off the stack, with its question answered."""

    @abstractmethod
    def settle(self, context: ActionContext[S]) -> None:
        """Called whenever the stack is empty: moves the turn on, and notices a victory."""

    def lapsed(self, state: S, pending: Any) -> bool:
        """Whether a frame has lost its point, so that nobody need answer its question."""
        return False

    def read_answer(self, known: S, question: Question, text: str) -> str:
        return pick(text, question.options, "answer")

    # Pieces. The core places, changes and removes them, then tells the system.

    def cells(self, state: S, piece: P) -> Sequence[Cell]:
        """The tiles that a piece covers."""
        if piece.at is None or state.board.grid_kind == "gridless":
            return ()
        return state.board.tiles.footprint(piece.at, piece.span)

    def may_share(self, state: S, piece: P, other: P) -> bool:
        return False

    def objection(self, known: S, piece: P) -> str | None:
        """Why a piece cannot be where it is, apart from walls, the edge and other pieces."""
        return None

    def added(self, context: ActionContext[S], piece: P) -> None:
        """From a scenario, `/join` or the GM, before or during the fight."""
        return

    def changed(self, context: ActionContext[S], piece: P, field: str) -> None:
        """The GM set a field: `at`, `conditions` or a stat."""
        return

    def removed(self, context: ActionContext[S], piece: P) -> None:
        return

    # What is shown

    def conceal(self, known: S, viewer: Viewer) -> None:
        """Takes the system's own secrets out of a shallow copy that has lost its secret pieces.

        Assign new values to its fields: what they hold is shared with the truth.
        """
        return

    @abstractmethod
    def token(self, known: S, piece: P, plain: Token) -> Token:
        """Adds health, badges and the like to the token that the core has made."""

    @abstractmethod
    def overlay(self, known: S) -> Overlay:
        """An empty headline is filled in by the core."""

    @abstractmethod
    def suggestions(self, known: S, piece: P) -> Iterable[Suggestion]:
        """Commands that an active piece might well give, best first, without `piece:` or `end`.

        They make its panel of buttons. The core rehearses each, and drops those that are refused.
        """

    @abstractmethod
    def movement(self, known: S, piece: P) -> Sequence[Zone]:
        """Where the piece can get to, as `safe` and `risky` zones."""

    @abstractmethod
    def measure(self, known: S, start: Cell | P, end: Cell | P) -> tuple[str, dict[str, JsonValue]]:
        """A distance in words, and as JSON with at least `feet`."""

    def status(self, known: S, piece: P) -> list[str]:
        """Lines for `/status`, beyond the stats. Shown only to those who may read its sheet."""
        return []

    def help_topics(self, known: S | None) -> Mapping[str, str]:
        """`/help` topics. The one named after the system is its rules in brief."""
        return {}

    def scale(self, board: Board) -> str:
        return f"1 {board.tiles.noun} = {self.cell_feet} ft"


AnySystem = System[Any, Any]
