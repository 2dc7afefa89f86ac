"""Taking what a viewer may not know out of a state."""

from collections.abc import Sequence
from typing import Any, Generic, Protocol, TypeVar

from rules.geometry.board import Board
from rules.geometry.doors import within_reach
from rules.geometry.regions import explored_part, pack_tiles
from rules.state.pieces import Piece
from rules.state.position import AnyState, Question
from rules.state.seats import Seat, Viewer
from rules.state.zones import Zone, cell_list
from rules.visibility.fog import in_the_fog, in_view, is_foggy
from rules.visibility.known import Known
from rules.visibility.seat_policy import SeatPolicy

S = TypeVar("S", bound=AnyState)


class Secrecy(Protocol):
    """The part of a rule system that decides what is secret."""

    @property
    def seats(self) -> SeatPolicy: ...

    def conceal(self, state: Any, viewer: Viewer) -> None: ...


def known_to_seat(system: Secrecy, state: S, seat: Seat) -> Known[S]:
    return known_to(system, state, system.seats.viewer(state, seat))


def known_to(system: Secrecy, state: S, viewer: Viewer) -> Known[S]:
    """The result shares parts with the state, so it is good only until the state changes."""
    seats = system.seats
    if viewer.all_seeing:
        return _Redacted(state, state.waiting, seats)
    prepared = _prepared_unseen(state, seats)
    pieces = {
        name: piece
        for name, piece in state.pieces.items()
        if not (piece.secret or name in prepared) or viewer.hears(seats.audience(piece))
    }
    pending = (s for s in state.pending if {s.piece, s.other or s.piece} <= pieces.keys())
    known = state.model_copy(
        update={
            "pieces": pieces,
            "board": _with_doors_in_reach(known_board(state), state, viewer),
            "zones": known_zones(state),
            "start_area": [],
            "order": [name for name in state.order if name in pieces],
            "done": [name for name in state.done if name in pieces],
            "active": [name for name in state.active if name in pieces],
            "hidden_turns": [name for name in state.hidden_turns if name in pieces],
            "pending": [step.redacted(pieces) for step in pending],
            "trails": [t for t in state.trails if t.piece in pieces and viewer.hears(t.audience)],
        }
    )
    known.sides = seats.public_sides(known)
    system.conceal(known, viewer)
    return _Redacted(known, state.waiting, seats)


def _prepared_unseen(state: AnyState, seats: SeatPolicy) -> set[str]:
    """The GM's pieces that are secret before the fight, when none is marked as fogged yet."""
    if state.phase != "setup":
        return set()
    if seats.prepares_unseen:
        return {name for name, piece in state.pieces.items() if not piece.in_party}
    visible = in_view(state) if is_foggy(state) else frozenset()
    return {name for name, piece in state.pieces.items() if in_the_fog(state, piece, visible)}


def known_board(state: AnyState) -> Board:
    """The board as players know it: secret doors are walls, and nothing is under the fog."""
    board = state.board
    if any(door.kind == "secret" for door in board.doors):
        walls = (w._replace(kind="wall") if w.kind == "secret" else w for w in board.walls)
        board = board.rearranged(walls=tuple(walls))
    if not is_foggy(state):
        return board
    seen = pack_tiles(board.tiles, in_view(state)) if state.phase == "setup" else state.explored
    return explored_part(board, seen)


def known_zones(state: AnyState) -> list[Zone]:
    """The zones as players know them: no traps, and no part that is under the fog."""
    fog = known_board(state).fog if state.zones else frozenset()
    known = []
    for zone in state.zones:
        if not zone.hidden and (seen := zone.tiles - fog):
            anchor = state.pieces.get(zone.anchor or "")
            cells = zone.cells if seen == zone.tiles else cell_list(seen)
            counted_on = anchor.name if anchor and not anchor.secret else None
            known.append(zone.model_copy(update={"cells": cells, "anchor": counted_on}))
    return known


def _with_doors_in_reach(known: Board, state: AnyState, viewer: Viewer) -> Board:
    """A piece that may act can find a door within its reach, even one just under the fog."""
    if not known.fog or viewer.seat is None:
        return known
    able = state.pieces if state.exploring else state.active
    own = [p for name in able if (p := state.pieces[name]).owner == viewer.seat and p.at]
    unseen = set(state.board.doors if own else ()) - set(known.doors)
    found = [
        door
        for door in sorted(unseen)
        if door.kind != "secret" and any(within_reach(state.board, p.stand, door) for p in own)
    ]
    return known.rearranged(walls=(*known.walls, *found)) if found else known


class _Redacted(Known[S], Generic[S]):
    def __init__(self, state: S, waiting: Sequence[Question], seats: SeatPolicy) -> None:
        self._state, self._waiting, self._seats = state, waiting, seats

    @property
    def state(self) -> S:
        return self._state

    @property
    def waiting(self) -> Sequence[Question]:
        return self._waiting

    def as_seen_by(self, piece: Piece, *also: str | None) -> Known[S]:
        audience = self._seats.audience
        unknown = {
            other.name
            for other in self._state.pieces.values()
            if other.secret and other.side != piece.side and other.name not in also
            if not (piece.secret and audience(other) == audience(piece))
        }
        zones = [zone for zone in self._state.zones if not zone.hidden]
        if not unknown and zones == self._state.zones:
            return self
        pieces = {name: p for name, p in self._state.pieces.items() if name not in unknown}
        state = self._state.model_copy(update={"pieces": pieces, "zones": zones})
        return _Redacted(state, self._waiting, self._seats)
