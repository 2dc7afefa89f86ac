"""`/move`: from the words typed to a route, or to the reason why there is none."""

import math
from typing import Annotated, get_args

from rules.commands.command import Action
from rules.commands.parameters import MINE, Choice, Flag, Number
from rules.commands.places import DESTINATION, WAYPOINTS, Spot
from rules.engine.context import ActionContext
from rules.geometry.cells import Cell
from rules.refusals import Illegal
from rules.systems.d20.actions_left import spend_action
from rules.systems.d20.battlefield import Battlefield
from rules.systems.d20.engagements import engage
from rules.systems.d20.piece import CELL_FEET, Fighter
from rules.systems.d20.routes import (
    SEARCHED_FEET,
    Goal,
    Planner,
    Route,
    altitude_beside,
    bad_ground,
    field_for_moving,
    in_the_way,
)
from rules.systems.d20.space import Stand, stand_of
from rules.systems.d20.state import D20State, Moving, Pace
from rules.systems.d20.walking import corners
from rules.words import listed

PACE = Choice("careful is slow near foes; full gives them openings", get_args(Pace), "pace")


class Move(Action[D20State]):
    """Move a piece.

    One action, up to its speed, by the cheapest path. At careful pace a step out of a threatened
    cell costs double. At full pace it does not, but gives each threatening foe an opening.
    """

    path = "move"

    to: Annotated[Spot, DESTINATION]
    via: Annotated[tuple[Cell, ...], WAYPOINTS] = ()
    pace: Annotated[Pace, PACE] = "careful"
    piece: Annotated[str | None, MINE] = None
    flank: Annotated[bool, Flag("Go to the foe's far side from an ally")] = False
    altitude: Annotated[int | None, Number("Feet above the ground at the end", 0, 1000)] = None

    def run(self, context: ActionContext[D20State]) -> None:
        mover = context.actor(self.piece)
        if mover.at is None:
            engage(context, mover, self.to.piece or "", self.pace, ())
            return
        spend_action(context, mover)
        planner = self._planner(
            context, field_for_moving(context.known, mover, self.to.piece), mover
        )
        route = self._route(context, planner)
        steps = route.steps
        context.forecast.cost = route.cost
        context.forecast.path = corners(context.state, [mover.at, *(step.to for step in steps)])
        context.forecast.provokes = []
        if self.pace == "full":
            context.forecast.provokes = _provoked(planner, route)
            steps = planner.with_openings(route, Battlefield(context.state))
        context.state.pending.append(
            Moving(
                piece=mover.name,
                steps=steps,
                walked=[mover.at],
                pace=self.pace,
                last_room=(1, mover.altitude),
            )
        )

    def _planner(
        self, context: ActionContext[D20State], battlefield: Battlefield, mover: Fighter
    ) -> Planner:
        here, grid = stand_of(mover), battlefield.state.board.grid
        altitude = mover.altitude if self.altitude is None else self.altitude
        if altitude or mover.altitude:
            grounded = f"{mover.name} cannot fly. The GM can set its `fly` or `altitude`."
            context.require(mover.fly, grounded)
        for cell in self.via:
            if reason := bad_ground(battlefield, Stand(cell, mover.span, mover.fly or 0)):
                raise Illegal(f"{mover.name} cannot pass through {grid.name(cell)}: {reason}.")
        if self.to.piece and self.to.piece != mover.name:
            return self._planner_beside(battlefield, mover, battlefield.state.pieces[self.to.piece])
        if self.flank:
            raise Illegal("To flank, name the foe: `/move to:Orc flank:true`.")
        *legs, cell = self.to.waypoints(grid, here.at, CELL_FEET) or [here.at]
        there = Stand(cell, mover.span, altitude)
        if there == here and not self.via and not legs:
            raise Illegal(f"{mover.name} is already at {grid.name(cell)}.")
        if reason := bad_ground(battlefield, there):
            raise Illegal(f"{mover.name} cannot stand at {grid.name(cell)}: {reason}.")
        if other := in_the_way(battlefield, mover, there):
            beside = f"`/move to:{other.name}` goes next to it."
            raise Illegal(f"{other.name} is in the way at {grid.name(cell)}. {beside}")
        return Planner(battlefield, mover, Goal(altitude, cell), [*self.via, *legs])

    def _planner_beside(self, battlefield: Battlefield, mover: Fighter, other: Fighter) -> Planner:
        altitude = altitude_beside(mover, other) if self.altitude is None else self.altitude
        planner = Planner(
            battlefield, mover, Goal(altitude, beside=other, flank=self.flank), self.via
        )
        if self.flank and not planner.partners:
            raise Illegal(f"No ally threatens {other.name}, so there is no flank to take.")
        if planner.is_goal(stand_of(mover)) and not self.via:
            doing = "flanking" if self.flank else "next to"
            raise Illegal(f"{mover.name} is already {doing} {other.name}.")
        return planner

    def _route(self, context: ActionContext[D20State], planner: Planner) -> Route:
        mover = planner.mover
        limit = math.inf if context.waived else max(SEARCHED_FEET, 2 * mover.speed, mover.fly or 0)
        route = planner.best(self.pace, limit)
        if route is None and context.waived:
            planner.ignore_foes = True
            route = planner.best(self.pace, limit)
        if route is None:
            raise Illegal(_no_way(planner, limit))
        if not route.fits and not context.waived:
            raise Illegal(self._too_far(planner, route))
        return route

    def _too_far(self, planner: Planner, route: Route) -> str:
        name = planner.mover.name
        problem = f"That move costs {route.cost:g} ft, and {name} can go {route.speed} ft in one."
        hurried = planner.best("full", route.cost) if self.pace == "careful" else None
        if hurried and hurried.fits:
            foes = listed(_provoked(planner, hurried)) or "nobody"
            return f"{problem} With `pace:full` it costs {hurried.cost:g} ft, and provokes {foes}."
        if stop := planner.furthest(route):
            return (
                f"{problem} It can get as far as {planner.battlefield.state.board.grid.name(stop)}."
            )
        return problem


def _no_way(planner: Planner, limit: float) -> str:
    name, other = planner.mover.name, planner.goal.beside
    if other and other.altitude > planner.goal.altitude + planner.mover.threat_reach:
        return f"{other.name} is {other.altitude} ft up, out of {name}'s reach. Shoot at it."
    near = f" within {limit:g} ft" if math.isfinite(limit) else ""
    return (
        f"{name} has no way there{near}, past the walls, closed doors, terrain and foes. "
        "`/map reach:` shows where it can go."
    )


def _provoked(planner: Planner, route: Route) -> list[str]:
    steps = planner.with_openings(route, planner.battlefield)
    return list(dict.fromkeys(name for step in steps for name in step.opens_to))
