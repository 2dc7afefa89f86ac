"""Spikes and traps: laying them, lifting them and walking onto them."""

import math
from collections.abc import Collection

from rules.geometry.board import CLEAR, Patch
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Illegal
from rules.state.seats import Audience
from rules.systems.skirmish.battlefield import (
    NO_GROUND,
    battlefield_for,
    feet_between,
    front_cells,
    squares_in_range,
)
from rules.systems.skirmish.conduct import Order
from rules.systems.skirmish.piece import Army, average
from rules.systems.skirmish.state import SkirmishContext, SkirmishPlanContext, SkirmishState, Snare
from rules.words import counted, listed

ACTIONS_PER_SQUARE = 5


def all_snares(state: SkirmishState) -> list[Snare]:
    """Those that armies have laid, and the spikes that the GM has painted as terrain."""
    painted = (cell for cell, ground in state.board.terrain.items() if ground.kind == "spikes")
    return [*state.snares, *(Snare(cell=cell) for cell in painted)]


def snares_known_to(state: SkirmishState, army: Army) -> list[Snare]:
    return [snare for snare in all_snares(state) if not snare.hidden or snare.side == army.side]


def plan_work(context: SkirmishPlanContext, army: Army, order: Order) -> Order:
    """The Set Spikes order with its cells, which by default are along the army's front."""
    battlefield, form = battlefield_for(context.known, army), order.form
    laid = {snare.cell for snare in snares_known_to(battlefield.state, army)}
    is_trap = form.endswith("traps")
    each = ACTIONS_PER_SQUARE * (2 if is_trap and "quick-trapsmith" not in army.traits else 1)
    most = army.soldiers // each

    def fault(cell: Cell) -> str | None:
        if cell in battlefield.board.fog:
            return "is under the fog"
        if (cell in laid) != (form == "remove"):
            return "has spikes or a trap already" if cell in laid else "has nothing to remove"
        if battlefield.others_on(army, [cell]) or battlefield.board.ground(cell).kind in NO_GROUND:
            return "is not free ground"
        too_far = feet_between(army.cells, [cell]) > army.pace
        return f"is over {army.pace} ft from {army.name}" if too_far else None

    along_front = [cell for cell in front_cells(battlefield.board, army) if not fault(cell)]
    cells = tuple(dict.fromkeys(order.cells)) or tuple(along_front[: max(most, 1)])
    if not cells:
        raise Illegal(f"No square along {army.name}'s front suits that work. Name the `cells:`.")
    context.require(
        len(cells) <= most,
        f"A square takes {each} army actions, so {army.name} can do {most}, not {len(cells)}.",
    )
    for cell in cells:
        context.require(not fault(cell), f"{cell_name(cell)} {fault(cell)}. Choose other `cells:`.")
    if is_trap:
        carried = f"{army.name} carries traps for {counted(army.traps, 'square')}"
        context.require(len(cells) <= army.traps, f"{carried}, not {len(cells)}.")
    if form == "hidden-traps" and not army.secret:
        foes = battlefield.foes(army)
        if watcher := next(
            (f for f in foes if squares_in_range(battlefield.board, f, army, math.inf)), None
        ):
            seen = f"{watcher.name} can see {army.name}"
            context.require(False, f"{seen}, so it cannot hide traps. Order `traps` instead.")
    return order.model_copy(update={"cells": cells})


def do_work(context: SkirmishContext, army: Army, order: Order) -> None:
    state, where = context.state, listed(map(cell_name, order.cells))
    army.spend_standard()
    if order.form != "hidden-traps" and not army.fogged:
        context.reveal(army, "it works in the open")
    if order.form == "remove":
        known = snares_known_to(state, army)
        state.snares = [s for s in state.snares if s.cell not in order.cells or s not in known]
        for cell in order.cells:
            if state.board.ground(cell).kind == "spikes":
                state.board = state.board.painted(Patch(cells=cell_name(cell), kind=CLEAR))
        context.say(f"{army.name} clears {where}.", army, style="result")
    elif order.form == "spikes":
        state.snares += [Snare(cell=cell, side=army.side) for cell in order.cells]
        context.say(f"{army.name} sets spikes at {where}.", army, style="result")
    else:
        hidden = order.form == "hidden-traps"
        army.traps = max(0, army.traps - len(order.cells))
        state.snares += [
            Snare(cell=cell, kind="trap", side=army.side, damage=army.trap_damage, hidden=hidden)
            for cell in order.cells
        ]
        if hidden:
            own = context.audience(army) or Audience(side=army.side)
            context.whisper(f"{army.name} hides traps at {where}.", own)
        else:
            context.say(f"{army.name} sets traps at {where}.", army, style="result")


def tread(context: SkirmishContext, army: Army, cells: Collection[Cell]) -> None:
    """Spikes hurt anyone and stay. A trap hurts only a foe, and is then used up."""
    for snare in all_snares(context.state):
        if snare.cell not in cells or (snare.kind == "trap" and snare.side == army.side):
            continue
        if snare.kind == "trap":
            context.reveal(army, "it springs a trap")
            context.state.snares.remove(snare)
            context.revealed |= snare.hidden
        army.conduct.snared += army.density * max(0, average(snare.damage) - army.dr)
        what = "springs a trap" if snare.kind == "trap" else "runs onto spikes"
        context.say(f"{army.name} {what} at {cell_name(snare.cell)}.", army, style="result")
