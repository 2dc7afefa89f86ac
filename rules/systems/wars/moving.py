"""`/move`, from choosing the route to marching it one square at a time."""

import math
from typing import Annotated, get_args

from rules.core.command import Action
from rules.core.kinds import MINE, Choice
from rules.core.places import DESTINATION, WAYPOINTS, Spot
from rules.core.tokens import quote
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Illegal
from rules.systems.wars.commanding import (
    WarsPlay,
    charted,
    ordered,
    spend_move,
    spend_turn,
    target_of,
)
from rules.systems.wars.field import Field
from rules.systems.wars.hiding import run_into, sweep
from rules.systems.wars.reach import threats
from rules.systems.wars.routes import Planner, Route
from rules.systems.wars.sheet import ACTIONS, Unit
from rules.systems.wars.state import March, Opportunity, Pace, WarsState
from rules.systems.wars.tables import PLAINS
from rules.words import counted

MOVES: dict[Pace, int] = {"single": 1, "double": 2, "run": 3}
VERBS: dict[Pace, str] = {"single": "moves", "double": "makes a double move", "run": "runs"}
PACE = Choice("double and run take the whole turn; a run tires the unit", get_args(Pace), "pace")
MOST_FATIGUE = 98


class Move(Action[WarsState]):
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

    def run(self, play: WarsPlay) -> None:
        mover = ordered(play, self.piece, lambda p: not p.building, lambda p: p.at and p.actions)
        if mover.building:
            raise Illegal(f"{mover.name} is a building, and cannot move.")
        whole_turn = mover.actions == ACTIONS
        if self.pace == "single":
            spend_move(play, mover)
        else:
            spend_turn(play, mover, "A run" if self.pace == "run" else "A double move")
        planner = Planner(charted(play, mover.side), mover)
        route = self._route(play, planner)
        if not route.fits(planner.speed * MOVES[self.pace]):
            play.require(False, self._too_far(planner, route, whole_turn))
        forecast = play.forecast
        forecast.cost, forecast.path = route.cost, route.cells
        forecast.provokes = planner.provoked(route)
        if self.pace == "run" and (tiring := _tiring(planner.field, mover, route)):
            mover.fatigue = min(MOST_FATIGUE, mover.fatigue + tiring)
            forecast.notes.append(f"Fatigue: -{mover.fatigue} to attack and defense.")
        play.state.frames.append(
            March(
                piece=mover.name,
                ahead=route.cells[1:],
                walked=route.cells[:1],
                pace=self.pace,
                provokes=route.provokes,
            )
        )
        mover.moved = True

    def _route(self, play: WarsPlay, planner: Planner) -> Route:
        field, mover = planner.field, planner.mover
        limit = math.inf if play.waived else planner.speed * MOVES["run"]
        if self.to.piece:
            goal = target_of(play, mover, self.to.piece).square
            if field.touches(mover.square, goal) and not self.via:
                raise Illegal(f"{mover.name} is already next to {self.to.piece}.")
            route = planner.next_to(goal, limit, self.via)
        else:
            *legs, goal = self.to.waypoints(field.board.grid, mover.square, play.system.cell_feet)
            if goal == mover.at:
                raise Illegal(f"{mover.name} is already at {cell_name(goal)}.")
            if problem := field.no_room(mover, goal):
                other = field.occupant(mover, goal)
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


def _tiring(field: Field, mover: Unit, route: Route) -> int:
    if mover.training.tireless:
        return 0
    crossed = [] if mover.ignores_terrain else route.cells[1:]
    return max((field.terrain(cell).fatigue for cell in crossed), default=PLAINS.fatigue)


def march(play: WarsPlay, frame: March) -> None:
    """Takes steps until the move ends, or a foe's attack must be settled first."""
    mover = play.state.pieces[frame.piece]
    truth, known = Field(play.state), Field(play.state, mover.side)
    lurker = None
    while frame.ahead:
        if frame.provokes and _provoke(play, truth, mover, frame):
            return
        lurker = truth.lurker(mover.side, frame.ahead[0])
        # The GM may have changed the ground while a question was open.
        if lurker or not known.step_cost(mover, mover.square, frame.ahead[0]):
            break
        mover.at = frame.ahead.pop(0)
        frame.walked.append(mover.at)
        if sweep(play, truth, mover):
            frame.seen_from = len(frame.walked) - 1
    _arrive(play, truth, mover, frame)
    if lurker:
        run_into(play, mover, lurker)


def _provoke(play: WarsPlay, field: Field, mover: Unit, frame: March) -> bool:
    """Whether any foe may strike before the next step; if so, the march waits beneath them."""
    foes = [foe for foe in threats(field, mover, mover.square) if foe.name not in frame.provoked]
    where = cell_name(mover.square)
    prompt = f"{mover.name} is leaving {where}. Take an attack of opportunity?"
    openings = []
    for foe in sorted(foes, key=lambda foe: foe.secret):
        question = play.ask(foe, "ambush" if foe.secret else "opportunity", prompt)
        if question.answer != "no":
            openings.append(Opportunity(piece=foe.name, other=mover.name, question=question))
    if not openings:
        return False
    frame.provoked += [opening.piece for opening in openings]
    play.say(f"{mover.name} tries to leave {where}, bound for {cell_name(frame.ahead[-1])}.", mover)
    _draw(play, mover, frame, stopped=False)
    play.state.frames += [frame, *reversed(openings)]
    return True


def _arrive(play: WarsPlay, field: Field, mover: Unit, frame: March) -> None:
    stopped = bool(frame.ahead)
    # Nobody stops on another unit: it falls back to the last free square on its way.
    while len(frame.walked) > 1 and field.occupant(mover, frame.walked[-1]):
        frame.walked.pop()
        stopped = True
    mover.at = frame.walked[-1]
    frame.seen_from = min(frame.seen_from, len(frame.walked) - 1)
    _draw(play, mover, frame, stopped=stopped)
    start, end = cell_name(frame.walked[frame.seen_from]), cell_name(mover.at)
    way = f"to {end}" if start == end else f"from {start} to {end}"
    deed = f"is stopped at {end}" if stopped else f"{VERBS[frame.pace]} {way}"
    tired = f", and has fatigue {mover.fatigue}" if frame.pace == "run" and mover.fatigue else ""
    play.say(f"{mover.name} {deed}{tired}.", mover)


def _draw(play: WarsPlay, mover: Unit, frame: March, *, stopped: bool) -> None:
    """The map shows all of one side's moves. A secret move leaves the public ones as they are."""
    state = play.state
    if not mover.secret:
        state.trails = [t for t in state.trails if state.pieces[t.piece].side == mover.side]
    cells = frame.walked[frame.seen_from :]
    play.trace(mover, cells, style="stopped" if stopped else "moved", keep=True)
