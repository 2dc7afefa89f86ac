"""A replay as a GIF, in which each piece slides along the path that it took."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import shapely
from PIL import Image

from renderers.grid.shots import shots
from renderers.grid.viewport import Viewport
from renderers.page.replay_page import ReplayPage
from renderers.paint.artwork import ArtLoader
from renderers.paint.gif import GifWriter, Palette
from renderers.paint.pen import PixelXY
from renderers.picture import Picture
from renderers.pieces.layer import PieceLayer
from rules.geometry.cells import Point
from rules.view.model import View

MOST_VIEWS = 300
PALETTE_SAMPLES = 4
# A slide has this many frames for each cell, but all slides together have at most MOST_STEPS.
STEPS_PER_CELL, LONGEST_SLIDE, MOST_STEPS = 3, 12, 600
SLIDE_MS, PAUSE_MS, SHORT_PAUSE_MS, LAST_FRAME_MS = 320, 700, 300, 3000
# Browsers slow down any frame that is shorter than this.
SHORTEST_FRAME_MS = 30
LONG_REPLAY = 60


class Move(NamedTuple):
    piece: str
    path: tuple[Point, ...]


class Frame(NamedTuple):
    """`image` replaces the part of the picture at `corner`."""

    image: Image.Image
    milliseconds: int
    corner: PixelXY = (0, 0)


def animate(views: Sequence[View], limit_bytes: int, art: ArtLoader | None = None) -> Picture:
    """Drops the slides, then views, until the GIF fits. The last view is always kept.

    Raises ValueError with no views, or when not even one frame fits.
    """
    if not views:
        raise ValueError("There is nothing to replay.")
    views = _eventful(views)
    count, slides = min(len(views), MOST_VIEWS), True
    while count:
        data, done = _encode(_evenly_sampled(views, count), slides, limit_bytes, art)
        if data:
            return Picture(data, "gif")
        if not slides or done < count / 2:
            count = min(count - 1, max(1, int(done * (1.5 if slides else 0.85))))
        slides = False
    raise ValueError(f"No replay fits in {limit_bytes} bytes.")


def _eventful(views: Sequence[View]) -> list[View]:
    """Leaves out views in which only the turn has passed, since the next one shows that too."""

    def position(view: View) -> object:
        tokens = [
            (t.name, t.centre, t.facing, t.health, t.conditions, t.stance) for t in view.tokens
        ]
        zones = [zone for zone in view.overlay.zones if zone.style in ("blast", "zone")]
        return tokens, zones, view.overlay.marks, view.targets, view.board.walls, len(view.fog)

    changed = [now for before, now in pairwise(views[:-1]) if position(now) != position(before)]
    return [views[0], *changed, views[-1]] if len(views) > 1 else [views[0]]


def _evenly_sampled(views: Sequence[View], count: int) -> list[View]:
    if count == 1:
        return [views[-1]]
    return [views[round(n * (len(views) - 1) / (count - 1))] for n in range(count)]


def _encode(
    views: Sequence[View], slides: bool, limit: int, art: ArtLoader | None
) -> tuple[bytes | None, int]:
    """The GIF, or None as soon as it passes the limit; and how many views did fit."""
    viewports = shots(views)
    page = ReplayPage(views, viewports, art)
    sampled = sorted({n * (len(views) - 1) // PALETTE_SAMPLES for n in range(PALETTE_SAMPLES + 1)})
    gif = GifWriter(page.size, Palette([page.draw(views[n], viewports[n])[0] for n in sampled]))
    moves = [None, *(_move(*pair) if slides else None for pair in pairwise(views))]
    most_steps = min(LONGEST_SLIDE, MOST_STEPS // max(1, sum(map(bool, moves))))
    pause = PAUSE_MS if len(views) <= LONG_REPLAY else SHORT_PAUSE_MS
    for index, (view, viewport, move) in enumerate(zip(views, viewports, moves, strict=True)):
        hold = LAST_FRAME_MS if index == len(views) - 1 else pause
        if move:
            for frame in _slide(page, view, viewport, move, most_steps, hold):
                gif.add(*frame)
        else:
            gif.add(page.draw(view, viewport)[0], hold)
        if len(gif) > limit:
            return None, index
    return gif.finish(), len(views)


def _move(before: View, now: View) -> Move | None:
    """The piece that has moved, along its arrow if it has one."""
    was = {token.name: token.centre for token in before.tokens}
    moved = [
        Move(token.name, (start, token.centre))
        for token in now.tokens
        if (start := was.get(token.name)) and token.centre and start != token.centre
    ]
    for arrow in reversed(now.overlay.arrows):
        for piece, (start, end) in moved:
            if arrow.points and math.dist(arrow.points[-1], end) < 0.3:
                # After a pause for a question, the piece is already part of the way along.
                gone = min(
                    range(len(arrow.points)), key=lambda n: math.dist(arrow.points[n], start)
                )
                return Move(piece, (arrow.points[gone], *arrow.points[gone + 1 : -1], end))
    return moved[0] if moved and before.board.grid_name == now.board.grid_name else None


def _slide(
    page: ReplayPage, view: View, viewport: Viewport, move: Move, most_steps: int, hold: int
) -> Iterator[Frame]:
    """Draws the position once without the piece, and then only the patch that the piece crosses."""
    background, (x, y) = page.draw(view, viewport, lifted=move.piece)
    sprite, (left, top) = PieceLayer(view, viewport, page.art).lift(move.piece)
    path = shapely.LineString([viewport.pixel(point) for point in move.path])
    steps = max(2, min(most_steps, round(path.length / viewport.cell * STEPS_PER_CELL)))
    shares = [(1 - math.cos(math.pi * n / (steps + 1))) / 2 for n in range(1, steps)]
    places = shapely.get_coordinates(path.interpolate([*shares, 1], normalized=True))
    before = (0, 0, *background.size)
    for step, (dx, dy) in enumerate((places - places[-1]).round().astype(int).tolist(), 1):
        at = x + left + dx, y + top + dy
        covered = (*at, at[0] + sprite.width, at[1] + sprite.height)
        corner = max(0, min(at[0], before[0])), max(0, min(at[1], before[1]))
        right, bottom = (
            min(background.size[n], max(covered[n + 2], before[n + 2])) for n in (0, 1)
        )
        patch = background.crop((*corner, max(right, corner[0]), max(bottom, corner[1])))
        patch.paste(sprite, (at[0] - corner[0], at[1] - corner[1]), sprite)
        quick = max(SHORTEST_FRAME_MS, SLIDE_MS // steps)
        if patch.width and patch.height:
            yield Frame(patch, hold if step == steps else quick, corner)
        before = covered
