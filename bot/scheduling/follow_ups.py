"""The rest of a button's commands, when a question came up part of the way through them."""

from collections.abc import Sequence

from bot.store.records import FollowUp
from bot.table.encounter import Encounter
from renderers.narration import Line
from rules.actions.dispatch import allies_harmed, operation_for
from rules.commands.command import Call
from rules.engine.execute import rehearse
from rules.refusals import Illegal, Refusal
from rules.state.seats import Seat
from rules.words import listed


def keep_follow_up(encounter: Encounter, seat: Seat, piece: str, calls: Sequence[Call]) -> None:
    seating, turn = encounter.seating, encounter.state.turn
    seating.follow_up = FollowUp(
        piece=piece, calls=list(calls), epoch=seating.epoch, turn=turn, by_gm=seat.gm
    )


def play_follow_up(encounter: Encounter) -> list[Line]:
    """Plays it once no question is open. Returns a notice for the channel if it cannot be."""
    seating = encounter.seating
    while (rest := seating.follow_up) and not encounter.state.waiting and not seating.paused:
        state, (call, *later) = encounter.state, rest.calls
        seating.follow_up = rest.model_copy(update={"calls": later}) if later else None
        piece = state.pieces.get(rest.piece)
        if piece is None or (rest.epoch, rest.turn) != (seating.epoch, state.turn):
            seating.follow_up = None
            break
        seat = encounter.seat(piece.owner if piece.owner and not rest.by_gm else seating.gms[0])
        try:
            _play(encounter, seat, call)
        except Refusal:
            seating.follow_up = None
            # The reason could name what only its sender knows.
            text = f"{piece.name} can no longer go on to `{call.path}` as planned."
            return [] if piece.secret else [Line(text=text, seats=(seat.id,))]
    return []


def _play(encounter: Encounter, seat: Seat, call: Call) -> None:
    operation = operation_for(encounter.system, call)
    if allies := allies_harmed(rehearse(encounter.system, encounter.known(seat), seat, operation)):
        raise Illegal(f"It could harm {listed(allies)}.")
    if encounter.apply(seat, operation, f"{call} (queued)").setback:
        encounter.seating.follow_up = None
