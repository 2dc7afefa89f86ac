"""Putting a zone on the board."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from rules.dice.notation import DiceText
from rules.geometry.board import Board
from rules.model import Model
from rules.refusals import Full, Illegal, Unreadable
from rules.ruleset import AnyRuleset
from rules.scenario.amounts import read_amount
from rules.scenario.conditions import describe, now_acting, read_condition, start_counting
from rules.state.pieces import Name
from rules.state.position import AnyState
from rules.state.stats import build
from rules.state.zones import MOST_ZONE_TILES, MOST_ZONES, Zone
from rules.words import counted, fold


class ZoneTable(Model):
    """A zone as it is typed, or written in a scenario."""

    name: Name
    cells: str
    difficult: bool = False
    damage: DiceText | None = None
    condition: str | None = None
    rounds: Annotated[int, Field(ge=1, le=999)] | None = None
    hidden: bool = False


def read_zone(system: AnyRuleset, board: Board, fields: Mapping[str, Any]) -> Zone:
    table = build(ZoneTable, fields, "The zone")
    if table.damage:
        read_amount(table.damage)
    condition = read_condition(system, table.condition) if table.condition else None
    values = table.model_dump() | {"cells": table.cells.upper(), "condition": condition}
    check_zone(board, zone := build(Zone, values, "The zone"))
    return zone


def check_zone(board: Board, zone: Zone) -> None:
    if board.grid_kind == "none":
        raise Illegal("A zone needs a map, and this encounter has none.")
    if (count := len(set(board.tiles.read_many(zone.cells)))) > MOST_ZONE_TILES:
        raise Unreadable(f"That is {count:,} cells, and a zone has {MOST_ZONE_TILES:,} at most.")


def place_zone(state: AnyState, zone: Zone) -> None:
    """It replaces a zone of the same name, but never a trap: a dungeon has many pits."""
    state.zones = [
        other
        for other in state.zones
        if other.hidden
        or zone.hidden
        or (fold(other.name), other.by_player) != (fold(zone.name), zone.by_player)
    ]
    if sum(other.hidden == zone.hidden for other in state.zones) >= MOST_ZONES:
        raise Full(f"A map takes {MOST_ZONES} zones and {MOST_ZONES} traps. Remove one first.")
    start_counting(state, zone, now_acting(state) if zone.rounds else None)
    state.zones.append(zone)


def effects(zone: Zone) -> list[str]:
    """What it does and how long it lasts, in words."""
    parts = ["difficult"] if zone.difficult else []
    parts += [f"{zone.damage} damage"] if zone.damage else []
    parts += [describe(zone.condition)] if zone.condition else []
    return parts + ([counted(zone.rounds, "round")] if zone.rounds else [])
