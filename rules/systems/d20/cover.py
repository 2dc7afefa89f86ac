"""How well one piece can see another, and what stands between them."""

from dataclasses import dataclass
from enum import IntEnum

from rules.geometry.sight import screened, stretches_in, tiles_along, vantage_points
from rules.systems.d20.piece import Fighter
from rules.systems.d20.space import Space, Stand, stand_of

# More smoke than this, in cells, cannot be seen through.
THICK_SMOKE = 2.1
# A line that only clips the corner of a smoky cell is clear.
WISP = 0.01
MOSTLY_HIDDEN = 0.6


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

    def behind_walls(self, eye: Stand, target: Stand) -> Cover:
        """Or behind closed doors and obstacles."""
        walls = self.space.landscape.opaque
        if walls.empty:
            return Cover.NONE
        points = (vantage_points(walls, self.space.centre(s), s.span) for s in (eye, target))
        share = screened(walls, *points)
        if share in (0, 1):
            return Cover.TOTAL if share else Cover.NONE
        return Cover.HARD if share > MOSTLY_HIDDEN else Cover.SOME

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
        if not self.space.landscape.murky or viewer.at is None or target.at is None:
            return named
        space, board = self.space, self.space.board
        under = [board.ground(tile).air for tile in space.tiles_under(stand_of(target))]
        if not viewer.darkvision and all(air == "darkness" for air in under):
            return Concealment.TOTAL
        ends = sorted(space.centre(stand_of(piece)) for piece in (viewer, target))
        smoke = sum(leave - enter for enter, leave in stretches_in(space.landscape.smoke, *ends))
        return Concealment.TOTAL if smoke > THICK_SMOKE else max(named, Concealment(smoke > WISP))

    def sees(self, viewer: Fighter, target: Fighter) -> bool:
        if self.concealment(viewer, target) is Concealment.TOTAL:
            return False
        if viewer.at is None or target.at is None:
            return True
        return self.behind_walls(stand_of(viewer), stand_of(target)) is not Cover.TOTAL
