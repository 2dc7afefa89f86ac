"""How a war looks: tokens, the overlay, where a unit can go, and its status."""

from dataclasses import replace

from pydantic import JsonValue

from rules.systems.wars.battlefield import Battlefield
from rules.systems.wars.commanding import fresh
from rules.systems.wars.piece import Unit
from rules.systems.wars.reach import armed, opportunities_left, range_words
from rules.systems.wars.routes import Planner
from rules.systems.wars.scores import attack_of, defense_of, signed, slowed, speed_of, wounded
from rules.systems.wars.state import WarsState
from rules.view.model import Health, Overlay, Row, Token, Zone
from rules.words import counted, listed


def token(known: WarsState, piece: Unit, plain: Token) -> Token:
    derived = {
        "hidden": piece.hidden,
        "wounded": wounded(known, piece) and (not piece.building or armed(known, piece)),
        "slowed": slowed(known, piece),
        "defeated": piece.defeated,
    }
    conditions = [*plain.conditions, *(name for name, held in derived.items() if held)]
    cargo = known.cargo(piece) if piece.can("transport") else []
    badges = [f"+{len(cargo)}"] * bool(cargo) + [f"−{piece.fatigue}"] * bool(piece.fatigue)
    return replace(
        plain,
        form="building" if piece.building else "unit",
        icon=piece.kind,
        health=Health(piece.hp, piece.max_hp, f"{piece.hp}/{piece.max_hp} hp", piece.hp),
        conditions=tuple(dict.fromkeys(conditions)),
        badges=tuple(badges),
        progress=1 - piece.hp / piece.max_hp if piece.besieged else None,
        spent=piece.side == known.side_to_act and not piece.building and not fresh(piece),
        stats={**plain.stats, "max_hp": piece.max_hp, "aboard": piece.aboard},
    )


def overlay(known: WarsState) -> Overlay:
    battlefield = Battlefield(known)
    sides = list(dict.fromkeys([*known.sequence, *known.rivals]))
    zones = [
        Zone("outline", f"{side} territory", side, battlefield.territory(side)) for side in sides
    ]
    if known.blast:
        zones.append(Zone("blast", "blast", cells=frozenset(known.blast)))
    facts: dict[str, JsonValue] = {
        "funds": {side: known.funds_of(side) for side in sides},
        "side": None if known.outcome else known.side_to_act,
    }
    if known.options.weather:
        facts["weather"] = known.sky
    if known.options.officers:
        facts["charge"] = {side: known.charge.get(side, 0) for side in sides}
    return Overlay(
        headline=f"Round {known.round} · {known.side_to_act} to act",
        subline=_subline(known),
        zones=tuple(zones),
        rows=tuple(_row(known, side) for side in sides),
        facts=facts,
    )


def _subline(known: WarsState) -> str:
    if known.phase == "setup":
        return "Buy a starting army with /wars buy"
    if known.outcome or known.phase == "ended":
        return ""
    ready = sum(not unit.building and fresh(unit) for unit in known.forces(known.side_to_act))
    weather = [known.sky] if known.options.weather else []
    return " · ".join([f"{counted(ready, 'unit')} yet to act", *weather])


def _row(known: WarsState, side: str) -> Row:
    forces = known.forces(side)
    units = sum(not piece.building for piece in forces)
    details = [f"+{known.income(side)} a round", counted(units, "unit")]
    if known.options.officers:
        details.append(f"charge {known.charge.get(side, 0)}")
    if side in known.powers:
        details.append(known.powers[side])
    return Row(side, f"{known.funds_of(side):,} funds", " · ".join(details))


def movement(known: WarsState, unit: Unit) -> list[Zone]:
    """One move's reach."""
    spent = unit.side == known.side_to_act and not unit.actions
    if unit.building or not unit.at or spent:
        return []
    planner = Planner(Battlefield(known, unit.side), unit)
    routes = planner.reachable(planner.speed)
    risky = frozenset(cell for cell, route in routes.items() if planner.provoked(route))
    return [
        Zone("safe", "one move", cells=frozenset(routes) - risky),
        Zone("risky", "provokes", cells=risky),
    ]


def status(known: WarsState, piece: Unit) -> list[str]:
    if piece.aboard:
        return [f"Aboard {piece.aboard}"]
    battlefield, lines = Battlefield(known), []
    if armed(known, piece):
        attack, reach = attack_of(battlefield, piece), known.figures.range_of(piece.kind)
        lines.append(f"Attack {signed(attack)}, range {range_words(*reach)}")
    lines.append(defense_of(battlefield, piece).named("Defense"))
    if not piece.building:
        lines.append(speed_of(battlefield, piece).named("Speed"))
        lines.append(f"Attacks of opportunity left this round: {opportunities_left(known, piece)}")
    if cargo := known.cargo(piece):
        lines.append(f"Carrying {listed(passenger.name for passenger in cargo)}")
    terrain = (
        f"On {battlefield.terrain_name(piece.square)}: {battlefield.terrain(piece.square).help}"
    )
    return [*lines, terrain]
