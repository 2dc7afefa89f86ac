"""One encounter's whole position, including whatever it is waiting for."""

from typing import Generic, Literal, Self, TypeVar

from rules.geometry.board import Board
from rules.geometry.cells import Cell
from rules.model import Frozen, Model
from rules.state.options import Options
from rules.state.pieces import Piece
from rules.state.seats import Audience


class Question(Model):
    """A choice that the game waits on. Only one really put to someone has a `number`."""

    piece: str
    kind: str
    prompt: str
    options: tuple[str, ...]
    default: str
    for_gm: bool = False
    number: int = 0
    answer: str | None = None


class PendingStep(Model):
    """Work left to do, such as the rest of a move. Each subclass has a literal `frame` tag.

    It is dropped if `piece` or `other` leaves the game, and waits while its question is open.
    """

    piece: str
    other: str | None = None
    question: Question | None = None

    @property
    def answer(self) -> str | None:
        return self.question.answer if self.question else None


class Trail(Frozen):
    """A recent move, to be drawn."""

    piece: str
    cells: tuple[Cell, ...]
    label: str = ""
    style: Literal["moved", "planned", "stopped"] = "moved"
    audience: Audience | None = None


P_co = TypeVar("P_co", bound=Piece, covariant=True)
F_co = TypeVar("F_co", bound=PendingStep, covariant=True)
O_co = TypeVar("O_co", bound=Options, covariant=True)


class State(Model, Generic[P_co, F_co, O_co]):
    """`active` is who may act now, and `turn` counts the times that the right to act has moved on.

    `order` and `done` serve systems in which pieces take single turns. `riding` are those
    whose turn began while they were secret, and who have not used it yet. `frames` is a stack.
    """

    format: Literal[2] = 2
    system: str
    title: str = ""
    phase: Literal["setup", "playing", "ended"] = "setup"
    options: O_co
    board: Board
    explored: str = ""
    sides: list[str] = []
    pieces: dict[str, P_co] = {}
    round: int = 0
    turn: int = 0
    order: list[str] = []
    done: list[str] = []
    active: list[str] = []
    hidden_turns: list[str] = []
    pending: list[F_co] = []
    questions_asked: int = 0
    trails: list[Trail] = []
    outcome: str | None = None

    @property
    def waiting(self) -> list[Question]:
        """The open questions, in the order in which their answers will be used."""
        questions = (pending.question for pending in reversed(self.pending))
        return [question for question in questions if question and question.answer is None]

    def working_copy(self) -> Self:
        # Several times quicker than deepcopy. The board is frozen, so it is shared.
        # Pieces go one by one, so that a crowd's dumps never pile up for the garbage collector.
        pieces = {name: p.model_validate(p.model_dump()) for name, p in self.pieces.items()}
        rest = self.model_dump(exclude={"board", "pieces"})
        return self.model_validate(rest | {"board": self.board, "pieces": pieces})


AnyState = State[Piece, PendingStep, Options]
