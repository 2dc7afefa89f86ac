"""Named actions that heal. They are used with `/attack`, and need no roll to hit."""

from rules.dice.notation import read_dice
from rules.engine.planning import PlanContext
from rules.geometry.cover import Cover
from rules.scenario.amounts import roll_amount
from rules.systems.d20.battlefield import D20Battlefield
from rules.systems.d20.harm import health
from rules.systems.d20.piece import Attack, Fighter
from rules.systems.d20.sight import cover, sees
from rules.systems.d20.state import D20Context, D20State


def healing_objection(
    battlefield: D20Battlefield, healer: Fighter, target: Fighter, cure: Attack
) -> str | None:
    """Why the healer cannot use this on the target. With no map, every ally is near enough."""
    if target.side != healer.side:
        return f"{cure.name} heals {healer.name} or an ally, and {target.name} is not an ally."
    if target.name == healer.name or healer.at is None:
        return None
    space = battlefield.space
    if cure.range == "touch":
        if battlefield.in_reach(healer, target, reach := healer.reach_of(cure)):
            return None
        return f"{target.name} is out of {cure.name}'s {reach} ft reach, or behind a wall."
    if cover(space, healer.stand, target) is Cover.TOTAL:
        return f"{healer.name} has no clear line to {target.name}."
    if cure.range == "perception":
        seen = sees(space, healer, target)
        return None if seen else f"{cure.name} needs {healer.name} to see {target.name}."
    feet = space.feet(healer.stand, target.stand)
    if feet > (furthest := cure.long_range or cure.increment or healer.range):
        return f"{target.name} is {feet:g} ft away, and {cure.name}'s range is {furthest:g} ft."
    return None


def forecast_healing(context: PlanContext[D20State], target: Fighter, cure: Attack) -> None:
    note = f"{cure.name} heals {target.name} by {cure.heal}, with no roll to hit."
    context.forecast.notes.append(note)


def heal_with(context: D20Context, healer: Fighter, target: Fighter, cure: Attack) -> None:
    assert cure.heal is not None
    if not target.secret:
        context.reveal(healer)
    whom = "" if target.name == healer.name else f" on {target.name}"
    context.say(f"{healer.name} uses {cure.name}{whom}.", healer, target)
    amount = roll_amount(context, read_dice(cure.heal), "healing", target)
    context.system.heal(context, target, amount)


def hurt_allies(state: D20State, healer: Fighter) -> list[Fighter]:
    """The worst hurt come first. The healer counts as its own ally."""
    allies = [piece for piece in state.pieces.values() if piece.side == healer.side]
    shares = {piece.name: (bar := health(state, piece)).left / bar.full for piece in allies}
    return sorted((p for p in allies if shares[p.name] < 1), key=lambda p: shares[p.name])
