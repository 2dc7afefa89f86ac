"""What stands between two places: cover against attacks, and what hides one from the other."""

from enum import IntEnum

from rules.caching import MEGABYTE, Cache
from rules.geometry.cells import Stand
from rules.geometry.sight import screened, stretches_in, tiles_along, vantage_points
from rules.geometry.space import Space

# More smoke than this, in cells, cannot be seen through.
THICK_SMOKE = 2.1
# A line that only clips the corner of a smoky cell is clear.
WISP = 0.01
MOSTLY_HIDDEN = 0.6
SCREENS = Cache(2 * MEGABYTE)


class Cover(IntEnum):
    NONE = 0
    SOME = 1
    HARD = 2
    TOTAL = 3


class Concealment(IntEnum):
    NONE = 0
    PARTIAL = 1
    TOTAL = 2


def wall_cover(space: Space, eye: Stand, target: Stand) -> Cover:
    """From walls, closed doors and obstacles."""
    walls = space.terrain.opaque
    if walls.empty:
        return Cover.NONE
    ends = tuple((space.centre(stand), stand.span) for stand in (eye, target))
    points = (vantage_points(walls, *end) for end in ends)
    share = SCREENS.get((walls.fingerprint, *ends), lambda: screened(walls, *points))
    if share in (0, 1):
        return Cover.TOTAL if share else Cover.NONE
    return Cover.HARD if share > MOSTLY_HIDDEN else Cover.SOME


def cover_between(space: Space, eye: Stand, target: Stand) -> Cover:
    """From walls, and from low cover that the line crosses."""
    board = space.board
    if not space.terrain.has_low_cover:
        return wall_cover(space, eye, target)
    crossed = tiles_along(board.tiles, space.centre(eye), space.centre(target))
    # A piece shoots over the crates that it stands in or beside.
    own = space.tiles_under(eye)
    low = not target.altitude and any(
        board.ground(tile).kind == "cover" and min(board.tiles.steps(tile, o) for o in own) > 1
        for tile in crossed
    )
    return max(Cover(low), wall_cover(space, eye, target))


def concealment_between(
    space: Space, eye: Stand, target: Stand, *, darkvision: bool = False
) -> Concealment:
    """From smoke and darkness."""
    if not space.terrain.murky:
        return Concealment.NONE
    air = (space.board.ground(tile).air for tile in space.tiles_under(target))
    if not darkvision and all(kind == "darkness" for kind in air):
        return Concealment.TOTAL
    ends = sorted(map(space.centre, (eye, target)))
    smoke = sum(leave - enter for enter, leave in stretches_in(space.terrain.smoke, *ends))
    return Concealment.TOTAL if smoke > THICK_SMOKE else Concealment(smoke > WISP)
