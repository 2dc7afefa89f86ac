"""Carrying units over ground that they cannot cross."""

from rules.geometry.cells import Cell
from rules.systems.wars.autoplay.front import Front
from rules.systems.wars.piece import Unit
from rules.systems.wars.transport import portable

# In squares: a loaded transport waits for a passenger this near, and a land one unloads this
# near to a goal.
BOARDING, ARRIVED = 3, 6
# It waits in all rounds but one of so many, in case the passenger cannot get to it.
PATIENCE = 2


def is_stranded(front: Front, unit: Unit) -> bool:
    """Whether it needs a transport to get to any foe, or to anything that it could capture."""
    if not portable(unit) or not front.enemies:
        return False
    return not front.goals(unit, front.regions.around(unit, unit.square))


def transports_for(front: Front, unit: Unit) -> list[Unit]:
    """The side's ships with room for it, nearest first. A land transport would be stranded too."""
    ships = (p for p in front.units if p.can("transport") and p.can("naval"))
    free = [ship for ship in ships if len(front.state.cargo(ship)) < ship.profile.holds]
    return front.nearest(unit.square, free)


def course(front: Front, transport: Unit) -> list[Unit]:
    """What the transport heads for. With nothing, it stays."""
    cargo, here = front.state.cargo(transport), transport.square
    waiting = front.nearest(here, [unit for unit in front.units if is_stranded(front, unit)])
    if not cargo:
        return waiting if transport.can("naval") else []
    has_room = len(cargo) < transport.profile.holds and front.state.round % PATIENCE
    if has_room and waiting and front.apart(here, waiting[0].square) <= BOARDING:
        return []
    if transport.can("naval") and landing(front, cargo[0], transport):
        return []
    takes = any(passenger.can("capture") for passenger in cargo)
    buildings = front.prizes if takes else [piece for piece in front.enemies if piece.building]
    ashore = [p for p in front.enemies if p.on_land]
    return front.nearest(here, buildings or ashore)[:1]


def landing(front: Front, passenger: Unit, transport: Unit) -> Cell | None:
    """The square nearest to something for the passenger to do, if this is the place to land."""
    squares = [
        (front.apart(cell, goal.square), cell)
        for cell in front.room_around(passenger, transport.square)
        for goal in front.goals(passenger, front.regions.around(passenger, cell))
        if goal.building or goal.on_land
    ]
    if not squares:
        return None
    apart, cell = min(squares)
    rides_on = not transport.can("naval") and transport.moved and apart > ARRIVED
    return None if rides_on else cell
