"""Hiding, being found by radar, and what other sides are not shown."""

from typing import Annotated

from rules.commands.parameters import MINE
from rules.engine.action import Action
from rules.refusals import Illegal
from rules.state.seats import Viewer
from rules.systems.wars.actors import choose_specialist
from rules.systems.wars.battlefield import RADAR_RANGE, WarsBattlefield
from rules.systems.wars.budget import spend_standard
from rules.systems.wars.piece import ACTIONS, Unit
from rules.systems.wars.state import WarsContext, WarsPlanContext, WarsState


class Hide(Action[WarsState]):
    """Hide a stealth unit or a submarine from the other sides.

    A standard action. `/map private:true` still shows it to you.
    """

    path = "wars hide"

    piece: Annotated[str | None, MINE] = None

    def plan(self, context: WarsPlanContext) -> None:
        unit = choose_specialist(context, self.piece, "hide", lambda p: not p.hidden)
        if unit.hidden:
            raise Illegal(f"{unit.name} is already hidden.")
        if radar := WarsBattlefield(context.known.state).radar_over(unit):
            raise Illegal(
                f"{radar.name} would find {unit.name} at once. Move more than {RADAR_RANGE} "
                "squares from that radar first."
            )

    def apply(self, context: WarsContext, plan: None) -> None:
        unit = context.actor
        spend_standard(unit)
        context.say(f"{unit.name} hides.")
        unit.hidden = True


def check_radar(context: WarsContext, battlefield: WarsBattlefield, unit: Unit) -> None:
    """Reveals a hidden unit that is in range of a foe's radar."""
    if unit.hidden and unit.at and not unit.building and (radar := battlefield.radar_over(unit)):
        context.reveal(unit, f"{radar.name} picks it up")


def conceal(state: WarsState, viewer: Viewer) -> None:
    """Takes out the passengers of unseen transports, and any sign of an unseen action."""
    pieces = {
        name: piece if piece.side in viewer.sides else _as_foes_see(piece)
        for name, piece in state.pieces.items()
        if piece.aboard is None or piece.aboard in state.pieces
    }
    state.pieces = pieces
    state.active = [name for name in state.active if name in pieces]
    state.trails = [trail for trail in state.trails if trail.piece in pieces]


def _as_foes_see(piece: Unit) -> Unit:
    if not piece.acted_unseen:
        return piece
    actions = min(ACTIONS, piece.actions + 1)
    return piece.model_copy(update={"actions": actions, "acted": False, "acted_unseen": False})
