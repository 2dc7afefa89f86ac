"""Changing the squares that an army covers without marching: formations and turns."""

import math
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from rules.geometry.cells import Cell, cell_name
from rules.refusals import Illegal
from rules.state.facts import Entered
from rules.systems.skirmish.battlefield import (
    SkirmishBattlefield,
    battlefield_for,
    front_cells,
    known_to_owner,
)
from rules.systems.skirmish.conduct import Order
from rules.systems.skirmish.piece import Army, Formation
from rules.systems.skirmish.shapes import (
    AHEAD,
    BEHIND,
    CELL_FEET,
    Body,
    Facing,
    advance,
    arranged,
    bounds,
    half_squares,
    lifted,
    minus,
    placed,
    plus,
    rotated,
    shape_fault,
)
from rules.systems.skirmish.snares import tread
from rules.systems.skirmish.state import SkirmishContext, SkirmishPlanContext
from rules.tactics.battlefield import visible
from rules.tactics.walker import run_into
from rules.words import listed

FORMATIONS: dict[str, Formation] = {f: f for f in ("closed", "open", "hedgehog", "scatter")}
FORMED_FROM = {
    "hedgehog": ("closed",),
    "scatter": ("open",),
    "shaped": ("closed", "open", "shaped"),
}
Box = tuple[Cell, Cell]


class Ground(NamedTuple):
    at: Cell
    body: Body


def _fault(battlefield: SkirmishBattlefield, army: Army, ground: Ground) -> str | None:
    cells = placed(*ground)
    if set(cells).isdisjoint(army.cells):
        return "it must keep at least one of its present squares"
    if others := battlefield.others_on(army, cells):
        return f"{others[0].name} is in the way"
    return battlefield.unfit(army, cells)


