"""Combat maneuvers, and what each does to a whole army."""

from rules.geometry.cells import Cell, cell_name
from rules.state.pieces import Condition
from rules.systems.skirmish.battlefield import SkirmishBattlefield, bad_ground
from rules.systems.skirmish.formations import Ground, take_ground
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.shapes import AHEAD, CELL_FEET, advance, centre, plus
from rules.systems.skirmish.state import SkirmishContext
from rules.systems.skirmish.strikes import Strike, roll_each
from rules.tactics.battlefield import visible

LEAVES = {
    "disarm": "disarmed",
    "trip": "prone",
    "grapple": "grappled",
    "overrun": "prone",
    "sunder": "sundered",
}
# What a maneuver does besides leaving a condition, for `/help`.
OUTCOMES = {
    "bull-rush": f"The foe is pushed back {CELL_FEET} ft, if there is room.",
    "overrun": "The army comes out on the foe's far side, if there is room within a double move.",
}
# A maneuver's condition lasts for this round and the next.
ROUNDS = 2


def attempt(context: SkirmishContext, strike: Strike) -> bool:
    """Rolls a maneuver. It works if at least half of the soldiers who try it succeed."""
    army, target = strike.army, strike.target
    won, roll = roll_each(context, strike.actions, strike.attack(maneuver=True), target.cmd)
    holds, name = 2 * won >= strike.actions, army.order.form.replace("-", " ")
    score = f"{won} of {strike.actions} succeed, {'enough' if holds else 'too few'}"
    text = f"{army.name} tries to {name} {target.name}: {score}."
    context.say(text, army, target, roll=roll, against=f"CMD {target.cmd}")
    return holds


def take_hold(context: SkirmishContext, strike: Strike) -> None:
    army, target, maneuver = strike.army, strike.target, strike.maneuver
    if army.defeated or target.defeated:
        return
    (x, y), (far_x, far_y) = centre(army.cells), centre(target.cells)
    toward = Cell(round(2 * (far_x - x)), round(2 * (far_y - y)))
    onward = AHEAD[max(army.fronts, key=lambda way: advance(toward, way))]
    if maneuver == "bull-rush":
        if not _shove(context, target, onward, 1, "is pushed back"):
            context.say(f"{target.name} has nowhere to give ground.", target, style="result")
    elif maneuver == "sunder":
        target.gain(LEAVES[maneuver])
        context.say(f"{target.name}'s weapons are sundered.", target, style="result")
    elif maneuver:
        if maneuver == "overrun" and not army.rooted:
            _shove(context, army, onward, 2 * army.pace // CELL_FEET, "breaks through", target)
        for held in (target, army) if maneuver == "grapple" else (target,):
            held.lose(LEAVES[maneuver])
            held.conditions.append(Condition(name=LEAVES[maneuver], rounds=ROUNDS))
            text = f"{held.name} is {LEAVES[maneuver]} until the next round ends."
            context.say(text, held, style="result")


def _shove(
    context: SkirmishContext,
    army: Army,
    step: Cell,
    most: int,
    verb: str,
    through: Army | None = None,
) -> bool:
    """Moves the army straight on, by up to `most` steps, to the first place with room."""
    battlefield, there = SkirmishBattlefield(context.state), army
    for _ in range(most):
        walled = any(battlefield.board.walled_off(cell, plus(cell, step)) for cell in there.cells)
        there = there.stand_in(plus(there.corner, step))
        others = visible(battlefield.others_on(army, there.cells))
        if (
            walled
            or bad_ground(battlefield.board, there.cells)
            or any(o is not through for o in others)
        ):
            break
        if not others and take_ground(context, army, Ground(there.corner, army.body)):
            context.say(f"{army.name} {verb} to {cell_name(army.corner)}.", army, style="result")
            return True
    return False


def wear_off(context: SkirmishContext, army: Army) -> None:
    """Counts down maneuvers' conditions as a round ends. The GM's conditions count turns."""
    for held in army.conditions:
        if held.rounds and held.anchor is None:
            held.rounds -= 1
            if not held.rounds:
                army.lose(held.name)
                context.say(f"{army.name} is no longer {held.name}.", army, style="note")
