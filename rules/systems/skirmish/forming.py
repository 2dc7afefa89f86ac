"""Changing the squares that an army covers without marching: formations, turns and losses."""

from collections.abc import Iterator
from typing import NamedTuple

from rules.geometry.cells import Cell, block_cells, cell_name
from rules.refusals import Illegal
from rules.systems.skirmish.battlefield import Battlefield
from rules.systems.skirmish.piece import Army, Formation, Order
from rules.systems.skirmish.shapes import (
    Body,
    arranged,
    bounds,
    foremost,
    lifted,
    minus,
    placed,
    plus,
    shape_fault,
)
from rules.systems.skirmish.snares import tread
from rules.systems.skirmish.state import BattleContext
from rules.words import counted, listed

FORMATIONS: dict[str, Formation] = {f: f for f in ("closed", "open", "hedgehog", "scatter")}
FORMED_FROM = {
    "hedgehog": ("closed",),
    "scatter": ("open",),
    "shaped": ("closed", "open", "shaped"),
}
# How far from its top left an army looks for room, in squares.
LEEWAY = 6


class Ground(NamedTuple):
    at: Cell
    body: Body


def _fault(battlefield: Battlefield, army: Army, ground: Ground) -> str | None:
    cells = placed(*ground)
    if set(cells).isdisjoint(army.cells):
        return "it must keep at least one of its present squares"
    if others := battlefield.others_on(army, cells):
        return f"{others[0].name} is in the way"
    return battlefield.unfit(army, cells)


def _near(army: Army) -> Iterator[Cell]:
    offsets = block_cells(Cell(-LEEWAY, -LEEWAY), Cell(LEEWAY, LEEWAY))
    return (plus(army.corner, o) for o in sorted(offsets, key=lambda o: o.x**2 + o.y**2))


def room_for(battlefield: Battlefield, army: Army, body: Body) -> Ground | None:
    """The nearest place for a new body that keeps some of the army's ground."""
    grounds = (Ground(at, body) for at in _near(army))
    return next((ground for ground in grounds if not _fault(battlefield, army, ground)), None)


def body_for(army: Army, form: str) -> Body:
    return arranged(form, army.squares_in(FORMATIONS.get(form, "shaped")), army.facing)


def _on_the_map(battlefield: Battlefield, army: Army, body: Body) -> Ground:
    """From its present top left, pushed back from the far edges. A wedge may need to slide."""
    last = minus(Cell(battlefield.board.columns - 1, battlefield.board.rows - 1), bounds(body)[1])
    at = Cell(min(army.corner.x, last.x), min(army.corner.y, last.y))
    apart = set(placed(at, body)).isdisjoint(army.cells)
    return (apart and room_for(battlefield, army, body)) or Ground(at, body)


def plan_formation(context: BattleContext, army: Army, order: Order) -> Order:
    """The order, with the cells that the army will cover."""
    battlefield, form = Battlefield(context.state, army), order.form
    formation = FORMATIONS.get(form, "shaped")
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
    if fault := _fault(battlefield, army, ground):
        room = None if order.cells else room_for(battlefield, army, ground.body)
        advice = f"There is room with `at:{cell_name(room.at)}`." if room else "Move clear first."
        raise Illegal(f"{army.name} cannot take the {form} formation there: {fault}. {advice}")
    return order.model_copy(update={"form": form, "cells": placed(*ground)})


def take_ground(context: BattleContext, army: Army, ground: Ground) -> bool:
    """False if an army turns out to be there, which gives a secret one away."""
    cells = placed(*ground)
    if others := Battlefield(context.state).others_on(army, cells):
        for other in others:
            context.reveal(other, "an army runs into it")
        context.say(
            f"{army.name} has no room: {others[0].name} is in the way.", army, style="result"
        )
        return False
    entered = set(cells) - set(army.cells)
    army.at, army.body = ground
    army.squares = len(cells)
    tread(context, army, entered)
    return True


def form_up(context: BattleContext, army: Army, order: Order) -> None:
    formation = FORMATIONS.get(order.form, "shaped")
    if not take_ground(context, army, Ground(*lifted(order.cells))):
        return
    if formation == "shaped":
        army.parent = army.parent if army.formation == "shaped" else army.formation
        army.shape, army.conduct.shape_ordered = order.form, True
    army.formation, army.density = formation, army.density_in(formation)
    size = f"{counted(army.squares, 'square')} at density {army.density}"
    context.say(f"{army.name} is in {order.form} formation: {size}.", army, style="result")


def loosen(context: BattleContext, army: Army) -> None:
    """Before it moves, a shape not ordered this round is lost, and so is a routing hedgehog."""
    if army.formation == "shaped" and not army.conduct.shape_ordered:
        formation = army.parent
    elif army.formation == "hedgehog" and army.has("routing"):
        formation = "closed"
    else:
        return
    # With no room for a block, it moves off as a crowd on the squares that it has.
    room = room_for(Battlefield(context.state, army), army, body_for(army, formation))
    if room:
        take_ground(context, army, room)
    army.formation, army.density = formation, army.density_in(formation)
    context.say(f"{army.name} falls back into {formation} formation.", army, style="note")


def shrink(army: Army) -> None:
    """Gives up the rearmost squares that its soldiers no longer fill."""
    army.squares = min(army.squares, army.squares_in(army.formation))
    if army.squares:
        kept = foremost(placed(army.corner, army.body), army.facing, army.squares)
        army.at, army.body = lifted(kept)
    else:
        army.body = ()
