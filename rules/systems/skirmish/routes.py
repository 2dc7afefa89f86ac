"""Planning how a whole body of squares gets somewhere. A place is an offset from where it is."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise

from rules.geometry.cells import Cell
from rules.geometry.grids import COMPASS
from rules.geometry.search import Cost, Search
from rules.refusals import Illegal
from rules.systems.skirmish.battlefield import (
    NO_GROUND,
    SLOW_GROUND,
    Battlefield,
    box_gap,
    camp_of,
    contact,
    shifted,
)
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.shapes import (
    AHEAD,
    CELL_FEET,
    beyond,
    bounds,
    half_squares,
    in_feet,
    minus,
    plus,
)
from rules.systems.skirmish.snares import snares_known_to
from rules.systems.skirmish.state import Battle, Stride

HERE = Cell(0, 0)
STEPS = [Cell(*step) for step in COMPASS.values()]
# A search that has looked at this many places settles for the nearest of them.
MOST_PLACES = 2500


def is_open(army: Army) -> bool:
    return (army.parent if army.formation == "shaped" else army.formation) == "open"


def provokes(army: Army, foe: Army) -> bool:
    """Whether leaving a square that the foe threatens gives it an attack."""
    if army.secret or foe.conduct.took_opportunity or army.tactic == "withdrawal":
        return False
    return army.tactic != "retreat" or foe.name in army.exposed_to


class Router:
    """Plans on what the army's own player knows."""

    def __init__(self, state: Battle, army: Army, *, through_fog: bool = False) -> None:
        self.battlefield = Battlefield(state, army, through_fog=through_fog)
        self.board, self.army = self.battlefield.board, army
        self._cells = army.cells
        self._box = bounds(army.cells)
        self._leading = {step: beyond(army.cells, [step]) for step in STEPS}
        self._passes = army.tactic == "pass-through" and is_open(army)

    @cached_property
    def _hazards(self) -> set[Cell]:
        return {snare.cell for snare in snares_known_to(self.battlefield.state, self.army)}

    def cells_at(self, place: Cell) -> list[Cell]:
        return [plus(cell, place) for cell in self._cells]

    def entered(self, place: Cell, step: Cell) -> list[Cell]:
        return [plus(out, place) for _, out in self._leading[step]]

    def step_cost(self, place: Cell, step: Cell) -> int | None:
        """In half squares; None if something is in the way."""
        slow = False
        for start, end in self._leading[step]:
            cell = plus(end, place)
            kind, other = self.board.ground(cell).kind, self.battlefield.holder.get(cell)
            if kind in NO_GROUND or not self.board.can_step(plus(start, place), cell):
                return None
            if other and other.name != self.army.name and not (self._passes and is_open(other)):
                return None
            slow = slow or kind in SLOW_GROUND
        return half_squares(*step) * (1 + slow)

    def can_stop(self, place: Cell) -> bool:
        return not self._passes or not self.battlefield.others_on(self.army, self.cells_at(place))

    def provoked_at(self, place: Cell) -> list[Army]:
        foes = self.battlefield.threats(self.army, self.cells_at(place))
        return [foe for foe in foes if provokes(self.army, foe)]

    def search(self, start: Cell, estimate: Callable[[Cell], float] = lambda _: 0) -> Search[Cell]:
        """Among equally short ways, the one with the fewest dangers."""

        def extend(place: Cell, cost: Cost) -> Iterator[tuple[Cell, Cost]]:
            danger = cost[1] + bool(self.provoked_at(place))
            for step in STEPS:
                if halves := self.step_cost(place, step):
                    snares = len(self._hazards.intersection(self.entered(place, step)))
                    yield plus(place, step), (cost[0] + halves, danger + snares)

        return Search(start, (0, 0), extend, estimate)

    def gap(self, place: Cell, box: tuple[Cell, Cell]) -> int:
        return box_gap((plus(self._box[0], place), plus(self._box[1], place)), box)

    def way_to(self, start: Cell, goal: Cell) -> list[Cell] | None:
        search = self.search(start, lambda place: half_squares(*minus(goal, place)))
        reached = (place for place, _ in islice(search, MOST_PLACES))
        return search.path(goal) if goal in reached else None

    def way_beside(self, start: Cell, other: Army, feet: int) -> list[Cell]:
        """To where its front meets the other army, or else a side does, or else the nearest."""
        box, search = bounds(other.cells), self.search(start)
        ranked = []
        for place, (halves, danger) in search:
            if in_feet(halves) > feet:
                break
            if self.can_stop(place):
                gap, front, side = self.gap(place, box), 0, 0
                if gap <= 2:
                    there = shifted(self.army, place)
                    front = contact(self.board, there, other).squares
                    side = contact(self.board, there, other, AHEAD).squares
                # A wider front is worth a longer way, but not a second move action.
                is_double = bool(side) and in_feet(halves) > self.army.pace
                ranked.append(
                    ((not front, not side, is_double, -front, gap, halves, danger), place)
                )
        return search.path(min(ranked)[1]) if ranked else [start]

    def way_home(self) -> list[Cell]:
        """To its camp, or as near as it can get."""
        camp = camp_of(self.battlefield.state, self.army)
        box = bounds(camp)
        search, nearest = self.search(HERE, lambda place: self.gap(place, box)), HERE
        for place, _ in islice(search, MOST_PLACES):
            gap = self.gap(place, box)
            if not gap and not camp.isdisjoint(self.cells_at(place)):
                return search.path(place)
            if gap < self.gap(nearest, box):
                nearest = place
        return search.path(nearest)

    def strides(self, way: Sequence[Cell]) -> list[Stride]:
        strides, halves = [], 0
        for place, onward in pairwise(way):
            step = minus(onward, place)
            halves += self.step_cost(place, step) or 0
            strides.append(Stride(step=step, spent=in_feet(halves)))
        return strides

    def clear_run(self, way: Sequence[Cell]) -> bool:
        """Whether nothing at all, not even slow ground, lies on the way."""
        steps = ((place, minus(onward, place)) for place, onward in pairwise(way))
        free = all(self.step_cost(place, step) == half_squares(*step) for place, step in steps)
        return free and self.can_stop(way[-1])

    def charge(self, target: Army) -> list[Stride]:
        """The shortest straight run, within 45 degrees of ahead, that ends at the target."""
        army, box = self.army, bounds(target.cells)
        if contact(self.board, army, target).squares:
            raise Illegal(f"{army.name} is already at {target.name}: a charge is 10 ft or more.")
        dx, dy = AHEAD[army.facing]
        ends = [
            (half_squares(far, off), far, Cell(far * dx + off * dy, far * dy + off * dx))
            for far in range(1, 2 * army.pace // CELL_FEET + 1)
            for off in range(-far, far + 1)
        ]
        for halves, far, end in sorted(ends):
            if in_feet(halves) > 2 * army.pace or self.gap(end, box) > 2:
                continue
            way = [Cell(round(end.x * n / far), round(end.y * n / far)) for n in range(far + 1)]
            if contact(self.board, shifted(army, end), target).squares and self.clear_run(way):
                *run, last = self.strides(way)
                return [*run, last.model_copy(update={"charges": (target.name,)})]
        raise Illegal(
            f"{army.name} cannot charge {target.name}. It needs a straight run ahead, over clear "
            f"ground, of 10 to {2 * army.pace} ft, that ends with its front against the foe."
        )

    def ride(self, targets: Sequence[Army], end: Cell | None) -> list[Stride]:
        """Straight ahead, past or up to each target, which it strikes where most squares touch."""
        army, way = self.army, [HERE]
        for _ in range(2 * army.pace // CELL_FEET):
            onward = plus(way[-1], AHEAD[army.facing])
            if way[-1] == end or not self.clear_run([way[-1], onward]):
                break
            way.append(onward)
        if end is not None and way[-1] != end:
            raise Illegal(
                f"{army.name} rides straight ahead, {2 * army.pace} ft at most, if clear."
            )
        struck = {}
        for target in targets:
            touching = [contact(self.board, shifted(army, p), target, AHEAD).squares for p in way]
            if not any(touching[1:]):
                raise Illegal(
                    f"Riding straight ahead, {army.name} would not touch {target.name}. "
                    f"Both foes must lie beside or across its next {2 * army.pace} ft."
                )
            struck[target.name] = touching.index(max(touching[1:]), 1)
        strides = self.strides(way if end is not None else way[: max(struck.values()) + 1])
        return [
            stride.model_copy(update={"charges": tuple(t for t in struck if struck[t] == number)})
            for number, stride in enumerate(strides, 1)
        ]
