"""Parts of a map that systems share: threatened ground, areas, and who is next."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rules.geometry.areas import Area, Blast
from rules.geometry.cells import CELL_FEET, Cell, Stand
from rules.geometry.cover import wall_cover
from rules.geometry.sight import disc, rings
from rules.geometry.space import Space, TiledSpace
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.tactics.battlefield import AnyBattlefield
from rules.units import Units
from rules.view.model import Link, Overlay, Row, Zone
from rules.view.turn_order import by_side, turn_order

# By the degree of cover.
LINES = ("a clear line", "cover", "hard cover", "no line of sight")


def threat_zones(battlefield: AnyBattlefield) -> Iterator[Zone]:
    """Each side's threat: outlined for the side that is acting, and hatched for its foes."""
    state, space, reach = battlefield.state, battlefield.space, battlefield.reach
    if state.board.grid_kind == "none" or state.exploring:
        return
    acting = next((state.pieces[name].side for name in [*state.active, *state.pieces]), None)
    for side in state.sides:
        own = (piece for piece in state.pieces.values() if piece.side == side and piece.at)
        guards = list(filter(battlefield.on_guard, own))
        zone = Zone("outline" if side == acting else "threat", f"{side} threaten", side)
        if guards and isinstance(space, TiledSpace):
            cells = (cell for guard in guards for cell in _threatened(space, guard, reach(guard)))
            yield replace(zone, cells=frozenset(cells))
        elif guards:
            low = (guard for guard in guards if guard.stand.altitude - CELL_FEET < reach(guard))
            radii = ((guard, guard.span / 2 + reach(guard) / CELL_FEET) for guard in low)
            discs = (disc(space.centre(g.stand), r, space.terrain.solid) for g, r in radii)
            yield replace(zone, rings=tuple(ring for shape in discs for ring in rings(shape)))


def _threatened(space: TiledSpace, guard: Piece, reach: int) -> Iterator[Cell]:
    """The cells in which it would threaten someone standing on the ground."""
    stand = guard.stand
    level = not space.board.terrain and not stand.altitude
    for cell in space.cells_in_reach(stand, reach):
        if level or space.levels_apart(stand, Stand(cell)) <= reach // CELL_FEET:
            yield cell


def blast_zone(space: Space, blast: Blast) -> Zone:
    area = Area(space, blast)
    if isinstance(space, TiledSpace):
        return Zone("blast", blast.name, cells=area.cells, label=blast.name)
    return Zone("blast", blast.name, rings=rings(area.region), label=blast.name)


def next_to_act(state: AnyState, *, this_round: bool = False) -> str | None:
    """The visible piece, or the side, whose turn is next. It may be in the next round."""
    waiting = sorted(turn_order(state), key=lambda name: name in state.done)
    gone = {*state.active, *(state.done if this_round else ())}
    pieces = (state.pieces[name] for name in waiting if name not in gone)
    return next((p.side if by_side(state) else p.name for p in pieces if not p.secret), None)


def range_words(space: Space, a: Stand, b: Stand, units: Units) -> str:
    """Like `30 ft, with cover`."""
    return f"{units.describe(space.feet(a, b))}, with {LINES[wall_cover(space, a, b)]}"


def with_advantages(overlay: Overlay, rows: Sequence[Row]) -> Overlay:
    """The overlay with a link on the map and a row under it for each advantage."""
    links = (Link(row.subject, row.target or "", row.strength) for row in rows)
    return replace(overlay, links=(*overlay.links, *links), rows=(*overlay.rows, *rows))
