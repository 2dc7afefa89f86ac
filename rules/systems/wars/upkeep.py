"""Weather at the start of a round, and income and repairs at its end."""

from collections.abc import Callable, Iterable

from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.harm import may_heal
from rules.systems.wars.piece import Unit
from rules.systems.wars.state import WarsContext
from rules.systems.wars.tables import WEATHER
from rules.tactics.health import heal
from rules.words import listed


def start_round(context: WarsContext) -> None:
    state = context.state
    for piece in state.pieces.values():
        piece.opportunities_taken = 0
    state.sky = "clear"
    if state.options.weather:
        face = context.roll(6)
        state.sky = next(name for name, weather in WEATHER.items() if face in weather.faces)
        context.announce(f"Weather, d6 ({face}): {state.sky}; {state.weather.help}.", "note")


def end_round(context: WarsContext) -> None:
    state, paid = context.state, []
    for side in state.playing_sides:
        if income := state.income(side):
            state.set_funds(side, state.funds_of(side) + income)
            paid.append(f"{side} +{income} to {state.funds_of(side)}")
    if paid:
        context.announce(f"Income: {listed(paid)}.", "note")
    restore(context, state.pieces.values(), _daily_healing)


def _daily_healing(battlefield: WarsBattlefield, unit: Unit) -> int:
    """Repairs from the best building in reach, plus what the unit regains by itself."""
    reach = battlefield.state.figures.repair_reach
    near = battlefield.friends_within(unit.side, unit.at, reach) if unit.at else []
    repairs = max((piece.profile.repairs for piece in near), default=0)
    return repairs + unit.can("regen") + unit.training.regen


def restore(
    context: WarsContext, pieces: Iterable[Unit], amount: Callable[[WarsBattlefield, Unit], int]
) -> None:
    """Heals the units among these. Visible ones share a report, and each secret one has its own."""
    battlefield, healed = WarsBattlefield(context.state), []
    for unit in pieces:
        hurt = not unit.building and unit.hp < unit.max_hp
        if (
            hurt
            and may_heal(battlefield, unit)
            and (gained := heal(context, unit, amount(battlefield, unit)))
        ):
            report = f"{unit.name} +{gained} to {unit.hp} hp"
            about = context.state.with_transport(unit)
            if context.audience(*about):
                context.say(f"Repaired: {report}.", *about, style="note")
            else:
                healed.append(report)
    if healed:
        context.announce(f"Repaired: {listed(healed)}.", "note")
