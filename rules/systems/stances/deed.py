"""What every action can do. Its cost, stances and timing are data, in `tables/actions.toml`."""

from fractions import Fraction
from typing import ClassVar

from rules.refusals import Illegal
from rules.systems.stances.battlefield import Battlefield
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import Doing, Intent, StancesContext
from rules.systems.stances.tables import TERMS, Stance, Terms
from rules.systems.stances.trials import attempt


class Deed:
    """`vet` may refuse, and changes nothing. What comes after it may not refuse.

    Each method that is given a scene is given the piece in the stance that it will act in.
    """

    id: ClassVar[str]
    # Whether it gives away a secret piece that does it, or that it is done to.
    overt: ClassVar[bool] = True

    @property
    def terms(self) -> Terms:
        return TERMS[self.id]

    def stances(
        self, battlefield: Battlefield, piece: Combatant, intent: Intent
    ) -> tuple[Stance, ...]:
        return self.terms.stances

    def vet(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Intent:
        """Returns the intent, with whatever was left open filled in."""
        return intent

    def cost(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> int:
        return (piece.culture == "hobbit" and self.terms.hobbit_cost) or self.terms.cost

    def trial(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Trial | None:
        """The test that decides it, if there is one."""
        return None

    def chance(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Fraction:
        trial = self.trial(battlefield, piece, intent)
        return trial.chance() if trial else Fraction(1)

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        trial = self.trial(Battlefield(context.state), piece, intent)
        assert trial is not None, f"{self.id} has no test, so it must perform itself"
        attempt(context, piece, trial, intent)

    def rolled(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result, stage: str
    ) -> None:
        (self.succeed if result.success else self.fail)(context, piece, intent, result)

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        return

    def fail(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        return

    def proceed(self, context: StancesContext, piece: Combatant, pending: Doing) -> None:
        """Carries out a later stage that the deed put on the stack."""
        return


def foes_named(
    battlefield: Battlefield, piece: Combatant, intent: Intent, most: int = 1
) -> list[Combatant]:
    if len(intent.targets) > most:
        name = TERMS[intent.deed].name
        raise Illegal(f"{name} is against {most} at most, not {len(intent.targets)}.")
    for name in intent.targets:
        if not battlefield.state.standing((name,)):
            raise Illegal(f"{name} is out of the fight. Choose another target.")
        if name == piece.name:
            raise Illegal(f"{name} cannot be their own target. Choose a foe.")
    targets = battlefield.state.standing(intent.targets)
    for target in targets:
        battlefield.require(target.side != piece.side, f"{target.name} is an ally. Choose a foe.")
    return targets


def best_skill(piece: Combatant, intent: Intent, *skills: str) -> str:
    return intent.skill or max(skills, key=lambda skill: getattr(piece, skill))


def barred(battlefield: Battlefield, piece: Combatant) -> str | None:
    """Why an earlier action lets nothing follow it in this round."""
    if piece.spent.closed_by:
        return f"{piece.name} can do nothing more this round, after {piece.spent.closed_by}."
    if battlefield.state.effect("standing ground", piece) and (
        foes := battlefield.engaged_with(piece)
    ):
        return f"{piece.name} stands their ground, and does no more while {foes[0].name} is there."
    return None