def _squares_gained(facing: Facing, old: Box, new: Box, *, wheeling: bool = False) -> int:
    """How far the front moves, and the middle moves sideways. A wheel counts only the middle."""
    edge = {
        way: max(advance(cell, way) for cell in new) - max(advance(cell, way) for cell in old)
        for way in AHEAD
    }
    moved = {way: abs(edge[way] - edge[BEHIND[way]]) // 2 for way in AHEAD}
    if not wheeling:
        moved[facing] = moved[BEHIND[facing]] = abs(edge[facing])
    return half_squares(moved["n"], moved["e"]) // 2


def feet_gained(army: Army, ground: Ground) -> int:
    """The ground that a new formation gains. From the same top left, one square is forgiven."""
    squares = _squares_gained(army.facing, bounds(army.cells), bounds(placed(*ground)))
    return 0 if squares == 1 and ground.at == army.corner else squares * CELL_FEET


def _rooms(
    battlefield: SkirmishBattlefield, army: Army, body: Body, most: int, *, wheeling: bool = False
) -> Iterator[Ground]:
    """The places for a new body that keep a square and gain at most `most`, nearest first."""
    old, far, board = bounds(army.cells), bounds(body)[1], battlefield.board
    # The top lefts from which the body is on the map, and overlaps the army's bounding box.
    columns = range(max(0, old[0].x - far.x), min(old[1].x + 1, board.columns - far.x))
    rows = range(max(0, old[0].y - far.y), min(old[1].y + 1, board.rows - far.y))
    places = (Cell(x, y) for y in rows for x in columns)
    for at in sorted(places, key=lambda at: math.dist(at, army.corner)):
        gained = _squares_gained(army.facing, old, (at, plus(at, far)), wheeling=wheeling)
        if gained <= most and not _fault(battlefield, army, Ground(at, body)):
            yield Ground(at, body)


def room_for(battlefield: SkirmishBattlefield, army: Army, body: Body) -> Ground | None:
    """The nearest place for a new formation that costs nothing, or else one within a move."""
    free = (g for g in _rooms(battlefield, army, body, 1) if not feet_gained(army, g))
    return next(chain(free, _rooms(battlefield, army, body, army.pace // CELL_FEET)), None)


def rooms_in_place(battlefield: SkirmishBattlefield, army: Army, body: Body) -> Iterator[Ground]:
    """The places for a new formation that leave the army's front where it is."""
    return _rooms(battlefield, army, body, 0)


def room_to_wheel(battlefield: SkirmishBattlefield, army: Army, facing: Facing) -> Ground | None:
    """The nearest place within one move. A column wheels on its head.

    On its middle, a column would carry its front half its length or more for one action.
    """
    is_shaped, most = army.formation == "shaped", army.pace // CELL_FEET
    body = (
        rotated(army.body, army.facing, facing)
        if is_shaped
        else arranged("block", army.squares, facing)
    )
    far = bounds(army.body)[1]
    depth, breadth = far if AHEAD[army.facing].x else reversed(far)
    if not is_shaped or depth <= breadth + 1:
        return next(_rooms(battlefield, army, body, most, wheeling=True), None)
    start = minus(_head(army.cells, army.facing), _head(body, facing))
    places = (Cell(x, y) for y in range(-most, most + 1) for x in range(-most, most + 1))
    near = sorted((half_squares(*shift) // 2, math.hypot(*shift), shift) for shift in places)
    rooms = (Ground(plus(start, shift), body) for squares, _, shift in near if squares <= most)
    return next((room for room in rooms if not _fault(battlefield, army, room)), None)


def _head(cells: Body, facing: Facing) -> Cell:
    """The middle square of the foremost rank."""
    foremost = max(advance(cell, facing) for cell in cells)
    rank = sorted(cell for cell in cells if advance(cell, facing) == foremost)
    return rank[len(rank) // 2]


def body_for(army: Army, form: str) -> Body:
    return arranged(form, army.squares_in(FORMATIONS.get(form, "shaped")), army.facing)


def _on_the_map(battlefield: SkirmishBattlefield, army: Army, body: Body) -> Ground:
    """The army's top left, moved to stay on the map, to keep a square, or to gain no ground.

    An army whose front is against a foe keeps it there.
    """
    ahead = visible(battlefield.others_on(army, front_cells(battlefield.board, army)))
    engaged = army.formation != "hedgehog" and any(other.side != army.side for other in ahead)
    if engaged and (room := next(rooms_in_place(battlefield, army, body), None)):
        return room
    last = minus(Cell(battlefield.board.columns - 1, battlefield.board.rows - 1), bounds(body)[1])
    at = Cell(min(army.corner.x, last.x), min(army.corner.y, last.y))
    unfit = set(placed(at, body)).isdisjoint(army.cells) or feet_gained(army, Ground(at, body))
    return (unfit and room_for(battlefield, army, body)) or Ground(at, body)


def plan_formation(context: SkirmishPlanContext, army: Army, order: Order) -> Order:
    """The order, with the cells that the army will cover."""
    battlefield, form = battlefield_for(context.known, army), order.form
    formation = FORMATIONS.get(form, "shaped")
    context.require(not army.pinned, f"{army.name} {army.pinned}.")
    if army.formation not in (sources := FORMED_FROM.get(formation, (army.formation,))):
        raise Illegal(
            f"{army.name} can take the {form} formation only from {listed(sources[:2], 'or')}, "
            f"and is in {army.formation}. Order that formation first."
        )
    if formation == army.formation != "shaped":
        raise Illegal(f"{army.name} is already in {form} formation.")
    if order.cells and formation != "shaped":
        raise Illegal(f"Only a shaped formation takes `cells:`. Place the {form} one with `at:`.")
    if order.cells:
        cells = tuple(dict.fromkeys(order.cells))
        if fault := shape_fault(cells, army.squares_in("shaped"), army.facing):
            raise Illegal(f"{army.name} cannot take that shape: {fault}.")
        ground, form = Ground(*lifted(cells)), "shaped"
    elif army.formation == "shaped" and form in ("shaped", army.shape) and not order.at:
        ground, form = Ground(army.corner, army.body), army.shape
    elif form == "shaped":
        raise Illegal("Give the shape's `cells:`, or order a `line`, a `column` or a `wedge`.")
    else:
        body = body_for(army, form)
        ground = Ground(order.at, body) if order.at else _on_the_map(battlefield, army, body)
    fault, feet = _fault(battlefield, army, ground), feet_gained(army, ground)
    if not fault and feet > army.pace:
        fault = f"it would gain {feet} ft, and one move is {army.pace} ft"
    if fault:
        room = None if order.cells else room_for(battlefield, army, ground.body)
        advice = f"There is room with `at:{cell_name(room.at)}`." if room else "Move clear first."
        if order.cells:
            advice = "Choose other `cells:`."
        raise Illegal(f"{army.name} cannot take the {form} formation there: {fault}. {advice}")
    if feet:
        context.forecast.notes.append(f"{army.name} gains {feet} ft, which takes a move action.")
    return order.model_copy(update={"form": form, "cells": placed(*ground)})


def take_ground(context: SkirmishContext, army: Army, ground: Ground) -> bool:
    """Puts the army there. Returns False if another is in the way, and reveals a hidden one."""
    cells = placed(*ground)
    if others := SkirmishBattlefield(context.state).others_on(army, cells):
        for other in others:
            if other.secret:
                run_into(context, army, other)
        text = f"{army.name} has no room: {others[0].name} is in the way."
        context.say(text, army, others[0], style="result")
        return False
    entered = set(cells) - set(army.cells)
    army.at, army.body = ground
    army.squares = len(cells)
    tread(context, army, entered)
    if entered:
        context.emit(Entered(army, ground.at))
    return True


class Fallback(NamedTuple):
    """The formation that an army drops into before it moves, and the ground that it then covers."""

    formation: Formation
    ground: Ground

    def stand_in(self, army: Army) -> Army:
        """A copy of the army to plan with, as it will be."""
        formation, (at, body) = self
        shape = {"at": at, "body": body, "squares": len(body), "formation": formation}
        return army.model_copy(update=shape | {"density": army.density_in(formation)})


def plan_fallback(battlefield: SkirmishBattlefield, army: Army) -> Fallback | None:
    """A shape that was not ordered this round is lost in a move, and so is a routing hedgehog."""
    if army.formation == "shaped" and not army.conduct.shape_ordered:
        formation = army.parent
    elif army.formation == "hedgehog" and army.has("routing"):
        formation = "closed"
    else:
        return None
    # The block gains no ground and stays in threat, so that the move pays for both as usual.
    threats = battlefield.threats(army)
    rooms = (
        ground
        for ground in rooms_in_place(battlefield, army, body_for(army, formation))
        if all(foe in battlefield.threats_on(army, placed(*ground)) for foe in threats)
    )
    # With no room for a block, it moves off as a crowd on the squares that it has.
    return Fallback(formation, next(rooms, Ground(army.corner, army.body)))


def fall_back(context: SkirmishContext, army: Army, fallback: Fallback) -> bool:
    """Returns False if a hidden army was in the way, which leaves the army on its old squares."""
    formation, ground = fallback
    had_room = take_ground(context, army, ground)
    army.formation, army.density = formation, army.density_in(formation)
    context.say(f"{army.name} falls back into {formation} formation.", army, style="note")
    return had_room


def fall_back_unplanned(context: SkirmishContext, army: Army) -> None:
    """Before a move that is planned only now, in a pending step."""
    known = known_to_owner(context.system, context.state, army)
    if fallback := plan_fallback(battlefield_for(known, army), army):
        fall_back(context, army, fallback)
