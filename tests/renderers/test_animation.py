import pytest
from PIL import Image, ImageChops, ImageStat

from renderers.animation import animate
from renderers.picture import compose_map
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


def ends_on(gif, view):
    wanted = compose_map(view)
    size = gif.width, wanted.height * gif.width // wanted.width
    last = frame_of(gif, gif.n_frames - 1).crop((0, 0, *size))
    box = 0, 0, wanted.width, size[1] * wanted.width / gif.width
    error = ImageChops.difference(last, wanted.resize(size, Image.Resampling.HAMMING, box))
    return max(ImageStat.Stat(error).mean) < 2


def test_a_replay_has_a_frame_for_each_view():
    picture = animate(VIEWS, 8_000_000)
    gif = opened(picture)
    assert (picture.extension, gif.n_frames) == ("gif", len(VIEWS))
    assert ends_on(gif, VIEWS[-1])


def test_a_replay_shrinks_and_drops_frames_to_fit_but_keeps_its_end():
    picture = animate(VIEWS, 30_000)
    gif = opened(picture)
    assert len(picture.data) <= 30_000
    assert 1 < gif.n_frames < len(VIEWS)
    assert ends_on(gif, VIEWS[-1])


def test_the_viewport_holds_still_on_a_big_board():
    gif = opened(animate(walk(Board(columns=60, rows=60), ["B30", "AD30"]), 8_000_000))
    lower_rulers = 0, 250, 30, 300
    first, last = (frame_of(gif, index).crop(lower_rulers) for index in (0, 1))
    assert max(ImageStat.Stat(ImageChops.difference(first, last)).mean) < 1


@pytest.mark.parametrize(("views", "limit"), [([], 8_000_000), (VIEWS[:2], 100)])
def test_an_impossible_replay_is_refused(views, limit):
    with pytest.raises(ValueError, match="replay"):
        animate(views, limit)
