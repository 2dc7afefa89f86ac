"""Planning how a whole army gets somewhere. A place is a cell for its top left."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import islice, pairwise

from rules.geometry.board import Board
from rules.geometry.cells import Cell, Stand
from rules.geometry.grids import COMPASS
from rules.geometry.search import Cost, Search
from rules.ruleset import AnyRuleset
from rules.systems.skirmish.battlefield import (
    NO_GROUND,
    SLOW_GROUND,
    SkirmishBattlefield,
    army_board,
    box_gap,
    camp_of,
    can_enter,
    contact,
    front_cells,
    known_to_owner,
    on_board,
)
from rules.systems.skirmish.formations import Fallback, plan_fallback
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.shapes import AHEAD, CELL_FEET, beyond, bounds, in_feet, minus, plus
from rules.systems.skirmish.snares import snares_known_to
from rules.systems.skirmish.state import SkirmishState
from rules.tactics.body_search import BodySearch, BodyTable, Obstacles
from rules.tactics.long_moves import LONGEST_SHORT_MOVE
from rules.tactics.routes import RoutePlanner
from rules.tactics.steps import Route, Step
from rules.tactics.tile_search import TileSearch
from rules.visibility.known import Known

STEPS = [Cell(*step) for step in COMPASS.values()]
HALF_SQUARE = CELL_FEET // 2
# The search for a way to camp looks at this many places, then settles for the nearest of them.
MOST_PLACES = 2500


class SkirmishPlanner(RoutePlanner[SkirmishState, Army]):
    """A diagonal costs 15 ft in the search, and `route_of` rounds costs down to whole squares."""

    battlefield_type = SkirmishBattlefield
    battlefield: SkirmishBattlefield
    cell_cost = CELL_FEET
    fallback: Fallback | None = None

    def __init__(self, known: Known[SkirmishState], mover: Army, toward: str | None = None) -> None:
        super().__init__(known, mover, toward)
        self._last_edge: tuple[Stand, Stand, list[Cell]] = mover.stand, mover.stand, []
        self._provoked: dict[Stand, Sequence[Army]] = {}
        self.use_board(army_board(known, mover))

    def use_board(self, board: Board) -> None:
        self.battlefield = on_board(self.battlefield.state, board)
        self.board, self.space = board, self.battlefield.space

    def fall_back(self) -> None:
        """Call before any search, to plan for the formation in which the army will set off."""
        self.fallback = plan_fallback(self.battlefield, self.mover)
        if self.fallback:
            self.mover = self.fallback.stand_in(self.mover)

    def speed(self) -> int:
        return self.mover.reach_feet

    def can_step(self, here: Stand, there: Stand) -> bool:
        return can_enter(
            self.board, self.mover, there.at, self._edge(here, there), minus(there.at, here.at)
        )

    def step_cost(self, here: Stand, there: Stand, cells: int = 1) -> float:
        diagonal = here.at.x != there.at.x and here.at.y != there.at.y
        edge = self._edge(here, there) if self.board.terrain else ()
        slow = any(self.board.ground(cell).kind in SLOW_GROUND for cell in edge)
        return (CELL_FEET + diagonal * HALF_SQUARE) * (1 + slow)

    def provoked(self, here: Stand, there: Stand) -> Sequence[Army]:
        if here not in self._provoked:
            self._provoked[here] = super().provoked(here, there)
        return self._provoked[here]

    def risk(self, here: Stand, there: Stand) -> float:
        edge = self._edge(here, there) if self.snares else ()
        return bool(self.provoked(here, there)) + sum(cell in self.snares for cell in edge)

    def route_of(self, steps: Sequence[Step], *, flying: bool = False) -> Route:
        whole = [Step(to=step.to, spent=self._rounded(step.spent)) for step in steps]
        return super().route_of(whole)

    def _rounded(self, cost: float) -> int:
        """The half square that an earlier move of this round was forgiven is paid now."""
        return in_feet(cost / HALF_SQUARE + self.mover.conduct.odd_diagonal)

    @cached_property
    def snares(self) -> set[Cell]:
        return {snare.cell for snare in snares_known_to(self.battlefield.state, self.mover)}

    def within(self, feet: float, via: Sequence[Cell] = ()) -> TileSearch | BodySearch:
        """The search for every place whose rounded cost is that many feet at most."""
        radius = int(feet // CELL_FEET)
        mover = self.mover
        limit = radius * CELL_FEET + HALF_SQUARE * (not mover.conduct.odd_diagonal)
        if via or radius <= LONGEST_SHORT_MOVE:
            return self.search(limit, via=via)
        table = BodyTable(self.board, mover.stand.at, mover.body, radius)
        reached = table.reached(self._obstacles(), CELL_FEET, limit)
        return BodySearch(reached, partial(self.search, limit))

    def _obstacles(self) -> Obstacles:
        """What `can_step`, `step_cost` and `risk` look at, for a `BodyTable`."""
        board, battlefield, mover = self.board, self.battlefield, self.mover
        others = [army for army in battlefield.armies if army.name != mover.name]
        solid = (a for a in others if not (self.ignore_foes or battlefield.may_pass(mover, a)))
        return Obstacles(
            barred=board.fog.union(c for c, on in board.terrain.items() if on.kind in NO_GROUND),
            slow=[cell for cell, on in board.terrain.items() if on.kind in SLOW_GROUND],
            snares=self.snares,
            taken=[cell for army in solid for cell in army.cells],
            watched=[c for a in others if a.side != mover.side for c in front_cells(board, a)],
            provokes=lambda place: bool(self.provoked(Stand(place), Stand(place))),
        )

    def price(self, here: Stand, there: Stand) -> float | None:
        """The cost of one step, or None if the ground or an army blocks it."""
        battlefield, mover = self.battlefield, self.mover
        others = battlefield.others_on(mover, self._edge(here, there))
        free = all(battlefield.may_pass(mover, other) for other in others)
        return self.step_cost(here, there) if free and self.can_step(here, there) else None

    def along(self, places: Sequence[Cell]) -> Route:
        """The route through these places. The first is where the army stands."""
        steps, spent = [], 0.0
        for here, there in pairwise(map(Stand, places)):
            spent += self.step_cost(here, there)
            steps.append(Step(to=there.at, spent=spent))
        return self.route_of(steps)

    def gap(self, place: Cell, box: tuple[Cell, Cell]) -> int:
        """Half squares between the army, at that place, and a block of cells."""
        return box_gap((place, plus(place, self._far_corner)), box)

    def approaches(
        self, other: Army, budgets: Sequence[float], via: Sequence[Cell] = ()
    ) -> Iterator[Route]:
        """For each budget in feet, the route to the best place by the other army.

        That is where its front meets the other, or else where a side does, or else the nearest.
        """
        box, search, ranked = bounds(other.cells), self.within(max(budgets), via), []
        for node, cost, risk in search:
            if self.battlefield.in_the_way(self.mover, Stand(node.at)):
                continue
            gap, front, side = self.gap(node.at, box), 0, 0
            if gap <= 2:
                there = self.mover.stand_in(node.at)
                front = contact(self.board, there, other).squares
                side = contact(self.board, there, other, AHEAD).squares
            # A wider front is worth a longer way, but not a second move action.
            feet = self._rounded(cost)
            is_double = bool(side) and feet > self.mover.pace
            ranked.append(((not front, not side, is_double, -front, gap, cost, risk), node, feet))
        ranked.sort()
        for budget in budgets:
            best = next((node for _, node, feet in ranked if feet <= budget), None)
            yield self.route_of(search.steps_to(best) if best else [])

    def to_camp(self) -> Route:
        """To its camp, or as near as it can get. `search` cannot steer toward a whole map edge."""

        def extend(place: Cell, cost: Cost) -> Iterator[tuple[Cell, Cost]]:
            here = Stand(place)
            for there in (Stand(plus(place, step)) for step in STEPS):
                if feet := self.price(here, there):
                    yield there.at, (cost[0] + feet, cost[1] + self.risk(here, there))

        camp, nearest = camp_of(self.battlefield.state, self.mover), self.mover.corner
        box = bounds(camp)
        search = Search(nearest, (0, 0), extend, lambda place: self.gap(place, box) * HALF_SQUARE)
        for place, _ in islice(search, MOST_PLACES):
            gap = self.gap(place, box)
            if not gap and not camp.isdisjoint(self.battlefield.tiles_at(self.mover, Stand(place))):
                return self.along(search.path(place))
            if gap < self.gap(nearest, box):
                nearest = place
        return self.along(search.path(nearest))

    @cached_property
    def _far_corner(self) -> Cell:
        return bounds(self.mover.body)[1]

    @cached_property
    def _leading(self) -> dict[Cell, list[Cell]]:
        return {step: [out for _, out in beyond(self.mover.body, [step])] for step in STEPS}

    def _edge(self, here: Stand, there: Stand) -> list[Cell]:
        """The squares that a step enters."""
        # Several hooks ask about one step in a row, so the last answer is kept.
        if self._last_edge[:2] != (here, there):
            (x, y), leading = here.at, self._leading[minus(there.at, here.at)]
            edge = [Cell(x + dx, y + dy) for dx, dy in leading]
            self._last_edge = here, there, edge
        return self._last_edge[2]


def flight_planner(system: AnyRuleset, state: SkirmishState, army: Army) -> SkirmishPlanner:
    """Nobody steers a run for camp, so it goes on into the fog. It knows of no hidden foe."""
    planner = SkirmishPlanner(known_to_owner(system, state, army), army)
    planner.use_board(state.board)
    return planner
