"""What to spend funds on. It goes by the game's own prices, so it suits any scenario's figures."""

import math
from collections import Counter
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from rules.geometry.cells import Cell
from rules.systems.wars.autoplay.ferries import is_stranded
from rules.systems.wars.autoplay.front import Front
from rules.systems.wars.autoplay.odds import rough_share, worth_of
from rules.systems.wars.autoplay.regions import gait_of
from rules.systems.wars.piece import Unit
from rules.systems.wars.purchases import bad_site, draft
from rules.systems.wars.tables import Ability

# What an ability multiplies a unit's strength by, beyond its attack, defense and hit points.
ABILITIES: dict[Ability, float] = {
    "blast": 1.2,
    "capture": 1.3,
    "defender": 1.1,
    "flanking": 1.1,
    "shield-other": 1.15,
    "sneak-attack": 1.4,
    "support": 1.1,
}
# The same for each square of range past the first.
RANGE = 0.17
# The power to which speed counts.
HASTE = 0.15
# Each unit of a kind that the side already has makes the next this much less wanted.
SAMENESS = 0.1
# The least share that a unit is taken to lose to one attack. The foe will buy an answer to a flyer.
LEAST_LOSS, FLYERS_LOSS = 0.08, 0.22
# What counts of a foe that a unit can get to only by transport, and of one that it never can.
FERRIED, OUT_OF_REACH = 0.3, 0.05
# An intruder counts as this many foes.
URGENT = 3
# A headquarters counts as so many foes for each round that has passed.
SIEGE = 0.4
# How many rounds' income a side will wait for, to buy something better.
SAVING = 2
# What is left of a unit's value for each round of waiting, and with a foe at the gates.
DELAY, URGENT_DELAY = 0.93, 0.8
# With fewer capturers than this, another is worth so many times as much.
FEW_CAPTURERS, CAPTURERS = 2, 1.2
# A building that pays must earn its price back by this round.
PAYBACK_ROUND = 12
# In squares: nothing but a tower is built with a foe this near.
SAFE = 5


class Order(NamedTuple):
    kind: str
    at: Cell
    feat: str | None = None


@cache
def _model(kind: str) -> Unit:
    return draft(kind, "model")


def unit_order(front: Front, maker: Unit, kinds: Collection[str]) -> Order | None:
    """The best of these kinds for its price. None if it is worth saving up for."""
    state, cost = front.state, front.figures.cost
    funds, income = state.funds_of(front.side), state.income(front.side)
    budget = funds + income * (1 if front.is_outmatched else SAVING)
    if all(cost[kind] > funds for kind in kinds):
        return None
    # A building makes one unit a round, so a side with funds to spare wants strength, not bargains.
    makers = sum(piece.can("create-unit") for piece in front.forces)
    spare = max(income, funds / 2) / makers
    owned, offers = Counter(piece.kind for piece in front.forces), []
    wants_capturers = sum(unit.can("capture") for unit in front.units) < FEW_CAPTURERS
    delay = URGENT_DELAY if front.is_outmatched else DELAY
    sites: dict[object, Cell | None] = {}
    for kind in (kind for kind in kinds if cost[kind] <= budget):
        unit = _model(kind).model_copy(update={"side": front.side})
        if (gait := gait_of(unit)) not in sites:
            sites[gait] = _site(front, maker, unit)
        if at := sites[gait]:
            value = _strength(front, unit, at) / max(1, cost[kind], spare)
            value *= CAPTURERS if wants_capturers and unit.can("capture") else 1
            value *= delay ** math.ceil(max(0, cost[kind] - funds) / max(1, income))
            offers.append((value / (1 + SAMENESS * owned[kind]), kind, at))
    if not offers:
        return None
    _, kind, at = max(offers)
    return Order(kind, at, feat_for(_model(kind))) if cost[kind] <= funds else None


def feat_for(unit: Unit) -> str:
    if unit.can("ranged") or unit.can("bomber"):
        return "reckless-attack"
    if unit.profile.speed <= 2:
        return "improved-speed"
    return "improved-defense" if unit.profile.hp > 10 else "improved-health"


def _site(front: Front, maker: Unit, unit: Unit) -> Cell | None:
    """The free square nearest to the foe."""
    foe = min(front.enemies, key=lambda p: front.apart(maker.square, p.square), default=maker)
    free = front.room_around(unit, maker.square)
    return min(free, key=lambda cell: (front.apart(cell, foe.square), cell), default=None)


def _strength(front: Front, unit: Unit, at: Cell) -> float:
    """How a new unit would do against the enemy as it is now, by the square law of attrition."""
    figures, region = front.figures, front.regions.around(unit, at)
    has_ferry = any(p.can("transport") and p.can("naval") for p in front.units)
    if unit.can("transport"):
        needed = unit.can("naval") and not has_ferry
        return sum(is_stranded(front, other) for other in front.units) / 2 if needed else 0
    cut_off = FERRIED if has_ferry and not unit.can("bulky") else OUT_OF_REACH
    # Infantry stands for the units that the foe has yet to buy.
    usual, furthest = _model("infantry"), front.range(unit)
    dealt, weights, taken = 0.0, 0.0, [rough_share(figures, usual, unit)]
    for foe in (foe for foe in front.enemies if not foe.building or foe.can("command")):
        # A flyer or an intruder will come to the unit.
        intrudes = front.intrudes(foe)
        met = foe.can("flying") or intrudes or region.reaches(foe.square, furthest)
        target = usual if foe.building else _model(foe.kind)
        weight = worth_of(figures, target) * (URGENT if intrudes and front.is_outmatched else 1)
        weight *= SIEGE * front.state.round if foe.building else 1
        dealt += weight * rough_share(figures, unit, target) * (1 if met else cut_off)
        weights += weight
    taken += (rough_share(figures, foe, unit) for foe in front.fighters)
    offense = dealt / weights if weights else rough_share(figures, unit, usual)
    least = FLYERS_LOSS if unit.can("flying") else LEAST_LOSS
    strength = math.sqrt(offense / max(least, sum(taken) / len(taken)))
    strength *= math.prod(ABILITIES.get(ability, 1) for ability in unit.profile.abilities)
    return strength * (1 + RANGE * (furthest - 1)) * math.pow(min(6, front.stride(unit)) / 5, HASTE)


def building_order(front: Front, builder: Unit) -> Order | None:
    """A tower against intruders, a base for funds that pile up, or whatever pays back soonest."""
    state, figures, here = front.state, front.figures, builder.square
    funds, cost = state.funds_of(front.side), figures.cost
    makers = sum(piece.can("create-unit") for piece in front.forces)
    if any(
        front.apart(here, foe.square) <= SAFE and not foe.can("flying") for foe in front.intruders
    ):
        kinds = ["sentry-tower"]
    elif any(front.apart(here, foe.square) <= SAFE for foe in front.fighters):
        kinds = []
    elif not makers or state.income(front.side) > 3 * makers * cost["infantry"]:
        kinds = ["base"]
    else:
        payback = {kind: cost[kind] / pays for kind, pays in figures.income.items() if pays}
        in_time = (k for k in payback if state.round + payback[k] <= PAYBACK_ROUND)
        kinds = sorted((k for k in in_time if _model(k).building), key=payback.__getitem__)
    for kind in (kind for kind in kinds if cost[kind] <= funds):
        building = draft(kind, front.side)
        plots = front.room_around(building, here)
        if plots := [cell for cell in plots if not bad_site(front.battlefield, building, cell)]:
            home = front.homes[0].square if front.homes else here
            return Order(kind, min(plots, key=lambda cell: (front.apart(cell, home), cell)))
    return None
