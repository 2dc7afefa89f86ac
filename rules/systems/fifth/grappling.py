"""Grappling, shoving, and letting go."""

from typing import Annotated

from rules.commands.parameters import MINE, Flag, PieceName
from rules.commands.places import Spot
from rules.engine.action import Action
from rules.refusals import Illegal
from rules.systems.fifth import weapons
from rules.systems.fifth.battlefield import FifthBattlefield, has_from
from rules.systems.fifth.commands import DeedAction
from rules.systems.fifth.conditions import CONCENTRATING
from rules.systems.fifth.repertoire import deed_use
from rules.systems.fifth.state import FifthContext, FifthPlanning, FifthState, Use
from rules.systems.fifth.statuses import end, stop_concentrating
from rules.tactics.battlefield import visible


class Grapple(DeedAction):
    """Grab a creature next to you, in place of one attack. It makes a save."""

    path = "5e grapple"

    target: Annotated[str, PieceName("Whom to grab", which="foe")]
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: FifthPlanning) -> Use:
        piece = context.actor(self.piece)
        held = has_from(context.known.pieces[self.target], "grappled", piece)
        context.require(not held, f"{piece.name} already holds {self.target}.")
        return self.checked(
            context, piece, deed_use(piece, weapons.grapple(piece)), [Spot(piece=self.target)]
        )


class Shove(DeedAction):
    """Push a creature 5 ft or knock it prone, in place of one attack. It makes a save."""

    path = "5e shove"

    target: Annotated[str, PieceName("Whom to shove", which="foe")]
    prone: Annotated[bool, Flag("Knock it down instead of pushing it")] = False
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: FifthPlanning) -> Use:
        piece = context.actor(self.piece)
        use = deed_use(piece, weapons.shove(piece, prone=self.prone))
        return self.checked(context, piece, use, [Spot(piece=self.target)])


class Release(Action[FifthState]):
    """Let go of whoever you grapple or, if nobody, stop concentrating. It is free, at any time."""

    path = "5e release"
    when = "always"

    piece: Annotated[str | None, MINE] = None

    def plan(self, context: FifthPlanning) -> None:
        piece = context.controlled(self.piece)
        held = visible(FifthBattlefield(context.known.state).grappled_by(piece))
        if not held and not piece.has(CONCENTRATING):
            raise Illegal(f"{piece.name} holds nobody, and is not concentrating.")

    def apply(self, context: FifthContext, plan: None) -> None:
        piece = context.actor
        victims = visible(FifthBattlefield(context.state).grappled_by(piece))
        for victim in victims:
            for held in victim.conditions:
                if held.source == piece.name and "grappled" in held.names:
                    end(context, victim, held)
        if not victims:
            stop_concentrating(context, piece)
