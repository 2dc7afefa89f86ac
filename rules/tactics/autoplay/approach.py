"""The way to a foe that is more than one move off, and where to look when none is known."""

import heapq
import math
from collections.abc import Callable, Collection
from itertools import pairwise

from rules.commands.command import Call
from rules.geometry.cells import CELL_FEET, Cell, Point
from rules.geometry.doors import far_side, within_reach
from rules.tactics.autoplay.ground import ground_for
from rules.tactics.autoplay.places import hazards_on
from rules.tactics.autoplay.tactician import AnyTactician

# How many places a search looks at before it settles for the nearest so far.
MOST_SEARCHED = 5000
# In cells: how far a piece goes out of its way round another piece, and round a risk of 1.
CROWD_DETOUR = 2
HAZARD_DETOUR = 20
# Overrating the distance left makes a search on open ground far quicker, and barely longer.
HASTE = 1.2
# A patrol heads for one spot for a round, and for one more with each so many cells of board.
PATROL_CELLS = 10
# Multiples of these, less their whole parts, spread evenly over a square.
SPREAD = (0.7548776662, 0.5698402910)


class Approach:
    """A path for one piece. If a closed door is on it, the path stops in front of that door."""

    def __init__(self, tactician: AnyTactician) -> None:
        self._tactician, self._piece = tactician, tactician.piece
        aloft = bool(tactician.planner.fly_speed())
        self._ground = ground_for(tactician, aloft=aloft)
        self._opened = ground_for(tactician, aloft=aloft, open_doors=True)
        self._cell_cost = tactician.planner.cell_cost
        self._tolls = self._tolls_for(aloft=aloft)
        path = self._to_objectives() if tactician.objectives() else self._to_unseen_ground()
        steps = enumerate(pairwise(path), 1)
        shut = next((count for count, step in steps if self._is_shut(*step)), None)
        self.path, self.beyond_door = path[:shut], path[shut] if shut else None

    def distances(self, cells: Collection[Cell]) -> dict[Cell, float]:
        """How many cells' worth of moving is left from each of these places that joins the path."""
        ground, left, queue = self._ground, 0.0, [(0.0, self.path[-1])]
        for later, cell in pairwise(reversed(self.path)):
            left += next(edge.cost for edge in ground.edges(cell) if edge.to == later)
            left += self._tolls.get(later, 0)
            queue.append((left, cell))
        found: dict[Cell, float] = {}
        while queue:
            left, cell = heapq.heappop(queue)
            if cell not in found:
                found[cell] = left / self._cell_cost
                left += self._tolls.get(cell, 0)
                for to, cost, _, _ in ground.edges(cell):
                    if to in cells and to not in found:
                        heapq.heappush(queue, (left + cost, to))
        return found

    def door(self) -> Call | None:
        """The command that opens the door on the path, if the piece is within reach of it."""
        if self.beyond_door is None:
            return None
        board, stand = self._tactician.state.board, self._piece.stand
        a, b = map(self._ground.centre, (self.path[-1], self.beyond_door))
        between = Point((a.x + b.x) / 2, (a.y + b.y) / 2)
        closed = [door for door in board.doors if door.kind == "door"]
        near = [door for door in board.doors if within_reach(board, stand, door)]
        door = min(closed, key=lambda door: math.dist(door.middle, between))
        if door not in near and len(self.path) == 1:
            door = next((each for each in near if each in closed), door)
        if door not in near:
            return None
        where = far_side(board, self._ground.centre(stand.at), door, near)
        return self._tactician.call("door", at=where, action="open")

    def _tolls_for(self, *, aloft: bool) -> dict[Cell, float]:
        tactician, ground, piece = self._tactician, self._ground, self._piece
        hazards = {} if aloft else hazards_on(tactician, ground)
        tolls = {cell: risk * HAZARD_DETOUR * self._cell_cost for cell, risk in hazards.items()}
        for foe in (foe for foe in tactician.foes if foe.at):
            filled = ground.near(foe.stand, 0, piece.stand.altitude)
            tolls |= dict.fromkeys(filled, CROWD_DETOUR * self._cell_cost)
        return tolls

    def _is_shut(self, cell: Cell, to: Cell) -> bool:
        if self._opened is self._ground or cell == to:
            return False
        return all(edge.to != to for edge in self._ground.edges(cell))

    def _behind_door(self, cell: Cell) -> list[Cell]:
        """The unexplored places next to this one that only a closed door cuts off."""
        open_now = self._ground.fog_beside(cell)
        return [place for place in self._opened.fog_beside(cell) if place not in open_now]

    def _to_objectives(self) -> list[Cell]:
        tactician, ground, piece = self._tactician, self._ground, self._piece
        space, goals = tactician.battlefield.space, tactician.objectives()[:3]
        beside = {c for g in goals for c in ground.near(g.stand, CELL_FEET, g.stand.altitude)}
        for other in tactician.battlefield.pieces.values():
            if other.at and other.name != piece.name and not (other.defeated or other.secret):
                beside -= ground.near(other.stand, 0, other.stand.altitude)
        centres = [space.centre(goal.stand) for goal in goals]
        if not beside:
            beside = set(ground.near(goals[0].stand, CELL_FEET, goals[0].stand.altitude))
        return self._search(lambda _, cell: cell in beside, centres)[0]

    def _to_unseen_ground(self) -> list[Cell]:
        """To the nearest closed door or edge of the fog. With neither, a patrol of the board."""
        state, ground = self._tactician.state, self._ground
        board, tiles = state.board, state.board.tiles

        def is_new(before: Cell, cell: Cell) -> bool:
            at_the_fog = cell != self._piece.at and ground.fog_beside(cell)
            return bool(at_the_fog or self._behind_door(cell)) or self._is_shut(before, cell)

        if board.fog or self._opened is not ground:
            path, arrived = self._search(is_new, [])
            if arrived:
                return path + self._behind_door(path[-1])[:1]
        leg = 1 + state.round // (1 + max(board.columns, board.rows) // PATROL_CELLS)
        across, down = (leg * spread % 1 for spread in SPREAD)
        tile = Cell(int(across * board.columns), int(down * board.rows))
        return self._search(lambda _, cell: ground.tile(cell) == tile, [tiles.centre(tile)])[0]

    def _search(
        self, is_goal: Callable[[Cell, Cell], bool], aims: list[Point]
    ) -> tuple[list[Cell], bool]:
        """The path and whether it arrives. If not, it ends as near to an aim as it can."""
        ground, start, tolls = self._opened, self._piece.at, self._tolls
        parents, costs, settled = {start: start}, {start: 0.0}, set[Cell]()
        apart: dict[Cell, float] = {}

        def estimate(cell: Cell) -> float:
            if cell not in apart:
                centre = ground.centre(cell)
                apart[cell] = min([math.dist(centre, aim) for aim in aims], default=0)
            return HASTE * self._cell_cost * apart[cell]

        queue, end = [(estimate(start), start)], None
        while queue and len(settled) < MOST_SEARCHED:
            _, cell = heapq.heappop(queue)
            if cell in settled:
                continue
            if is_goal(parents[cell], cell):
                end = cell
                break
            settled.add(cell)
            for to, cost, _, _ in ground.edges(cell):
                total = costs[cell] + cost + tolls.get(to, 0)
                if to not in settled and total < costs.get(to, math.inf):
                    costs[to], parents[to] = total, cell
                    heapq.heappush(queue, (total + estimate(to), to))
        path = [end or min(settled, key=lambda cell: (apart[cell], cell))]
        while path[-1] != start:
            path.append(parents[path[-1]])
        return path[::-1], end is not None
