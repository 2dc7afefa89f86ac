"""Where each piece is drawn and how large, when several share a place."""

from collections.abc import Mapping

from PIL import Image

from renderers.board.artwork import ArtLoader
from renderers.board.frame import Frame
from renderers.board.links import Spot
from renderers.paint.pen import stamp
from renderers.pieces.bodies import draw_body
from renderers.pieces.buildings import building, building_sign
from renderers.pieces.figures import figure
from renderers.pieces.look import condition_codes, look_of
from rules.geometry.cells import Point
from rules.view.model import Token, View

# The widest disc that 3, 7 and 12 hexes hold, give or take a corner.
HEX_WIDTHS = {2: 1.5, 3: 2.4, 4: 3.2}
# For two, three, and four or more pieces in one place: their scale, and where each goes.
HUDDLES = (
    (0.7, ((-0.19, 0.19), (0.19, -0.19))),
    (0.58, ((-0.25, 0.22), (0.25, 0.22), (0, -0.22))),
    (0.55, ((-0.25, 0.25), (0.25, 0.25), (-0.25, -0.25), (0.25, -0.25))),
)


def piece_spots(view: View, frame: Frame) -> dict[str, Spot]:
    spots: dict[str, Spot] = {}
    sharing: dict[tuple[Point, int], list[Token]] = {}
    plots = {token.centre for token in view.tokens if token.form == "building"}
    for token in view.tokens:
        if token.centre is None:
            continue
        (x, y), radius = frame.pixel(token.centre), _width(view, token) * frame.cell / 2
        if token.form in ("figure", "unit"):
            sharing.setdefault((token.centre, token.span), []).append(token)
            if token.centre in plots:
                x, y, radius = x + frame.cell * 0.08, y + frame.cell * 0.06, radius * 0.86
        spots[token.name] = Spot((x, y), radius)
    for (_, span), tokens in sharing.items():
        if len(tokens) > 1:
            scale, places = HUDDLES[min(len(tokens), 4) - 2]
            # A flyer's height is among its badges, and flyers go on top.
            for index, token in enumerate(
                sorted(tokens, key=lambda t: (not t.defeated, len(t.badges)))
            ):
                ((x, y), radius), (dx, dy) = spots[token.name], places[index % len(places)]
                reach = span * frame.cell
                spots[token.name] = Spot((x + dx * reach, y + dy * reach), radius * scale)
    return spots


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
    frame: Frame,
    spots: Mapping[str, Spot],
    load: ArtLoader | None,
    low: bool,
) -> None:
    """The `low` pieces, buildings and armies, lie under arrows; the others stand over them."""
    codes = condition_codes(view)
    shown = [
        t for t in view.tokens if t.centre and (_is_body(t) or frame.shows(t.centre, t.span / 2.1))
    ]
    standing = [t for t in shown if t.form != "building" and not _is_body(t)]
    occupied = {token.centre for token in standing}
    if not low:
        standing.sort(key=lambda t: (not t.defeated, -t.span, len(t.badges), t.name in view.active))
        for token in standing:
            centre, radius = spots[token.name]
            stamp(image, figure(look_of(view, token, radius * 2, frame.cell, codes), load), centre)
    for token in shown:
        centre, radius = spots[token.name]
        if low and _is_body(token):
            draw_body(image, frame, token, look_of(view, token, frame.cell * 2, frame.cell, codes))
        elif token.form == "building" and (low or token.centre in occupied):
            look = look_of(view, token, radius * 2, frame.cell, codes)
            sprite = building(look, token.centre in occupied) if low else building_sign(look)
            stamp(image, sprite, centre)


def _is_body(token: Token) -> bool:
    return token.form == "body" and bool(token.cells)
