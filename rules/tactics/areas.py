"""Aiming a burst, cone or line, and finding who is in it."""

import re
from collections.abc import Iterable

from rules.commands.places import Spot
from rules.engine.context import AnyContext
from rules.engine.planning import AnyPlanContext
from rules.geometry.areas import Area, Blast, read_shape
from rules.geometry.cells import Stand
from rules.refusals import Illegal, Unreadable
from rules.scenario.zones import check_zone
from rules.state.pieces import Piece
from rules.state.seats import PUBLIC
from rules.state.stats import build
from rules.state.zones import Zone, cell_list
from rules.tactics.battlefield import AnyBattlefield, Battlefield, P, S, visible, visible_first
from rules.visibility.redaction import known_to
from rules.words import listed, quoted


def aim(context: AnyPlanContext, source: Piece | None, at: Spot, shape: str, name: str) -> Blast:
    """A burst is centred on `at`. A cone or a line goes from the source toward it.

    `shape` is like `cone 15`, in the table's own unit of length.
    """
    state = context.known.state
    if state.board.grid_kind == "none":
        raise Illegal("An area needs a map, and this encounter has none.")
    units = context.system.units(state)
    kind, size = read_shape(shape) or ("", 0)
    if not 5 <= (feet := round(units.in_feet(size))) <= 300:
        sizes = f"{units.describe(5)} to {units.describe(300)}"
        raise Unreadable(f"{quoted(shape)} is not an area. Write burst, cone or line, and {sizes}.")
    # The first letter is enough to tell `ft` or `feet` from `m` or `metres`.
    if (unit := re.search(r"\d ?([a-z])", shape.lower())) and unit[1] != units.name[0].lower():
        raise Unreadable(f"This table measures in {units.name}, so give {quoted(shape)} in that.")
    cell = at.cell or state.pieces[at.piece or ""].stand.at
    origin = source.stand if source else Stand(cell)
    if kind != "burst" and origin.at == cell:
        raise Illegal(f"A {kind} goes from your piece. Aim it at another cell.")
    return Blast(
        name=name,
        area=f"{kind} {feet}",
        origin=origin.at,
        span=origin.span,
        aim=cell,
        by_centres=True,
    )


def caught(battlefield: Battlefield[S, P], source: Piece, blast: Blast) -> list[P]:
    """Those in the area, in the order to roll for them. Only a burst can catch its source."""
    area, space = Area(battlefield.space, blast), battlefield.space
    height = space.height(Stand(blast.aim) if area.shape == "burst" else source.stand)
    pieces = battlefield.pieces.values()
    others = (p for p in pieces if p.at and (p.name != source.name or area.shape == "burst"))
    return visible_first(piece for piece in others if area.catches(piece.stand, height))


def report_blast(context: AnyContext, source: Piece, blast: Blast, pieces: Iterable[Piece]) -> None:
    context.reveal(source)
    # Otherwise `/undo` would be refused only when a secret piece was caught.
    context.revealed = True
    area, where = blast.area.split(), context.state.board.grid.name(blast.aim)
    size = context.system.units(context.state).describe(int(area[1]))
    aims = f"{source.name} aims {blast.name} ({area[0]} {size}) at {where}"
    context.say(f"{aims}, catching {visible_names(pieces)}.", source)


def as_zone(battlefield: AnyBattlefield, blast: Blast, rounds: int) -> Zone:
    """The explored part of an area, as a player's zone that is only drawn."""
    cells = Area(battlefield.space, blast).cells - battlefield.board.fog
    if not cells:
        raise Illegal("That area covers no explored cell. Move it, or make it bigger.")
    fields = {"name": blast.name, "cells": cell_list(cells), "rounds": rounds, "by_player": True}
    zone = build(Zone, fields, "The area")
    check_zone(battlefield.board, zone)
    return zone


def report_zone(context: AnyContext, battlefield: AnyBattlefield, zone: Zone) -> None:
    """It names only the pieces that everyone knows of."""
    public = known_to(context.system, context.state, PUBLIC).state.pieces.values()
    under = battlefield.space.tiles_under
    inside = (p for p in public if p.at and not zone.tiles.isdisjoint(under(p.stand)))
    context.announce(f"{zone.name} is placed, over {visible_names(inside)}.", "action")


def visible_names(pieces: Iterable[Piece]) -> str:
    return listed(piece.name for piece in visible(pieces)) or "nobody"
