"""`/move`, from choosing the route to marching it one square at a time."""

import math
from typing import Annotated, get_args

from rules.commands.lexer import quote
from rules.commands.parameters import MINE, Choice
from rules.commands.places import DESTINATION, WAYPOINTS, Spot
from rules.engine.legacy import LegacyAction
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Illegal
from rules.systems.wars.battlefield import Battlefield
from rules.systems.wars.commanding import (
    WarsContext,
    charted,
    ordered,
    spend_move,
    spend_turn,
    target_of,
)
from rules.systems.wars.hiding import run_into, sweep
from rules.systems.wars.piece import ACTIONS, Unit
from rules.systems.wars.reach import threats
from rules.systems.wars.routes import Planner, Route
from rules.systems.wars.state import March, Opportunity, Pace, WarsState
from rules.systems.wars.tables import PLAINS
from rules.words import counted

MOVES: dict[Pace, int] = {"single": 1, "double": 2, "run": 3}
VERBS: dict[Pace, str] = {"single": "moves", "double": "makes a double move", "run": "runs"}
PACE = Choice("double and run take the whole turn; a run tires the unit", get_args(Pace), "pace")
MOST_FATIGUE = 98


class Move(LegacyAction[WarsState]):
    """Move a unit.

    One action, up to its speed, by the cheapest path. A double move goes twice as far and a run
    three times, for the whole turn. Leaving a square next to a foe provokes it, unless the whole
    move is one square.
    """

    path = "move"

    to: Annotated[Spot, DESTINATION]
    via: Annotated[tuple[Cell, ...], WAYPOINTS] = ()
    pace: Annotated[Pace, PACE] = "single"
    piece: Annotated[str | None, MINE] = None

    def run(self, context: WarsContext) -> None:
        mover = ordered(context, self.piece, lambda p: not p.building, lambda p: p.at and p.actions)
        if mover.building:
            raise Illegal(f"{mover.name} is a building, and cannot move.")
        whole_turn = mover.actions == ACTIONS
        if self.pace == "single":
            spend_move(context, mover)
        else:
            spend_turn(context, mover, "A run" if self.pace == "run" else "A double move")
        planner = Planner(charted(context, mover.side), mover)
        route = self._route(context, planner)
        if not route.fits(planner.speed * MOVES[self.pace]):
            context.require(False, self._too_far(planner, route, whole_turn))
        forecast = context.forecast
        forecast.cost, forecast.path = route.cost, route.cells
        forecast.provokes = planner.provoked(route)
        if self.pace == "run" and (tiring := _tiring(planner.battlefield, mover, route)):
            mover.fatigue = min(MOST_FATIGUE, mover.fatigue + tiring)
            forecast.notes.append(f"Fatigue: -{mover.fatigue} to attack and defense.")
        context.state.pending.append(
            March(
                piece=mover.name,
                ahead=route.cells[1:],
                walked=route.cells[:1],
                pace=self.pace,
                provokes=route.provokes,
            )
        )
        mover.moved = True

    def _route(self, context: WarsContext, planner: Planner) -> Route:
        battlefield, mover = planner.battlefield, planner.mover
        limit = math.inf if context.waived else planner.speed * MOVES["run"]
        if self.to.piece:
            goal = target_of(context, mover, self.to.piece).square
            if battlefield.touches(mover.square, goal) and not self.via:
                raise Illegal(f"{mover.name} is already next to {self.to.piece}.")
            route = planner.next_to(goal, limit, self.via)
        else:
            *legs, goal = self.to.waypoints(
                battlefield.board.grid, mover.square, context.system.cell_feet
            )
            if goal == mover.at:
                raise Illegal(f"{mover.name} is already at {cell_name(goal)}.")
            if problem := battlefield.no_room(mover, goal):
                other = battlefield.occupant(mover, goal)
                hint = f" `/move to:{quote(other.name)}` goes next to it." if other else ""
                raise Illegal(f"{mover.name} cannot go there: {problem}.{hint}")
            route = planner.to(goal, limit, [*self.via, *legs])
        if route is None:
            stop = planner.toward(goal, planner.speed * MOVES[self.pace])
            raise Illegal(
                f"{mover.name} cannot get there this turn, even at a run: it is too far, or "
                "terrain, walls and foes bar the way."
                + (f" It can get as far as {cell_name(stop)}." if stop else "")
            )
        return route

    def _too_far(self, planner: Planner, route: Route, whole_turn: bool) -> str:
        allowance = planner.speed * MOVES[self.pace]
        problem = (
            f"That move costs {counted(route.cost, 'square')}, and {planner.mover.name} can go "
            f"{allowance}."
        )
        enough = [pace for pace, moves in MOVES.items() if route.fits(planner.speed * moves)]
        if enough and whole_turn:
            return f"{problem} `pace:{enough[0]}` gets there, and takes its whole turn."
        stop = planner.toward(route.cells[-1], allowance)
        return f"{problem} It can get as far as {cell_name(stop)}." if stop else problem


