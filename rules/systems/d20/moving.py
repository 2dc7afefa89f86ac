"""`/move`, from planning the route to walking it one step at a time."""

import math
from itertools import pairwise
from typing import Annotated, get_args

from rules.core.command import Action
from rules.core.kinds import MINE, Choice, Flag, Number
from rules.core.places import DESTINATION, WAYPOINTS, Spot
from rules.core.play import Play
from rules.geometry.cells import Cell
from rules.refusals import Illegal
from rules.systems.d20.actions_left import spend_action
from rules.systems.d20.engaging import engage
from rules.systems.d20.field import Field
from rules.systems.d20.openings import holds_over, offer_reactions, provoke
from rules.systems.d20.planning import SEARCHED_FEET, Goal, Planner, Route, bad_ground, in_the_way
from rules.systems.d20.sheet import CELL_FEET, Fighter
from rules.systems.d20.space import Stand, stand_of
from rules.systems.d20.state import D20State, Moving, Pace, Step
from rules.words import listed

PACE = Choice("careful is slow near foes; full gives them openings", get_args(Pace), "pace")


class Move(Action[D20State]):
    """Move a piece.

    One action, up to its speed, by the cheapest path. At careful pace a step out of a threatened
    cell costs double. At full pace it does not, but gives each threatening foe an opening.
    """

    path = "move"

    to: Annotated[Spot, DESTINATION]
    via: Annotated[tuple[Cell, ...], WAYPOINTS] = ()
    pace: Annotated[Pace, PACE] = "careful"
    piece: Annotated[str | None, MINE] = None
    flank: Annotated[bool, Flag("Go to the foe's far side from an ally")] = False
    altitude: Annotated[int | None, Number("Feet above the ground at the end", 0, 1000)] = None

    def run(self, play: Play[D20State]) -> None:
        mover = play.actor(self.piece)
        if mover.at is None:
            engage(play, mover, self.to.piece or "", self.pace, ())
            return
        spend_action(play, mover)
        planner = self._planner(play, Field(play.known), mover)
        route = self._route(play, planner)
        steps = route.steps
        play.forecast.cost = route.cost
        play.forecast.path = _corners(play.state, [mover.at, *(step.to for step in steps)])
        play.forecast.provokes = []
        if self.pace == "full":
            play.forecast.provokes = _provoked(planner, route)
            steps = planner.with_openings(route, Field(play.state))
        play.state.frames.append(
            Moving(
                piece=mover.name,
                steps=steps,
                walked=[mover.at],
                pace=self.pace,
                last_room=(1, mover.altitude),
            )
        )

    def _planner(self, play: Play[D20State], field: Field, mover: Fighter) -> Planner:
        here, grid = stand_of(mover), field.state.board.grid
        altitude = mover.altitude if self.altitude is None else self.altitude
        if altitude or mover.altitude:
            play.require(
                mover.fly, f"{mover.name} cannot fly. The GM can set its `fly` or `altitude`."
            )
        if self.to.piece and self.to.piece != mover.name:
            goal = Goal(altitude, beside=field.state.pieces[self.to.piece], flank=self.flank)
            planner = Planner(field, mover, goal, self.via)
            if self.flank and not planner.partners:
                raise Illegal(f"No ally threatens {self.to.piece}, so there is no flank to take.")
            if planner.is_goal(here) and not self.via:
                doing = "flanking" if self.flank else "next to"
                raise Illegal(f"{mover.name} is already {doing} {self.to.piece}.")
            return planner
        if self.flank:
            raise Illegal("To flank, name the foe: `/move to:Orc flank:true`.")
        *legs, cell = self.to.waypoints(grid, here.at, CELL_FEET) or [here.at]
        there = Stand(cell, mover.span, altitude)
        if there == here and not self.via and not legs:
            raise Illegal(f"{mover.name} is already at {grid.name(cell)}.")
        if reason := bad_ground(field, there):
            raise Illegal(f"{mover.name} cannot stand at {grid.name(cell)}: {reason}.")
        if other := in_the_way(field, mover, there):
            raise Illegal(
                f"{other.name} is at {grid.name(cell)}. `/move to:{other.name}` goes next to it."
            )
        return Planner(field, mover, Goal(altitude, cell), [*self.via, *legs])

    def _route(self, play: Play[D20State], planner: Planner) -> Route:
        mover = planner.mover
        limit = math.inf if play.waived else max(SEARCHED_FEET, 2 * mover.speed, mover.fly or 0)
        route = planner.best(self.pace, limit)
        if route is None and play.waived:
            planner.ignore_foes = True
            route = planner.best(self.pace, limit)
        if route is None:
            near = "" if play.waived else f" within {limit:g} ft"
            raise Illegal(
                f"{mover.name} has no way there{near}, past the walls, closed doors, terrain and "
                "foes. `/map reach:` shows where it can go."
            )
        if not route.fits and not play.waived:
            raise Illegal(self._too_far(planner, route))
        return route

    def _too_far(self, planner: Planner, route: Route) -> str:
        name = planner.mover.name
        problem = f"That move costs {route.cost:g} ft, and {name} can go {route.speed} ft in one."
        hurried = planner.best("full", route.cost) if self.pace == "careful" else None
        if hurried and hurried.fits:
            foes = listed(_provoked(planner, hurried)) or "nobody"
            return f"{problem} With `pace:full` it costs {hurried.cost:g} ft, and provokes {foes}."
        if stop := planner.furthest(route):
            return f"{problem} It can get as far as {planner.field.state.board.grid.name(stop)}."
        return problem


