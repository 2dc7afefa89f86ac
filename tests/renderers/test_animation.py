from itertools import pairwise

import numpy as np
import pytest
from PIL import ImageChops, ImageSequence, ImageStat

from renderers.animation import animate
from renderers.grid.shots import shots
from renderers.page.replay_page import ReplayPage
from renderers.paint.theme import SIDE_STYLES
from rules.geometry.board import Board
from rules.view.model import Row
from tests.renderers.views import opened, piece, view_of


def walk(board, places):
    return [
        view_of(
            board,
            piece(board, "Aria", at),
            active=("Aria",),
            overlay={"headline": f"Step {n}", "rows": (Row("Aria", "walks"),) * (n % 3)},
        )
        for n, at in enumerate(places)
    ]


VIEWS = walk(Board(), [f"{column}{row}" for column in "BDFH" for row in (2, 4, 6, 8)])


def frame_of(gif, index):
    gif.seek(index)
    return gif.convert("RGB")


def ends_on(gif, views):
    viewports = shots(views)
    wanted, _ = ReplayPage(views, viewports, None).draw(views[-1], viewports[-1])
    error = ImageChops.difference(frame_of(gif, gif.n_frames - 1), wanted)
    return max(ImageStat.Stat(error).mean) < 2


def where_the_blue_is(frame):
    """The middle of the blue pixels above the turn strip."""
    pixels = np.asarray(frame)[: frame.height - 110].astype(int)
    ys, xs = np.nonzero(abs(pixels - SIDE_STYLES[0].colour).sum(axis=2) < 20)
    return xs.mean(), ys.mean()


def test_a_replay_pauses_on_each_view_and_ends_on_the_last():
    picture = animate(VIEWS, 8_000_000)
    gif = opened(picture)
    pauses = [frame.info["duration"] >= 300 for frame in ImageSequence.Iterator(gif)]
    assert (picture.extension, sum(pauses)) == ("gif", len(VIEWS))
    assert ends_on(gif, VIEWS)


def test_a_piece_slides_to_its_new_place_and_leaves_nothing_behind():
    views = walk(Board(), ["B2", "H2"])
    gif = opened(animate(views, 8_000_000))
    xs = [where_the_blue_is(frame_of(gif, index))[0] for index in range(gif.n_frames)]
    cell = shots(views)[0].cell
    assert all(0 < after - before < cell for before, after in pairwise(xs))
    assert xs[-1] - xs[0] == pytest.approx(6 * cell, abs=2)


def test_a_replay_drops_frames_to_fit_but_keeps_its_end():
    limit = len(animate(VIEWS[-1:], 8_000_000).data) + 20_000
    picture = animate(VIEWS, limit)
    gif = opened(picture)
    assert len(picture.data) <= limit
    assert 1 < gif.n_frames < len(VIEWS)
    assert ends_on(gif, VIEWS)


def test_the_camera_cuts_when_the_action_moves_on():
    places = [f"{column}{row}" for column in ("B", "BD") for row in range(30, 38)]
    views = walk(Board(columns=60, rows=60), places)
    viewports = shots(views)
    assert len(set(viewports)) == 2
    assert all(v.shows(view.tokens[0].centre) for v, view in zip(viewports, views, strict=True))
    assert min(viewport.cell for viewport in viewports) > 40


@pytest.mark.parametrize("kind", ["hex", "gridless", "none"])
def test_a_replay_can_change_its_board(kind):
    views = [*VIEWS[:2], *walk(Board(grid_kind=kind, columns=3, rows=30), ["A1", "C30"])]
    assert ends_on(opened(animate(views, 8_000_000)), views)


def test_the_viewport_holds_still_on_a_big_board():
    gif = opened(animate(walk(Board(columns=60, rows=60), ["B30", "AD30"]), 8_000_000))
    lower_rulers = 0, 130, 40, 200
    first, last = (frame_of(gif, index).crop(lower_rulers) for index in (0, gif.n_frames - 1))
    assert max(ImageStat.Stat(ImageChops.difference(first, last)).mean) < 1


@pytest.mark.parametrize(("views", "limit"), [([], 8_000_000), (VIEWS[:2], 100)])
def test_an_impossible_replay_is_refused(views, limit):
    with pytest.raises(ValueError, match="replay"):
        animate(views, limit)
