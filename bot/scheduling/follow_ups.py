"""The rest of a `/do` or of a button's commands, when a question came up in the middle."""

from collections.abc import Sequence

from bot.store.records import FollowUp
from bot.table.encounter import Encounter
from renderers.narration import Line
from rules.actions.dispatch import allies_harmed, operation_for
from rules.actions.reactions import React, answerable
from rules.actions.turn import End
from rules.commands.command import Call
from rules.engine.execute import rehearse
from rules.refusals import Illegal, Refusal
from rules.state.seats import Seat
from rules.words import listed


def keep_follow_up(
    encounter: Encounter,
    seat: Seat,
    calls: Sequence[Call],
    actor: str | None = None,
    *,
    from_button: bool = False,
) -> None:
    """`actor` is the piece that the commands before these were for."""
    state, seating = encounter.state, encounter.seating
    piece = state.pieces.get(calls[0].options.get("piece") or actor or "")
    seating.follow_up = FollowUp(
        seat=seat.id,
        calls=list(calls),
        epoch=seating.epoch,
        turn=state.turn,
        secret=bool(piece and piece.secret),
        from_button=from_button,
        piece=actor,
    )


def actor_after(encounter: Encounter, call: Call, actor: str | None) -> str | None:
    """The piece whose turn a list is in the middle of, now that the call has been played."""
    return None if call.path == End.path else encounter.commanded or actor


def lost_actor(encounter: Encounter, actor: str | None, call: Call) -> str | None:
    """Why the call must not be played: it names no piece, and would fall to a different one."""
    state = encounter.state
    if actor is None or actor in state.active or "piece" in call.options:
        return None
    fallen = actor not in state.pieces or state.pieces[actor].defeated
    return f"{actor} can no longer act." if fallen else None


def drop_follow_up(encounter: Encounter, seat: str) -> None:
    if (rest := encounter.seating.follow_up) and rest.seat == seat:
        encounter.seating.follow_up = None


def play_follow_up(encounter: Encounter) -> list[Line]:
    """Plays it as far as the next open question. Returns a notice for the channel if it stops."""
    seating = encounter.seating
    while (rest := seating.follow_up) and not rest.failed and not seating.paused:
        seat, (call, *later) = encounter.seat(rest.seat), rest.calls
        moved_on = "The turn has moved on." if rest.turn != encounter.state.turn else None
        over = moved_on or lost_actor(encounter, rest.piece, call)
        if rest.epoch != seating.epoch or (over and not later and call.path == End.path):
            seating.follow_up = None
            break
        if problem := over or encounter.setback:
            return _stop(encounter, rest, problem)
        answers = call.path == React.path
        if encounter.state.waiting and not (answers and answerable(encounter.parse_context(seat))):
            break
        actor = rest.piece
        try:
            # An answer to a question that never came up is left out.
            if encounter.state.waiting or not answers:
                _play(encounter, seat, call, spare_allies=rest.from_button)
                actor = actor_after(encounter, call, actor)
        except Refusal as refusal:
            return _stop(encounter, rest, f"`{call}`: {refusal}")
        left = {"calls": later, "turn": encounter.state.turn, "piece": actor}
        seating.follow_up = rest.model_copy(update=left) if later else None
    return []


def _play(encounter: Encounter, seat: Seat, call: Call, *, spare_allies: bool) -> None:
    system, operation = encounter.system, operation_for(encounter.system, call)
    if spare_allies and (
        allies := allies_harmed(rehearse(system, encounter.known(seat), seat, operation))
    ):
        raise Illegal(f"It could harm {listed(allies)}.")
    encounter.apply(seat, operation, f"{call} (queued)")


def _stop(encounter: Encounter, rest: FollowUp, problem: str) -> list[Line]:
    """The reason stays out of the channel, since it could name what only the sender knows."""
    turn = encounter.state.turn
    encounter.seating.follow_up = rest.model_copy(update={"failed": problem, "turn": turn})
    name = encounter.seat(rest.seat).name
    text = f"The rest of {name}'s commands no longer works, and was not played. `/queue` says why."
    return [] if rest.secret else [Line(text=text, seats=(rest.seat,))]
