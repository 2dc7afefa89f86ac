"""How a d20 fight is shown: tokens, threat, advantage, and where a piece can go."""

from collections.abc import Iterator
from dataclasses import replace

from rules.geometry.cells import Cell
from rules.geometry.sight import disc, rings
from rules.systems.d20.areas import Area
from rules.systems.d20.battlefield import Advantage, Battlefield
from rules.systems.d20.harm import health
from rules.systems.d20.open_routes import OpenRoutes
from rules.systems.d20.piece import CELL_FEET, Fighter
from rules.systems.d20.routes import can_stop, field_for_moving, speed_of
from rules.systems.d20.space import Open, Stand, Tiled, stand_of
from rules.systems.d20.state import LEVELS, D20State, Pace
from rules.systems.d20.tiled_routes import TiledRoutes
from rules.view.model import Link, Overlay, Row, Token, Zone
from rules.words import counted


def token(known: D20State, piece: Fighter, plain: Token) -> Token:
    derived = ["injured"] * bool(piece.injuries) + ["flat-footed"] * Battlefield(known).flat_footed(
        piece
    )
    return replace(
        plain,
        health=health(known, piece),
        conditions=tuple(dict.fromkeys([*plain.conditions, *derived])),
        badges=(f"↑{piece.altitude / CELL_FEET:g}",) if piece.altitude else (),
    )


def overlay(known: D20State) -> Overlay:
    battlefield = Battlefield(known)
    held = battlefield.advantages()
    links = [Link(a.holder, a.target, LEVELS.index(a.level) + 1) for a in held]
    rows = [
        Row(a.holder, a.level.capitalize(), _sources(a), a.target, link.strength)
        for a, link in zip(held, links, strict=True)
    ]
    return Overlay(
        subline=_subline(known),
        zones=(*_threat(battlefield), *_blast(battlefield)),
        links=(*(Link(*pair) for pair in known.engagements), *links),
        rows=tuple(rows),
        facts={
            "advantage": [{**a._asdict(), "sources": list(a.sources)} for a in held],
            "engagements": [list(pair) for pair in known.engagements],
        },
    )


def _sources(held: Advantage) -> str:
    return " + ".join(held.sources).replace("-", " ")


def _subline(known: D20State) -> str:
    if not known.active or known.outcome or known.phase == "ended":
        return ""
    parts = []
    if len(known.active) == 1:
        parts.append(f"{counted(known.pieces[known.active[0]].actions, 'action')} left")
    waiting = sorted(known.order, key=lambda name: name in known.done)
    after = (n for n in waiting if n not in known.active and not known.pieces[n].defeated)
    if following := next(after, None):
        parts.append(f"next: {following}")
    return " · ".join(parts)


def _threat(battlefield: Battlefield) -> Iterator[Zone]:
    """Hatched where it is a danger to whoever acts now, and outlined for that piece's own side."""
    state, space = battlefield.state, battlefield.space
    if state.board.grid_kind == "none":
        return
    acting = next((state.pieces[name].side for name in [*state.active, *state.pieces]), None)
    for side in state.sides:
        guards = [p for p in state.pieces.values() if p.side == side and battlefield.on_guard(p)]
        zone = Zone("outline" if side == acting else "threat", f"{side} threaten", side)
        if guards and isinstance(space, Tiled):
            yield replace(zone, cells=frozenset(c for g in guards for c in _watched(space, g)))
        elif guards:
            low = (g for g in guards if g.altitude - CELL_FEET < g.threat_reach)
            radii = ((g, g.span / 2 + g.threat_reach / CELL_FEET) for g in low)
            discs = (disc(space.centre(stand_of(g)), r, space.landscape.solid) for g, r in radii)
            yield replace(zone, rings=tuple(ring for shape in discs for ring in rings(shape)))


def _watched(space: Tiled, guard: Fighter) -> Iterator[Cell]:
    """The cells in which it would threaten someone standing on the ground."""
    stand, reach = stand_of(guard), guard.threat_reach
    level = not space.board.terrain and not guard.altitude
    for cell in space.cells_in_reach(stand, reach):
        if level or space.levels_apart(stand, Stand(cell)) <= reach // CELL_FEET:
            yield cell


def _blast(battlefield: Battlefield) -> Iterator[Zone]:
    if blast := battlefield.state.blast:
        area, zone = Area(battlefield.space, blast), Zone("blast", blast.name)
        if isinstance(battlefield.space, Open):
            yield replace(zone, rings=rings(area.region))
        else:
            yield replace(zone, cells=area.cells)


def movement(known: D20State, piece: Fighter) -> list[Zone]:
    if piece.at is None:
        return []
    battlefield = field_for_moving(known, piece)
    safe = _reachable(battlefield, piece, "careful")
    risky = _reachable(battlefield, piece, "full") - safe
    return [Zone("safe", "careful pace", cells=safe), Zone("risky", "full pace only", cells=risky)]


def _reachable(battlefield: Battlefield, piece: Fighter, pace: Pace) -> frozenset[Cell]:
    """In one move, at its present height. Without a grid, the cells whose centres it can get to."""
    space, board = battlefield.space, battlefield.state.board
    speed = speed_of(piece, flying=bool(piece.altitude))
    if isinstance(space, Tiled):
        search = TiledRoutes(battlefield, space, piece, pace, [piece.altitude]).search(
            (), None, 0, speed
        )
        places = {node.at: node.at for node, _ in search}
    else:
        assert isinstance(space, Open)
        start = space.centre(stand_of(piece))
        routes = OpenRoutes(battlefield, space, piece, pace, piece.altitude, bool(piece.altitude))
        near = board.tiles.within(board.tiles.at(start), speed // CELL_FEET + 1)
        centres = list(map(board.tiles.centre, near))
        reached = routes.ground(speed / CELL_FEET).within(start, centres, speed / CELL_FEET)
        places = {board.tiles.at(point): board.grid.at(point) for point in reached}
    stands = {cell: Stand(at, piece.span, piece.altitude) for cell, at in places.items()}
    return frozenset(cell for cell, stand in stands.items() if can_stop(battlefield, piece, stand))
