"""The board's layers, bottom first."""

from PIL import Image

from renderers.board import arrows, fog, links, marks, walls
from renderers.board.contents import Contents
from renderers.board.edge_markers import draw_edge_markers
from renderers.board.terrain import terrain_layer
from renderers.board.zone_labels import draw_zone_labels
from renderers.board.zones import draw_zones
from renderers.grid.viewport import Viewport
from renderers.paint.artwork import ArtLoader
from renderers.pieces.layer import PieceLayer
from rules.view.model import View


def draw_board(
    view: View, viewport: Viewport, load: ArtLoader | None, lifted: str | None = None
) -> tuple[Image.Image, Contents]:
    """The picture, and what can be seen in it.

    The `lifted` piece is left for the caller to draw.
    """
    over_art = bool(view.board.art and load)
    ground = terrain_layer(view, viewport, load)
    wall_layer = walls.wall_layer(view.board.walls, viewport, over_art)
    doors_and_windows = [wall for wall in wall_layer.doors_and_windows if fog.is_known(view, wall)]
    pieces = PieceLayer(view, viewport, load, lifted)
    placements = pieces.placements

    image = ground.image.copy()
    draw_zones(image, view, viewport, over_art)
    marks.draw_features(image, view, viewport)
    fog.draw_dim(image, view, viewport)
    walls.draw_walls(image, wall_layer)
    fog.draw_fog(image, view, viewport)
    walls.draw_doors_and_windows(image, viewport, doors_and_windows)
    pieces.draw_buildings(image)
    links.draw_link_lines(image, view.overlay.links, placements, viewport.cell)
    arrows.draw_arrows(image, view, viewport)
    pieces.draw_bodies(image)
    taken = pieces.draw_writing(image)
    links.draw_chevrons(image, view.overlay.links, placements, viewport.cell, taken)
    marks.draw_mark_texts(image, view, viewport)
    taken += pieces.boxes()
    draw_zone_labels(image, view, viewport, taken)
    arrows.draw_arrow_labels(image, view, viewport, taken)
    if not viewport.whole:
        draw_edge_markers(image, view, viewport, placements, taken)

    terrain = [kind for kind, cells in ground.kinds if not cells <= view.fog]
    return image, Contents(terrain, pieces.drawn_symbols)
