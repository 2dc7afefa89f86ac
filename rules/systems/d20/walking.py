"""Walking a planned route one step at a time, on the true position."""

import math
from itertools import pairwise

from rules.core.play import Play
from rules.geometry.cells import Cell
from rules.systems.d20.field import Field
from rules.systems.d20.openings import heroic_holds, offer_reactions, provoke
from rules.systems.d20.planning import can_stop
from rules.systems.d20.sheet import Fighter
from rules.systems.d20.space import Stand, stand_of
from rules.systems.d20.state import D20State, Moving


def corners(state: D20State, cells: list[Cell]) -> list[Cell]:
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
        if blocker := _secret_blocker(field, mover, frame):
            play.reveal(blocker, "" if mover.secret else f"{mover.name} walks into it")
            break
        depth, told = len(state.frames), len(play.events)
        if step.opens_to:
            frame.steps[0] = step.model_copy(update={"opens_to": ()})
            foes = [state.pieces[name] for name in step.opens_to if name in state.pieces]
            provoke(play, mover, [foe for foe in foes if field.threatens(foe, mover)], "movement")
        elif not _take(play, field, mover, frame):
            break
        if len(state.frames) > depth:
            state.frames.insert(depth, frame)
            _pause(play, mover, frame, told)
            return
    _arrive(play, mover, frame)


def _secret_blocker(field: Field, mover: Fighter, frame: Moving) -> Fighter | None:
    """A secret ally is passed like any other, and is in the way only where the move ends."""
    step = frame.steps[0]
    there = Stand(step.to, mover.span, step.altitude)
    for other in field.near(there):
        if other.secret and other is not mover and field.space.overlap(there, stand_of(other)):
            passable = other.side == mover.side or other.out
            if not passable or len(frame.steps) == 1:
                return other
    return None


def _take(play: Play[D20State], field: Field, mover: Fighter, frame: Moving) -> bool:
    """False if the GM has put a wall in the way since the move began."""
    step = frame.steps[0]
    if field.space.walled_off(stand_of(mover).at, step.to):
        return False
    before = heroic_holds(field, mover)
    mover.at, mover.altitude, frame.spent = step.to, step.altitude, step.spent
    frame.walked.append(frame.steps.pop(0).to)
    after = Field(play.state)
    if can_stop(after, mover, stand_of(mover)):
        frame.last_room = len(frame.walked), step.altitude
    offer_reactions(play, mover, {foe for foe, _ in heroic_holds(after, mover) - before})
    return True


def _pause(play: Play[D20State], mover: Fighter, frame: Moving, told: int) -> None:
    """Shows how far the mover has got, unless only secret pieces have noticed."""
    above = play.state.frames[play.state.frames.index(frame) + 1 :]
    if all(play.state.pieces[pending.piece].secret for pending in above):
        return
    grid = play.state.board.grid
    play.trace(mover, corners(play.state, frame.walked), f"{frame.spent:g} ft")
    if not frame.interrupted and frame.steps:
        pace = " at full pace" if frame.pace == "full" else ""
        reached = f", and reaches {grid.name(frame.walked[-1])}" if frame.spent else ""
        goal = grid.name(frame.steps[-1].to)
        play.say(f"{mover.name} sets off for {goal}{pace}{reached}.", mover)
        play.events.insert(told, play.events.pop())
    frame.interrupted = True


def _arrive(play: Play[D20State], mover: Fighter, frame: Moving) -> None:
    places, mover.altitude = frame.last_room
    cut_short = bool(frame.steps) or places < len(frame.walked)
    # Nobody stops on another piece: it falls back to the last free place on its way.
    walked = frame.walked[:places]
    mover.at = walked[-1]
    name, feet = play.state.board.grid.name, f"{frame.spent:g} ft"
    play.trace(mover, corners(play.state, walked), feet, "stopped" if cut_short else "moved")
    end = name(mover.at) + (f", {mover.altitude} ft up" if mover.altitude else "")
    if cut_short:
        play.say(f"{mover.name}'s move ends early, at {end}.", mover, style="result")
    else:
        pace = " at full pace" if frame.pace == "full" else ""
        play.say(f"{mover.name} moves from {name(walked[0])} to {end}: {feet}{pace}.", mover)
