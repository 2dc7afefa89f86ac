"""Walking while exploring: fog lifts and time passes at each step, and a party follows."""

from collections.abc import Sequence
from typing import Generic

from rules.engine.context import ActionContext
from rules.geometry.cells import Cell
from rules.state.seats import PUBLIC
from rules.tactics.battlefield import visible
from rules.tactics.exploring import ExploringSystem, P, S
from rules.tactics.following import route_behind
from rules.tactics.sightings import foes_in_sight
from rules.tactics.steps import Step, Walk
from rules.tactics.walker import Walker
from rules.visibility.redaction import known_to
from rules.words import listed

# Walking is timed at no less than this many feet in a round, so a crawl does not end every effect.
SLOWEST = 15


class ExploringWalker(Walker[S, P], Generic[S, P]):
    """It provokes nobody, and stops on the step where another foe comes into sight."""

    def __init__(
        self, context: ActionContext[S], walk: Walk, system: ExploringSystem[S, P]
    ) -> None:
        self.battlefield_type = system.planner_type.battlefield_type
        super().__init__(context, walk)
        self.system = system
        # A hidden piece lifts no fog and takes no time, since either would give it away.
        self.scouts = self.mover.in_party and not self.mover.secret
        self.speed = max(SLOWEST, system.planner_type(context.known, self.mover).speed())
        self.already_seen = self._foes_in_sight()
        self.sees_more = False

    def _foes_in_sight(self) -> set[str]:
        state = self.context.state
        return {foe.name for foe in foes_in_sight(state, state.pieces.values())}

    def provoked(self, step: Step) -> Sequence[P]:
        return ()

    def can_go_on(self) -> bool:
        return super().can_go_on() and not self.sees_more

    def take(self, step: Step) -> None:
        super().take(step)
        if not self.scouts:
            return
        self._pass_time(step.spent - self.walk.walked[-2].spent)
        if not self.context.rehearsal:
            self.context.update_fog()
        self.sees_more = not self._foes_in_sight() <= self.already_seen

    def _pass_time(self, cost: float) -> None:
        """Everyone walks at the same time, so the clock is that of whoever has walked longest."""
        party = (piece for piece in self.battlefield.pieces.values() if piece.in_party)
        clock = max(piece.rounds_walked for piece in visible(party))
        self.mover.rounds_walked += max(0, cost) / self.speed
        for _ in range(_whole(clock), _whole(self.mover.rounds_walked)):
            self.system.pass_round(self.context)

    def run(self) -> None:
        if self.scouts and self.context.state.alert == "trap":
            self.context.state.alert = None
        super().run()

    def report_arrival(self, *, stopped: bool) -> None:
        if stopped and self.sees_more:
            self.draw(stopped=True)
            text = f"{self.mover.name} stops at {self.place(self.mover.stand)}."
            self.context.say(text, self.mover)
        else:
            super().report_arrival(stopped=stopped)
        self._call_gm_to_trap()
        self._bring_followers()

    def _call_gm_to_trap(self) -> None:
        if self.walk.trapped and self.mover.in_party and not self.mover.secret:
            self.context.call_gm("trap")

    def _bring_followers(self) -> None:
        context, leader = self.context, self.mover
        pieces = self.battlefield.pieces
        line, came, stuck = [leader.name], list[P](), list[str]()
        trail: list[Cell] = [step.to for step in self.shown if not step.altitude]
        for follower in (pieces[name] for name in self.walk.followers if name in pieces):
            if follower.secret or follower.defeated:
                continue
            # It knows what the whole party knows, so it walks into the traps that nobody has found.
            known = known_to(self.system, context.state, PUBLIC)
            planner = self.system.planner_type(known, follower)
            route, arrives = route_behind(planner, line, trail)
            if route and route.steps:
                context.acting = follower
                walker = _Follower(context, Walk.along(route, follower.name), self.system)
                walker.run()
                if follower.at != route.steps[-1].to:
                    continue
                came += [follower] * arrives
            (line if arrives else stuck).append(follower.name)
        context.acting = leader
        if came:
            places = listed(f"{piece.name} to {self.place(piece.stand)}" for piece in came)
            context.announce(f"Following: {places}.", "action")
        if stuck:
            places = listed(f"{name} at {self.place(pieces[name].stand)}" for name in stuck)
            context.announce(f"Left behind, with no way through: {places}.", "result")


class _Follower(ExploringWalker[S, P], Generic[S, P]):
    """It draws no arrow, and is reported with the others unless something stops it."""

    def run(self) -> None:
        Walker.run(self)

    def draw(self, *, stopped: bool) -> None:
        return

    def report_arrival(self, *, stopped: bool) -> None:
        if stopped:
            super().report_arrival(stopped=True)
        else:
            self._call_gm_to_trap()


def _whole(rounds: float) -> int:
    """Six sixths of a round must make one."""
    return int(round(rounds, 6))
