"""A move as a list of steps: planned as a `Route`, and carried out as a `Walk`."""

import math
from collections.abc import Collection, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple, Self

from rules.geometry.board import Board
from rules.geometry.cells import Cell, Stand
from rules.model import Frozen
from rules.state.pieces import Piece
from rules.state.position import PendingStep


class Step(Frozen):
    """`spent` is the move's cost so far, and `provokes` the foes expected to react to this step."""

    to: Cell
    altitude: int = 0
    spent: float = 0
    provokes: tuple[str, ...] = ()

    def stand(self, mover: Piece) -> Stand:
        return Stand(self.to, mover.span, self.altitude)


class Route(NamedTuple):
    """`speed` is how much the mover may spend, on foot or in the air as this route goes."""

    start: Stand
    steps: list[Step]
    speed: float

    @property
    def cost(self) -> float:
        return self.steps[-1].spent if self.steps else 0

    @property
    def cells(self) -> list[Cell]:
        return [self.start.at, *(step.to for step in self.steps)]

    @property
    def provokes(self) -> list[str]:
        return list(dict.fromkeys(name for step in self.steps for name in step.provokes))


class Walk(PendingStep):
    """A move under way.

    steps: those still to take. walked: where it started, then the steps taken.
    provoked: the foes that have had their chance to react.
    seen_from: the first of `walked` that is public, if the mover set off in secret.
    paused: whether the channel has been told of a pause in it.
    trapped: whether a trap has stopped it.
    sighted: whether a foe has come into sight on the way, while exploring.
    followers: the pieces that walk after it once it ends, while exploring.
    """

    type: Literal["walk"] = "walk"
    steps: list[Step]
    walked: list[Step]
    pace: str = ""
    provoked: list[str] = []
    seen_from: int = 0
    paused: bool = False
    trapped: bool = False
    sighted: bool = False
    followers: list[str] = []

    @classmethod
    def along(cls, route: Route, piece: str, pace: str = "") -> Self:
        start = Step(to=route.start.at, altitude=route.start.altitude)
        return cls(piece=piece, steps=route.steps, walked=[start], pace=pace)

    def redacted(self, known_pieces: Collection[str]) -> Self:
        def known(names: Sequence[str]) -> list[str]:
            return [name for name in names if name in known_pieces]

        steps, walked = (
            [step.model_copy(update={"provokes": tuple(known(step.provokes))}) for step in part]
            for part in (self.steps, self.walked[self.seen_from :])
        )
        return self.model_copy(
            update={
                "steps": steps,
                "walked": walked,
                "provoked": known(self.provoked),
                "seen_from": 0,
            }
        )


def corners(board: Board, cells: Sequence[Cell]) -> list[Cell]:
    """A path to show: every cell on a grid, and without one just the ends and the turns."""
    if board.grid_kind != "gridless":
        return [cell for cell, _ in groupby(cells)]
    kept = list(cells[:1])
    for cell, onward in pairwise(cells[1:]):
        if math.dist(kept[-1], cell) + math.dist(cell, onward) > math.dist(kept[-1], onward) + 0.1:
            kept.append(cell)
    return [*kept, cells[-1]] if cells[-1] != kept[-1] or len(kept) > 1 else kept
