"""How many action points a round brings."""

from bisect import bisect_right

from rules.dice.modifiers import Modifiers
from rules.systems.stances.piece import ADVERSARY_AP, Combatant, Spent
from rules.systems.stances.state import StancesState
from rules.systems.stances.tables import BURDEN

LEAST_AP = 4
MOST_CARRIED = 3
# Endurance for 0 to 3 more AP in one round.
STRAIN = (0, 1, 3, 6)


def allowance(state: StancesState, piece: Combatant) -> Modifiers:
    if piece.fixed_ap is not None:
        points = Modifiers().plus(piece.fixed_ap, "set by the GM")
    elif piece.hero:
        points = _earned(piece).plus(-_burden(state, piece), "encumbrance")
        points = points.plus(max(0, LEAST_AP - points.total), f"to make {LEAST_AP}")
    else:
        points = Modifiers().plus(ADVERSARY_AP, "to move")
    return points + Modifiers(tuple(piece.bonuses("ap")))


def _earned(hero: Combatant) -> Modifiers:
    if hero.stealthy:
        nerve, craft = (2 * hero.wisdom, "wisdom"), (hero.stealth, "stealth")
    else:
        nerve, craft = (2 * hero.valour, "valour"), (hero.battle, "battle")
    return Modifiers().plus(*nerve).plus(hero.athletics, "athletics").plus(*craft)


def _burden(state: StancesState, hero: Combatant) -> int:
    load = hero.encumbrance + (hero.baggage if state.options.running_fight else 0)
    column = bisect_right(BURDEN.encumbrance, load) - 1
    return BURDEN.lost[bisect_right(BURDEN.body, hero.body) - 1][column] if column >= 0 else 0


def renew(state: StancesState, piece: Combatant) -> None:
    piece.ap = max(0, allowance(state, piece).total - piece.borrowed)
    piece.borrowed = 0
    piece.spent = Spent()


def set_stealth(state: StancesState, hero: Combatant, *, stealthy: bool) -> None:
    """Reprices the round: in stealth, Wisdom and Stealth stand in for Valour and Battle."""
    if stealthy != hero.stealthy:
        before = allowance(state, hero).total
        hero.stealthy = stealthy
        hero.ap = max(0, hero.ap + allowance(state, hero).total - before)


def carried_over(state: StancesState, hero: Combatant) -> int:
    """What a hero can put toward a split action."""
    return min(hero.ap, allowance(state, hero).total // 2, MOST_CARRIED)
