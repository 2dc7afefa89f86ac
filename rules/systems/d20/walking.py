"""Walking a planned route one step at a time, on the true position."""

import math
from itertools import pairwise

from rules.engine.context import ActionContext
from rules.geometry.cells import Cell
from rules.systems.d20.battlefield import Battlefield
from rules.systems.d20.piece import Fighter
from rules.systems.d20.reactions import heroic_holds, offer_reactions, provoke
from rules.systems.d20.routes import can_stop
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


def walk(context: ActionContext[D20State], pending: Moving) -> None:
    """Takes steps until the move ends or something must be resolved first."""
    state = context.state
    mover = state.pieces[pending.piece]
    while pending.steps and not mover.reeling:
        battlefield, step = Battlefield(state), pending.steps[0]
        if blocker := _secret_blocker(battlefield, mover, pending):
            context.reveal(blocker, "" if mover.secret else f"{mover.name} walks into it")
            break
        depth, told = len(state.pending), len(context.events)
        if step.opens_to:
            pending.steps[0] = step.model_copy(update={"opens_to": ()})
            foes = [state.pieces[name] for name in step.opens_to if name in state.pieces]
            provoke(
                context,
                mover,
                [foe for foe in foes if battlefield.threatens(foe, mover)],
                "movement",
            )
        elif not _take(context, battlefield, mover, pending):
            break
        if len(state.pending) > depth:
            state.pending.insert(depth, pending)
            _pause(context, mover, pending, told)
            return
    _arrive(context, mover, pending)


def _secret_blocker(battlefield: Battlefield, mover: Fighter, pending: Moving) -> Fighter | None:
    """A secret ally is passed like any other, and is in the way only where the move ends."""
    step = pending.steps[0]
    there = Stand(step.to, mover.span, step.altitude)
    for other in battlefield.near(there):
        if (
            other.secret
            and other is not mover
            and battlefield.space.overlap(there, stand_of(other))
        ):
            passable = other.side == mover.side or other.defeated
            if not passable or len(pending.steps) == 1:
                return other
    return None


def _take(
    context: ActionContext[D20State], battlefield: Battlefield, mover: Fighter, pending: Moving
) -> bool:
    """False if the GM has put a wall in the way since the move began."""
    step = pending.steps[0]
    if battlefield.space.walled_off(stand_of(mover).at, step.to):
        return False
    before = heroic_holds(battlefield, mover)
    mover.at, mover.altitude, pending.spent = step.to, step.altitude, step.spent
    pending.walked.append(pending.steps.pop(0).to)
    after = Battlefield(context.state)
    if can_stop(after, mover, stand_of(mover)):
        pending.last_room = len(pending.walked), step.altitude
    offer_reactions(context, mover, {foe for foe, _ in heroic_holds(after, mover) - before})
    return True


def _pause(context: ActionContext[D20State], mover: Fighter, pending: Moving, told: int) -> None:
    """Shows how far the mover has got, unless only secret pieces have noticed."""
    above = context.state.pending[context.state.pending.index(pending) + 1 :]
    if all(context.state.pieces[pending.piece].secret for pending in above):
        return
    grid = context.state.board.grid
    context.trace(mover, corners(context.state, pending.walked), f"{pending.spent:g} ft")
    if not pending.interrupted and pending.steps:
        pace = " at full pace" if pending.pace == "full" else ""
        reached = f", and reaches {grid.name(pending.walked[-1])}" if pending.spent else ""
        goal = grid.name(pending.steps[-1].to)
        context.say(f"{mover.name} sets off for {goal}{pace}{reached}.", mover)
        context.events.insert(told, context.events.pop())
    pending.interrupted = True


def _arrive(context: ActionContext[D20State], mover: Fighter, pending: Moving) -> None:
    places, mover.altitude = pending.last_room
    cut_short = bool(pending.steps) or places < len(pending.walked)
    # Nobody stops on another piece: it falls back to the last free place on its way.
    walked = pending.walked[:places]
    mover.at = walked[-1]
    name, feet = context.state.board.grid.name, f"{pending.spent:g} ft"
    context.trace(mover, corners(context.state, walked), feet, "stopped" if cut_short else "moved")
    end = name(mover.at) + (f", {mover.altitude} ft up" if mover.altitude else "")
    if cut_short:
        context.say(f"{mover.name}'s move ends early, at {end}.", mover, style="result")
    else:
        pace = " at full pace" if pending.pace == "full" else ""
        context.say(f"{mover.name} moves from {name(walked[0])} to {end}: {feet}{pace}.", mover)
