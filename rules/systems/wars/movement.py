"""`/move` in a war, and what its steps set off."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple, Self, get_args

from rules.commands.command import Call
from rules.commands.parameters import MINE, AnyParseContext, Choice
from rules.commands.places import DESTINATION
from rules.geometry.cells import cell_name
from rules.refusals import Illegal
from rules.systems.wars.actors import choose_piece, target_of
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.budget import require_move, require_whole_turn, spend_move, spend_whole_turn
from rules.systems.wars.piece import ACTIONS, Unit
from rules.systems.wars.routes import PACES, WarsPlanner
from rules.systems.wars.state import Pace, WarsContext, WarsPlanContext, WarsState
from rules.systems.wars.stealth import check_radar
from rules.systems.wars.tables import PLAINS
from rules.systems.wars.word_order import UnitFirst, own_piece, with_piece_first
from rules.tactics.movement import MoveAction, read_goal
from rules.tactics.reactions import opportunities
from rules.tactics.routes import AnyPlanner, Goal
from rules.tactics.steps import Route, Step, Walk
from rules.tactics.walker import Walker
from rules.words import fold

VERBS = {"double": "makes a double move", "run": "runs"}
PACE = Choice("double and run take the whole turn; a run tires the unit", get_args(Pace), "pace")
MOST_FATIGUE = 98


class MovePlan(NamedTuple):
    """`fatigue` is what the mover has once it sets off."""

    route: Route
    fatigue: int


class Move(UnitFirst, MoveAction[WarsState, MovePlan]):
    """Move a unit.

    One action, up to its speed, by the cheapest path. A double move goes twice as far and a run
    three times, for the whole turn. Leaving a square next to a foe provokes it, unless the move
    is one square and the unit's first this turn. As text, the unit can come first: `move Pike E6`.
    """

    pace: Annotated[Pace, PACE] = "single"
    piece: Annotated[str | None, MINE] = None

    @classmethod
    def read(cls, call: Call, context: AnyParseContext) -> Self:
        typed = call.options
        if "piece" not in typed and "via" in typed and _names_mover(context, typed.get("to", "")):
            # When `via:` is given by name, the second bare word lands in `pace`.
            is_pace = any(pace.startswith(fold(typed.get("pace", ""))) for pace in PACES)
            call = with_piece_first(call, "to", "via" if is_pace else "pace")
        return super().read(call, context)

    def plan(self, context: WarsPlanContext) -> MovePlan:
        mover = choose_piece(
            context, self.piece, lambda p: not p.building, lambda p: p.at and p.actions
        )
        if mover.building:
            raise Illegal(f"{mover.name} is a building, and cannot move.")
        if self.pace == "single":
            require_move(context, mover)
        else:
            require_whole_turn(context, mover, "A run" if self.pace == "run" else "A double move")
        planner = WarsPlanner(context.known, mover, self.pace)
        route = self.find_route(context, planner, self._goal(context, planner))
        fatigue = mover.fatigue
        if self.pace == "run" and not mover.training.tireless:
            fatigue = min(MOST_FATIGUE, fatigue + _run_fatigue(planner, route))
            context.forecast.notes.append(f"Fatigue: -{fatigue} to attack and defense.")
        return MovePlan(route, fatigue)

    def apply(self, context: WarsContext, plan: MovePlan) -> None:
        mover = context.actor
        if self.pace == "single":
            spend_move(mover)
        else:
            spend_whole_turn(mover)
        mover.moved, mover.fatigue = True, plan.fatigue
        context.state.pending.append(Walk.along(plan.route, mover.name, self.pace))

    def _goal(self, context: WarsPlanContext, planner: WarsPlanner) -> Goal:
        mover = planner.mover
        if self.to.piece:
            other = target_of(context, mover, self.to.piece)
            if planner.battlefield.touches(mover.square, other.square) and not self.via:
                raise Illegal(f"{mover.name} is already next to {other.name}.")
        goal = read_goal(context, planner, self.to, self.via)
        if goal.cell == mover.at:
            raise Illegal(f"{mover.name} is already at {cell_name(mover.square)}.")
        return goal

    def no_route(self, context: WarsPlanContext, planner: AnyPlanner, goal: Goal) -> str:
        stop = planner.toward(goal)
        return (
            f"{planner.mover.name} cannot get there this turn, even at a run: it is too far, or "
            "terrain, walls and foes bar the way."
            + (f" It can get as far as {cell_name(stop)}." if stop else "")
        )

    def advice(self, planner: AnyPlanner, goal: Goal, route: Route) -> str:
        assert isinstance(planner, WarsPlanner)
        enough = [pace for pace in PACES if planner.fits(planner.at_pace(route, pace))]
        if enough and planner.mover.actions == ACTIONS:
            return f"`pace:{enough[0]}` gets there, and takes its whole turn."
        return super().advice(planner, goal, route)


def _names_mover(context: AnyParseContext, to: str) -> bool:
    """Whether `move Pike E6` moves Pike, and not another unit to Pike by way of E6."""
    unit = own_piece(context, DESTINATION.read(to, context).piece) if to.strip() else None
    if unit is None or unit.building:
        return False
    side = (own_piece(context, name) for name in context.known.pieces)
    able = [piece for piece in side if piece and not piece.building and piece.at and piece.actions]
    return len(able) != 1 or able[0] is unit


def _run_fatigue(planner: WarsPlanner, route: Route) -> int:
    crossed = [] if planner.mover.ignores_terrain else route.cells[1:]
    return max((planner.battlefield.terrain(c).fatigue for c in crossed), default=PLAINS.fatigue)


class WarsWalker(Walker[WarsState, Unit]):
    battlefield_type = WarsBattlefield
    battlefield: WarsBattlefield

    def provoked(self, step: Step) -> Sequence[Unit]:
        squares = len(self.walk.walked) - 1 + len(self.walk.steps)
        is_second_move = not (self.mover.actions or self.mover.acted)
        return super().provoked(step) if squares > 1 or is_second_move else ()

    def provoke(self, foes: Sequence[Unit]) -> None:
        """The move does not pause for a foe whose standing orders decline."""
        offers = opportunities(self.context, self.mover, foes, secret_kind="ambush")
        self.context.state.pending += reversed([o for o in offers if o.answer != "no"])

    def can_take(self, step: Step) -> bool:
        battlefield, mover = self.battlefield, self.mover
        crosses = battlefield.can_cross(mover, mover.square, step.to)
        return crosses and battlefield.can_enter(mover, step.to)

    def take(self, step: Step) -> None:
        super().take(step)
        check_radar(self.context, self.battlefield, self.mover)

    def report_pause(self) -> None:
        mover, steps = self.mover, self.walk.steps
        self.draw(stopped=False)
        if steps:
            way = f"leave {cell_name(mover.square)}, bound for {cell_name(steps[-1].to)}"
            self.context.say(f"{mover.name} tries to {way}.", mover)

    def report_arrival(self, *, stopped: bool) -> None:
        mover, pace = self.mover, self.walk.pace
        self.draw(stopped=stopped)
        start, end = cell_name(self.shown[0].to), cell_name(mover.square)
        way = f"to {end}" if start == end else f"from {start} to {end}"
        result = f"is stopped at {end}" if stopped else f"{VERBS.get(pace, 'moves')} {way}"
        tired = f", and has fatigue {mover.fatigue}" if pace == "run" and mover.fatigue else ""
        self.context.say(f"{mover.name} {result}{tired}.", mover)

    def draw(self, *, stopped: bool) -> None:
        """The map shows all of one side's moves. A secret move never clears another side's."""
        state, mover = self.context.state, self.mover
        if not mover.secret:
            state.trails = [t for t in state.trails if state.pieces[t.piece].side == mover.side]
        cells = [step.to for step in self.shown]
        self.context.trace(mover, cells, style="stopped" if stopped else "moved", keep=True)
