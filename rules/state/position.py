"""One encounter's whole position, including whatever it is waiting for."""

from collections.abc import Collection
from typing import Annotated, ClassVar, Generic, Literal, Self, TypeVar

from pydantic import Field

from rules.geometry.board import Board
from rules.geometry.cells import Cell
from rules.model import Frozen, Model
from rules.state.options import Options
from rules.state.pieces import Piece
from rules.state.seats import Audience
from rules.state.zones import MOST_ZONES, Zone

LARGEST_START_AREA = 400
TrailStyle = Literal["moved", "planned", "stopped", "target"]
Alert = Literal["fight", "trap"]


class Question(Model):
    """A choice that the game waits on. `number` is 0 if standing orders answered it at once."""

    piece: str
    kind: str
    prompt: str
    options: tuple[str, ...]
    default: str
    for_gm: bool = False
    number: int = 0
    answer: str | None = None


class PendingStep(Model):
    """Work left to do, such as the rest of a move. Each subclass has a literal `type` tag.

    It is dropped if `piece` or `other` leaves the game, and waits while its question is open.
    """

    piece: str
    other: str | None = None
    question: Question | None = None

    @property
    def answer(self) -> str | None:
        return self.question.answer if self.question else None

    def redacted(self, known_pieces: Collection[str]) -> Self:
        """The step with nothing in it about other pieces. Override it if the step names more."""
        return self


class Trail(Frozen):
    """A recent move, to be drawn. A `target` has no cells: it only keeps its piece in view."""

    piece: str
    cells: tuple[Cell, ...]
    label: str = ""
    style: TrailStyle = "moved"
    audience: Audience | None = None


P_co = TypeVar("P_co", bound=Piece, covariant=True)
Step_co = TypeVar("Step_co", bound=PendingStep, covariant=True)
O_co = TypeVar("O_co", bound=Options, covariant=True)


class State(Model, Generic[P_co, Step_co, O_co]):
    """A system gives it the types of its pieces, its pending steps and its options.

    start_area: the tiles where joiners stand. Only the GM knows them.
    exploring: whether play goes on with no turns. The phase is `playing`, and nobody is active.
    alert: why the GM has been called while exploring. For a `fight`, the players must wait.
    turn: goes up by one whenever a new turn starts, or the GM is called or answers.
    order, done: the turn order, and who has had their turn, where pieces take single turns.
    active: the pieces that may act now.
    hidden_turns: secret pieces whose turn has started, and who have not used it yet.
    pending: a stack of unfinished work. The last is done first.
    was_decided: whether this fight has had an outcome, even if more foes have come since.
    marked_turn: the turn that the trails and other marks explain.
    """

    # Whether zones slow and harm pieces. If not, they are only drawn.
    zones_act: ClassVar[bool] = True
    # A system's own fields that are kept only to be drawn. They expire with the trails.
    mark_fields: ClassVar[tuple[str, ...]] = ()
    # A system's own fields that hold actions declared now and played in a later turn.
    deferred_fields: ClassVar[tuple[str, ...]] = ()
    # A system's own fields that last for one fight. They go back to their defaults after it.
    fight_fields: ClassVar[tuple[str, ...]] = ()

    format: Literal[2] = 2
    system: str
    title: str = ""
    phase: Literal["setup", "playing", "ended"] = "setup"
    options: O_co
    board: Board
    explored: str = ""
    start_area: Annotated[list[Cell], Field(max_length=LARGEST_START_AREA)] = []
    sides: list[str] = []
    pieces: dict[str, P_co] = {}
    exploring: bool = False
    alert: Alert | None = None
    round: int = 0
    turn: int = 0
    order: list[str] = []
    done: list[str] = []
    active: list[str] = []
    hidden_turns: list[str] = []
    pending: list[Step_co] = []
    questions_asked: int = 0
    zones: Annotated[list[Zone], Field(max_length=2 * MOST_ZONES)] = []
    trails: list[Trail] = []
    marked_turn: int = 0
    outcome: str | None = None
    was_decided: bool = False

    @property
    def waiting(self) -> list[Question]:
        """The open questions, in the order in which their answers will be used."""
        questions = (step.question for step in reversed(self.pending))
        return [question for question in questions if question and question.answer is None]

    @property
    def acting_zones(self) -> list[Zone]:
        return self.zones if self.zones_act else []

    def working_copy(self) -> Self:
        # Several times quicker than deepcopy. The board is frozen, so it is shared.
        # Copying pieces one by one keeps the garbage collector from running on a large fight.
        pieces = {name: p.model_validate(p.model_dump()) for name, p in self.pieces.items()}
        rest = self.model_dump(exclude={"board", "pieces"})
        return self.model_validate(rest | {"board": self.board, "pieces": pieces})


AnyState = State[Piece, PendingStep, Options]
