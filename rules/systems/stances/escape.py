"""Leaving the fight, and coming back to it."""

import math
from dataclasses import replace
from typing import ClassVar

from rules.geometry.cells import Cell, Stand, cell_name
from rules.refusals import Illegal
from rules.systems.stances.action import StancesAction, Terms
from rules.systems.stances.battlefield import NEAR, StancesBattlefield
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.piece import Absence, Combatant
from rules.systems.stances.state import Intent, StancesContext
from rules.systems.stances.tables import CLOSE
from rules.systems.stances.trials import difficulty, skill_trial

ESCAPE_TN = 10
RETURN_SQUARES = 5


class Escape(StancesAction):
    """Leave the fight: with Athletics from close combat, or freely from Rearward (all AP)."""

    id = "escape"
    terms = Terms("Escape", 4, CLOSE, takes_all=True, last=True)
    command = "stances escape"
    priority = 99
    overt = False
    rounds_away: ClassVar[int] = 10

    def applies(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> bool:
        rearward = piece.at is not None and piece.stance == "rearward"
        behind = rearward and not battlefield.rearward_objection(piece)
        return behind == ("rearward" in self.terms.stances)

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        battlefield.require_footing(piece)
        return intent

    def trial(
        self, battlefield: StancesBattlefield, piece: Combatant, intent: Intent
    ) -> Trial | None:
        foes = battlefield.engaged_with(piece)
        if not foes or battlefield.state.effect("free to flee", piece):
            return None
        number = difficulty(ESCAPE_TN, (max(foe.level for foe in foes), "attribute"))
        trial = skill_trial(battlefield.state, piece, "athletics", "tries to escape", number)
        return replace(trial, needs=max(0, len(battlefield.foes_within(piece, 1)) - 1))

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        if self.trial(StancesBattlefield(context.state), piece, intent):
            super().perform(context, piece, intent)
        else:
            self._leave(context, piece)

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        self._leave(context, piece)

    def before_shooting(self, away: int) -> int:
        return math.ceil(away / 2)

    def _leave(self, context: StancesContext, hero: Combatant) -> None:
        state, away = context.state, max(1, self.rounds_away - hero.battle)
        shoots, fights = state.round + 1 + self.before_shooting(away), state.round + 1 + away
        hero.absence = Absence(left_from=hero.cell, shoots=shoots, fights=fights)
        hero.at = None
        state.trails = [trail for trail in state.trails if trail.piece != hero.name]
        sooner = f", or in round {shoots} to shoot" if shoots < fights else ""
        text = f"{hero.name} escapes, and may rejoin in round {fights}{sooner}."
        context.say(text, hero, style="result")


class RangedEscape(Escape):
    id = "ranged-escape"
    terms = Terms("Escape", 4, ("rearward",), takes_all=True, last=True)
    rounds_away = 5

    def before_shooting(self, away: int) -> int:
        return away


def ways_back(battlefield: StancesBattlefield, hero: Combatant, absence: Absence) -> list[Cell]:
    """Free squares near where the hero left, nearest first. An early return keeps clear of foes."""
    board, origin = battlefield.state.board, absence.left_from
    if not board.tiles.contains(origin):
        origin = Cell(0, 0)
    room = NEAR - 1 if battlefield.state.round < absence.fights else 0
    cells = [
        cell
        for cell in board.tiles.within(origin, RETURN_SQUARES)
        if not battlefield.occupied(cell) and not battlefield.bad_ground(hero, Stand(cell))
        if not board.walled_off(origin, cell)
        if not battlefield.foes_within(hero.model_copy(update={"at": cell}), room)
    ]
    return sorted(cells, key=lambda cell: math.dist(origin, cell))


def place_of_return(battlefield: KnownBattlefield, hero: Combatant, wanted: Cell | None) -> Cell:
    if hero.at or hero.felled or not hero.absence:
        raise Illegal(f"{hero.name} has not escaped, and so has nothing to rejoin.")
    absence = hero.absence
    battlefield.require(
        battlefield.state.round >= absence.shoots,
        f"{hero.name} can rejoin in round {absence.shoots}.",
    )
    cells = ways_back(battlefield, hero, absence)
    if not cells:
        raise Illegal(
            f"There is no room near {cell_name(absence.left_from)}. Ask the GM to make room."
        )
    if wanted and wanted not in cells:
        raise Illegal(
            f"{hero.name} returns to a free square within {RETURN_SQUARES} of "
            f"{cell_name(absence.left_from)}, and {NEAR} from every foe if returning early. "
            f"{cell_name(cells[0])} would do."
        )
    return wanted or cells[0]
