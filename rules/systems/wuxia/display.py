"""How a wuxia fight is shown: difficulties, declared paths, dice and Rivers."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import JsonValue

from rules.geometry.cells import Cell, cell_name
from rules.systems.wuxia.battlefield import IMPASSABLE, Battlefield, terrain_difficulty
from rules.systems.wuxia.piece import HEX_FEET, Warrior
from rules.systems.wuxia.privacy import health, hides_targets
from rules.systems.wuxia.rolling import report_of
from rules.systems.wuxia.routes import FREE_HEXES, LONGEST_PATH, hexes_for, within_reach
from rules.systems.wuxia.sets import spaced
from rules.systems.wuxia.skills import CRITICAL, chance_to_meet, modifiers, results
from rules.systems.wuxia.state import Constraining, Constraint, Moving, Report, Rolling, WuxiaState
from rules.view.model import Arrow, Mark, Overlay, Row, Token, Zone
from rules.words import listed

# The reach map leaves out what only a rarer roll than this would get to.
LONG_ODDS = 10
BADGE_DICE = 3
UNKNOWN = "?"


def token(piece: Warrior, plain: Token) -> Token:
    river = spaced(piece.river[:BADGE_DICE]) + "+" * (len(piece.river) > BADGE_DICE)
    return replace(plain, health=health(piece), badges=(f"≈{river}",) if river else ())


def overlay(known: WuxiaState) -> Overlay:
    marks, reports = list(_marks(known)), _reports(known)
    return Overlay(
        subline=_subline(known),
        zones=tuple(_zones(known)),
        arrows=tuple(_declared(known)),
        marks=tuple(marks),
        rows=(
            *(Row(r.piece, r.text, r.detail, dice=r.dice) for r in reports),
            *(_constraint_row(known, held) for held in known.constraints),
            *(
                Row(piece.name, "River", dice=tuple(piece.river))
                for piece in known.pieces.values()
                if piece.river and not piece.defeated
            ),
        ),
        facts=_facts(known, marks, reports),
    )


def _difficulty(known: WuxiaState, held: Constraint) -> int | None:
    return None if known.veiled and hides_targets(known, held.piece) else held.difficulty


def _constraint_row(known: WuxiaState, held: Constraint) -> Row:
    text = f"Difficulty {_difficulty(known, held) or UNKNOWN}"
    return Row(held.piece, text, held.how or listed(map(cell_name, held.cells)))


def turn_left(piece: Warrior) -> str:
    parts = {
        "action": piece.full_action,
        "move": piece.free_move,
        "constraint": piece.free_constraint,
    }
    return ", ".join(part for part, left in parts.items() if left) or "nothing"


def _subline(known: WuxiaState) -> str:
    if len(known.active) != 1 or known.outcome or known.phase == "ended":
        return ""
    to_come = (name for name in known.order if name not in known.done + known.active)
    following = next((name for name in to_come if not known.pieces[name].defeated), "a new round")
    return f"left: {turn_left(known.pieces[known.active[0]])} · next: {following}"


def _marks(known: WuxiaState) -> Iterator[Mark]:
    """On each hex, the terrain's number and the highest of each side's constraints."""
    for cell, ground in known.board.terrain.items():
        if ground.kind != IMPASSABLE and (difficulty := terrain_difficulty(ground)):
            yield Mark(
                cell, UNKNOWN if known.veiled else str(difficulty), legend="Terrain difficulty"
            )
    highest: dict[tuple[Cell, str], Mark] = {}
    for held in sorted(known.constraints, key=lambda held: _difficulty(known, held) or 0):
        side, text = known.pieces[held.piece].side, str(_difficulty(known, held) or UNKNOWN)
        for cell in held.cells:
            legend = f"{held.piece}'s constraint"
            highest[cell, side] = Mark(cell, text, side=side, legend=legend)
    yield from highest.values()


def _zones(known: WuxiaState) -> Iterator[Zone]:
    for held in known.constraints:
        yield Zone("threat", "", known.pieces[held.piece].side, frozenset(held.cells))
    if isinstance(deed := known.deed, Constraining):
        side = known.pieces[deed.piece].side
        yield Zone("outline", f"{deed.piece} is constraining", side, frozenset(deed.cells))


def _declared(known: WuxiaState) -> Iterator[Arrow]:
    if isinstance(move := known.deed, Moving):
        points = tuple(map(known.board.grid.centre, move.path))
        label = f"{HEX_FEET * (len(points) - 1)} ft declared"
        yield Arrow(known.pieces[move.piece].side, points, label, style="planned")


def _reports(known: WuxiaState) -> list[Report]:
    """The dice of the deed under way, or else of the last one."""
    finished = known.deed.rolls if known.deed else []
    fallen = [pending.roll for pending in known.pending if isinstance(pending, Rolling)]
    under_way = [*map(report_of, finished), *(report_of(r, "before the River") for r in fallen)]
    return [r for r in under_way if not (known.veiled and r.audience)] or known.reports


def _facts(known: WuxiaState, marks: list[Mark], reports: list[Report]) -> dict[str, JsonValue]:
    # In rising order, so that the highest number on a hex is the one that stays.
    rising = sorted(
        (mark for mark in marks if mark.text != UNKNOWN), key=lambda mark: int(mark.text)
    )
    move = known.deed
    return {
        "difficulty": {cell_name(mark.cell): int(mark.text) for mark in rising},
        "constraints": [
            {
                "piece": held.piece,
                "cells": [*map(cell_name, held.cells)],
                "difficulty": _difficulty(known, held),
                "how": held.how,
            }
            for held in known.constraints
        ],
        "declared": [*map(cell_name, move.path)] if isinstance(move, Moving) else [],
        "last": [r.model_dump(mode="json", exclude={"about", "audience"}) for r in reports],
    }


def movement(known: WuxiaState, piece: Warrior) -> list[Zone]:
    """With what is left of its turn, or with a whole turn when it is not acting."""
    acting = piece.name in known.active
    if piece.defeated or (acting and not piece.free_move):
        return []
    totals = results(piece, "athletics", modifiers(piece, "athletics"))
    lucky = max(t for t in totals if round(chance_to_meet(totals, t) * LONG_ODDS, 9) >= 1)
    result = max(0, lucky - CRITICAL * (acting and not piece.full_action))
    battlefield = Battlefield(known, piece)
    safe = within_reach(battlefield, FREE_HEXES, 0)
    risky = within_reach(battlefield, min(hexes_for(result), LONGEST_PATH), result) - safe
    return [
        Zone("safe", "No roll", cells=safe),
        Zone("risky", f"With a 1 in {LONG_ODDS} roll", cells=risky),
    ]
