"""How a war looks: tokens, the overlay, where a unit can go, and its status."""

from dataclasses import replace

from pydantic import JsonValue

from rules.geometry.cells import Cell
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.budget import has_standard
from rules.systems.wars.piece import Unit
from rules.systems.wars.reach import range_words
from rules.systems.wars.routes import WarsPlanner
from rules.systems.wars.scores import attack_of, defense_of, signed, slowed, speed_of, wounded
from rules.systems.wars.state import WarsState
from rules.view.model import Health, Overlay, Row, Token, Zone
from rules.visibility.known import Known
from rules.words import counted, listed


def token(known: Known[WarsState], piece: Unit, plain: Token) -> Token:
    state = known.state
    derived = {
        "hidden": piece.hidden,
        "wounded": wounded(state, piece) and (not piece.building or state.armed(piece)),
        "slowed": slowed(state, piece),
        "defeated": piece.defeated,
    }
    conditions = [*plain.conditions, *(name for name, held in derived.items() if held)]
    cargo = state.cargo(piece) if piece.can("transport") else []
    badges = [f"+{len(cargo)}"] * bool(cargo) + [f"−{piece.fatigue}"] * bool(piece.fatigue)
    return replace(
        plain,
        form="building" if piece.building else "unit",
        icon=piece.icon or piece.kind,
        health=Health(piece.hp, piece.max_hp, f"{piece.hp}/{piece.max_hp} hp", piece.hp),
        conditions=tuple(dict.fromkeys(conditions)),
        badges=tuple(badges),
        caption=piece.kind,
        progress=1 - piece.hp / piece.max_hp if piece.besieged else None,
        spent=piece.side == state.side_to_act and not piece.building and not has_standard(piece),
        stats={**plain.stats, "max_hp": piece.max_hp, "aboard": piece.aboard},
    )


def overlay(known: Known[WarsState]) -> Overlay:
    state = known.state
    battlefield = WarsBattlefield(state)
    sides = list(dict.fromkeys([*state.sequence, *state.playing_sides]))
    zones = [
        Zone("outline", f"{side} territory", side, battlefield.territory(side)) for side in sides
    ]
    if state.blast:
        zones.append(Zone("blast", "blast", cells=frozenset(state.blast)))
    facts: dict[str, JsonValue] = {
        "funds": {side: state.funds_of(side) for side in sides},
        "side": None if state.outcome else state.side_to_act,
    }
    if state.options.weather:
        facts["weather"] = state.sky
    if state.options.officers:
        facts["charge"] = {side: state.charge.get(side, 0) for side in sides}
    return Overlay(
        headline=f"Round {state.round} · {state.side_to_act} to act",
        subline=_subline(state),
        zones=tuple(zones),
        rows=tuple(_row(state, side) for side in sides),
        facts=facts,
    )


def _subline(state: WarsState) -> str:
    if state.phase == "setup":
        return "Buy a starting army with /wars buy"
    if state.outcome or state.phase == "ended":
        return ""
    ready = sum(
        not unit.building and has_standard(unit) for unit in state.forces(state.side_to_act)
    )
    weather = [state.sky] if state.options.weather else []
    return " · ".join([f"{counted(ready, 'unit')} yet to act", *weather])


def _row(state: WarsState, side: str) -> Row:
    forces = state.forces(side)
    units = sum(not piece.building for piece in forces)
    details = [f"+{state.income(side)} a round", counted(units, "unit")]
    if state.options.officers:
        details.append(f"charge {state.charge.get(side, 0)}")
    if side in state.powers:
        details.append(state.powers[side])
    return Row(side, f"{state.funds_of(side):,} funds", " · ".join(details))


def movement(known: Known[WarsState], unit: Unit) -> list[Zone]:
    """Where one move can end, split by whether the way there provokes."""
    spent = unit.side == known.state.side_to_act and not unit.actions
    if unit.building or not unit.at or spent:
        return []
    planner, provokes = WarsPlanner(known, unit), dict[Cell, bool]()
    search = planner.search(planner.speed())
    for node, _, risk in search:
        is_new = node.at not in provokes and node.at != unit.at
        if is_new and planner.battlefield.can_stop(unit, search.stand(node)):
            provokes[node.at] = risk > 0 and len(search.steps_to(node)) > 1
    risky = frozenset(filter(provokes.get, provokes))
    return [
        Zone("safe", "one move", cells=frozenset(provokes) - risky),
        Zone("risky", "provokes", cells=risky),
    ]


def status(known: Known[WarsState], piece: Unit) -> list[str]:
    state = known.state
    if piece.aboard:
        return [f"Aboard {piece.aboard}"]
    battlefield, lines = WarsBattlefield(state), []
    if state.armed(piece):
        attack, reach = attack_of(battlefield, piece), state.figures.range_of(piece.kind)
        lines.append(f"Attack {signed(attack)}, range {range_words(*reach)}")
    lines.append(defense_of(battlefield, piece).named("Defense"))
    if not piece.building:
        lines.append(speed_of(battlefield, piece).named("Speed"))
        lines.append(f"Attacks of opportunity left this round: {state.opportunities_left(piece)}")
    if cargo := state.cargo(piece):
        lines.append(f"Carrying {listed(passenger.name for passenger in cargo)}")
    terrain = (
        f"On {battlefield.terrain_name(piece.square)}: {battlefield.terrain(piece.square).help}"
    )
    return [*lines, terrain]
