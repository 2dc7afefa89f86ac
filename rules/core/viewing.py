"""Builds a `View` by listing what a viewer may know."""

from collections.abc import Iterable
from dataclasses import replace

from rules.core.fields import stats
from rules.core.knowledge import known_to
from rules.core.labels import labels
from rules.core.pieces import Piece
from rules.core.seats import Viewer
from rules.core.state import AnyState
from rules.core.system import AnySystem
from rules.core.view import Arrow, Token, View, Waiting
from rules.words import listed


def view_of(system: AnySystem, state: AnyState, viewer: Viewer) -> View:
    known = known_to(system, state, viewer)
    short = labels(known.pieces.values())
    overlay = system.overlay(known)
    present = {piece.side for piece in known.pieces.values()}
    # A side that only secret pieces belong to must not shift the colours of the others.
    shown = {piece.side for piece in known.pieces.values() if not piece.secret}
    sides = [side for side in known.sides if side in present or system.rivals]
    return View(
        title=known.title,
        board=known.board,
        scale=system.scale(known.board),
        round=known.round,
        sides=tuple(sorted(sides, key=lambda side: side not in shown and not system.rivals)),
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
    )


def reads_sheet(system: AnySystem, piece: Piece, viewer: Viewer) -> bool:
    """The GM's pieces keep their sheets private. Rivals' sheets are open."""
    return viewer.all_seeing or system.rivals or bool(piece.owner) or piece.claimable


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
        out=piece.out,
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
