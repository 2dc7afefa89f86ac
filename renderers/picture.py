"""A view as a picture. The same view gives the same bytes, from any number of threads."""

from dataclasses import dataclass

from PIL import Image

from renderers.grid.framing import viewport_for
from renderers.page.layout import draw_page
from renderers.paint.artwork import ArtLoader
from renderers.paint.encoding import as_jpeg, as_png
from rules.view.model import Focus, View

DEFAULT_FOCUS = Focus()


@dataclass(frozen=True)
class Picture:
    """`extension` has no dot: `png`, `jpg` or `gif`."""

    data: bytes
    extension: str


def draw_map(view: View, focus: Focus = DEFAULT_FOCUS, art: ArtLoader | None = None) -> Picture:
    """`art` loads a stored picture by its hash; without it, the map is drawn plain."""
    image = compose_map(view, focus, art)
    if art and view.board.art and view.board.grid_kind != "none":
        return Picture(as_jpeg(image), "jpg")
    return Picture(as_png(image), "png")


def compose_map(
    view: View, focus: Focus = DEFAULT_FOCUS, art: ArtLoader | None = None
) -> Image.Image:
    """The picture before it is encoded. The caller may draw on it."""
    return draw_page(view, viewport_for(view, focus), art)
