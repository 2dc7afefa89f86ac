"""What a zone does to a piece that walks into it."""

from collections.abc import Collection, Iterable

from rules.dice.notation import read_dice
from rules.engine.context import AnyContext
from rules.engine.planning import Forecast
from rules.geometry.cells import Cell, Stand
from rules.geometry.space import Space
from rules.scenario.amounts import damage_type
from rules.scenario.conditions import give_condition, has_room_for
from rules.scenario.zones import effects
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.state.zones import Zone
from rules.visibility.fog import in_the_fog, in_view, is_foggy
from rules.words import listed


def entered(state: AnyState, space: Space, here: Stand, there: Stand) -> list[Zone]:
    """The zones that a step goes into. A piece in the air is in none."""
    if not state.acting_zones or there.altitude:
        return []
    before: Collection[Cell] = () if here.altitude else space.tiles_under(here)
    after = space.tiles_under(there)
    inside = (zone for zone in state.zones if not zone.tiles.isdisjoint(after))
    # Traps come last, so that they change nothing that happens before they are sprung.
    return sorted((z for z in inside if z.tiles.isdisjoint(before)), key=lambda z: z.hidden)


def forecast_zones(forecast: Forecast, mover: Piece, zones: Iterable[Zone]) -> None:
    """Tells a preview of the zones that a move enters."""
    for zone in zones:
        what = listed(effects(zone.model_copy(update={"rounds": None})))
        forecast.notes.append(f"Enters {zone.name}{what and ': '}{what}.")
        if (zone.damage or zone.condition) and mover.name not in forecast.harmed:
            forecast.harmed.append(mover.name)


def enter(context: AnyContext, piece: Piece, zone: Zone) -> None:
    """Springs it if it is a trap, then deals its damage and gives its condition."""
    if zone.hidden:
        _spring(context, piece, zone)
    if zone.damage:
        dice = read_dice(zone.damage)
        total, shown = dice.roll(context)
        roll = f"{shown} = {total}" if dice.minimum != dice.maximum else ""
        context.say(f"{piece.name} is caught in {zone.name}.", piece, roll=roll)
        context.system.hurt(context, piece, max(0, total), damage_type(dice))
    if zone.condition and has_room_for(piece, zone.condition):
        words = give_condition(context, piece, zone.condition)
        context.say(f"{zone.name}: {words}", piece, style="result")
        context.system.changed(context, piece, "conditions")


def _spring(context: AnyContext, piece: Piece, trap: Zone) -> None:
    """It gives a hidden piece away. Out of the party's sight, only the GM learns of either."""
    state = context.state
    # A large piece can spring it with any of its cells.
    under = () if state.board.grid_kind == "gridless" else piece.tiles(state.board)
    where = state.board.grid.name(min(trap.tiles.intersection(under), default=piece.stand.at))
    if not (is_foggy(state) and in_the_fog(state, piece, in_view(state))):
        context.reveal(piece)
        trap.hidden, context.revealed = False, True
    context.say(f"{piece.name} springs a trap at {where}: {trap.name}.", piece, style="result")
