"""The places that one move can end on, each with its cost and the risk of getting there."""

import heapq
import math
from collections.abc import Iterator

from rules.geometry.cells import CELL_FEET, Cell, Stand
from rules.tactics.autoplay.candidates import Pace, Place
from rules.tactics.autoplay.ground import Ground, ground_for
from rules.tactics.autoplay.tactician import AnyTactician
from rules.tactics.movement import altitude_beside

# A very fast piece considers only this many of the nearest places.
MOST_PLACES = 700
# The hazards entered, the cost, the risk of free attacks, and whether the next diagonal is long.
Way = tuple[float, float, float, bool]


def reachable(tactician: AnyTactician) -> list[Place]:
    return [place for pace in tactician.paces() for place in _at_pace(tactician, pace)]


def _at_pace(tactician: AnyTactician, pace: Pace) -> Iterator[Place]:
    piece, planner, battlefield = tactician.piece, pace.planner, tactician.battlefield
    if piece.at is None:
        apart = (foe for foe in tactician.targets if not battlefield.in_reach(piece, foe))
        yield from (Place(None, pace, beside=foe.name) for foe in apart)
        return
    altitude = piece.stand.altitude
    if not altitude:
        budget = planner.speed() if pace.budget is None else pace.budget
        yield from _Move(tactician, pace, 0, aloft=False).places(budget)
    if fly_speed := planner.fly_speed():
        levels = {altitude, *(altitude_beside(planner, foe) for foe in tactician.targets[:2])}
        for level in sorted(levels):
            # From the ground to the ground, it must rise a level and come down again.
            climb = abs(level - altitude) if level or altitude else 2 * CELL_FEET
            yield from _Move(tactician, pace, level, aloft=True).places(fly_speed, climb)


class _Move:
    """It follows the route that the planner would: round hazards, then cheapest, then safest."""

    def __init__(self, tactician: AnyTactician, pace: Pace, altitude: int, *, aloft: bool) -> None:
        self.tactician, self.pace, self.altitude, self.aloft = tactician, pace, altitude, aloft
        self.ground = ground_for(tactician, aloft=aloft)
        self.blocked = set(tactician.barred())
        self.taken: set[Cell] = set()
        self.threatened: set[Cell] = set()

    def places(self, budget: float, climb: float = 0) -> Iterator[Place]:
        piece, battlefield = self.tactician.piece, self.tactician.battlefield
        if budget <= 0 or climb > budget:
            return
        self._mark_pieces(budget)
        for cell, (hazard, cost, risk, _) in self._search(budget, climb).items():
            stand = Stand(cell, piece.span, self.altitude)
            if cell in self.taken or stand == piece.stand:
                continue
            if not (self.aloft and battlefield.bad_ground(piece, stand)):
                yield Place(stand, self.pace, cost, hazard + risk)

    def _mark_pieces(self, budget: float) -> None:
        piece, battlefield, ground = self.tactician.piece, self.tactician.battlefield, self.ground
        home, cells = ground.centre(piece.at), 1.5 * budget / self.pace.planner.cell_cost
        for other in battlefield.pieces.values():
            if other.at is None or other.name == piece.name:
                continue
            stand, is_foe = other.stand, other.side != piece.side
            reach = battlefield.reach(other) if is_foe and battlefield.on_guard(other) else 0
            apart = math.dist(home, battlefield.space.centre(stand))
            if apart > cells + 1.5 * (reach / CELL_FEET + stand.span + piece.span):
                continue
            filled = ground.near(stand, 0, self.altitude)
            if not self.tactician.stops_on(other):
                self.taken |= filled
            if not self.tactician.passes(other):
                self.blocked |= filled
            if reach:
                self.threatened |= ground.near(stand, reach, self.altitude)
        if ground.gridless and battlefield.threats_to(piece):
            self.threatened.add(piece.at)

    def _search(self, budget: float, climb: float) -> dict[Cell, Way]:
        start, planner, ground = self.tactician.piece.at, self.pace.planner, self.ground
        hazards = {} if self.aloft else hazards_on(self.tactician, ground)
        blocked, threatened, slows = self.blocked, self.threatened, planner.threat_slows()
        ways: dict[Cell, Way] = {start: (0, climb, 0, False)}
        queue: list[tuple[Way, Cell, tuple[str, ...]]] = [(ways[start], start, ())]
        settled: dict[Cell, Way] = {}
        while queue and len(settled) < MOST_PLACES:
            way, cell, provoked = heapq.heappop(queue)
            if cell in settled:
                continue
            hazard, spent, risk, odd = settled[cell] = way
            limit = math.inf if cell == start and planner.one_step_always_fits else budget
            watched = cell in threatened
            for to, cost, cells, long_cost in ground.edges(cell):
                if spent + cost > limit or to in settled or to in blocked:
                    continue
                if long_cost and odd:
                    cost, cells = long_cost, 2
                if watched and slows:
                    cost = self._slowed(cell, to, cost, cells)
                if spent + cost > limit:
                    continue
                foes, more = self._provoked(cell, to, provoked) if watched else (provoked, 0)
                entered = hazards[to] if to in hazards and cell not in hazards else 0
                onward = hazard + entered, spent + cost, risk + more, odd != bool(long_cost)
                if to not in ways or onward < ways[to]:
                    ways[to] = onward
                    heapq.heappush(queue, (onward, to, foes))
        return settled

    def _stands(self, *cells: Cell) -> list[Stand]:
        return [Stand(cell, self.tactician.piece.span, self.altitude) for cell in cells]

    def _slowed(self, cell: Cell, to: Cell, cost: float, cells: int) -> float:
        """The cost of a step out of a threatened place."""
        if self.ground.gridless or self.aloft:
            return 2 * cost
        here, there = self._stands(cell, to)
        return self.pace.planner.step_cost(here, there, cells)

    def _provoked(
        self, cell: Cell, to: Cell, before: tuple[str, ...]
    ) -> tuple[tuple[str, ...], float]:
        """All the foes provoked so far, and the risk from those that this step adds."""
        if not self.pace.provokes:
            return before, 0
        foes = self.pace.planner.provoked(*self._stands(cell, to))
        new = [foe for foe in foes if foe.name not in before]
        return (*before, *(foe.name for foe in new)), sum(map(self.tactician.free_attack, new))


def hazards_on(tactician: AnyTactician, ground: Ground) -> dict[Cell, float]:
    """The risk of each place at which the piece would touch a hazard."""
    risks, span = tactician.hazards(), tactician.piece.span
    if span == 1 or ground.gridless:
        return dict(zip(ground.places(risks), risks.values(), strict=True))
    tiles = tactician.state.board.tiles
    return {
        cell: risk
        for tile, risk in sorted(risks.items(), key=lambda entry: entry[1])
        for cell in tiles.within(tile, span - 1)
        if tile in tiles.footprint(cell, span)
    }
