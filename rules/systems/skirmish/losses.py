"""Turning hit points of damage into lost soldiers, and healing into soldiers who return."""

import math

from rules.geometry.cells import Cell
from rules.systems.skirmish.battlefield import SkirmishBattlefield
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.shapes import AHEAD, advance, lifted, minus, placed, plus
from rules.systems.skirmish.state import SkirmishContext
from rules.tactics import health
from rules.words import counted


def suffer(
    context: SkirmishContext, army: Army, damage: float, source: Army | None = None, kind: str = ""
) -> None:
    """Turns damage into lost soldiers, and carries what is left over."""
    if not damage:
        return
    fallen, army.carried = divmod(army.carried + damage, army.soldier_hp)
    lost = min(int(fallen), army.soldiers)
    health.damage(context, army, lost, source, kind)
    if army.soldiers:
        text = f"loses {_soldiers(lost)}: {army.soldiers} left{_carried(army)}"
    else:
        army.carried, text = 0, "is destroyed"
    context.say(f"{army.name} {text}.", army, style="result")


def hurt(context: SkirmishContext, army: Army, amount: int, kind: str, source: Army | None) -> None:
    """The amount is the whole damage, so `dr`, which is for each hit, takes nothing off."""
    if not army.soldiers:
        context.say(f"{army.name} is already destroyed.", army, style="result")
        return
    health.report_damage(context, army, amount, kind, None)
    suffer(context, army, amount, source, kind)
    if context.state.phase == "setup":
        # Losses from before the battle call for no rout check in its first round.
        army.conduct.lost = 0


def heal(context: SkirmishContext, army: Army, amount: int) -> None:
    """Undoes that much damage: first what is carried, and then lost soldiers."""
    spare = amount - army.carried
    returning = max(0, math.ceil(spare / army.soldier_hp))
    regained = min(returning, army.full_strength - army.soldiers)
    if regained and not army.soldiers:
        risen = army.model_copy(update={"soldiers": regained})
        risen.squares = risen.squares_in(army.formation)
        risen.body = risen.drawn_up()
        if not health.room_to_rise(context, army, risen):
            return
        army.squares, army.body = risen.squares, risen.body
    health.heal(context, army, regained)
    army.carried = max(0.0, regained * army.soldier_hp - spare)
    army.conduct.lost = max(0, army.conduct.lost - regained)
    if regained and not army.defeated:
        _regrow(context, army)
    text = f"is healed by {amount}, and regains {_soldiers(regained)}"
    context.say(f"{army.name} {text}: {army.soldiers} now{_carried(army)}.", army, style="result")


def _regrow(context: SkirmishContext, army: Army) -> None:
    """Adds free squares beside and behind its front, and stays smaller if there are too few."""
    battlefield, cells = SkirmishBattlefield(context.state), set(army.cells)
    needed = army.squares_in(army.formation)

    def front_first(cell: Cell) -> tuple[int, Cell]:
        return -advance(cell, army.facing), cell

    def is_free(cell: Cell) -> bool:
        if any(army.secret or not other.secret for other in battlefield.others_on(army, [cell])):
            return False
        joined = (near for step in AHEAD.values() if (near := plus(cell, step)) in cells)
        walled = any(battlefield.board.walled_off(cell, near) for near in joined)
        return not walled and not battlefield.unfit(army, [cell])

    front = min(cells, key=front_first)
    whole = army.model_copy(update={"squares": needed}).drawn_up()
    usual = set(placed(minus(front, min(whole, key=front_first)), whole))
    edge = {plus(cell, step) for cell in cells for step in AHEAD.values()} - cells
    while edge and len(cells) < needed:
        cell = min(edge, key=lambda c: (c not in usual, math.dist(front, c), c))
        edge.remove(cell)
        if advance(cell, army.facing) <= advance(front, army.facing) and is_free(cell):
            cells.add(cell)
            edge |= {plus(cell, step) for step in AHEAD.values()} - cells
    (army.at, army.body), army.squares = lifted(cells), len(cells)
    health.move_secret_pieces_aside(context, army)


def _soldiers(count: int) -> str:
    return counted(count, "soldier") if count else "nobody"


def _carried(army: Army) -> str:
    return f", {army.carried:g} damage carried" if army.carried else ""
