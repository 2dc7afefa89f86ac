"""The three paces of a move: on foot, by stealth, and up a ledge."""

from collections.abc import Iterator
from itertools import pairwise

from rules.geometry.cells import Stand, cell_name
from rules.refusals import Illegal
from rules.systems.stances.action import NORMAL, Button, StancesAction, Terms, Walked
from rules.systems.stances.battlefield import MOST_HEIGHT, StancesBattlefield
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.piece import Combatant
from rules.systems.stances.routes import path_cost, route_along
from rules.systems.stances.state import Effect, Intent, StancesContext, StancesState, StancesWalk
from rules.systems.stances.tables import Stance
from rules.systems.stances.trials import attempt, difficulty, skill_trial
from rules.tactics.routes import Goal
from rules.tactics.steps import Step
from rules.tactics.walker import Walker
from rules.tactics.zones import entered

CLIMB_TN = 14
# A move toward one of the two nearest foes is among the first buttons.
ADVANCE_PRIORITY = 20


def walk(context: StancesContext, piece: Combatant, intent: Intent) -> None:
    """Sets off along the intent's path. The action's `arrive` is called when the walk ends."""
    route = route_along(context.state, intent.path)
    context.state.pending.append(
        StancesWalk(
            piece=piece.name,
            steps=route.steps,
            walked=[Step(to=route.start.at)],
            intent=intent.but(path=()),
            cost=int(route.cost),
        )
    )


class StancesWalker(Walker[StancesState, Combatant]):
    battlefield_type = StancesBattlefield
    battlefield: StancesBattlefield
    walk: StancesWalk

    def __init__(self, context: StancesContext, walk: StancesWalk, action: StancesAction) -> None:
        super().__init__(context, walk)
        self.action, self.was_prone = action, self.mover.has("prone")

    def read_position(self) -> None:
        """A zone that knocks the mover down ends the walk, as a trap does."""
        super().read_position()
        if self.mover.has("prone") and not self.was_prone:
            state, self.walk.trapped = self.context.state, True
            state.impose(Effect(kind="just fallen", piece=self.mover.name, until=state.round))

    def take(self, step: Step) -> None:
        """Refunds before a trap is sprung, so that the AP can pay for a Knockback against it."""
        here = self.mover.stand
        super().take(step)
        zones = entered(self.context.state, self.battlefield.space, here, self.mover.stand)
        if any(zone.hidden for zone in zones):
            self._refund(stopped=True)

    def can_take(self, step: Step) -> bool:
        return self.battlefield.can_step(self.mover.cell, step.to)

    def draw(self, *, stopped: bool) -> None:
        cells = [step.to for step in self.shown]
        self.context.trace(self.mover, cells, style="stopped" if stopped else "moved")

    def report_arrival(self, *, stopped: bool) -> None:
        self.draw(stopped=stopped)
        targets = self.walk.intent.targets
        pointless = bool(targets) and not self.context.state.standing(targets)
        halted = stopped or self.walk.trapped or self.mover.defeated
        walked = self._refund(stopped=halted or pointless)
        intent = self.walk.intent.but(path=tuple(step.to for step in self.walk.walked))
        self.action.arrive(self.context, self.mover, intent, walked)

    def _refund(self, *, stopped: bool) -> Walked:
        """Steps cost what they did when the walk began, so a trap's difficulty adds nothing."""
        walk, spent = self.walk, int(self.walk.walked[-1].spent)
        walked = Walked(spent, walk.cost - spent, stopped)
        due = self.action.refund(walk.intent, walked)
        self.mover.ap += due - walk.refunded
        walk.refunded = due
        return walked


