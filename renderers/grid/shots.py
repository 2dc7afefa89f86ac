"""A replay's viewports. The camera holds still, and cuts only when the action leaves its frame."""

from collections.abc import Sequence
from itertools import groupby

from renderers.grid.framing import Block, axis_range, cells_at, cover, known_block
from renderers.grid.viewport import Viewport, fitted_viewport
from rules.view.model import View

FRAMES = ((14, 12), (20, 16), (28, 20), (40, 30))
# A cut redraws every pixel, so a shot's frame grows until the shot lasts long enough.
SHORTEST_SHOT, MOST_SHOTS = 6, 14
BOARD_PIXELS = (664, 600)
SMALLEST_CELL, LONGEST_SIDE = 26, 900


def shots(views: Sequence[View]) -> list[Viewport]:
    """A viewport for each view."""
    boards = groupby(views, lambda v: (v.board.grid_name, v.board.columns, v.board.rows))
    return [viewport for _, run in boards for viewport in _on_one_board(list(run))]


def _on_one_board(views: Sequence[View]) -> list[Viewport]:
    actions = [_action(view) for view in views]
    least = max(SHORTEST_SHOT, len(views) // MOST_SHOTS)
    viewports: list[Viewport] = []
    while to_come := actions[len(viewports) :]:
        for frame in (*FRAMES, (views[0].board.columns, views[0].board.rows)):
            block, count = _shot(to_come, frame)
            if count >= min(least, len(to_come)):
                break
        first, last = views[len(viewports)], views[len(viewports) + count - 1]
        known = known_block(last).including(known_block(first).corners)
        known = known.including(block.corners if block else ())
        shown = known
        if block and not known.fits(FRAMES[1]):
            shown = Block(*map(axis_range, block, ([frame[0]], [frame[1]]), known))
        grow = SMALLEST_CELL, LONGEST_SIDE
        viewports += [fitted_viewport(first.board, *shown, pixels=BOARD_PIXELS, grow=grow)] * count
    return viewports


def _action(view: View) -> Block | None:
    """The last move, or else whoever is acting."""
    cells = [cell for arrow in view.overlay.arrows[-1:] for cell in cells_at(view, arrow.points)]
    actors = [token for token in view.tokens if token.name in view.active and token.centre]
    if len(actors) == 1 or not cells:
        cells += (cell for token in actors[:1] for cell in cover(view, token))
    return Block.around(cells) if cells else None


def _shot(actions: Sequence[Block | None], frame: tuple[int, int]) -> tuple[Block | None, int]:
    """How many of the first actions fit in the frame together, and the block that holds them."""
    block = None
    for count, action in enumerate(actions):
        wider = block.including(action.corners) if block and action else block or action
        if wider and not wider.fits(frame):
            return block, count
        block = wider
    return block, len(actions)
