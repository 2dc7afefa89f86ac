"""`/move`: from the words typed to a route, or to the reason why there is none."""

import math
from collections.abc import Sequence
from typing import Annotated, Generic

from typing_extensions import TypeVar

from rules.commands.lexer import quote
from rules.commands.parameters import Flag, Number
from rules.commands.places import DESTINATION, WAYPOINTS, Spot
from rules.engine.action import Action
from rules.engine.planning import PlanContext
from rules.geometry.cells import CELL_FEET, Cell, Stand
from rules.refusals import Illegal
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.tactics.routes import AnyPlanner, Goal
from rules.tactics.steps import Route, corners
from rules.tactics.zones import forecast_zones
from rules.units import Units

S = TypeVar("S", bound=AnyState)
Plan = TypeVar("Plan", default=Route)
FLANK = Flag("Go to the foe's far side from an ally")
ALTITUDE = Number("Feet above the ground at the end", 0, 1000)


class MoveAction(Action[S, Plan], Generic[S, Plan]):
    """A system's move subclasses this, and adds `piece` and its own options after these."""

    path = "move"

    to: Annotated[Spot, DESTINATION]
    via: Annotated[tuple[Cell, ...], WAYPOINTS] = ()

    def find_route(
        self, context: PlanContext[S], planner: AnyPlanner, goal: Goal | None = None
    ) -> Route:
        """The route to the goal, by default `to`. It also fills in the preview."""
        goal = goal or read_goal(context, planner, self.to, self.via)
        if context.known.state.exploring:
            return self._exploring_route(context, planner, goal)
        route = planner.unlimited_route(goal) if context.waived else planner.route(goal)
        if route is None:
            raise Illegal(self.no_route(context, planner, goal))
        if not planner.fits(route) and not context.waived:
            raise Illegal(self.too_far(context, planner, goal, route))
        _preview(context, planner, route)
        return route

    def starts_fight(self, context: PlanContext[S], plan: Plan) -> bool:
        """With no map, a move to a foe engages it."""
        return context.known.board.grid_kind == "none" and super().starts_fight(context, plan)

    def _exploring_route(self, context: PlanContext[S], planner: AnyPlanner, goal: Goal) -> Route:
        """Any distance, and it provokes nobody."""
        name = planner.mover.name
        context.require(planner.speed() > 0 or planner.fly_speed(), f"{name} cannot move now.")
        route = planner.unlimited_route(goal) if context.waived else planner.route(goal, math.inf)
        if route is None:
            raise Illegal(
                f"{name} has no way there over known ground. A closed door may be in the way: "
                "move next to it, and use `/door`."
            )
        _preview(context, planner, route)
        context.forecast.provokes = []
        return route

    def no_route(self, context: PlanContext[S], planner: AnyPlanner, goal: Goal) -> str:
        """The refusal when no way there is found."""
        limit = f" within {_units(context).describe(planner.search_limit())}"
        return (
            f"{planner.mover.name} has no way there{'' if context.waived else limit}, past the "
            "walls, closed doors, terrain and foes. `/map reach:` shows where it can go."
        )

    def too_far(
        self, context: PlanContext[S], planner: AnyPlanner, goal: Goal, route: Route
    ) -> str:
        """The refusal when the route costs more than the mover has."""
        cost, speed = map(_units(context).describe, (route.cost, route.speed))
        problem = f"That move costs {cost}, and {planner.mover.name} can go {speed}."
        return f"{problem} {self.advice(planner, goal, route)}".rstrip()

    def advice(self, planner: AnyPlanner, goal: Goal, route: Route) -> str:
        """What to try instead of a route that costs too much."""
        stop = planner.furthest(route)
        return f"It can get as far as {planner.board.grid.name(stop)}." if stop else ""


def _preview(context: PlanContext[S], planner: AnyPlanner, route: Route) -> None:
    forecast = context.forecast
    forecast.cost, forecast.provokes = _units(context).from_feet(route.cost), route.provokes
    forecast_zones(forecast, planner.mover, planner.zones_on(route))
    forecast.path = corners(planner.board, route.cells)


def _units(context: PlanContext[S]) -> Units:
    return context.system.units(context.known.state)


def read_goal(
    context: PlanContext[S],
    planner: AnyPlanner,
    to: Spot,
    via: Sequence[Cell] = (),
    *,
    altitude: int | None = None,
    flank: bool = False,
) -> Goal:
    """Where the words say to go. Refuses a place where the mover plainly cannot be."""
    battlefield, grid = planner.battlefield, planner.board.grid
    mover: Piece = planner.mover
    here = mover.stand
    for cell in via:
        aloft = Stand(cell, mover.span, altitude=1 if planner.fly_speed() else 0)
        if reason := battlefield.bad_ground(mover, aloft):
            raise Illegal(f"{mover.name} cannot pass through {grid.name(cell)}: {reason}.")
    if to.piece and to.piece != mover.name:
        return _goal_beside(planner, battlefield.pieces[to.piece], via, altitude, flank)
    if flank:
        raise Illegal("To flank, name the foe: `/move to:Orc flank:true`.")
    units = _units(context)
    cell_length, unit = (
        units.from_feet(context.system.cell_feet),
        "ft" if units == Units(units.name) else units.name,
    )
    *legs, cell = to.waypoints(grid, here.at, cell_length, unit) or [here.at]
    there = Stand(cell, mover.span, here.altitude if altitude is None else altitude)
    if there == here and not via and not legs:
        raise Illegal(f"{mover.name} is already at {grid.name(cell)}.")
    if reason := battlefield.bad_ground(mover, there):
        raise Illegal(f"{mover.name} cannot stand at {grid.name(cell)}: {reason}.")
    if other := battlefield.in_the_way(mover, there):
        beside = f"`/move to:{quote(other.name)}` goes next to it."
        raise Illegal(f"{other.name} is in the way at {grid.name(cell)}. {beside}")
    return Goal(cell, via=(*via, *legs), altitude=there.altitude)


def altitude_beside(planner: AnyPlanner, other: Piece) -> int:
    """A flyer climbs or dives no more than it must to get at the other piece."""
    own: int = planner.mover.stand.altitude
    theirs = other.stand.altitude
    return min(max(own, theirs - CELL_FEET), theirs + CELL_FEET) if planner.fly_speed() else own


def _goal_beside(
    planner: AnyPlanner, other: Piece, via: Sequence[Cell], altitude: int | None, flank: bool
) -> Goal:
    mover = planner.mover
    if other.at is None:
        raise Illegal(f"{other.name} is not on the board. Name a cell, or another piece.")
    altitude = altitude_beside(planner, other) if altitude is None else altitude
    goal = Goal(beside=other.name, via=via, altitude=altitude, flank=flank)
    if flank and not planner.battlefield.flank_partners(mover, other):
        raise Illegal(f"No ally threatens {other.name}, so there is no flank to take.")
    if planner.is_goal(goal, mover.stand) and not via:
        raise Illegal(f"{mover.name} is already {'flanking' if flank else 'next to'} {other.name}.")
    return goal
