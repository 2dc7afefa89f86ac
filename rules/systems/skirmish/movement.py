"""The commands that move an army: marching, turning and charging."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal, get_args

from rules.commands.parameters import MINE, Choice
from rules.commands.places import Place, Spot
from rules.engine.action import Action
from rules.geometry.cells import Cell, Stand, cell_name
from rules.refusals import Illegal
from rules.systems.skirmish.actors import FOE, foe_named, require_actions, steady_army
from rules.systems.skirmish.battlefield import battlefield_for
from rules.systems.skirmish.charges import plan_charge
from rules.systems.skirmish.conduct import ACTIONS
from rules.systems.skirmish.formations import room_to_wheel
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.reforming import provoked_by, start_reforming
from rules.systems.skirmish.routes import SkirmishPlanner
from rules.systems.skirmish.shapes import (
    AHEAD,
    CELL_FEET,
    COMPASS_WORDS,
    advance,
    minus,
    placed,
)
from rules.systems.skirmish.state import (
    Reforming,
    SkirmishContext,
    SkirmishPlanContext,
    SkirmishState,
)
from rules.systems.skirmish.strikes import chance_to_hit
from rules.systems.skirmish.walker import MovePlan, set_off
from rules.tactics.movement import MoveAction
from rules.tactics.routes import Goal
from rules.tactics.steps import Route

Pace = Literal["back", "full"]
PACE = Choice("In a withdrawal: back keeps the facing, full turns about", get_args(Pace), "pace")


def plan_march(
    context: SkirmishPlanContext,
    planner: SkirmishPlanner,
    to: Spot,
    via: Sequence[Cell] = (),
    pace: Pace | None = None,
) -> MovePlan:
    army = planner.mover
    context.require(not army.rooted, f"{army.name} {army.rooted}.")
    require_actions(context, army, 1)
    cells = [*via, *to.waypoints(planner.board.grid, army.corner, CELL_FEET)]
    route = _through(context, planner, cells) if cells else planner.route_of([])
    if to.piece:
        route = _approach(planner, context.known.pieces[to.piece], cells, route.cost)
    if not route.steps:
        raise Illegal(f"{army.name} is already there.")
    if other := planner.battlefield.in_the_way(army, Stand(route.cells[-1])):
        raise Illegal(f"{army.name} cannot end its move on {other.name}. Stop before or beyond it.")
    if army.tactic == "withdrawal":
        return _withdrawal(context, army, route, pace)._replace(fallback=planner.fallback)
    if pace == "back":
        raise Illegal("`pace:back` is for a withdrawal. Order `withdrawal` first, or leave it out.")
    if not planner.fits(route) and not context.waived:
        stop = planner.furthest(route)
        advice = f" It can get as far as `{cell_name(stop)}`." if stop else ""
        raise Illegal(
            f"That is {route.cost:g} ft, and {army.name} can move {route.speed} ft.{advice}"
        )
    if route.cost <= army.pace:
        return MovePlan(route, "moves", 1, planner.fallback)
    return MovePlan(route, "double-moves", ACTIONS, planner.fallback)


def _through(context: SkirmishPlanContext, planner: SkirmishPlanner, cells: list[Cell]) -> Route:
    army, battlefield = planner.mover, planner.battlefield
    for cell in cells:
        fault = battlefield.bad_ground(army, Stand(cell))
        if army.tactic != "pass-through" and (other := battlefield.in_the_way(army, Stand(cell))):
            fault = f"{other.name} is in the way"
        if fault:
            where = f"with its top left at {cell_name(cell)}"
            raise Illegal(f"{army.name} does not fit {where}: {fault}.")
    limit = math.inf if context.waived else planner.search_limit()
    route = planner.route(Goal(cells[-1], via=cells[:-1]), limit)
    if route is None:
        way = f"way to {cell_name(cells[-1])}" + ("" if context.waived else f" within {limit} ft")
        raise Illegal(
            f"No {way} is wide enough for {army.name}. `/map reach:` shows where it can go."
        )
    return route


def _approach(planner: SkirmishPlanner, other: Army, via: list[Cell], spent: float) -> Route:
    """`spent` is the cost of the way to the last waypoint."""
    army, feet = planner.mover, planner.speed()
    if other.defeated or other.name == army.name:
        raise Illegal(f"{army.name} cannot move next to {other.name}. Name a cell or another army.")
    (route,) = planner.approaches(other, [spent + feet], via)
    if not planner.battlefield.adjacent(army.stand_in(route.cells[-1]), other):
        nearest = f" The nearest is `{cell_name(route.cells[-1])}`." if route.steps else ""
        raise Illegal(f"{army.name} cannot reach {other.name} in {feet} ft.{nearest}")
    return route


def _withdrawal(
    context: SkirmishPlanContext, army: Army, route: Route, pace: Pace | None
) -> MovePlan:
    backwards = all(minus(a, b) == AHEAD[army.facing] for a, b in pairwise(route.cells))
    fresh = army.conduct.actions >= ACTIONS
    if backwards and route.cost <= army.backstep_feet and pace != "full":
        moved = not fresh and not army.conduct.used_standard
        context.require(not moved, f"{army.name} has moved, and has only its standard action left.")
        return MovePlan(route, "withdraws", 1)
    context.require(
        pace != "back" and fresh and route.cost <= army.pace,
        f"Withdrawing, {army.name} can go {army.backstep_feet} ft straight back, or with both "
        f"actions turn about and go {army.pace} ft.",
    )
    context.require(
        advance(minus(route.cells[-1], route.cells[0]), army.facing) <= 0,
        f"{army.name} turns about to withdraw, so it cannot end further forward than it stands.",
    )
    return MovePlan(route, "turns about and withdraws", ACTIONS, about_face=True)


class Move(MoveAction[SkirmishState, MovePlan]):
    """Move an army as one body, keeping its facing.

    `to` is where its top left goes. Up to its speed is one move action, and up to twice that is
    two. Leaving a threatened square provokes, unless a Withdrawal was ordered first.
    """

    pace: Annotated[Pace | None, PACE] = None
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: SkirmishPlanContext) -> MovePlan:
        planner = SkirmishPlanner(context.known, steady_army(context, self.piece), self.to.piece)
        planner.fall_back()
        plan = plan_march(context, planner, self.to, self.via, self.pace)
        plan.preview(context.forecast)
        return plan

    def apply(self, context: SkirmishContext, plan: MovePlan) -> None:
        set_off(context, context.actor, plan)


class Turn(Action[SkirmishState, Reforming]):
    """Wheel an army to face another way, for one move action.

    It provokes only if the wheel takes it out of a foe's threat.
    """

    path = "skirmish turn"

    facing: Annotated[str, Choice("The way to face", tuple(COMPASS_WORDS.values()), "facing")]
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: SkirmishPlanContext) -> Reforming:
        army = steady_army(context, self.piece)
        facing = next(way for way in AHEAD if COMPASS_WORDS[way] == self.facing)
        if facing == army.facing:
            raise Illegal(f"{army.name} already faces {self.facing}.")
        context.require(not army.rooted, f"{army.name} {army.rooted}.")
        require_actions(context, army, 1)
        battlefield = battlefield_for(context.known, army)
        room = room_to_wheel(battlefield, army, facing)
        if room is None:
            raise Illegal(f"{army.name} has no room to wheel {self.facing}. Move clear first.")
        wheel = Reforming(piece=army.name, cells=placed(*room), facing=facing)
        if foes := provoked_by(battlefield, army, wheel):
            context.forecast.provokes = [foe.name for foe in foes]
        return wheel

    def apply(self, context: SkirmishContext, plan: Reforming) -> None:
        army = context.actor
        army.conduct.actions = max(0, army.conduct.actions - 1)
        start_reforming(context, army, plan)


class Charge(Action[SkirmishState, MovePlan]):
    """Charge a foe with both actions: +2 to hit it in the melee phase, and -2 AC this round.

    It runs to where most of its front meets the foe, unless `at` aims it.
    """

    path = "skirmish charge"

    target: Annotated[str, FOE]
    piece: Annotated[str | None, MINE] = None
    at: Annotated[Cell | None, Place("Where its top left ends up")] = None

    def plan(self, context: SkirmishPlanContext) -> MovePlan:
        army = steady_army(context, self.piece)
        target = foe_named(context, army, self.target)
        hindrance = army.rooted or army.unable_to_use("melee")
        if army.tactic == "withdrawal":
            hindrance = "is withdrawing, and cannot charge this round. Use `/move`"
        context.require(not hindrance, f"{army.name} {hindrance}.")
        require_actions(context, army, ACTIONS)
        planner = SkirmishPlanner(context.known, army, target.name)
        planner.fall_back()
        plan = plan_charge(planner, target, self.at)
        plan.preview(context.forecast)
        arrived = planner.mover.stand_in(plan.route.cells[-1])
        chance = chance_to_hit(planner.battlefield, arrived, target, "melee", charge=True)
        context.forecast.chance = lambda: chance
        return plan

    def apply(self, context: SkirmishContext, plan: MovePlan) -> None:
        set_off(context, context.actor, plan)
