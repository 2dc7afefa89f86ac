"""Whom the game is waiting for."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.table.autoplay import answers, plays_turn
from bot.table.encounter import Encounter
from rules.state.position import Question
from rules.words import listed


class Wait(NamedTuple):
    """An open question, or some pieces' turn, that the game is waiting for.

    `seat` is None for the GM. `key` identifies the wait from one request to the next.
    """

    key: str
    seat: str | None
    pieces: tuple[str, ...]
    question: Question | None = None


def waits(encounter: Encounter) -> list[Wait]:
    """The open questions if there are any, and otherwise the turns under way.

    Exploring has no turns, and an alert is not a wait, since it has no piece and no deadline.
    Nobody waits for what the bot plays.
    """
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
            if not answers(encounter, q)
        ]
    return turn_waits(encounter)


def turn_waits(encounter: Encounter) -> list[Wait]:
    """One for each person whose turn is under way, even if a question is holding it up."""
    state = encounter.state
    by_owner: dict[str | None, list[str]] = {}
    for piece in (state.pieces[name] for name in state.active):
        if encounter.system.seats.is_awaited(piece) and not plays_turn(encounter, piece):
            by_owner.setdefault(piece.owner, []).append(piece.name)
    return [
        Wait(f"turn {state.turn} {owner}", owner, tuple(names)) for owner, names in by_owner.items()
    ]


def awaited_names(encounter: Encounter, wait: Wait) -> list[str]:
    """Who is being waited for, by names that everyone may see."""
    if wait.question:
        return list(wait.pieces)
    seats, pieces = encounter.system.seats, encounter.state.pieces
    return list(dict.fromkeys(seats.seat_name(pieces[name]) for name in wait.pieces))


def to_act(encounter: Encounter, turns: Iterable[Wait]) -> str:
    """Everyone whom these turns wait for, as a list in words."""
    return listed(dict.fromkeys(name for w in turns for name in awaited_names(encounter, w)))


def seats_to_ping(encounter: Encounter, *awaited: Wait) -> tuple[str, ...]:
    gms = encounter.seating.gms[:10]
    return tuple(dict.fromkeys(seat for w in awaited for seat in ([w.seat] if w.seat else gms)))