class Pace(StancesAction):
    command = "move"
    overt = False

    def buttons(
        self, battlefield: KnownBattlefield, piece: Combatant, foes: list[str]
    ) -> Iterator[Button]:
        """One step, to stand for every move at this pace."""
        cells = battlefield.board.tiles.neighbours(piece.cell)
        yield self.priority, [Intent(action=self.id, path=(piece.cell, cell)) for cell in cells]

    def text(self, intent: Intent) -> str:
        return f"move {cell_name(intent.path[-1])}" + f" pace:{self.word}" * (self.word != NORMAL)

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        walk(context, piece, intent)

    def check_path(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> None:
        battlefield.require_footing(piece)
        planner, end = battlefield.planner(piece), intent.path[-1]
        if not planner.is_open(intent.path):
            raise Illegal(f"The way to {cell_name(end)} is blocked. Choose another.")
        if other := planner.battlefield.in_the_way(piece, Stand(end)):
            raise Illegal(f"{other.name} is at {cell_name(end)}. Choose a free square.")


class Move(Pace):
    id = "move"
    terms = Terms("Move", 1, for_adversaries=True)
    priority = 90
    rate = "1 AP a square"

    def buttons(
        self, battlefield: KnownBattlefield, piece: Combatant, foes: list[str]
    ) -> Iterator[Button]:
        planner = battlefield.planner(piece)
        for foe in battlefield.foes(piece)[:2] if planner.speed() else ():
            if battlefield.within(piece.cell, foe.cell, 1):
                continue
            route = planner.route(goal := Goal(beside=foe.name))
            stop = planner.furthest(route) if route else planner.toward(goal)
            if stop and (route := planner.route(Goal(stop))):
                yield ADVANCE_PRIORITY, [Intent(action=self.id, path=tuple(route.cells))]
        yield from super().buttons(battlefield, piece, foes)

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        self.check_path(battlefield, piece, intent)
        cost, left = self.cost(battlefield, piece, intent), piece.movement_left
        if cost > left:
            planner = battlefield.planner(piece)
            stop = planner.furthest(route_along(battlefield.state, intent.path, planner.speed()))
            steep = any(battlefield.rise(*step) > 0 for step in pairwise(intent.path))
            battlefield.require(
                False,
                f"That move costs {cost} AP, and {piece.name} has {left} of {piece.movement} AP "
                "of movement left this round."
                + (f" {cell_name(stop)} is within reach." if stop else "")
                + (" From beside a ledge, try `pace:climb`." if steep else ""),
            )
        return intent

    def cost(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> int:
        return path_cost(battlefield.state, intent.path)

    def refund(self, intent: Intent, walked: Walked) -> int:
        return min(intent.paid, walked.unspent)

    def arrive(
        self, context: StancesContext, piece: Combatant, intent: Intent, walked: Walked
    ) -> None:
        piece.spent.movement += walked.spent
        verb = "stops at" if walked.stopped else "moves to"
        context.say(f"{piece.name} {verb} {cell_name(piece.cell)} for {walked.spent} AP.", piece)


class ByStealth(Pace):
    id = "by-stealth"
    terms = Terms("Move by Stealth", 4, ("rearward",), timing="start", last=True, stealthy=True)
    word = "stealth"
    priority = 91

    def stances(
        self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent
    ) -> tuple[Stance, ...]:
        """Out of combat, any stance will do."""
        return self.terms.stances if battlefield.melee_joined(piece) and not piece.secret else ()

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        self.check_path(battlefield, piece, intent)
        battlefield.require(
            len(intent.path) == 2 and path_cost(battlefield.state, intent.path) <= piece.movement,
            "A move by stealth is one square in any direction. Name a square next to "
            f"{cell_name(piece.cell)}, and not up a ledge.",
        )
        return intent

    def arrive(
        self, context: StancesContext, piece: Combatant, intent: Intent, walked: Walked
    ) -> None:
        context.say(f"{piece.name} steals to {cell_name(piece.cell)}.", piece)


class Climb(Pace):
    """A ledge that costs too much to walk up takes a round's movement and a test."""

    id = "climb"
    terms = Terms("Climb", 0, for_adversaries=True)
    word = "climb"
    priority = 92

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        self.check_path(battlefield, piece, intent)
        battlefield.require(
            len(intent.path) == 2 and 0 < battlefield.rise(*intent.path) <= MOST_HEIGHT,
            f"A climb is to the next square, up to {MOST_HEIGHT} ft higher. Name one.",
        )
        battlefield.require(
            not piece.spent.movement,
            f"A climb takes a whole round's movement, and {piece.name} has moved. Try next round.",
        )
        return intent

    def cost(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> int:
        return piece.movement

    def trial(self, battlefield: StancesBattlefield, piece: Combatant, intent: Intent) -> Trial:
        return skill_trial(battlefield.state, piece, "athletics", "climbs", difficulty(CLIMB_TN))

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        piece.spent.movement = piece.movement
        trial = self.trial(StancesBattlefield(context.state), piece, intent)
        attempt(context, piece, trial, intent)

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        walk(context, piece, intent)

    def arrive(
        self, context: StancesContext, piece: Combatant, intent: Intent, walked: Walked
    ) -> None:
        context.say(f"{piece.name} is at {cell_name(piece.cell)}.", piece, style="result")