def _provoked(planner: Planner, route: Route) -> list[str]:
    steps = planner.with_openings(route, planner.field)
    return list(dict.fromkeys(name for step in steps for name in step.opens_to))


def _corners(state: D20State, cells: list[Cell]) -> list[Cell]:
    """Every cell on a grid; without one, just the ends and the turns."""
    if state.board.grid_kind != "gridless":
        return [cell for index, cell in enumerate(cells) if not index or cell != cells[index - 1]]
    kept = cells[:1]
    for cell, onward in pairwise(cells[1:]):
        if math.dist(kept[-1], cell) + math.dist(cell, onward) > math.dist(kept[-1], onward) + 0.1:
            kept.append(cell)
    return [*kept, cells[-1]] if cells[-1] != kept[-1] or len(kept) > 1 else kept


def walk(play: Play[D20State], frame: Moving) -> None:
    """Takes steps until the move ends or something must be resolved first."""
    state = play.state
    mover = state.pieces[frame.piece]
    while frame.steps and not mover.reeling:
        field, step = Field(state), frame.steps[0]
        if blocker := _secret_blocker(field, mover, step):
            play.reveal(blocker, f"{mover.name} walks into it")
            break
        depth, told = len(state.frames), len(play.events)
        if step.opens_to:
            frame.steps[0] = step.model_copy(update={"opens_to": ()})
            foes = [state.pieces[name] for name in step.opens_to if name in state.pieces]
            provoke(play, mover, [foe for foe in foes if field.on_guard(foe)], "movement")
        elif not _take(play, field, mover, frame):
            break
        if len(state.frames) > depth:
            state.frames.insert(depth, frame)
            _pause(play, mover, frame, told)
            return
    _arrive(play, mover, frame)


def _secret_blocker(field: Field, mover: Fighter, step: Step) -> Fighter | None:
    other = in_the_way(field, mover, Stand(step.to, mover.span, step.altitude))
    return (
        other if other and other.secret and not mover.secret and other.side != mover.side else None
    )


def _take(play: Play[D20State], field: Field, mover: Fighter, frame: Moving) -> bool:
    """False if the GM has put something in the way since the move began."""
    step, board = frame.steps[0], play.state.board
    there = Stand(step.to, mover.span, step.altitude)
    if board.walled_off(stand_of(mover).at, step.to) and board.grid_kind != "gridless":
        return False
    watching = any(p.hero_dice and p.side != mover.side for p in play.state.pieces.values())
    before = holds_over(field, mover) if watching else set()
    mover.at, mover.altitude, frame.spent = step.to, step.altitude, step.spent
    frame.walked.append(frame.steps.pop(0).to)
    if not in_the_way(field, mover, there):
        frame.last_room = len(frame.walked), step.altitude
    if watching:
        offer_reactions(
            play, mover, {foe for foe, _ in holds_over(Field(play.state), mover) - before}
        )
    return True


def _pause(play: Play[D20State], mover: Fighter, frame: Moving, told: int) -> None:
    """Shows how far the mover has got, unless only secret pieces have noticed."""
    above = play.state.frames[play.state.frames.index(frame) + 1 :]
    if all(play.state.pieces[pending.piece].secret for pending in above):
        return
    grid = play.state.board.grid
    play.trace(mover, _corners(play.state, frame.walked), f"{frame.spent:g} ft")
    if not frame.interrupted and frame.steps:
        pace = " at full pace" if frame.pace == "full" else ""
        reached = f", and reaches {grid.name(frame.walked[-1])}" if frame.spent else ""
        play.say(
            f"{mover.name} sets off for {grid.name(frame.steps[-1].to)}{pace}{reached}.", mover
        )
        play.events.insert(told, play.events.pop())
    frame.interrupted = True


def _arrive(play: Play[D20State], mover: Fighter, frame: Moving) -> None:
    places, mover.altitude = frame.last_room
    cut_short = bool(frame.steps) or places < len(frame.walked)
    # Nobody stops on another piece: it falls back to the last free place on its way.
    walked = frame.walked[:places]
    mover.at = walked[-1]
    name, feet = play.state.board.grid.name, f"{frame.spent:g} ft"
    play.trace(mover, _corners(play.state, walked), feet, "stopped" if cut_short else "moved")
    aloft = f", {mover.altitude} ft up" if mover.altitude else ""
    if cut_short:
        play.say(
            f"{mover.name}'s move ends early, at {name(mover.at)}{aloft}.", mover, style="result"
        )
    else:
        pace = " at full pace" if frame.pace == "full" else ""
        play.say(
            f"{mover.name} moves from {name(walked[0])} to {name(mover.at)}{aloft}: {feet}{pace}.",
            mover,
        )
