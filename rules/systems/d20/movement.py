"""`/move` in d20, and what its steps set off."""

from collections.abc import Sequence
from typing import Annotated, get_args

from rules.commands.parameters import MINE, Choice
from rules.engine.planning import PlanContext
from rules.systems.d20.battlefield import D20Battlefield
from rules.systems.d20.economy import require_action, spend_action
from rules.systems.d20.engagements import check_engage, engage
from rules.systems.d20.piece import Fighter
from rules.systems.d20.reactions import (
    draws_attacks,
    forecast_openings,
    gives_advantage,
    heroic_holds,
    offer_reactions,
    provoke,
)
from rules.systems.d20.routes import D20Planner, with_openings
from rules.systems.d20.state import D20Context, D20State, Pace
from rules.tactics.movement import ALTITUDE, FLANK, MoveAction, read_goal
from rules.tactics.routes import AnyPlanner, Goal
from rules.tactics.steps import Route, Step, Walk
from rules.tactics.walker import Walker
from rules.words import listed

PACE = Choice("careful is slow near foes; full gives them openings", get_args(Pace), "pace")


class Move(MoveAction[D20State, Route | None]):
    """Move a piece.

    One action, up to its speed, by the cheapest path. At careful pace a step out of a threatened
    cell costs double. At full pace it does not, but gives each threatening foe an opening.
    """

    pace: Annotated[Pace, PACE] = "careful"
    piece: Annotated[str | None, MINE] = None
    flank: Annotated[bool, FLANK] = False
    altitude: Annotated[int | None, ALTITUDE] = None

    def plan(self, context: PlanContext[D20State]) -> Route | None:
        """With no map there is no route: a move engages a foe."""
        mover = context.actor(self.piece)
        if mover.at is None:
            check_engage(context, mover, self.to.piece or "", self.pace, ())
            return None
        require_action(context, mover)
        if self.altitude or mover.altitude:
            grounded = f"{mover.name} cannot fly. The GM can set its `fly` or `altitude`."
            context.require(mover.fly, grounded)
        planner = D20Planner(context.known, mover, self.to.piece)
        planner.pace = self.pace
        goal = read_goal(
            context, planner, self.to, self.via, altitude=self.altitude, flank=self.flank
        )
        route = self.find_route(context, planner, goal)
        if self.pace == "full":
            foes = with_openings(planner.battlefield, mover, route).provokes
            forecast_openings(context, foes, "movement")
        return route

    def apply(self, context: D20Context, plan: Route | None) -> None:
        mover = context.actor
        if plan is None:
            engage(context, mover, self.to.piece or "", self.pace, ())
            return
        spend_action(context, mover)
        if self.pace == "full":
            plan = with_openings(D20Battlefield(context.state), mover, plan)
        context.state.pending.append(Walk.along(plan, mover.name, self.pace))

    def no_route(self, context: PlanContext[D20State], planner: AnyPlanner, goal: Goal) -> str:
        mover, other = planner.mover, context.known.pieces.get(goal.beside or "")
        if other and other.altitude > goal.altitude + mover.threat_reach:
            up = f"{other.name} is {other.altitude} ft up"
            return f"{up}, out of {mover.name}'s reach. Shoot at it."
        return super().no_route(context, planner, goal)

    def advice(self, planner: AnyPlanner, goal: Goal, route: Route) -> str:
        assert isinstance(planner, D20Planner)
        planner.pace = "full"
        hurried = planner.route(goal, route.cost) if self.pace == "careful" else None
        if hurried and planner.fits(hurried):
            foes = listed(with_openings(planner.battlefield, planner.mover, hurried).provokes)
            options, risk = planner.battlefield.state.options, "provokes nobody"
            if foes and draws_attacks(options, "movement"):
                risk = f"provokes {foes}"
            elif foes and gives_advantage(options, "movement"):
                risk = f"gives {foes} combat advantage"
            return f"With `pace:full` it costs {hurried.cost:g} ft, and {risk}."
        return super().advice(planner, goal, route)


class D20Walker(Walker[D20State, Fighter]):
    battlefield_type = D20Battlefield

    def can_go_on(self) -> bool:
        return not self.mover.reeling

    def provoked(self, step: Step) -> Sequence[Fighter]:
        marked = filter(None, map(self.battlefield.pieces.get, step.provokes))
        return [foe for foe in marked if self.battlefield.threatens(foe, self.mover)]

    def provoke(self, foes: Sequence[Fighter]) -> None:
        provoke(self.context, self.mover, foes, "movement")

    def take(self, step: Step) -> None:
        state, mover = self.context.state, self.mover
        before = heroic_holds(D20Battlefield(state), mover)
        super().take(step)
        # Each step is a new opening, even for a foe that has had one.
        self.walk.provoked = []
        gained = heroic_holds(D20Battlefield(state), mover) - before
        offer_reactions(self.context, mover, {foe for foe, _ in gained})

    def manner(self) -> str:
        return " at full pace" if self.walk.pace == "full" else ""
