"""Where a follower goes, and by what way, once its leader has walked."""

import math
from collections.abc import Sequence
from itertools import pairwise

from rules.geometry.cells import CELL_FEET, Cell, Stand
from rules.geometry.space import TiledSpace
from rules.state.pieces import Piece
from rules.tactics.routes import AnyPlanner, Goal
from rules.tactics.steps import Route, Step
from rules.tactics.zones import entered


def route_behind(
    planner: AnyPlanner, line: Sequence[str], trail: Sequence[Cell], hazards: frozenset[Cell]
) -> tuple[Route | None, bool]:
    """The follower's route, and whether it ends with the party. No route means that it stays.

    `line` is the leader and those who have caught up, and `trail` is where the leader walked.
    """
    mover: Piece = planner.mover
    ahead: list[Piece] = [planner.battlefield.pieces[name] for name in line]

    def has_room(stand: Stand) -> bool:
        return not planner.battlefield.occupants(mover, stand)

    def is_with_party(stand: Stand) -> bool:
        return any(planner.is_beside(stand, other) for other in ahead) and has_room(stand)

    if is_with_party(mover.stand):
        return None, True
    last_in_line = Goal(beside=line[-1], altitude=mover.stand.altitude)
    steps = _in_footsteps(planner, trail) if mover.span == ahead[0].span else []
    steps = _until_harm(planner, steps, hazards)
    if not any(is_with_party(step.stand(mover)) for step in steps):
        route = planner.route(last_in_line, math.inf)
        if route is None and isinstance(planner.space, TiledSpace):
            route = planner.route_toward(last_in_line._replace(beside=line[0]))
        steps = _until_harm(planner, route.steps, hazards) if route else []
    for count, step in enumerate(steps, 1):
        if is_with_party(step.stand(mover)):
            return planner.route_of(steps[:count]), True
    while steps and not has_room(steps[-1].stand(mover)):
        steps.pop()
    return planner.route_of(steps), False


def _until_harm(planner: AnyPlanner, steps: Sequence[Step], hazards: frozenset[Cell]) -> list[Step]:
    """Only a piece's own player may send it into a zone that is known to be harmful."""
    mover: Piece = planner.mover
    stands = [mover.stand, *(step.stand(mover) for step in steps)]
    for count, move in enumerate(pairwise(stands)):
        harmful = any(z.harmful for z in entered(planner.battlefield.state, planner.space, *move))
        if harmful or not hazards.isdisjoint(planner.space.tiles_under(move[1])):
            return list(steps[:count])
    return list(steps)


def _in_footsteps(planner: AnyPlanner, trail: Sequence[Cell]) -> list[Step]:
    """Onto the leader's trail and along it, as far as the follower can. That ground has no trap."""
    mover: Piece = planner.mover
    battlefield, space = planner.battlefield, planner.space
    if mover.stand.altitude or not trail:
        return []
    stands = [Stand(cell, mover.span) for cell in trail]
    if mover.stand in stands:
        first, steps = stands.index(mover.stand), []
    else:
        # The earliest place on the trail that is about as near as any.
        distances = [space.feet(mover.stand, stand) for stand in stands]
        near_enough = min(distances) + CELL_FEET
        first = next(index for index, feet in enumerate(distances) if feet <= near_enough)
        if (onto := planner.route(Goal(trail[first]), math.inf)) is None:
            return []
        steps = list(onto.steps)
    spent = steps[-1].spent if steps else 0.0
    for here, there in pairwise(stands[first:]):
        others = battlefield.occupants(mover, there)
        barred = battlefield.bad_ground(mover, there) or space.walled_off(here.at, there.at)
        if barred or not all(battlefield.may_pass(mover, other) for other in others):
            break
        spent += space.feet(Stand(here.at), Stand(there.at))
        steps.append(Step(to=there.at, spent=spent))
    return steps