def _tiring(battlefield: Battlefield, mover: Unit, route: Route) -> int:
    if mover.training.tireless:
        return 0
    crossed = [] if mover.ignores_terrain else route.cells[1:]
    return max((battlefield.terrain(cell).fatigue for cell in crossed), default=PLAINS.fatigue)


def march(context: WarsContext, pending: March) -> None:
    """Takes steps until the move ends, or a foe's attack must be settled first."""
    mover = context.state.pieces[pending.piece]
    truth, known = Battlefield(context.state), Battlefield(context.state, mover.side)
    lurker = None
    while pending.ahead:
        if pending.provokes and _provoke(context, truth, mover, pending):
            return
        lurker = truth.lurker(mover.side, pending.ahead[0])
        # The GM may have changed the ground while a question was open.
        if lurker or not known.step_cost(mover, mover.square, pending.ahead[0]):
            break
        mover.at = pending.ahead.pop(0)
        pending.walked.append(mover.at)
        if sweep(context, truth, mover):
            pending.seen_from = len(pending.walked) - 1
    _arrive(context, truth, mover, pending)
    if lurker:
        run_into(context, mover, lurker)


def _provoke(context: WarsContext, battlefield: Battlefield, mover: Unit, pending: March) -> bool:
    """Whether any foe may strike before the next step; if so, the march waits beneath them."""
    foes = [
        foe for foe in threats(battlefield, mover, mover.square) if foe.name not in pending.provoked
    ]
    where = cell_name(mover.square)
    prompt = f"{mover.name} is leaving {where}. Take an attack of opportunity?"
    openings = []
    for foe in sorted(foes, key=lambda foe: foe.secret):
        question = context.ask(foe, "ambush" if foe.secret else "opportunity", prompt)
        if question.answer != "no":
            openings.append(Opportunity(piece=foe.name, other=mover.name, question=question))
    if not openings:
        return False
    pending.provoked += [opening.piece for opening in openings]
    context.say(
        f"{mover.name} tries to leave {where}, bound for {cell_name(pending.ahead[-1])}.", mover
    )
    _draw(context, mover, pending, stopped=False)
    context.state.pending += [pending, *reversed(openings)]
    return True


def _arrive(context: WarsContext, battlefield: Battlefield, mover: Unit, pending: March) -> None:
    stopped = bool(pending.ahead)
    # Nobody stops on another unit: it falls back to the last free square on its way.
    while len(pending.walked) > 1 and battlefield.occupant(mover, pending.walked[-1]):
        pending.walked.pop()
        stopped = True
    mover.at = pending.walked[-1]
    pending.seen_from = min(pending.seen_from, len(pending.walked) - 1)
    _draw(context, mover, pending, stopped=stopped)
    start, end = cell_name(pending.walked[pending.seen_from]), cell_name(mover.at)
    way = f"to {end}" if start == end else f"from {start} to {end}"
    deed = f"is stopped at {end}" if stopped else f"{VERBS[pending.pace]} {way}"
    tired = f", and has fatigue {mover.fatigue}" if pending.pace == "run" and mover.fatigue else ""
    context.say(f"{mover.name} {deed}{tired}.", mover)


def _draw(context: WarsContext, mover: Unit, pending: March, *, stopped: bool) -> None:
    """The map shows all of one side's moves. A secret move leaves the public ones as they are."""
    state = context.state
    if not mover.secret:
        state.trails = [t for t in state.trails if state.pieces[t.piece].side == mover.side]
    cells = pending.walked[pending.seen_from :]
    context.trace(mover, cells, style="stopped" if stopped else "moved", keep=True)
