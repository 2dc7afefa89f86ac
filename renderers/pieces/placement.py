"""Where each piece is drawn and how large. Pieces that share a cell shrink to fit."""

from collections.abc import Mapping
from typing import NamedTuple

from PIL import Image

from renderers.grid.viewport import Viewport
from renderers.paint.artwork import ArtLoader
from renderers.paint.pen import XY, stamp
from renderers.pieces.armies import draw_army
from renderers.pieces.buildings import building, occupied_building_badge
from renderers.pieces.figures import figure
from renderers.pieces.style import condition_codes, piece_style
from rules.geometry.cells import Point
from rules.view.model import Token, View

# By span: the diameter, in cells, of a disc that roughly fills 3, 7 or 12 hexes.
HEX_WIDTHS = {2: 1.5, 3: 2.4, 4: 3.2}
# For two, three, and four or more pieces in one place: their scale, and where each goes.
SHARED_CELL_LAYOUTS = (
    (0.7, ((-0.19, 0.19), (0.19, -0.19))),
    (0.58, ((-0.25, 0.22), (0.25, 0.22), (0, -0.22))),
    (0.55, ((-0.25, 0.25), (0.25, 0.25), (-0.25, -0.25), (0.25, -0.25))),
)


class Placement(NamedTuple):
    """Where a piece is drawn, in pixels."""

    centre: XY
    radius: float


def place_pieces(view: View, viewport: Viewport) -> dict[str, Placement]:
    placements: dict[str, Placement] = {}
    sharing: dict[tuple[Point, int], list[Token]] = {}
    building_centres = {token.centre for token in view.tokens if token.form == "building"}
    for token in view.tokens:
        if token.centre is None:
            continue
        (x, y), radius = viewport.pixel(token.centre), _width(view, token) * viewport.cell / 2
        if token.form in ("figure", "unit"):
            sharing.setdefault((token.centre, token.span), []).append(token)
            if token.centre in building_centres:
                x, y, radius = x + viewport.cell * 0.08, y + viewport.cell * 0.06, radius * 0.86
        placements[token.name] = Placement((x, y), radius)
    for (_, span), tokens in sharing.items():
        if len(tokens) > 1:
            scale, places = SHARED_CELL_LAYOUTS[min(len(tokens), 4) - 2]
            # Altitude is shown as a badge, so sorting by badge count puts flyers on top.
            for index, token in enumerate(
                sorted(tokens, key=lambda t: (not t.defeated, len(t.badges)))
            ):
                ((x, y), radius), (dx, dy) = placements[token.name], places[index % len(places)]
                reach = span * viewport.cell
                placements[token.name] = Placement((x + dx * reach, y + dy * reach), radius * scale)
    return placements


def _width(view: View, token: Token) -> float:
    hexes = view.board.grid_kind == "hex"
    if token.form == "building":
        return token.span - (0.22 if hexes else 0.08)
    if hexes and token.span > 1:
        return HEX_WIDTHS.get(token.span, token.span * 0.8)
    return token.span - (0.06 if view.board.grid_kind == "gridless" else 0.15)


def draw_pieces(
    image: Image.Image,
    view: View,
    viewport: Viewport,
    placements: Mapping[str, Placement],
    load: ArtLoader | None,
    under_arrows: bool,
) -> None:
    """Draws buildings and armies if `under_arrows`, and otherwise the pieces above the arrows."""
    codes = condition_codes(view)
    shown = [
        t
        for t in view.tokens
        if t.centre and (_is_army(t) or viewport.shows(t.centre, t.span / 2.1))
    ]
    standing = [t for t in shown if t.form != "building" and not _is_army(t)]
    occupied = {token.centre for token in standing}
    if not under_arrows:
        standing.sort(key=lambda t: (not t.defeated, -t.span, len(t.badges), t.name in view.active))
        for token in standing:
            centre, radius = placements[token.name]
            stamp(
                image,
                figure(piece_style(view, token, radius * 2, viewport.cell, codes), load),
                centre,
            )
    for token in shown:
        centre, radius = placements[token.name]
        if under_arrows and _is_army(token):
            draw_army(
                image,
                viewport,
                token,
                piece_style(view, token, viewport.cell * 2, viewport.cell, codes),
            )
        elif token.form == "building" and (under_arrows or token.centre in occupied):
            style = piece_style(view, token, radius * 2, viewport.cell, codes)
            sprite = (
                building(style, token.centre in occupied)
                if under_arrows
                else occupied_building_badge(style)
            )
            stamp(image, sprite, centre)


def _is_army(token: Token) -> bool:
    return token.form == "body" and bool(token.cells)
