"""A replay's viewports. The camera holds still, and cuts only when the action leaves its frame."""

from collections.abc import Sequence
from itertools import groupby

from renderers.grid.framing import Block, axis_range, cells_at, cover, known_block
from renderers.grid.viewport import Viewport, fitted_viewport
from rules.view.model import View

# A cut redraws every pixel, so the frame grows until the replay needs few of them.
FRAMES = ((14, 12), (20, 16), (28, 20), (40, 30))
MOST_SHOTS = 12
BOARD_PIXELS = (664, 600)
SMALLEST_CELL, LONGEST_SIDE = 20, 1000


def shots(views: Sequence[View]) -> list[Viewport]:
    """A viewport for each view."""
    boards = groupby(views, lambda v: (v.board.grid_kind, v.board.columns, v.board.rows))
    return [viewport for _, run in boards for viewport in _on_one_board(list(run))]


def _on_one_board(views: Sequence[View]) -> list[Viewport]:
    # Exploring only adds to what is known, but the GM can also bring the fog back.
    known = known_block(views[-1]).including(known_block(views[0]).corners)
    actions = [_action(view) for view in views]
    known = known.including(cell for action in actions if action for cell in action.corners)
    runs, size = [(known, len(views))], (len(known.columns), len(known.rows))
    for frame in () if known.fits(FRAMES[1]) else FRAMES:
        if (cut := _runs(actions, frame, known)) and len(cut) <= MOST_SHOTS:
            runs, size = cut, frame
            break
    viewports = []
    for block, count in runs:
        columns, rows = map(axis_range, block, ([size[0]], [size[1]]), known)
        viewport = fitted_viewport(
            views[0].board, columns, rows, pixels=BOARD_PIXELS, grow=(SMALLEST_CELL, LONGEST_SIDE)
        )
        viewports += [viewport] * count
    return viewports


def _action(view: View) -> Block | None:
    """The last move, or else whoever is acting."""
    cells = [cell for arrow in view.overlay.arrows[-1:] for cell in cells_at(view, arrow.points)]
    actors = [token for token in view.tokens if token.name in view.active and token.centre]
    if len(actors) == 1 or not cells:
        cells += (cell for token in actors[:1] for cell in cover(view, token))
    return Block.around(cells) if cells else None


def _runs(
    actions: Sequence[Block | None], frame: tuple[int, int], known: Block
) -> list[tuple[Block, int]]:
    """Each shot's action and its number of views. None at all if some action is too large."""
    runs: list[tuple[Block, int]] = []
    block, count = next(filter(None, actions), known), 0
    for action in actions:
        wider = block.including(action.corners) if action else block
        if not wider.fits(frame):
            if action is None or not action.fits(frame):
                return []
            runs.append((block, count))
            wider, count = action, 0
        block, count = wider, count + 1
    return [*runs, (block, count)]
