"""Going hidden, being found, and what rivals are not shown."""

from typing import Annotated

from rules.commands.parameters import MINE
from rules.engine.legacy import LegacyAction
from rules.refusals import Illegal
from rules.state.seats import Viewer
from rules.systems.wars.battlefield import RADAR_RANGE, Battlefield
from rules.systems.wars.commanding import WarsContext, specialist
from rules.systems.wars.piece import ACTIONS, Unit
from rules.systems.wars.state import March, WarsState


class Hide(LegacyAction[WarsState]):
    """Hide a stealth unit or a submarine from the other sides.

    A standard action. `/map private:true` still shows it to you.
    """

    path = "wars hide"

    piece: Annotated[str | None, MINE] = None

    def run(self, context: WarsContext) -> None:
        unit = specialist(context, self.piece, "hide", lambda p: not p.hidden)
        if unit.hidden:
            raise Illegal(f"{unit.name} is already hidden.")
        if radar := Battlefield(context.state).radar_over(unit):
            raise Illegal(
                f"{radar.name} would find {unit.name} at once. Move more than {RADAR_RANGE} "
                "squares from that radar first."
            )
        context.say(f"{unit.name} hides.")
        unit.hidden = True


def sweep(context: WarsContext, battlefield: Battlefield, unit: Unit) -> bool:
    """Reveals a hidden unit that is under a foe's radar, and says whether it did."""
    radar = battlefield.radar_over(unit) if unit.hidden and unit.at and not unit.building else None
    if radar:
        context.reveal(unit, f"{radar.name} picks it up")
    return radar is not None


def run_into(context: WarsContext, piece: Unit, lurker: Unit) -> None:
    context.reveal(piece)
    context.reveal(lurker, f"{piece.name} runs into it")


def conceal(known: WarsState, viewer: Viewer) -> None:
    pieces = {
        name: piece if piece.side in viewer.sides else _as_rivals_see(piece)
        for name, piece in known.pieces.items()
        if piece.aboard is None or piece.aboard in known.pieces
    }
    known.pieces = pieces
    known.active = [name for name in known.active if name in pieces]
    known.trails = [trail for trail in known.trails if trail.piece in pieces]
    known.pending = [
        _seen_part(pending, known) if isinstance(pending, March) else pending
        for pending in known.pending
    ]


def _as_rivals_see(piece: Unit) -> Unit:
    if not piece.acted_unseen:
        return piece
    actions = min(ACTIONS, piece.actions + 1)
    return piece.model_copy(update={"actions": actions, "acted": False, "acted_unseen": False})


def _seen_part(pending: March, known: WarsState) -> March:
    provoked = [name for name in pending.provoked if name in known.pieces]
    walked = pending.walked[pending.seen_from :]
    return pending.model_copy(update={"provoked": provoked, "walked": walked, "seen_from": 0})
