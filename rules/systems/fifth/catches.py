"""Whom an area catches: as it is laid, by its user's choice, or as it is moved."""

from itertools import pairwise

from rules.geometry.cells import Cell
from rules.geometry.sight import tiles_along
from rules.systems.fifth.areas import Template
from rules.systems.fifth.battlefield import CLIPPED, FifthBattlefield
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.state import Use
from rules.systems.fifth.zones import own_zone
from rules.tactics.battlefield import visible_first


def area_targets(battlefield: FifthBattlefield, user: Combatant, use: Use) -> list[Combatant]:
    """An area that lets its user choose takes the pieces named, or else the most hurt."""
    deed, zone = use.deed, own_zone(battlefield.state, user, use.deed.name)
    if use.again and zone and zone.at and use.places:
        return _swept(battlefield, user, use, way_of(zone.at, use.places), zone.inside)
    template = Template(battlefield, user, deed, use.places, use.choice)
    caught = template.caught(any_side=bool(use.targets))
    if use.targets:
        caught = [piece for piece in caught if piece.name in use.targets]
    if deed.heal and deed.targets > 1:
        caught.sort(key=lambda piece: (piece.secret, piece.pool.grade))
        return caught[: deed.targets]
    if any(effect.push > 0 for effect in deed.effects):
        # All are pushed at once, so those behind go first and leave room.
        caught.sort(key=lambda piece: (piece.secret, -battlefield.distance(user, piece)))
    return caught


def way_of(start: Cell, places: tuple[Cell, ...]) -> list[Cell]:
    """The corners of a moved zone's way, from where it is to its goal."""
    return [start, *places[1:], places[0]]


def _swept(
    battlefield: FifthBattlefield, user: Combatant, use: Use, way: list[Cell], inside: list[str]
) -> list[Combatant]:
    """Those whose space it moves into. One that it merely stays over is not caught again."""
    grid, tiles, struck = battlefield.board.grid, battlefield.board.tiles, dict[str, Combatant]()
    for here, there in pairwise(way):
        crossed = tiles_along(tiles, grid.centre(here), grid.centre(there))
        between = [grid.at(tiles.centre(t)) for t, length in crossed.items() if length > CLIPPED]
        for place in [*between[1:-1], there]:
            caught = Template(battlefield, user, use.deed, [place]).caught()
            struck |= {piece.name: piece for piece in caught if piece.name not in inside}
            inside = [piece.name for piece in caught]
    return visible_first(struck.values())
