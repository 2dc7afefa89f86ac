"""Walking while exploring: fog lifts and time passes at each step, and a party follows."""

from collections.abc import Iterator, Sequence
from typing import Generic

from rules.engine.context import ActionContext
from rules.geometry.cells import CELL_FEET, Cell
from rules.state.seats import PUBLIC
from rules.tactics.battlefield import visible
from rules.tactics.exploring import ExploringSystem, P, S
from rules.tactics.following import route_behind
from rules.tactics.sightings import foes_in_sight, report_sighting
from rules.tactics.steps import Route, Step, Walk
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
        self.already_seen = {foe.name for foe in self._foes_in_sight()}
        self.party = visible(p for p in self.battlefield.pieces.values() if p.in_party)
        # Places where there is nothing new to see, since the leader has just been there.
        self.looked_from: frozenset[Cell] = frozenset()

    def _foes_in_sight(self) -> list[P]:
        return foes_in_sight(self.context.state, self.battlefield.pieces.values())

    def read_position(self) -> None:
        """Nobody else moves during the walk, so one index of their places does for every step."""

    def provoked(self, step: Step) -> Sequence[P]:
        return ()

    def can_go_on(self) -> bool:
        """After a sighting it stops at the next free place: a step back could hide the foe."""
        halts = self.walk.sighted and not self.battlefield.in_the_way(self.mover, self.mover.stand)
        return super().can_go_on() and not halts

    def take(self, step: Step) -> None:
        super().take(step)
        if self.scouts:
            self._pass_time(step.spent - self.walk.walked[-2].spent)
            if step.to not in self.looked_from:
                self._look()

    def _look(self) -> None:
        if not self.context.rehearsal:
            self.context.update_fog()
        if new := [foe for foe in self._foes_in_sight() if foe.name not in self.already_seen]:
            self.already_seen |= {foe.name for foe in new}
            self.walk.sighted = True
            report_sighting(self.context, new)

    def _pass_time(self, cost: float) -> None:
        """Everyone walks at the same time, so the clock is that of whoever has walked longest."""
        clock = max(piece.rounds_walked for piece in self.party)
        self.mover.rounds_walked += max(0, cost) / self.speed
        for _ in range(_whole(clock), _whole(self.mover.rounds_walked)):
            self.system.pass_round(self.context)

    def run(self) -> None:
        if self.scouts and self.context.state.alert == "trap":
            self.context.state.alert = None
        # The move is told first, and then what was seen on the way.
        self.report_at = len(self.context.events)
        super().run()

    def report_arrival(self, *, stopped: bool) -> None:
        if stopped and (self.walk.sighted or self.walk.trapped):
            self.draw(stopped=True)
            text = f"{self.mover.name} stops at {self.place(self.mover.stand)}."
            self.context.say(text, self.mover)
        else:
            super().report_arrival(stopped=stopped)

    def after_arrival(self) -> None:
        if self.walk.trapped and self.mover.in_party and not self.mover.secret:
            self.context.call_gm("trap")
        if self.walk.followers:
            self._bring_followers()

    def _bring_followers(self) -> None:
        context, leader, pieces = self.context, self.mover, self.battlefield.pieces
        line, came, stuck = [leader.name], list[P](), list[P]()
        trail = [step.to for step in self.shown if not step.altitude]
        named = visible(pieces[name] for name in self.walk.followers if name in pieces)
        for follower in self._in_turn([p for p in named if p.at and not p.defeated], line):
            # It knows what the whole party knows, so it walks into the traps that nobody has found.
            known = known_to(self.system, context.state, PUBLIC)
            planner = self.system.planner_type(known, follower)
            hazards = self.system.hazards(known.state, follower)
            route, arrives = route_behind(planner, line, trail, hazards)
            if route and route.steps:
                if not self._walk(follower, route, trail if follower.span == leader.span else []):
                    continue
                came += [follower] * arrives
            line += [follower.name] * arrives
            stuck += [follower] * (not arrives)
        context.acting = leader
        if came:
            places = listed(f"{piece.name} to {self.place(piece.stand)}" for piece in came)
            context.announce(f"Following: {places}.", "action")
        if stuck:
            places = listed(f"{piece.name} at {self.place(piece.stand)}" for piece in stuck)
            context.announce(f"Left behind, with no safe way through: {places}.", "result")

    def _in_turn(self, followers: list[P], line: Sequence[str]) -> Iterator[P]:
        """Any that is already beside the growing line goes next, or another would walk past it."""
        pieces, space = self.battlefield.pieces, self.battlefield.space
        while followers:
            beside = (
                index
                for index, follower in enumerate(followers)
                if any(space.feet(follower.stand, pieces[n].stand) <= CELL_FEET for n in line)
            )
            yield followers.pop(next(beside, 0))

    def _walk(self, follower: P, route: Route, looked_from: Sequence[Cell]) -> bool:
        """Returns whether it got to the end of its route."""
        self.context.acting = follower
        walker = _Follower(self.context, Walk.along(route, follower.name), self.system)
        walker.looked_from = frozenset(looked_from)
        walker.run()
        return follower.at == route.steps[-1].to


class _Follower(ExploringWalker[S, P], Generic[S, P]):
    """It draws no arrow, and is reported with the others unless something stops it."""

    def run(self) -> None:
        Walker.run(self)

    def draw(self, *, stopped: bool) -> None:
        return

    def report_arrival(self, *, stopped: bool) -> None:
        if stopped:
            super().report_arrival(stopped=True)


def _whole(rounds: float) -> int:
    """Six sixths of a round must make one."""
    return int(round(rounds, 6))
