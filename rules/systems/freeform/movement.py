"""`/move`: any distance is allowed, and the post says what the table may want to rule on."""

from collections.abc import Sequence
from typing import Annotated

from rules.commands.parameters import MINE
from rules.geometry.cells import Stand
from rules.geometry.space import Diagonal
from rules.systems.freeform.piece import Figure
from rules.systems.freeform.state import Context, FreeformState, Planning
from rules.tactics.movement import ALTITUDE, FLANK, MoveAction, read_goal
from rules.tactics.reactions import note_leaving
from rules.tactics.routes import RoutePlanner
from rules.tactics.state import TacticalBattlefield
from rules.tactics.steps import Route, Walk
from rules.tactics.walker import Walker


class FreeformBattlefield(TacticalBattlefield[FreeformState, Figure]):
    def diagonal(self) -> Diagonal:
        return self.state.options.diagonal

    def reach(self, piece: Figure) -> int:
        return min(60, round(self.state.units.in_feet(piece.reach)))

    def may_share(self, mover: Figure, other: Figure) -> bool:
        return not other.secret


class FreeformPlanner(RoutePlanner[FreeformState, Figure]):
    battlefield_type = FreeformBattlefield

    def speed(self, base: float | None = None) -> float:
        """What is left of it this turn, which may be less than nothing."""
        left = (base or self.mover.speed) + self.mover.bonus("speed") - self.mover.moved
        return self.battlefield.state.units.in_feet(left)

    def fly_speed(self) -> float | None:
        return self.speed(self.mover.fly) if self.mover.fly else None

    def is_beside(self, stand: Stand, other: Figure) -> bool:
        return super().is_beside(stand, other) and not self.battlefield.occupants(self.mover, stand)


class Move(MoveAction[FreeformState, Route | None]):
    """Move a piece.

    As far and as often as you like. The post says if it goes past its speed or leaves a foe's
    reach. With no map, it goes to a piece, or to itself to leave all others.
    """

    piece: Annotated[str | None, MINE] = None
    flank: Annotated[bool, FLANK] = False
    altitude: Annotated[int | None, ALTITUDE] = None

    def plan(self, context: Planning) -> Route | None:
        mover, to, via = context.actor(self.piece), self.to, self.via
        if mover.at is None:
            return None
        # Only walls and the ground limit a move, as if the GM had waived the rest.
        context.waived, planner = True, FreeformPlanner(context.known, mover, to.piece)
        goal = read_goal(context, planner, to, via, altitude=self.altitude, flank=self.flank)
        return self.find_route(context, planner, goal)

    def apply(self, context: Context, plan: Route | None) -> None:
        state, mover = context.state, context.actor
        if plan:
            state.pending.append(Walk.along(plan, mover.name))
            return
        other = state.pieces[self.to.piece or mover.name]
        left = [foe for foe in FreeformBattlefield(state).threats_to(mover) if foe is not other]
        state.disengage(mover.name)
        state.engagements += [] if other is mover else [(mover.name, other.name)]
        went = "stands apart" if other is mover else f"goes to {other.name}"
        context.say(f"{mover.name} {went}.", mover, other)
        note_leaving(context, mover, left)


class FreeformWalker(Walker[FreeformState, Figure]):
    battlefield_type = FreeformBattlefield

    def provoke(self, foes: Sequence[Figure]) -> None:
        """Nothing is rolled. The report names them."""

    def report_arrival(self, *, stopped: bool) -> None:
        super().report_arrival(stopped=stopped)
        context, mover, walked = self.context, self.mover, self.walk.walked
        units, flew = context.state.units, any(step.altitude for step in walked)
        mover.moved = units.from_feet(units.in_feet(mover.moved) + walked[-1].spent)
        speed = (flew and mover.fly) or mover.speed
        if (over := round(mover.moved - max(0, speed + mover.bonus("speed")), 2)) > 0:
            context.say(f"That is {over:g} {units.name} past its speed.", mover, style="result")
        note_leaving(context, mover, [context.state.pieces[name] for name in self.walk.provoked])
