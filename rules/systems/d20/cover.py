"""How well one piece can see another, and what stands between them."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

from rules.geometry.board import CLEAR
from rules.geometry.sight import screened, tiles_along, vantage_points
from rules.geometry.walls import Barrier, barrier
from rules.systems.d20.sheet import Fighter
from rules.systems.d20.space import Space, Stand, stand_of

# More smoke than this, in cells, cannot be seen through.
THICK_SMOKE = 2.1


class Cover(IntEnum):
    NONE = 0
    SOME = 1
    HARD = 2
    TOTAL = 3


class Concealment(IntEnum):
    NONE = 0
    PARTIAL = 1
    TOTAL = 2


@dataclass
class Sight:
    space: Space

    @cached_property
    def screens(self) -> Barrier:
        """Walls, closed doors and obstacles."""
        board = self.space.board
        outlines = [
            board.tiles.outline(c) for c, g in board.terrain.items() if g.kind == "obstacle"
        ]
        if not outlines:
            return board.opaque
        edges = (edge for corners in outlines for edge in pairwise((*corners, corners[0])))
        return barrier((*((w.start, w.end) for w in board.walls if w.stops_sight), *edges))

    @cached_property
    def murky(self) -> bool:
        return any(ground.air != CLEAR for ground in self.space.board.terrain.values())

    def behind_walls(self, eye: Stand, target: Stand) -> Cover:
        if self.screens.empty:
            return Cover.NONE
        points = (vantage_points(self.screens, self.space.centre(s), s.span) for s in (eye, target))
        share = screened(self.screens, *points)
        if share in (0, 1):
            return Cover.TOTAL if share else Cover.NONE
        return Cover.HARD if share > 0.6 else Cover.SOME

    def cover(self, eye: Stand | None, target: Fighter) -> Cover:
        """With no `eye`, only the cover that the GM has given by name."""
        named = Cover.HARD if target.has("hard-cover") else Cover(target.has("cover"))
        if eye is None or target.at is None:
            return named
        stand, board = stand_of(target), self.space.board
        crossed = tiles_along(board.tiles, self.space.centre(eye), self.space.centre(stand))
        # One shoots over the crates that one stands in or beside.
        own = self.space.tiles_under(eye)
        low = not target.altitude and any(
            board.ground(tile).kind == "cover" and min(board.tiles.steps(tile, o) for o in own) > 1
            for tile in crossed
        )
        return max(named, Cover(low), self.behind_walls(eye, stand))

    def concealment(self, viewer: Fighter, target: Fighter) -> Concealment:
        if target.hidden or target.has("invisible") or viewer.has("blinded"):
            return Concealment.TOTAL
        named = Concealment(target.has("concealed"))
        if not self.murky or viewer.at is None or target.at is None:
            return named
        space, board = self.space, self.space.board
        under = [board.ground(tile).air for tile in space.tiles_under(stand_of(target))]
        if not viewer.darkvision and all(air == "darkness" for air in under):
            return Concealment.TOTAL
        ends = sorted(space.centre(stand_of(piece)) for piece in (viewer, target))
        crossed = tiles_along(board.tiles, *ends)
        smoke = sum(length for tile, length in crossed.items() if board.ground(tile).air == "smoke")
        return Concealment.TOTAL if smoke > THICK_SMOKE else max(named, Concealment(smoke > 0))

    def sees(self, viewer: Fighter, target: Fighter) -> bool:
        if self.concealment(viewer, target) is Concealment.TOTAL:
            return False
        if viewer.at is None or target.at is None:
            return True
        return self.behind_walls(stand_of(viewer), stand_of(target)) is not Cover.TOTAL
