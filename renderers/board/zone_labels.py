"""The names of zones, each inside or beside its region and clear of the pieces."""

from collections.abc import Iterator

import shapely
from PIL import Image

from renderers.board.zone_styles import zone_style
from renderers.grid.viewport import Viewport
from renderers.paint.pen import XY, Box
from renderers.paint.spacing import stamp_clear
from renderers.paint.text import chip, shortened
from renderers.paint.theme import INK, WHITE, mix
from rules.view.model import View, Zone

MOST_SPOTS = 60


def draw_zone_labels(image: Image.Image, view: View, viewport: Viewport, taken: list[Box]) -> None:
    size = max(13, min(27, round(image.width / 37)))
    for zone in view.overlay.zones:
        if zone.label and (inside := _points_inside(view, viewport, zone)):
            words = shortened(zone.label, size, image.width * 0.45)
            fill = mix(zone_style(view, zone).colour, INK, 0.75 if zone.style == "blast" else 0.45)
            label = chip(words + " · hidden" * zone.hidden, size, fill, WHITE, WHITE)
            stamp_clear(image, label, _spots(inside, label, viewport.cell), taken)


def _points_inside(view: View, viewport: Viewport, zone: Zone) -> list[XY]:
    """Pixels in the part of the region that can be seen, from the bottom up."""
    points = [viewport.middle(cell) for cell in viewport.visible_cells(zone.cells - view.fog)]
    if shapes := [shapely.Polygon(list(map(viewport.pixel, r))) for r in zone.rings if len(r) > 2]:
        region = shapely.union_all(shapely.make_valid(shapes)).buffer(viewport.cell / 4)
        seen = (viewport.middle(cell) for cell in viewport.cells() if cell not in view.fog)
        points += [point for point in seen if shapely.contains_xy(region, *point)]
    centre = sum(x for x, _ in points) / max(1, len(points))
    return sorted(points, key=lambda point: (-point[1], abs(point[0] - centre), point[0]))


def _spots(inside: list[XY], label: Image.Image, cell: int) -> Iterator[XY]:
    """Inside the region if the label fits there; then below, above and at either side."""
    left, right = min(x for x, _ in inside) - cell / 2, max(x for x, _ in inside) + cell / 2
    top, bottom = inside[-1][1] - cell / 2, inside[0][1] + cell / 2
    across, down = label.width / 2, label.height / 2
    for x, y in inside[:MOST_SPOTS] if right - left >= label.width else ():
        yield min(max(x, left + across), right - across), y + max(0, cell * 0.4 - down)
    for away in (0, cell):
        for x in ((left + right) / 2, left + across, right - across):
            yield from ((x, bottom + down + away), (x, top - down - away))
        for y in ((top + bottom) / 2, top + down, bottom - down):
            yield from ((right + across + away, y), (left - across - away, y))
