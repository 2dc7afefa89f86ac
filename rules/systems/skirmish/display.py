"""What the map and `/status` show of a battle."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import JsonValue

from rules.geometry.cells import Cell, Stand, cell_name
from rules.geometry.sight import disc, rings
from rules.state.icons import icon_for
from rules.systems.skirmish.battlefield import SkirmishBattlefield, camp_of, front_cells
from rules.systems.skirmish.morale import morale_of
from rules.systems.skirmish.phases import aims_of
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.routes import SkirmishPlanner
from rules.systems.skirmish.shapes import CELL_FEET, centre
from rules.systems.skirmish.snares import all_snares
from rules.systems.skirmish.state import SkirmishState
from rules.systems.skirmish.strikes import armour_of, strike_of
from rules.systems.skirmish.tactics import TACTICS, title
from rules.view.model import Health, Mark, Overlay, Row, Token, Zone
from rules.visibility.known import Known
from rules.words import counted


def token(army: Army, plain: Token) -> Token:
    formation = army.shape if army.formation == "shaped" else army.formation
    tactic = title(army.tactic) if army.tactic != "standard" else ""
    strength = f"{army.soldiers} of {army.full_strength} soldiers"
    return replace(
        plain,
        form="body",
        icon=plain.icon or icon_for(army.name) or _icon(army),
        centre=centre(army.cells) if army.cells else None,
        facing="all" if army.formation == "hedgehog" else army.facing,
        health=Health(army.soldiers, army.full_strength, strength, army.soldiers),
        caption=" · ".join(filter(None, [formation, tactic])),
    )


def _icon(army: Army) -> str:
    """From what anyone can see of it."""
    return "horse" if "mounted" in army.traits else "flag"


def overlay(state: SkirmishState) -> Overlay:
    battlefield = SkirmishBattlefield(state)
    snares = all_snares(state)
    first_armies = {army.side: army for army in reversed(state.pieces.values())}
    camps = {side: camp_of(state, army) for side, army in first_armies.items()}
    facts: dict[str, JsonValue] = {
        "cells": {a.name: [cell_name(cell) for cell in a.cells] for a in state.pieces.values()},
        "camps": {
            side: [cell_name(cell) for cell in sorted(camps[side])] for side in sorted(camps)
        },
        "spikes": [cell_name(snare.cell) for snare in snares if snare.kind == "spikes"],
        "traps": [cell_name(snare.cell) for snare in snares if snare.kind == "trap"],
        "targets": {
            army.name: [aim.target for aim in army.conduct.aims]
            for army in battlefield.armies
            if army.conduct.aims
        },
    }
    return Overlay(
        subline=_subline(state),
        zones=(
            *(Zone("tint", f"{side} camp", side, camps[side]) for side in sorted(camps)),
            *_threat(battlefield),
            *_command_ranges(battlefield),
        ),
        marks=tuple(
            Mark(s.cell, symbol=s.kind, side=s.side, legend="hidden " * s.hidden + s.kind)
            for s in snares
        ),
        rows=tuple(_rows(battlefield)),
        reorders=True,
        facts=facts,
    )


def _subline(state: SkirmishState) -> str:
    if len(state.active) != 1:
        return ""
    army = state.pieces[state.active[0]]
    can_order = army.commander and not (army.conduct.gave_order or army.conduct.acted)
    order = "an order to give" if can_order else ""
    actions = (
        "routing" if army.has("routing") else f"{counted(army.conduct.actions, 'action')} left"
    )
    begun = {*state.done, *state.active}
    later = next((n for n in state.order if n not in begun and state.pieces[n].takes_turns), None)
    then = f"then {later}" if later else "then the attacks land"
    return " · ".join(filter(None, [actions, order, then]))


def _threat(battlefield: SkirmishBattlefield) -> Iterator[Zone]:
    for army in battlefield.armies:
        if battlefield.on_guard(army):
            cells = frozenset(front_cells(battlefield.board, army))
            yield Zone("threat", f"{army.side} threat", army.side, cells)


def _command_ranges(battlefield: SkirmishBattlefield) -> Iterator[Zone]:
    """Circles for the acting commander, and for any whose side has a leaderless army."""
    leaderless = {army.side for army in battlefield.armies if not army.commander}
    for army in battlefield.armies:
        if army.commander and (army.side in leaderless or army.name in battlefield.state.active):
            circle = disc(centre(army.cells), army.commander.command_range / CELL_FEET)
            yield Zone("outline", f"{army.side} command", army.side, rings=rings(circle))


def _rows(battlefield: SkirmishBattlefield) -> Iterator[Row]:
    for army in battlefield.armies:
        for aim in aims_of(battlefield, army):
            strike = strike_of(battlefield, army, aim)
            notes = [counted(strike.actions, "action") if strike.actions else "out of reach"]
            notes += [strike.face] * (strike.face != "front") + ["braced"] * strike.braced
            what = "charge" if aim.charge else strike.maneuver or aim.weapon
            yield Row(army.name, title(what), ", ".join(notes), aim.target)
    for name, screen in battlefield.screens.items():
        yield Row(screen.name, "Screens", target=name)


def movement(known: Known[SkirmishState], army: Army) -> list[Zone]:
    """Where the army's top left can go."""
    if army.defeated or army.rooted or army.has("routing") or army.tactic == "retreat":
        return []
    planner = SkirmishPlanner(known, army)
    places: dict[bool, set[Cell]] = {False: set(), True: set()}
    for node, cost, danger in planner.within(army.reach_feet or army.pace):
        if cost and not planner.battlefield.in_the_way(army, Stand(node.at)):
            places[bool(danger)].add(node.at)
    risk = "provokes or meets spikes" if planner.snares else "provokes"
    return [
        Zone("safe", "its top left can go here", cells=frozenset(places[False])),
        Zone("risky", f"its top left here {risk}", cells=frozenset(places[True])),
    ]


def status(army: Army) -> list[str]:
    conduct = army.conduct
    lines = [
        f"{title(army.tactic)}: {TACTICS[army.tactic].help}",
        f"{armour_of(army).named('AC')}, morale check {morale_of(army).signed}",
        f"{counted(conduct.actions, 'action')} left this round",
    ]
    lines += [f"Attacks {aim.target} this round ({aim.weapon})" for aim in conduct.aims]
    lines += [f"Covering fire: +2 to get away in round {n}" for n in sorted(set(army.covered_in))]
    lines += [f"Furious charge: -2 to get away in round {n}" for n in sorted(set(army.shaken_in))]
    return lines
