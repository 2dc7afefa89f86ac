"""The first part of a rule system: what it is made of, where pieces fit, and what is secret.

`engine.context.Hooks` adds how play goes on, and `engine.system.System` its commands and display.
"""

from abc import ABC
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from rules.bestiary import Bestiary
from rules.geometry.board import GridKind
from rules.geometry.cells import CELL_FEET
from rules.refusals import Illegal
from rules.state.options import Options
from rules.state.pieces import Condition, Piece, Policy
from rules.state.position import AnyState, Question
from rules.state.seats import Viewer
from rules.state.stat_block import Conversion, StatBlock
from rules.units import Units
from rules.visibility.known import Known
from rules.visibility.seat_policy import PartySeats, SeatPolicy
from rules.words import pick

S = TypeVar("S", bound=AnyState)
P = TypeVar("P", bound=Piece)


@dataclass(frozen=True)
class Reaction:
    """A kind of question. One that `spends` something is declined when its time runs out.

    Under `auto` it is declined too, unless it is `advised` or the question has its own advice.
    """

    help: str
    policy: Policy = "always"
    spends: bool = False
    advised: bool = False

    def usual_policy(self, options: Options) -> Policy:
        """For a piece with no standing orders."""
        if self.policy not in ("ask", "auto") or options.questions == "fewer":
            return self.policy
        return "ask" if options.questions == "all" else "auto"


class Ruleset(ABC, Generic[S, P]):
    """It keeps nothing itself: all that changes is in the state."""

    id: ClassVar[str]
    summary: ClassVar[str]
    state_type: type[S]
    piece_type: type[P]
    options_type: type[Options]
    seats: SeatPolicy = PartySeats()
    # The first is the default.
    grids: ClassVar[Sequence[GridKind]] = ("square",)
    cell_feet: ClassVar[int] = CELL_FEET
    cost_unit: ClassVar[str] = "ft"
    # Terrain kinds with a line of help each, and the kind of an unpainted cell.
    terrain: ClassVar[Mapping[str, str]] = {}
    ground: ClassVar[str] = "clear"
    reactions: ClassVar[Mapping[str, Reaction]] = {}
    # Conditions that the rules act on, and the stats that a GM's own condition can add to.
    conditions: ClassVar[Sequence[str]] = ()
    bonus_stats: ClassVar[Sequence[str]] = ()
    # Those of them that are rolled, so that a condition can add dice.
    dice_stats: ClassVar[Sequence[str]] = ()
    # The kinds of `gm rest`, with a line of help each. The first is the default.
    rests: ClassVar[Mapping[str, str]] = {}
    # Whether it has `encounter explore`.
    explores: ClassVar[bool] = False
    # Top-level keys of a scenario file that are fields of the state.
    scenario_keys: ClassVar[Sequence[str]] = ()
    bestiary: ClassVar[Bestiary | None] = None

    def units(self, state: S) -> Units:
        """What the cost of a move is written in."""
        return Units(self.cost_unit)

    def key_numbers(self, known: Known[S], piece: P) -> list[str]:
        """For the GM's overview: exact health first, and then what an attack must beat.

        With none, the overview has the words that everyone is shown.
        """
        return []

    def may_share(self, state: S, piece: P, other: P) -> bool:
        """Whether two pieces whose spaces overlap can both stay there."""
        return False

    def ground_objection(self, state: S, piece: P) -> str | None:
        """Why the terrain does not let a piece be where it is, as a sentence."""
        return None

    def flaw(self, state: S) -> str | None:
        """What play could not have led to in an export's position, as a sentence."""
        return None

    def conceal(self, state: S, viewer: Viewer) -> None:
        """Takes the system's own secrets out of a shallow copy that has lost its secret pieces.

        Assign new values to its fields: the old values are shared with the true state.
        """
        return

    @property
    def reads_stat_blocks(self) -> bool:
        return type(self).convert_stat_block is not Ruleset.convert_stat_block

    def convert_stat_block(self, block: StatBlock) -> Conversion:
        """A piece's fields from an imported character or monster, and what they leave out."""
        raise Illegal(
            f"The {self.id} rules cannot use stat blocks or character sheets. "
            "The 5e and freeform rules can."
        )

    def read_condition(
        self, known: Known[S], text: str, read_usual: Callable[[str], Condition]
    ) -> Condition:
        """The words of `gm condition`. A system takes its own terms out before `read_usual`."""
        return read_usual(text)

    def read_answer(self, known: Known[S], question: Question, text: str) -> str:
        """The option that a typed answer means. Refuses text that means none."""
        return pick(text, question.options, "answer")


AnyRuleset = Ruleset[Any, Any]
