"""How a wuxia fight is shown: difficulties, declared paths, dice and Rivers."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import JsonValue

from rules.geometry.cells import Cell, cell_name
from rules.systems.wuxia.concealment import hides_targets
from rules.systems.wuxia.difficulty import terrain_difficulty
from rules.systems.wuxia.piece import HEALTH_WORDS, HEX_FEET, Warrior
from rules.systems.wuxia.rolls import report_of
from rules.systems.wuxia.routes import FREE_HEXES, LONGEST_PATH, WuxiaPlanner, hexes_for
from rules.systems.wuxia.sets import spaced
from rules.systems.wuxia.skills import chance_to_meet, modifiers, results
from rules.systems.wuxia.state import (
    CRITICAL,
    Constraining,
    Constraint,
    Moving,
    Report,
    Rolling,
    WuxiaState,
)
from rules.tactics.display import next_to_act
from rules.tactics.health import shown_health
from rules.view.model import Arrow, Mark, Overlay, Row, Token, Zone
from rules.visibility.known import Known
from rules.words import listed

# The reach map shows the hexes that at least 1 roll in this many would reach.
LONG_ODDS = 10
BADGE_DICE = 3
UNKNOWN = "?"


def token(piece: Warrior, plain: Token) -> Token:
    health = shown_health(piece, "health", HEALTH_WORDS)
    if not piece.river:
        return replace(plain, health=health)
    river = spaced(piece.river[:BADGE_DICE]) + "+" * (len(piece.river) > BADGE_DICE)
    return replace(plain, health=health, badges=(f"≈{river}",))


def overlay(state: WuxiaState) -> Overlay:
    marks, reports = list(_marks(state)), _reports(state)
    return Overlay(
        subline=_subline(state),
        zones=tuple(_zones(state)),
        arrows=tuple(_declared(state)),
        marks=tuple(marks),
        rows=(
            *(Row(r.piece, r.text, r.detail, dice=r.dice) for r in reports),
            *(_constraint_row(state, held) for held in state.constraints),
            *(
                Row(piece.name, "River", dice=tuple(piece.river))
                for piece in state.pieces.values()
                if piece.river and not piece.defeated
            ),
        ),
        reorders=True,
        facts=_facts(state, marks, reports),
    )


def _difficulty(state: WuxiaState, held: Constraint) -> int | None:
    return None if state.veiled and hides_targets(state, held.piece) else held.difficulty


def _constraint_row(state: WuxiaState, held: Constraint) -> Row:
    text = f"Difficulty {_difficulty(state, held) or UNKNOWN}"
    return Row(held.piece, text, held.how or listed(map(cell_name, held.cells)))


def turn_left(piece: Warrior) -> str:
    parts = {
        "action": piece.full_action,
        "move": piece.free_move,
        "constraint": piece.free_constraint,
    }
    return ", ".join(part for part, left in parts.items() if left) or "nothing"


def _subline(state: WuxiaState) -> str:
    if len(state.active) != 1 or state.outcome or state.phase == "ended":
        return ""
    following = next_to_act(state, this_round=True) or "a new round"
    # While another piece is asked a question, the headline names that piece.
    whose = f"{state.active[0]} has " * bool(state.waiting)
    return f"{whose}left: {turn_left(state.pieces[state.active[0]])} · next: {following}"


def _marks(state: WuxiaState) -> Iterator[Mark]:
    """On each hex, the terrain's number and the highest of each side's constraints."""
    terrain = state.board.terrain
    numbers = {ground: terrain_difficulty(ground) for ground in set(terrain.values())}
    texts = {ground: UNKNOWN if state.veiled else str(n) for ground, n in numbers.items() if n}
    for cell, ground in terrain.items():
        if text := texts.get(ground):
            yield Mark(cell, text, legend="Terrain difficulty")
    highest: dict[tuple[Cell, str], Mark] = {}
    for held in sorted(state.constraints, key=lambda held: _difficulty(state, held) or 0):
        side, text = state.pieces[held.piece].side, str(_difficulty(state, held) or UNKNOWN)
        for cell in held.cells:
            legend = f"{held.piece}'s constraint"
            highest[cell, side] = Mark(cell, text, side=side, legend=legend)
    yield from highest.values()


def _zones(state: WuxiaState) -> Iterator[Zone]:
    for held in state.constraints:
        yield Zone("threat", "", state.pieces[held.piece].side, frozenset(held.cells))
    if isinstance(action := state.action, Constraining):
        side = state.pieces[action.piece].side
        yield Zone("outline", f"{action.piece} is constraining", side, frozenset(action.cells))


def _declared(state: WuxiaState) -> Iterator[Arrow]:
    if isinstance(move := state.action, Moving):
        points = tuple(map(state.board.grid.centre, move.path))
        label = f"{HEX_FEET * (len(points) - 1)} ft declared"
        yield Arrow(state.pieces[move.piece].side, points, label, style="planned")


def _reports(state: WuxiaState) -> list[Report]:
    """The dice of the action under way, or else of the last one."""
    finished = state.action.rolls if state.action else []
    unfinished = [pending.roll for pending in state.pending if isinstance(pending, Rolling)]
    under_way = [*map(report_of, finished), *(report_of(r, "before the River") for r in unfinished)]
    return [r for r in under_way if not (state.veiled and r.audience)] or state.reports


def _facts(state: WuxiaState, marks: list[Mark], reports: list[Report]) -> dict[str, JsonValue]:
    # In rising order, so that the highest number on a hex is the one that stays.
    rising = sorted(
        (mark for mark in marks if mark.text != UNKNOWN), key=lambda mark: int(mark.text)
    )
    move = state.action
    return {
        "difficulty": {cell_name(mark.cell): int(mark.text) for mark in rising},
        "constraints": [
            {
                "piece": held.piece,
                "cells": [*map(cell_name, held.cells)],
                "difficulty": _difficulty(state, held),
                "how": held.how,
            }
            for held in state.constraints
        ],
        "declared": [*map(cell_name, move.path)] if isinstance(move, Moving) else [],
        "last": [r.model_dump(mode="json", exclude={"about", "audience"}) for r in reports],
    }


def movement(known: Known[WuxiaState], piece: Warrior) -> list[Zone]:
    """Where it can go with what is left of its turn, or with a whole turn if it is not acting."""
    acting = piece.name in known.state.active
    if not piece.takes_turns or (acting and not piece.free_move):
        return []
    totals = results(piece, "athletics", modifiers(piece, "athletics"))
    lucky = max(t for t in totals if round(chance_to_meet(totals, t) * LONG_ODDS, 9) >= 1)
    result = max(0, lucky - CRITICAL * (acting and not piece.full_action))
    planner = WuxiaPlanner(known, piece)
    safe = planner.within_reach(FREE_HEXES, 0)
    risky = planner.within_reach(min(hexes_for(result), LONGEST_PATH), result) - safe
    return [
        Zone("safe", "No roll", cells=safe),
        Zone("risky", f"With a 1 in {LONG_ODDS} roll", cells=risky),
    ]
