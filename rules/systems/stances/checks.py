"""The refusals that several actions share. They rest only on what the sender knows."""

from rules.refusals import Illegal
from rules.systems.stances.battlefield import NEAR, REACH, StancesBattlefield
from rules.systems.stances.piece import Combatant
from rules.systems.stances.routes import StancesPlanner
from rules.systems.stances.state import Intent, StancesState
from rules.systems.stances.tables import Stance
from rules.visibility.known import Known
from rules.words import counted


class KnownBattlefield(StancesBattlefield):
    """The only battlefield that can refuse. It cannot be made from the true state."""

    def __init__(self, known: Known[StancesState], waived: bool = False) -> None:
        super().__init__(known.state)
        self.known, self.waived = known, waived
        self._planners: dict[str, StancesPlanner] = {}

    def planner(self, piece: Combatant) -> StancesPlanner:
        if piece.name not in self._planners:
            self._planners[piece.name] = StancesPlanner(self.known, piece)
        return self._planners[piece.name]

    def require(self, allowed: object, otherwise: str) -> None:
        """A rule that the GM can waive."""
        if not allowed and not self.waived:
            raise Illegal(otherwise)

    def foes_named(self, piece: Combatant, intent: Intent) -> list[Combatant]:
        """The intent's targets, which must all be foes who are still in the fight."""
        for name in intent.targets:
            if not self.state.standing((name,)):
                raise Illegal(f"{name} is out of the fight. Choose another target.")
            if name == piece.name:
                raise Illegal(f"{name} cannot be their own target. Choose a foe.")
        targets = self.state.standing(intent.targets)
        for target in targets:
            self.require(target.side != piece.side, f"{target.name} is an ally. Choose a foe.")
        return targets

    def require_reach(
        self, piece: Combatant, target: Combatant, stances: tuple[Stance, ...]
    ) -> None:
        """`stances` are those that the action allows."""
        gap, reach = self.distance(piece, target), self.reach_against(piece, target)
        how = f"in {piece.stance.title()}" if piece.hero else "against that stance"
        otherwise = ""
        if piece.hero and gap <= NEAR and not piece.spent.stance:
            looser = next((stance for stance in stances if gap <= REACH[stance]), None)
            otherwise = (
                f", or take `stance {looser}`"
                if looser
                else ", or `attack style:defensive` from the Defensive stance"
            )
        self.require(
            gap <= reach,
            f"{target.name} is {counted(gap, 'square')} away, and {piece.name} reaches {reach} "
            f"{how}. Move closer{otherwise}.",
        )
        self.require(
            not self.board.walled_off(piece.cell, target.cell),
            f"A wall is between {piece.name} and {target.name}. Move around it.",
        )

    def require_sight(self, piece: Combatant, target: Combatant) -> None:
        self.require(
            self.clear_line(piece.cell, target.cell),
            f"{piece.name} has no clear line to {target.name}. Move, or choose another target.",
        )

    def require_footing(self, piece: Combatant) -> None:
        self.require(not piece.has("prone"), f"{piece.name} is down, and must `rise` first.")

    def require_challenge_kept(self, piece: Combatant, intent: Intent) -> None:
        if challenge := self.state.effect("challenging", piece):
            self.require(
                challenge.other in intent.targets,
                f"{piece.name} has challenged {challenge.other}, and fights no other foe until "
                "one of them falls.",
            )


def check_target_count(name: str, intent: Intent, most: int) -> None:
    if len(intent.targets) > most:
        raise Illegal(f"{name} is against {most} at most, not {len(intent.targets)}.")
