"""What a day brings: weather at its start, and income and repairs at its end."""

from collections.abc import Callable, Iterable

from rules.systems.wars.commanding import WarsPlay, with_transport
from rules.systems.wars.field import Field
from rules.systems.wars.harm import may_heal, mend
from rules.systems.wars.sheet import Unit
from rules.systems.wars.tables import WEATHER
from rules.words import listed


def start_round(play: WarsPlay) -> None:
    state = play.state
    for piece in state.pieces.values():
        piece.opportunities_taken = 0
    state.sky = "clear"
    if state.options.weather:
        face = play.roll(6)
        state.sky = next(name for name, weather in WEATHER.items() if face in weather.faces)
        play.announce(f"Weather, d6 ({face}): {state.sky}; {state.weather.help}.", "note")


def end_round(play: WarsPlay) -> None:
    state, paid = play.state, []
    for side in state.rivals:
        if income := state.income(side):
            state.set_funds(side, state.funds_of(side) + income)
            paid.append(f"{side} +{income} to {state.funds_of(side)}")
    if paid:
        play.announce(f"Income: {listed(paid)}.", "note")
    restore(play, state.pieces.values(), _overnight)


def _overnight(field: Field, unit: Unit) -> int:
    """The best building in reach, and whatever the unit regains by itself."""
    reach = field.state.figures.repair_reach
    near = field.friends_within(unit.side, unit.at, reach) if unit.at else []
    repairs = max((piece.profile.repairs for piece in near), default=0)
    return repairs + unit.can("regen") + unit.training.regen


def restore(play: WarsPlay, pieces: Iterable[Unit], amount: Callable[[Field, Unit], int]) -> None:
    """Heals the units among these, and reports them in one line, apart from the secret ones."""
    field, healed = Field(play.state), []
    for unit in pieces:
        hurt = not unit.building and unit.hp < unit.max_hp
        if hurt and may_heal(field, unit) and (gained := mend(unit, amount(field, unit))):
            report = f"{unit.name} +{gained} to {unit.hp} hp"
            about = with_transport(play, unit)
            if play.audience(*about):
                play.say(f"Repaired: {report}.", *about, style="note")
            else:
                healed.append(report)
    if healed:
        play.announce(f"Repaired: {listed(healed)}.", "note")
