"""Whom the game is waiting for."""

from typing import NamedTuple

from bot.table.encounter import Encounter
from rules.state.position import Question


class Wait(NamedTuple):
    """A question, or a turn for some pieces. No `seat` means the GM. `key` is the same for as
    long as it is the same wait."""

    key: str
    seat: str | None
    pieces: tuple[str, ...]
    question: Question | None = None


def waits(encounter: Encounter) -> list[Wait]:
    """While a question is open, nobody's turn is running down."""
    state = encounter.state
    if state.phase != "playing":
        return []
    if state.waiting:
        return [
            Wait(
                f"question {q.number}",
                None if q.for_gm else state.pieces[q.piece].owner,
                (q.piece,),
                q,
            )
            for q in state.waiting
        ]
    by_owner: dict[str | None, list[str]] = {}
    for piece in map(state.pieces.__getitem__, state.active):
        if encounter.system.seats.is_awaited(piece):
            by_owner.setdefault(piece.owner, []).append(piece.name)
    return [
        Wait(f"turn {state.turn} {owner}", owner, tuple(names)) for owner, names in by_owner.items()
    ]


def acting_name(encounter: Encounter, wait: Wait) -> list[str]:
    """Who is being waited for, by names that everyone may see."""
    if wait.question:
        return list(wait.pieces)
    seats, pieces = encounter.system.seats, encounter.state.pieces
    return list(dict.fromkeys(seats.seat_name(pieces[name]) for name in wait.pieces))


def called(encounter: Encounter, wait: Wait) -> tuple[str, ...]:
    return (wait.seat,) if wait.seat else tuple(encounter.seating.gms[:10])
