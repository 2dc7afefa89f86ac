"""The cells of a sphere, cube, cone, line, emanation or wall, and who is in them.

An area takes the cells whose centres lie inside it, and that no wall hides from its origin.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

from rules.geometry.cells import CELL_FEET, Cell, Point, Stand
from rules.state.zones import MOST_AREA_TILES
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.effects import Area, Deed
from rules.systems.fifth.piece import Combatant
from rules.tactics.battlefield import visible_first

HAIR = 1e-6
# In cells: the radius of a ring, and how far the hot side of a wall reaches.
RING, FRINGE = 2, 2
# Beyond this many cells from its origin, an area still catches pieces but is not drawn.
# It is far enough for the 180 ft of a level 9 Fog Cloud, on any grid.
FURTHEST_DRAWN = 44


def starts_from_user(deed: Deed) -> bool:
    assert deed.area is not None
    shape = deed.area.shape
    return shape in ("cone", "line", "emanation") or not (deed.range or deed.reach)


def needs_aim(deed: Deed) -> bool:
    assert deed.area is not None
    return not starts_from_user(deed) or deed.area.shape not in ("emanation", "sphere")


class Template:
    """A deed's area on the board. A wall has one place for its middle, or two for its ends."""

    def __init__(
        self,
        battlefield: FifthBattlefield,
        user: Combatant,
        deed: Deed,
        places: Sequence[Cell],
        choice: str | None = None,
    ) -> None:
        assert deed.area is not None
        self.battlefield, self.user, self.choice = battlefield, user, choice or ""
        self.area: Area = deed.area
        self.from_user = starts_from_user(deed)
        self.size = self.area.size / CELL_FEET
        self.home = battlefield.space.centre(user.stand)
        self.points = [battlefield.board.grid.centre(place) for place in places] or [self.home]
        self.aim = Stand(places[0]) if places else user.stand
        self.origin = user.stand if self.from_user else self.aim
        self.source = self.home if self.from_user else self.points[0]

    @cached_property
    def cells(self) -> list[Cell]:
        """Of too many, those nearest to its origin."""
        found, centre = self._all_cells, self.battlefield.board.tiles.centre
        if len(found) <= MOST_AREA_TILES:
            return found
        return sorted(found, key=lambda t: math.dist(self.source, centre(t)))[:MOST_AREA_TILES]

    @cached_property
    def _all_cells(self) -> list[Cell]:
        return self._reached(tile for tile in self._around() if self._covers(tile))

    @property
    def is_cut_short(self) -> bool:
        """Whether it covers more of the board than its `cells`."""
        if self.size * 1.2 <= FURTHEST_DRAWN:
            return len(self._all_cells) > MOST_AREA_TILES
        beyond = set(self._around(1)) - set(self._around())
        return len(self._all_cells) > MOST_AREA_TILES or any(map(self._covers, beyond))

    @cached_property
    def fringe(self) -> list[Cell]:
        """The cells on a wall's hot side."""
        if self.area.shape != "wall":
            return []
        centre = self.battlefield.board.tiles.centre
        hot = (t for t in self._around() if 0.5 < self._past_wall(centre(t)) <= FRINGE + 0.5)
        return self._reached(hot)

    @cached_property
    def levels(self) -> tuple[int, int]:
        """The lowest and the highest altitude that it reaches. A cylinder stands on the ground if
        it can, and still reach the piece that it is aimed at."""
        height, aimed = self.area.height, self._aimed_at.altitude
        if height is None:
            return max(0, aimed - self.area.size), aimed + self.area.size
        floor = max(0, aimed - height) if height and self.area.shape != "wall" else 0
        return floor, floor + height

    @cached_property
    def _aimed_at(self) -> Stand:
        there = self.battlefield.at(self.battlefield.board.tiles.at(self.points[0]))
        return next((piece.stand for piece in there if not piece.secret), self.aim)

    def caught(self, *, any_side: bool = False) -> list[Combatant]:
        """The living pieces that it affects, in the order to roll for them."""
        user, under = self.user, self.battlefield.space.tiles_under
        pieces = [
            piece
            for piece in self.battlefield.pieces.values()
            if piece.at and not piece.dead and (any_side or affects(self.area, user, piece))
            if not (self.from_user and piece.name == user.name and self.area.affects != "allies")
        ]
        covered = (t for piece in pieces for t in under(piece.stand) if self._covers(t))
        reached = set(self._reached(covered))
        inside = (piece for piece in pieces if not reached.isdisjoint(under(piece.stand)))
        return visible_first(filter(self._is_level, inside))

    def _around(self, more: int = 0) -> list[Cell]:
        tiles = self.battlefield.board.tiles
        steps = min(FURTHEST_DRAWN, math.ceil(self.size * 1.2)) + self.user.span + 1
        return tiles.within(tiles.at(self.source), steps + more)

    def _reached(self, tiles: Iterable[Cell]) -> list[Cell]:
        found, solid = list(tiles), self.battlefield.space.terrain.solid
        if solid.empty or not found:
            return found
        centre = self.battlefield.board.tiles.centre
        blocked = solid.blocks_each([(self.source, centre(tile)) for tile in found])
        return [tile for tile, cut in zip(found, blocked, strict=True) if not cut]

    def _is_level(self, piece: Combatant) -> bool:
        """Whether it is neither too high nor too low to be caught."""
        if self.area.height is not None:
            return is_within(self.levels, piece)
        space = self.battlefield.space
        heights = [space.height(stand) for stand in (self.origin, self.aim, self._aimed_at)]
        if not self.from_user:
            heights = heights[-1:]
        slack = {"line": self.area.width, "cone": self.area.size / 2, "wall": 20}
        allowed = slack.get(self.area.shape, self.area.size)
        foot = space.height(piece.stand)
        head = foot + (piece.span - 1) * CELL_FEET
        return head >= min(heights) - allowed and foot <= max(heights) + allowed

    def _covers(self, tile: Cell) -> bool:
        point, shape = self.battlefield.board.tiles.centre(tile), self.area.shape
        x, y = point.x - self.source.x, point.y - self.source.y
        if shape == "wall":
            return -0.5 + HAIR < self._past_wall(point) <= 0.5 + HAIR
        if shape == "emanation" or (shape == "sphere" and self.from_user):
            half = self.user.span / 2
            return math.hypot(max(0, abs(x) - half), max(0, abs(y) - half)) <= self.size + HAIR
        if shape == "sphere":
            return math.hypot(x, y) <= self.size + HAIR
        if not self.from_user:
            return _across(x, self.size) and _across(y, self.size)
        along, aside = _turned(point, self.home, self.points[0])
        along -= (self.user.span - 1) / 2
        if shape == "cone":
            return HAIR < along <= self.size + HAIR and abs(aside) <= along / 2 + HAIR
        width = self.size if shape == "cube" else self.area.width / CELL_FEET
        return 0.5 < along <= self.size + 0.5 and _across(aside, width)

    def _past_wall(self, point: Point) -> float:
        """How far the point is toward the wall's hot side. Infinite beyond either end."""
        if self.choice.startswith("ring"):
            outward = (math.dist(point, self.source) - RING) / self._thickness(self.source, point)
            return outward if self.choice.endswith("outward") else -outward
        if len(self.points) == 1:
            along, aside = _turned(point, self.home, self.source)
            past, fits = along - math.dist(self.home, self.source), _across(aside, self.size)
            past /= self._thickness(self.home, self.source)
        else:
            along, past = _turned(point, *self.points[:2])
            fits = -0.5 < along < math.dist(*self.points[:2]) + 0.5
            past /= self._thickness(*self.points[:2])
            past *= -1 if _turned(self.home, *self.points[:2])[1] > 0 else 1
        return (-past if self.choice.startswith("near") else past) if fits else math.inf

    def _thickness(self, start: Point, toward: Point) -> float:
        """In cells. A slanted wall on squares is thicker, so no diagonal step slips through."""
        if self.battlefield.board.grid_kind == "hex":
            return 1
        heading = math.atan2(toward.y - start.y, toward.x - start.x)
        return abs(math.cos(heading)) + abs(math.sin(heading))


def is_within(levels: tuple[int, int], piece: Combatant) -> bool:
    head = piece.altitude + (piece.span - 1) * CELL_FEET
    return head >= levels[0] and piece.altitude <= levels[1]


def affects(area: Area, user: Combatant, piece: Combatant) -> bool:
    if area.affects in ("foes", "allies"):
        return (piece.side == user.side) == (area.affects == "allies")
    return area.affects == "all" or piece.name != user.name


def _across(offset: float, width: float) -> bool:
    """An even number of cells cannot be centred on one, so the extra cell goes to one side."""
    return -width / 2 + HAIR < offset <= width / 2 + HAIR


def _turned(point: Point, start: Point, toward: Point) -> tuple[float, float]:
    """How far the point is along the line from `start`, and how far to its side."""
    heading = math.atan2(toward.y - start.y, toward.x - start.x)
    x, y, cos, sin = point.x - start.x, point.y - start.y, math.cos(heading), math.sin(heading)
    return x * cos + y * sin, y * cos - x * sin
