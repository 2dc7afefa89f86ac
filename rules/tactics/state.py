"""The piece, state and battlefield of games that `TacticalSystem` runs."""

from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import Field

from rules.geometry.areas import Blast
from rules.geometry.cells import Stand
from rules.state.pieces import Internal, Piece, Running
from rules.state.position import O_co, P_co, State, Step_co
from rules.tactics.battlefield import Battlefield
from rules.tactics.health import PoolPiece

SPANS = {"tiny": 1, "small": 1, "medium": 1, "large": 2, "huge": 3, "gargantuan": 4}
HIGHEST_ALTITUDE = 1000


class TacticalPiece(PoolPiece):
    """The last three fields are for exploring.

    peaceful: the GM has said that meeting it starts no fight.
    follows: whether it goes along when someone leads the party.
    rounds_walked: how long it has walked since exploring began.
    """

    rolled_initiative: Annotated[int, Internal] = 0
    opportunities_taken: Annotated[int, Internal] = 0
    peaceful: Annotated[bool, Internal] = False
    follows: Annotated[bool, Internal] = True
    rounds_walked: Annotated[float, Field(ge=0, le=1e9), Internal] = 0


class Creature(TacticalPiece):
    """A piece with a size, which can be in the air. `altitude` is in feet."""

    size: Literal["tiny", "small", "medium", "large", "huge", "gargantuan"] = "medium"
    altitude: Annotated[int, Field(ge=0, le=HIGHEST_ALTITUDE), Running] = 0

    @property
    def span(self) -> int:
        return SPANS[self.size]

    @property
    def stand(self) -> Stand:
        assert self.at is not None
        return Stand(self.at, SPANS[self.size], self.altitude)

    def move_to(self, stand: Stand) -> None:
        self.at, self.altitude = stand.at, stand.altitude


class TacticalState(State[P_co, Step_co, O_co], Generic[P_co, Step_co, O_co]):
    """With no map, `engagements` are the pairs that are in reach of each other.

    `blast` is the last area attack, kept to be drawn.
    """

    mark_fields = ("blast",)

    engagements: list[tuple[str, str]] = []
    blast: Blast | None = None

    def engaged_with(self, name: str) -> list[str]:
        """A state as one piece sees it can lack the other of a pair."""
        others = (b if a == name else a for a, b in self.engagements if name in (a, b))
        return [other for other in others if other in self.pieces]

    def disengage(self, name: str) -> None:
        self.engagements = [pair for pair in self.engagements if name not in pair]


S = TypeVar("S", bound=TacticalState[Any, Any, Any])
P = TypeVar("P", bound=Piece)


class TacticalBattlefield(Battlefield[S, P], Generic[S, P]):
    """It also works with no map, where a piece reaches those that it is engaged with."""

    def in_reach(self, piece: P, target: P, reach: int | None = None) -> bool:
        if piece.at is None or target.at is None:
            return target.name in self.state.engaged_with(piece.name)
        return super().in_reach(piece, target, reach)

    def threats_to(self, target: P) -> list[P]:
        engaged = (self.pieces[name] for name in self.state.engaged_with(target.name))
        foes = super().threats_to(target) or [p for p in engaged if self.threatens(p, target)]
        return sorted(foes, key=lambda piece: piece.name)


def present_pairs(
    state: State[Any, Any, Any], pairs: list[tuple[str, str]]
) -> list[tuple[str, str]]:
    """The pairs of names whose pieces are both in the state."""
    return [pair for pair in pairs if set(pair) <= state.pieces.keys()]
