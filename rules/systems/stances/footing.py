"""Getting up after a fall."""

from rules.refusals import Illegal
from rules.systems.stances.action import StancesAction, Terms
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import Intent, StancesContext


class Rise(StancesAction):
    """Get up, in a round after the one in which you fell (1 AP)."""

    id = "rise"
    terms = Terms("Rise", 1, minor=True, for_adversaries=True)
    command = "stances rise"
    priority = 0
    overt = False

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        if not piece.has("prone"):
            raise Illegal(f"{piece.name} is already standing.")
        battlefield.require(
            not battlefield.state.effect("just fallen", piece),
            f"{piece.name} fell in this round, and can rise in the next.",
        )
        return intent

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        piece.lose("prone")
        context.say(f"{piece.name} rises.", piece)
