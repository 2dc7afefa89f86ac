"""Trying commands ahead of their turn. It uses only what the sender knows, and rolls no dice."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.store.records import Planned
from rules.actions.dispatch import operation_for
from rules.commands.command import Call
from rules.commands.parameters import AnyParseContext
from rules.commands.parsing import NOT_BEGUN
from rules.engine.context import AnyContext
from rules.engine.execute import rehearse
from rules.engine.system import AnySystem
from rules.refusals import Ambiguous, Forbidden, Illegal, Refusal
from rules.state.pieces import Piece
from rules.state.seats import Seat
from rules.visibility.known import AnyKnown
from rules.words import listed


class Trial(NamedTuple):
    """How a command would go. It is not `certain` if a roll or a question comes before it."""

    provokes: tuple[str, ...]
    refusal: str | None
    certain: bool


def piece_to_plan_for(parsing: AnyParseContext, named: str | None) -> Piece:
    """The named piece, or else the sender's own. Refuses if that is not theirs, or not clear."""
    known, seat = parsing.known, parsing.seat
    if named:
        piece = known.pieces[parsing.piece(named)]
        if not parsing.controls(piece):
            raise Forbidden(f"{piece.name} is not yours to command.")
        return piece
    owned = [p for p in known.pieces.values() if p.owner == seat.id and not p.defeated]
    if not owned:
        raise Forbidden(
            "You have no piece here. Take one with `/join`; a GM names one with `piece:`."
        )
    if len(owned) > 1 and parsing.system.seats.turn_piece(owned[0]):
        raise Ambiguous(f"Say which piece, with `piece:` {listed((p.name for p in owned), 'or')}.")
    return next((piece for piece in owned if piece.name in known.state.active), owned[0])


def on_its_turn(system: AnySystem, known: AnyKnown, seat: Seat, piece: str) -> AnyKnown:
    """The known position as it would be if that piece's next turn had just begun."""
    if known.state.phase != "playing":
        raise Illegal(NOT_BEGUN)
    if known.state.exploring:
        raise Illegal("There are no turns to post ahead while exploring. You can act at once.")

    def skip_ahead(action: AnyContext) -> None:
        action.state.pending = []
        action.system.give_turn(action, action.state.pieces[piece])

    return rehearse(system, known, seat, skip_ahead).known


def try_out(
    system: AnySystem, known: AnyKnown, seat: Seat, calls: Sequence[Call]
) -> Iterator[Trial]:
    """One trial for each call, made on the position that the calls before it would leave."""
    certain = True
    for call in calls:
        try:
            action = rehearse(system, known, seat, operation_for(system, call))
        except Refusal as refusal:
            yield Trial((), str(refusal), certain)
            continue
        yield Trial(tuple(action.forecast.provokes or ()), None, certain)
        if action.rolled or action.state.pending:
            certain = False
        else:
            known = action.known


def problem_with(
    system: AnySystem, known: AnyKnown, seat: Seat, plan: Sequence[Planned]
) -> str | None:
    """Why a queued plan should not be played now: it is refused, or it provokes a new foe."""
    trials = try_out(system, known, seat, [planned.call for planned in plan])
    for planned, trial in zip(plan, trials, strict=True):
        if not trial.certain:
            break
        if trial.refusal:
            return f"`{planned.call}`: {trial.refusal}"
        if new := [foe for foe in trial.provokes if foe not in planned.provokes]:
            return f"`{planned.call}` would now provoke {listed(new)}."
    return None
