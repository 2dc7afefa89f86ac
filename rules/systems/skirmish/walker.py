"""Carrying out a planned move or a run for camp, with all that the army runs into."""

from typing import NamedTuple

from rules.engine.planning import Forecast
from rules.geometry.cells import Cell, cell_name
from rules.systems.skirmish import morale
from rules.systems.skirmish.battlefield import (
    SLOW_GROUND,
    SkirmishBattlefield,
    camp_of,
    can_enter,
    contact,
)
from rules.systems.skirmish.conduct import Aim
from rules.systems.skirmish.formations import Fallback, fall_back, fall_back_unplanned
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.routes import flight_planner
from rules.systems.skirmish.shapes import AHEAD, BEHIND, advance, beyond, minus, plus
from rules.systems.skirmish.snares import tread
from rules.systems.skirmish.state import Fleeing, March, SkirmishContext, SkirmishState
from rules.systems.skirmish.tactics import TACTICS
from rules.tactics.battlefield import visible
from rules.tactics.steps import Route, Step
from rules.tactics.walker import Walker
from rules.words import fold


class MovePlan(NamedTuple):
    """`verb` is for the report, and `charges` is as in `March`."""

    route: Route
    verb: str
    actions: int
    fallback: Fallback | None = None
    about_face: bool = False
    charges: tuple[tuple[str, int], ...] = ()

    def preview(self, forecast: Forecast) -> None:
        route = self.route
        forecast.cost, forecast.path, forecast.provokes = route.cost, route.cells, route.provokes


def set_off(context: SkirmishContext, army: Army, plan: MovePlan) -> None:
    conduct = army.conduct
    conduct.actions = max(0, conduct.actions - plan.actions)
    conduct.shot_provoked = False
    if plan.fallback and not fall_back(context, army, plan.fallback):
        return
    if plan.charges:
        context.reveal(army, "it charges")
        conduct.used_standard, conduct.charged, conduct.aims = True, True, []
    if plan.about_face:
        army.facing = BEHIND[army.facing]
    march = March.along(plan.route, army.name, plan.verb)
    march.charges = plan.charges
    context.state.pending.append(march)


def flee(context: SkirmishContext, pending: Fleeing) -> None:
    """Runs toward camp. A routing army that is already in its camp leaves the battle."""
    army = context.state.pieces[pending.piece]
    routing = army.has("routing")
    army.conduct.actions = 0
    # A side that nobody has seen has no camp yet. Fix it now, before the army turns to run.
    context.state.camps.setdefault(fold(army.side), BEHIND[army.facing])
    if not camp_of(context.state, army).isdisjoint(army.cells):
        if routing:
            army.gain("fled")
        context.say(f"{army.name} {'flees the field' if routing else 'is in its camp'}.", army)
        return
    fall_back_unplanned(context, army)
    planner = flight_planner(context.system, context.state, army)
    route = planner.route_of([]) if army.rooted else planner.to_camp()
    steps = [step for step in route.steps if step.spent <= pending.moves * army.pace]
    if not steps:
        context.say(f"{army.name} can get no nearer to its camp.", army)
        return
    # The soldiers turn where they stand, so this needs no room.
    heading = minus(route.steps[-1].to, army.corner)
    army.facing = max(AHEAD, key=lambda facing: advance(heading, facing))
    verb = "flees" if routing else "retreats"
    set_off(context, army, MovePlan(route._replace(steps=steps), verb, actions=0))


class SkirmishWalker(Walker[SkirmishState, Army]):
    battlefield_type = SkirmishBattlefield
    walk: March

    def read_position(self) -> None:
        """Losses can shift an army's top left. Its route then shifts by as much."""
        super().read_position()
        walk = self.walk
        shift = minus(self.mover.corner, walk.walked[-1].to)
        for part in (walk.walked, walk.steps) if any(shift) else ():
            part[:] = [step.model_copy(update={"to": plus(step.to, shift)}) for step in part]

    def can_take(self, step: Step) -> bool:
        battlefield, army = self.battlefield, self.mover
        others = battlefield.occupants(army, step.stand(army))
        return (
            can_enter(
                battlefield.board, army, step.to, self._edge(step), minus(step.to, army.corner)
            )
            and all(battlefield.may_pass(army, other) for other in others)
            and all(map(self._opens_ranks, visible(others)))
        )

    def take(self, step: Step) -> None:
        walk = self.walk
        edge, ground = self._edge(step), self.battlefield.board.ground
        fresh = [cell for cell in edge if cell not in walk.trodden]
        # On slow ground a diagonal costs a whole number of squares.
        if all(minus(step.to, self.mover.corner)):
            self.mover.conduct.odd_diagonal ^= all(ground(c).kind not in SLOW_GROUND for c in edge)
        super().take(step)
        walk.trodden += fresh
        tread(self.context, self.mover, fresh)
        for name, steps_left in walk.charges:
            if steps_left == len(walk.steps) and (target := self.context.state.standing(name)):
                self._reach(target)

    def report_pause(self) -> None:
        """An army's move is reported once, when it ends."""

    def report_arrival(self, *, stopped: bool) -> None:
        army, pieces = self.mover, self.context.state.pieces
        targets = [pieces[aim.target] for aim in army.conduct.aims if aim.charge]
        whom = "".join(f" {'and' if n else 'at'} {foe.name}" for n, foe in enumerate(targets))
        where = f"{'and is stopped at' if stopped else 'to'} {cell_name(army.corner)}"
        text = f"{army.name} {self.walk.pace} {self.spent()}{whom} {where}."
        self.context.say(text, army, *targets)
        trail = [step.to for step in self.shown]
        if targets:
            # A charge is a straight run, though it is counted square by square.
            trail = [trail[0], trail[-1]] if len(trail) > 1 else trail
        self.context.trace(army, trail, self.spent(), "stopped" if stopped else "moved")

    def _edge(self, step: Step) -> list[Cell]:
        """The squares that the step enters."""
        return [out for _, out in beyond(self.mover.cells, [minus(step.to, self.mover.corner)])]

    def _opens_ranks(self, other: Army) -> bool:
        """An army that is passed through checks morale once, when it is first reached."""
        if other.name in self.walk.passed:
            return True
        self.context.reveal(self.mover, "it runs into an army")
        bonus, dc = morale.morale_of(other), TACTICS["pass-through"].dc
        told = "opens its ranks", "fails to open its ranks"
        if opens := morale.check(self.context, other, bonus, dc, *told):
            self.walk.passed.append(other.name)
        return opens

    def _reach(self, target: Army) -> None:
        """The charge has come up to a target, which it will strike in the melee phase."""
        army, state = self.mover, self.context.state
        riding = army.tactic == "cavalry-charge" and len(army.order.targets) == 2
        passing = contact(state.board, army, target, AHEAD) if riding else None
        army.conduct.aims.append(Aim(target=target.name, charge=True, passing=passing))
        if army.tactic == "furious-charge":
            target.shaken_in.append(state.round + 1)
