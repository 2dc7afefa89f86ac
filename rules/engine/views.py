"""Builds a `View` by listing what a viewer may know."""

from collections.abc import Iterable
from dataclasses import replace

from rules.engine.system import AnySystem
from rules.geometry.cells import Cell
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.state.seats import Viewer
from rules.state.stats import stats
from rules.view.labels import labels
from rules.view.model import Arrow, Token, View, Waiting
from rules.visibility.fog import explored, in_party, in_view, is_foggy
from rules.visibility.redaction import known_to
from rules.words import listed


def view_of(system: AnySystem, state: AnyState, viewer: Viewer) -> View:
    known = known_to(system, state, viewer)
    known = known.model_copy(update={"sides": _sides(system, known)})
    short = labels(known.pieces.values())
    overlay = system.overlay(known)
    return View(
        title=known.title,
        board=known.board.changed(fog=frozenset()) if known.board.fog else known.board,
        scale=system.scale(known.board),
        round=known.round,
        sides=tuple(known.sides),
        tokens=tuple(
            _token(system, known, p, short[p.name], viewer) for p in known.pieces.values()
        ),
        active=tuple(known.active),
        waiting=tuple(Waiting(question.piece, question.kind) for question in known.waiting),
        overlay=replace(
            overlay,
            headline=_headline(known, overlay.headline),
            arrows=(*_arrows(known), *overlay.arrows),
        ),
        ground=system.ground,
        fog=known.board.fog,
        dim=_dim(state, viewer),
    )


def reads_sheet(system: AnySystem, piece: Piece, viewer: Viewer) -> bool:
    """The GM's pieces keep their sheets private. Rivals' sheets are open."""
    return viewer.all_seeing or system.rivals or in_party(piece)


def _sides(system: AnySystem, known: AnyState) -> list[str]:
    """The players' first. A secret piece must not add a side, or shift the others' colours."""
    if system.rivals:
        return known.sides
    pieces = known.pieces.values()
    party = {piece.side for piece in pieces if in_party(piece) and not piece.secret}
    shown = {piece.side for piece in pieces if not piece.secret}
    present = {piece.side for piece in pieces}
    return sorted(present, key=lambda side: (side not in party, side not in shown, side))


def _dim(state: AnyState, viewer: Viewer) -> frozenset[Cell]:
    """Out of the party's sight now. The GM is shown the unexplored ground in the same way."""
    if not is_foggy(state) or state.phase == "setup":
        return frozenset()
    shown = frozenset(state.board.tiles.cells()) if viewer.all_seeing else explored(state)
    return shown - in_view(state)


def _token(system: AnySystem, known: AnyState, piece: Piece, label: str, viewer: Viewer) -> Token:
    grid = known.board.grid
    plain = Token(
        name=piece.name,
        label=label,
        side=piece.side,
        at=grid.name(piece.at) if piece.at else None,
        centre=grid.centre(piece.at, piece.span) if piece.at else None,
        span=piece.span,
        cells=tuple(system.cells(known, piece)),
        art=piece.art,
        conditions=tuple(held.name for held in piece.conditions),
        defeated=piece.defeated,
        hidden=piece.secret,
        owner=piece.owner,
        stats=stats(piece, sheet=reads_sheet(system, piece, viewer)),
    )
    return system.token(known, piece, plain)


def _arrows(known: AnyState) -> Iterable[Arrow]:
    for trail in known.trails:
        piece = known.pieces[trail.piece]
        points = tuple(known.board.grid.centre(cell, piece.span) for cell in trail.cells)
        yield Arrow(piece.side, points, trail.label, piece.span, trail.style)


def _headline(known: AnyState, given: str) -> str:
    if known.phase == "setup":
        return f"{known.title} · setting up"
    if known.outcome or known.phase == "ended":
        return f"Round {known.round} · {known.outcome or 'the end'}"
    if known.waiting:
        asked = dict.fromkeys("GM" if q.for_gm else q.piece for q in known.waiting)
        return f"Round {known.round} · {listed(asked)} to answer"
    return given or f"Round {known.round} · {listed(known.active) or 'nobody'} to act"
