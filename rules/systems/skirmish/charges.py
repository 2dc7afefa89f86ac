"""The straight runs of a charge, and of a cavalry charge that rides past two foes."""

from collections.abc import Sequence
from itertools import pairwise

from rules.geometry.cells import Cell, Stand, cell_name
from rules.refusals import Illegal
from rules.systems.skirmish.battlefield import contact
from rules.systems.skirmish.conduct import ACTIONS, Order
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.routes import HALF_SQUARE, SkirmishPlanner
from rules.systems.skirmish.shapes import (
    AHEAD,
    CELL_FEET,
    bounds,
    half_squares,
    in_feet,
    minus,
    plus,
)
from rules.systems.skirmish.walker import MovePlan


def ordered_charge(planner: SkirmishPlanner, order: Order, targets: Sequence[Army]) -> MovePlan:
    if order.tactic == "cavalry-charge":
        return _plan_ride(planner, targets, order.at)
    return plan_charge(planner, targets[0], order.at)


def plan_charge(planner: SkirmishPlanner, target: Army, at: Cell | None = None) -> MovePlan:
    """A straight run within 45 degrees of ahead: to `at`, or else to the most contact."""
    army, board, box = planner.mover, planner.board, bounds(target.cells)
    if contact(board, army, target).squares:
        raise Illegal(f"{army.name} is already at {target.name}: a charge is 10 ft or more.")
    dx, dy = AHEAD[army.facing]
    runs = [
        (half_squares(far, off), far, Cell(far * dx + off * dy, far * dy + off * dx))
        for far in range(1, 2 * army.pace // CELL_FEET + 1)
        for off in range(-far, far + 1)
    ]
    ranked = []
    for halves, far, run in runs:
        end = plus(army.corner, run)
        near = in_feet(halves) <= 2 * army.pace and planner.gap(end, box) <= 2
        if near and (touching := contact(board, army.stand_in(end), target).squares):
            ranked.append(((end != at, -touching, halves), far, run))
    for _, far, run in sorted(ranked):
        way = straight_run(army.corner, run)
        if not _is_clear(planner, way):
            continue
        if at not in (None, way[-1]):
            raise Illegal(
                f"No straight, clear run to that cell puts {army.name}'s front against "
                f"{target.name}. It can charge to `at:{cell_name(way[-1])}`."
            )
        return _charge_along(planner, way, {target.name: far})
    raise Illegal(
        f"{army.name} cannot charge {target.name}. It needs a straight run ahead, over clear "
        f"ground, of 10 to {2 * army.pace} ft, that ends with its front against the foe."
    )


def straight_run(start: Cell, run: Cell) -> list[Cell]:
    """The places along a straight line, from `start` to `run` beyond it."""
    far = max(map(abs, run))
    offsets = (Cell(round(run.x * n / far), round(run.y * n / far)) for n in range(far + 1))
    return [plus(start, offset) for offset in offsets]


def _plan_ride(planner: SkirmishPlanner, targets: Sequence[Army], end: Cell | None) -> MovePlan:
    """Straight ahead, past or up to each target, which it strikes where most squares touch."""
    army, way = planner.mover, [planner.mover.corner]
    for _ in range(2 * army.pace // CELL_FEET):
        onward = plus(way[-1], AHEAD[army.facing])
        if way[-1] == end or not _is_clear(planner, [way[-1], onward]):
            break
        way.append(onward)
    if end is not None and way[-1] != end:
        raise Illegal(
            f"{army.name} cannot ride there. It rides straight ahead, over clear ground, "
            f"for {2 * army.pace} ft at most."
        )
    struck = {}
    for target in targets:
        touching = [contact(planner.board, army.stand_in(at), target, AHEAD).squares for at in way]
        if not any(touching[1:]):
            raise Illegal(
                f"Riding straight ahead, {army.name} would not touch {target.name}. "
                f"Both foes must lie beside or across its next {2 * army.pace} ft."
            )
        struck[target.name] = touching.index(max(touching[1:]), 1)
    return _charge_along(planner, way if end else way[: max(struck.values()) + 1], struck)


def _is_clear(planner: SkirmishPlanner, way: Sequence[Cell]) -> bool:
    """Whether nothing at all, not even slow ground, lies on the way."""
    return not planner.battlefield.in_the_way(planner.mover, Stand(way[-1])) and all(
        planner.price(Stand(a), Stand(b)) == half_squares(*minus(b, a)) * HALF_SQUARE
        for a, b in pairwise(way)
    )


def _charge_along(planner: SkirmishPlanner, way: list[Cell], struck: dict[str, int]) -> MovePlan:
    """`struck` gives each target's index in `way`."""
    charges = tuple((name, len(way) - 1 - index) for name, index in struck.items())
    return MovePlan(planner.along(way), "charges", ACTIONS, planner.fallback, charges=charges)
