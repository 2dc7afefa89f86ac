"""Bringing pieces into an encounter, and taking them out."""

from collections.abc import Mapping
from typing import Any

from rules.engine.context import AnyContext
from rules.refusals import Full, Illegal
from rules.ruleset import AnyRuleset
from rules.scenario.conditions import pass_on_counting
from rules.scenario.naming import rename
from rules.scenario.placement import check_room, in_the_way, nearest_room
from rules.state.pieces import MOST_PIECES, MOST_SIDES, Piece
from rules.state.position import AnyState
from rules.state.stats import build, nested, stat_names, unknown_field
from rules.visibility.known import AnyKnown
from rules.words import check_visible, fold, look_alike

SHARED_FIELDS = ("side", "initiative", "hidden")
PARTY = "heroes"


def settable(system: AnyRuleset) -> tuple[str, ...]:
    piece_type: type[Piece] = system.piece_type
    return *stat_names(piece_type), *SHARED_FIELDS, "icon"


def make_piece(system: AnyRuleset, name: str, fields: Mapping[str, Any]) -> Piece:
    """A piece made from a command's or a file's fields. It is not yet on the board."""
    allowed = {fold(field): field for field in settable(system)}
    values = {}
    for key, value in nested(fields).items():
        if fold(key) not in allowed:
            raise unknown_field(system.piece_type, key, settable(system))
        values[allowed[fold(key)]] = value
    piece: Piece = build(system.piece_type, {"name": name, **values}, name)
    check_visible(piece.name)
    check_visible(piece.side)
    return piece


def check_name(known: AnyKnown, name: str) -> None:
    if any(look_alike(name, other) for other in known.pieces):
        raise Illegal(f"The name {name} is taken. Choose another.")


def add_pieces(context: AnyContext, *pieces: Piece) -> None:
    """Adds pieces for a GM or a scenario. Refuses a name or a place that is known to be taken."""
    for piece in pieces:
        known = context.known
        check_name(known, piece.name)
        piece.side = spelt_as_known(known, piece.side)
        check_room(context.system, known, piece)
        enter_piece(context, piece)
    # `added` may roll initiative, and nothing may be refused after a roll, so it comes last.
    for piece in pieces:
        context.system.added(context, piece)


def enter_piece(context: AnyContext, piece: Piece) -> None:
    """Puts a checked piece in the state. The caller then calls the system's `added`.

    A piece that the sender does not know of gives up its name or its place, since a refusal or a
    changed result would give it away.
    """
    state, system = context.state, context.system
    if len(state.pieces) >= MOST_PIECES:
        raise Full(f"An encounter holds {MOST_PIECES} pieces at most.")
    if namesake := next(
        (p for p in state.pieces.values() if fold(p.name) == fold(piece.name)), None
    ):
        rename(context, namesake)
    start_side(state, piece.side)
    state.pieces[piece.name] = piece
    fellows = system.seats.owned_together(state, piece)
    piece.owner = piece.owner or next((p.owner for p in fellows if p.owner), None)
    make_way(context, piece)


def make_way(context: AnyContext, piece: Piece) -> None:
    """Moves aside any secret piece that is where this one has been put, and tells its keeper."""
    state, system = context.state, context.system
    while piece.at and (other := in_the_way(system, state, piece, state.pieces.values())):
        try:
            other.at = nearest_room(system, state, other, other.stand.at)
        except Full:
            # A ship in a pond has nowhere to go, so it is found and the newcomer moves instead.
            context.reveal(other, f"{piece.name} runs into it")
            piece.at = nearest_room(system, state, piece, piece.at)
            continue
        state.trails = [trail for trail in state.trails if trail.piece != other.name]
        text = (
            f"{other.name} moves to {state.board.grid.name(other.at)}, out of {piece.name}'s way."
        )
        context.whisper(text, system.seats.audience(other))


def spelt_as_known(known: AnyKnown, side: str) -> str:
    return next((other for other in known.state.sides if look_alike(other, side)), side)


def start_side(state: AnyState, side: str) -> None:
    """Adds the side if it is new. An unseen side with the same name takes this spelling."""
    if side in state.sides:
        return
    check_visible(side)
    state.sides = [other for other in state.sides if fold(other) != fold(side)]
    if len(state.sides) >= MOST_SIDES:
        raise Full(f"An encounter has {MOST_SIDES} sides at most. Use one that it already has.")
    state.sides.append(side)
    for piece in state.pieces.values():
        piece.side = side if fold(piece.side) == fold(side) else piece.side


def remove_piece(context: AnyContext, piece: Piece) -> None:
    state = context.state
    pass_on_counting(state, piece)
    del state.pieces[piece.name]
    for names in (state.order, state.done, state.active, state.hidden_turns):
        if piece.name in names:
            names.remove(piece.name)
    state.trails = [trail for trail in state.trails if trail.piece != piece.name]
    drop_pending(state, piece)
    context.system.removed(context, piece)


def drop_pending(state: AnyState, piece: Piece) -> None:
    state.pending = [step for step in state.pending if piece.name not in (step.piece, step.other)]
