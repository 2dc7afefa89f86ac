"""Where each piece is drawn and how large. Pieces that share a cell shrink to fit."""

from collections.abc import Sequence
from typing import NamedTuple

from renderers.grid.viewport import Viewport
from renderers.paint.pen import XY
from rules.geometry.cells import Point
from rules.view.model import Token, View

# By span: the diameter, in cells, of a disc that roughly fills 3, 7 or 12 hexes.
HEX_WIDTHS = {2: 1.5, 3: 2.4, 4: 3.2}
# For two, three, and four or more pieces in one place: their scale, and where each goes.
SHARED_CELL_LAYOUTS = (
    (0.66, ((-0.17, 0.22), (0.17, -0.3))),
    (0.58, ((-0.32, 0.27), (0.32, 0.27), (0, -0.33))),
    (0.55, ((-0.3, 0.29), (0.3, 0.29), (-0.3, -0.31), (0.3, -0.31))),
)


class Placement(NamedTuple):
    """Where a piece is drawn, in pixels.

    In a shared cell, `outward` is -1 at the left and 1 at the right. Where there are too many to
    draw, one piece has the `crowd`'s size.
    """

    centre: XY
    radius: float
    named: bool = True
    outward: int = 0
    crowd: int = 0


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
                y, radius = y + viewport.cell * 0.15, radius * 0.78
        placements[token.name] = Placement((x, y), radius)
    for (_, span), tokens in sharing.items():
        if any(not token.defeated for token in tokens):
            # The fallen make way: they shrink into a corner, behind whoever stands there.
            for token in (token for token in tokens if token.defeated and len(tokens) > 1):
                (x, y), radius = placements[token.name][:2]
                corner = x - radius * 0.65, y - radius * 0.65
                placements[token.name] = Placement(corner, radius * 0.5, named=False)
            tokens = [token for token in tokens if not token.defeated]
        if len(tokens) > 1:
            placements |= _shared(view, tokens, placements[tokens[0].name], span * viewport.cell)
    return placements


def _shared(view: View, tokens: list[Token], whole: Placement, width: int) -> dict[str, Placement]:
    """Up to four are named: the party's first, then those acting. The rest lie behind them."""
    scale, places = SHARED_CELL_LAYOUTS[min(len(tokens), 4) - 2]
    (x, y), radius = whole.centre, whole.radius * scale
    wanted = sorted(tokens, key=lambda t: (not t.in_party, t.name not in view.active))
    found = {t.name: Placement((x, y), radius, named=False) for t in wanted[len(places) :]}
    crowd = len(tokens) * bool(found)
    # Altitude is shown as a badge, so sorting by badge count puts flyers on top.
    named = sorted((t for t in tokens if t.name not in found), key=lambda t: len(t.badges))
    for token, (dx, dy) in zip(named, places, strict=True):
        centre, outward = (x + dx * width, y + dy * width), -1 if dx < 0 else 1
        found[token.name] = Placement(centre, radius, True, outward, crowd * (token is named[-1]))
    return found


def _width(view: View, token: Token) -> float:
    hexes = view.board.grid_kind == "hex"
    if token.form == "building":
        return token.span - (0.22 if hexes else 0.08)
    if hexes and token.span > 1:
        return HEX_WIDTHS.get(token.span, token.span * 0.8)
    return token.span - (0.06 if view.board.grid_kind == "gridless" else 0.12)


def shown_tokens(view: View, viewport: Viewport) -> list[Token]:
    return [
        token
        for token in view.tokens
        if token.centre
        and (
            viewport.visible_cells(token.cells)
            if is_army(token)
            else viewport.shows(token.centre, token.span / 2.1)
        )
    ]


def occupants(tokens: Sequence[Token]) -> dict[str, Token]:
    """The unit that stands in each occupied building, by the building's name."""
    units = {token.centre: token for token in tokens if token.form in ("figure", "unit")}
    return {t.name: units[t.centre] for t in tokens if t.form == "building" and t.centre in units}


def is_army(token: Token) -> bool:
    return token.form == "body" and bool(token.cells)
