"""Builds a `View` of what one viewer may know."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from rules.engine.system import AnySystem
from rules.geometry.cells import Cell, Point
from rules.state import zones
from rules.state.icons import icon_for
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.state.seats import Viewer
from rules.state.stats import stats
from rules.view.labels import labels
from rules.view.model import Arrow, Token, View, Waiting, Zone
from rules.view.short_names import short_names, spoken
from rules.view.turn_order import by_side, turn_order
from rules.visibility.fog import explored, in_view, is_foggy
from rules.visibility.known import AnyKnown
from rules.visibility.redaction import known_to
from rules.words import counted, listed


def view_of(system: AnySystem, state: AnyState, viewer: Viewer) -> View:
    return _view(system, known_to(system, state, viewer), viewer, _dim(state, viewer))


def _view(system: AnySystem, known: AnyKnown, viewer: Viewer, dim: frozenset[Cell]) -> View:
    state = known.state
    label, short = labels(state.pieces.values()), short_names(state.pieces.values())
    tokens = {
        name: _token(system, known, piece, label[name], short[name], viewer)
        for name, piece in state.pieces.items()
    }
    overlay, over = system.overlay(known), state.outcome or state.phase == "ended"
    return View(
        title=state.title,
        board=state.board.changed(fog=frozenset()) if state.board.fog else state.board,
        scale=system.scale(state),
        round=state.round,
        exploring=state.exploring,
        sides=tuple(system.seats.public_sides(state)),
        tokens=tuple(tokens.values()),
        active=tuple(state.active),
        order=() if over else tuple(turn_order(state)),
        by_side=by_side(state),
        done=frozenset(state.done),
        targets=tuple(trail.piece for trail in state.trails if trail.style == "target"),
        waiting=tuple(Waiting(question.piece, question.kind) for question in state.waiting),
        overlay=replace(
            overlay,
            headline=_headline(state, overlay.headline),
            zones=(*map(_zone, state.zones), *overlay.zones),
            arrows=(*_arrows(state, tokens), *overlay.arrows),
        ),
        ground=system.ground,
        fog=state.board.fog,
        dim=dim,
    )


def _dim(state: AnyState, viewer: Viewer) -> frozenset[Cell]:
    """The cells that the party cannot see now. For the GM, that includes the unexplored ones."""
    if not is_foggy(state) or state.phase == "setup":
        return frozenset()
    shown = frozenset(state.board.tiles.cells()) if viewer.all_seeing else explored(state)
    return shown - in_view(state)


def _token(
    system: AnySystem, known: AnyKnown, piece: Piece, label: str, short_name: str, viewer: Viewer
) -> Token:
    grid = known.board.grid
    plain = Token(
        name=piece.name,
        label=label,
        short_name=short_name,
        side=piece.side,
        at=grid.name(piece.at) if piece.at else None,
        centre=grid.centre(piece.at, piece.span) if piece.at else None,
        span=piece.span,
        cells=tuple(piece.tiles(known.board)),
        icon=piece.icon,
        art=piece.art,
        conditions=tuple(held.name for held in piece.conditions),
        defeated=piece.defeated,
        hidden=piece.secret,
        in_party=piece.in_party,
        owner=piece.owner,
        stats=stats(piece, sheet=system.seats.reads_sheet(piece, viewer)),
    )
    token = system.token(known, piece, plain)
    if token.icon:
        return token
    usual = "fighter" if piece.in_party else "swords"
    return replace(token, icon=icon_for(spoken(piece.name)) or usual)


def _zone(zone: zones.Zone) -> Zone:
    label = f"{spoken(zone.name)} · {counted(zone.rounds, 'round')}" if zone.rounds else zone.name
    return Zone("zone", zone.name, cells=zone.tiles, label=label, hidden=zone.hidden)


def _arrows(state: AnyState, tokens: Mapping[str, Token]) -> Iterable[Arrow]:
    grid = state.board.grid
    for trail in state.trails:
        if trail.style == "target":
            continue
        piece, centre = state.pieces[trail.piece], tokens[trail.piece].centre
        points = [grid.centre(cell, piece.span) for cell in trail.cells]
        if piece.at and centre and centre != (place := grid.centre(piece.at, piece.span)):
            # An army's place is its corner, but its arrow runs to its middle.
            points = [Point(x + centre.x - place.x, y + centre.y - place.y) for x, y in points]
        yield Arrow(piece.side, tuple(points), trail.label, piece.span, trail.style)


def _headline(state: AnyState, given: str) -> str:
    if state.phase == "setup":
        return f"{state.title} · setting up"
    if state.exploring:
        waiting = " · waiting for the GM" * (state.alert == "fight")
        return "The end" if state.phase == "ended" else f"Exploring{waiting}"
    if state.outcome or state.phase == "ended":
        return f"Round {state.round} · {state.outcome or 'the end'}"
    if state.waiting:
        asked = dict.fromkeys("GM" if q.for_gm else q.piece for q in state.waiting)
        return f"Round {state.round} · {listed(asked)} to answer"
    return given or f"Round {state.round} · {listed(state.active) or 'nobody'} to act"
