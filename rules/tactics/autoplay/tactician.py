"""The part of the autoplayer that a system writes."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

from rules.commands.command import Call
from rules.dice.notation import read_dice
from rules.engine.system import AnySystem
from rules.geometry.cells import CELL_FEET, Cell
from rules.state.pieces import Piece
from rules.state.position import AnyState, Question
from rules.tactics.autoplay.candidates import Deed, Pace, Place, average
from rules.tactics.autoplay.knowledge import blank_sheet
from rules.tactics.autoplay.styles import DEFAULT_STYLE, STYLES
from rules.tactics.battlefield import Battlefield
from rules.tactics.health import UNHURT, PoolPiece
from rules.tactics.routes import RoutePlanner
from rules.visibility.known import Known

S = TypeVar("S", bound=AnyState)
P = TypeVar("P", bound=Piece)
# How many of the nearest foes are considered as targets.
MOST_TARGETS = 5
USUAL_DANGER = 0.2
CONDITION_RISK = 0.15
# The share of its health that a piece is taken to have, by the word that is shown for it.
GRADE_SHARES = (0, 1 / 6, 1 / 2, 5 / 6, 1)


class Tactician(ABC, Generic[S, P]):
    """One piece's candidates in one position. It is given only what the piece may know.

    A system writes `deeds` and `paces`, and overrides the other hooks where its rules differ.
    Whatever they offer must use something up, so that a turn always ends.
    """

    planner_type: type[RoutePlanner[S, P]]
    # For so many rounds a piece lets the foe come to it. If it always did, none would ever meet.
    patient_rounds = 2
    # The stats assumed for a piece whose sheet is private, where the defaults would mislead.
    typical: ClassVar[Mapping[str, Any]] = {}
    # For a system whose deeds include their own moves, and so must follow the style themselves.
    style = STYLES[DEFAULT_STYLE]

    def __init__(self, system: AnySystem, known: Known[S], piece: P) -> None:
        self.system, self.known, self.state, self.piece = system, known, known.state, piece

    # Hooks

    @abstractmethod
    def deeds(self) -> Iterable[Deed]:
        """What the piece can still afford this turn, wherever it would have to stand."""

    @abstractmethod
    def paces(self) -> Iterable[Pace]:
        """The ways in which it can still move this turn."""

    def uses(self, deed: Deed, place: Place) -> float:
        """How many times it could do the deed this turn after going there. 0 rules it out."""
        return 1

    def last_resorts(self) -> Iterable[Deed]:
        """Deeds for where it stands, once it has no other deed or move worth making."""
        return ()

    def is_armed(self, deeds: Sequence[Deed]) -> bool:
        """Whether it has yet to attack. An archer that has attacked looks for safety."""
        return bool(deeds)

    def shooting_range(self) -> float:
        """In feet, how far off the piece likes to fight. 0 if it would rather close."""
        return 0

    def has_closed(self) -> bool:
        """Whether it is as near to its first objective as it needs to be."""
        return any(self.battlefield.in_reach(self.piece, foe) for foe in self.objectives()[:1])

    def stops_short(self) -> bool:
        """Whether ending a move beside a foe would only hand that foe the first blows."""
        return False

    def danger(self, foe: P) -> float:
        """The share of the piece's health that one of the foe's attacks is expected to take."""
        return USUAL_DANGER

    def free_attack(self, foe: P) -> float:
        """The risk of provoking the foe."""
        return self.danger(foe)

    def stride(self, piece: P) -> float:
        """In feet, how far any piece can go and still attack."""
        return 6 * CELL_FEET

    def worth(self, piece: P) -> float:
        """How much harm or help to the piece counts."""
        return 1

    def health(self) -> float:
        """The share of its health that the piece has left."""
        left, full = self.piece.pool if isinstance(self.piece, PoolPiece) else (0, 0)
        return left / full if full else 1

    def objectives(self) -> list[P]:
        """The pieces to head for when no deed is within one move, the likeliest first."""
        return self.foes

    def hazards(self) -> Mapping[Cell, float]:
        """The risk of entering each tile that has one."""
        left = self.piece.pool.left if isinstance(self.piece, PoolPiece) else 0
        risks: dict[Cell, float] = {}
        for zone in (zone for zone in self.state.acting_zones if zone.harmful):
            damage = max(0, average(read_dice(zone.damage))) if zone.damage else 0
            risk = min(1, damage / (left or 10)) + CONDITION_RISK * bool(zone.condition)
            risks |= {tile: risks.get(tile, 0) + risk for tile in zone.tiles}
        return risks

    def lasting_hazards(self) -> Mapping[Cell, float]:
        """The risk of staying on each tile that has one."""
        return {}

    def barred(self) -> Iterable[Cell]:
        """The places that a rule keeps it out of this turn, such as nearer to what it fears."""
        return ()

    def passes(self, other: P) -> bool:
        """Whether it plans moves through the other's space. By default, never a standing foe's."""
        harmless = other.side == self.piece.side or other.defeated
        return harmless and self.battlefield.may_pass(self.piece, other)

    def stops_on(self, other: P) -> bool:
        """Whether it plans to stop in the other's space. By default, only a fallen piece's."""
        return other.defeated and self.battlefield.may_share(self.piece, other)

    def gait(self) -> Hashable:
        """Steps are priced once for all pieces of one size and gait, on an empty board.

        Return whatever else the planner's `can_step` and `step_cost` depend on.
        """
        return None

    def scenery(self) -> Iterable[P]:
        """The pieces that stay on that empty board because they change a step, such as roads."""
        return ()

    def answer(self, question: Question) -> str:
        """By default it takes whatever is offered, and leaves the GM's rulings as they default."""
        return question.default if question.for_gm else question.options[0]

    @classmethod
    def priority(cls, piece: P) -> int:
        """Of several pieces that can act, the lowest goes first."""
        return 0

    @classmethod
    def stand_in(cls, piece: P) -> P:
        """The piece as an onlooker would guess it: typical stats, and only its rough health."""
        guess = piece.model_copy(update={**blank_sheet(type(piece)), **cls.typical})
        if isinstance(piece, PoolPiece) and isinstance(guess, PoolPiece):
            grade = piece.pool.grade if piece.pool.full else UNHURT
            guess.set_pool(max(grade > 0, round(guess.pool.full * GRADE_SHARES[grade])))
        return guess

    # For the hooks to use

    @cached_property
    def planner(self) -> RoutePlanner[S, P]:
        return self.planner_type(self.known, self.piece)

    @cached_property
    def battlefield(self) -> Battlefield[S, P]:
        return self.planner.battlefield

    @cached_property
    def foes(self) -> list[P]:
        """Nearest first."""
        return self.battlefield.foes(self.piece)

    @property
    def targets(self) -> list[P]:
        return self.foes[:MOST_TARGETS]

    @cached_property
    def allies(self) -> list[P]:
        """The piece itself, and its visible allies, fallen or not."""
        own, pieces = self.piece, self.battlefield.pieces.values()
        return [p for p in pieces if p.side == own.side and (p.name == own.name or not p.secret)]

    def call(self, path: str, **options: str) -> Call:
        """A command for this piece. A trailing `_` is dropped from an option's name."""
        named = {name.rstrip("_"): value for name, value in options.items()}
        return Call(path=path, options=named | {"piece": self.piece.name})


AnyTactician = Tactician[Any, Any]
