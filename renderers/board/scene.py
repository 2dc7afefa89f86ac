"""The board's layers, bottom first."""

from PIL import Image

from renderers.board import arrows, fog, links, marks, walls
from renderers.board.artwork import ArtLoader
from renderers.board.frame import Frame
from renderers.board.ground import backdrop
from renderers.board.pointers import draw_pointers
from renderers.board.zones import draw_zones
from renderers.pieces.placing import draw_pieces, piece_spots
from rules.view.model import View


def draw_board(view: View, frame: Frame, load: ArtLoader | None) -> tuple[Image.Image, list[str]]:
    """The picture, and the kinds of terrain that can be seen in it."""
    over_art = bool(view.board.art and load)
    ground = backdrop(view, frame, load)
    built = walls.wall_layer(view.board.walls, frame, over_art)
    fixtures = [wall for wall in built.fixtures if fog.is_known(view, wall)]
    spots = piece_spots(view, frame)

    image = ground.image.copy()
    draw_zones(image, view, frame, over_art)
    marks.draw_features(image, view, frame)
    fog.draw_dim(image, view, frame)
    walls.draw_walls(image, built)
    fog.draw_fog(image, view, frame)
    walls.draw_fixtures(image, frame, fixtures)
    draw_pieces(image, view, frame, spots, load, low=True)
    links.draw_ties(image, view.overlay.links, spots, frame.cell)
    arrows.draw_arrows(image, view, frame)
    draw_pieces(image, view, frame, spots, load, low=False)
    marks.draw_mark_texts(image, view, frame)
    links.draw_chevrons(image, view.overlay.links, spots, frame.cell)
    arrows.draw_arrow_labels(image, view, frame)
    if not frame.whole:
        draw_pointers(image, view, frame, spots)

    terrain = [kind for kind, cells in ground.kinds if not cells <= view.fog]
    return image, terrain
