import dataclasses
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image, ImageChops, ImageStat

from renderers.board.textures import TEXTURES
from renderers.paint.cache import LAYERS, SPRITES
from renderers.paint.theme import FOG, GOLD, NEUTRAL_STYLE, PAGE, PARCHMENT, SIDE_STYLES, side_style
from renderers.picture import compose_map, draw_map
from renderers.pieces.unit_icons import BUILDINGS, UNITS
from rules.geometry.board import Art, Board, Patch
from rules.geometry.cells import Cell, Point
from rules.geometry.walls import read_walls
from rules.state.icons import ICONS
from rules.view.model import Arrow, Focus, Health, Link, Mark, Row, Zone
from tests.renderers.views import cell_picture, cells, encoded, opened, piece, threat, view_of

BOARD = Board(columns=6, rows=4)
ART = Art(picture="cave", left=0, top=0, right=6, bottom=4)
BLUE, RED = SIDE_STYLES[0].colour, SIDE_STYLES[1].colour


def pixels_of(image, colour):
    return {found: count for count, found in image.getcolors(1 << 24)}.get(colour, 0)


def all_differ(images):
    images = list(images)
    return len({image.tobytes() for image in images}) == len(images)


def fight(kind="square", columns=12, rows=8):
    board = Board(
        grid_kind=kind,
        columns=columns,
        rows=rows,
        patches=(Patch(cells="A1:B2", kind="water"), Patch(cells="E1:F2", elevation=5)),
    )
    board = board.changed(walls=tuple(read_walls("B2-G2-G4", board.tiles)))
    tokens = [
        piece(board, "Ζωή", "C3", conditions=("prone",)),
        piece(board, "Орк", "D3", "foes", badges=("+10",)),
        piece(board, "Ogre", "F5", "foes", span=2),
    ]
    overlay = {
        "headline": "Round 1",
        "zones": (threat(board, tokens, "foes"), threat(board, tokens, "heroes", "outline")),
        "arrows": (Arrow("heroes", (Point(0.5, 4.5), tokens[0].centre), "15 ft"),),
        "links": (Link("Ζωή", "Орк"), Link("Ogre", "Ζωή", 2)),
        "rows": (Row("Ogre", "Vulnerable", "flanking", "Ζωή", 2),),
    }
    return view_of(board, *tokens, active=("Ζωή",), overlay=overlay)


@pytest.mark.parametrize("kind", ["square", "hex", "gridless", "none"])
def test_a_view_gives_the_same_bytes_cold_warm_and_from_many_threads(kind):
    warm = [draw_map(fight(kind)) for _ in range(2)]
    SPRITES.clear()
    LAYERS.clear()
    with ThreadPoolExecutor(4) as pool:
        racing = list(pool.map(lambda _: draw_map(fight(kind)), range(4)))
    assert len({*warm, *racing}) == 1


def test_a_plain_map_is_a_small_png_that_keeps_its_colours():
    picture, composed = draw_map(fight()), compose_map(fight())
    assert (picture.extension, opened(picture).format) == ("png", "PNG")
    assert len(picture.data) < 200_000
    error = ImageChops.difference(opened(picture).convert("RGB"), composed)
    assert max(ImageStat.Stat(error).mean) < 2


def test_drawing_on_a_composed_map_does_not_reach_the_next():
    before = draw_map(fight())
    compose_map(fight()).paste((255, 0, 255), (0, 0, 900, 900))
    assert draw_map(fight()) == before


def test_pieces_wear_their_sides_colour_and_the_active_one_a_ring():
    tokens = piece(BOARD, "Aria", "B2"), piece(BOARD, "Orc", "E3", "foes")
    view = view_of(BOARD, *tokens, active=("Aria",))
    aria, orc = cell_picture(view, "B2"), cell_picture(view, "E3")
    assert min(pixels_of(aria, BLUE), pixels_of(aria, GOLD), pixels_of(orc, RED)) > 500
    assert pixels_of(orc, GOLD) == pixels_of(orc, BLUE) == 0


def test_sides_differ_in_shape_and_colour():
    sides = (*"abcd", "neutral", *"efgh")
    styles = [side_style(sides, side) for side in sides]
    assert len({style.shape for style in styles}) == len({style.colour for style in styles}) == 9
    assert styles[4] == NEUTRAL_STYLE


def test_a_side_named_after_a_colour_gets_that_colour():
    assert [side_style(("Red", "orcs"), side).colour for side in ("Red", "orcs")] == [RED, BLUE]


def test_every_state_of_a_piece_shows():
    states = [
        {},
        {"health": Health(2, 4, "hurt")},
        {"health": Health(15, 40, "hurt")},
        {"health": Health(15, 40, "hurt", 15), "form": "unit"},
        {"conditions": ("prone",)},
        {"badges": ("2AP",)},
        {"facing": "e"},
        {"progress": 0.5},
        {"spent": True},
        {"defeated": True},
        {"hidden": True},
        {"stance": "forward"},
        *({"short_name": name} for name in ("É", "È", "Ж", "Щ", "Ω", "Ψ", "孙", "さ", "홍")),
        *({"icon": icon} for icon in ICONS),
        *({"conditions": (name,)} for name in ("stunned", "cursed", "marked")),
        *({"form": "unit", "icon": icon} for icon in UNITS),
        *({"form": "building", "icon": icon} for icon in BUILDINGS),
        *({"form": "body", "facing": facing} for facing in "nesw"),
    ]
    views = (
        view_of(BOARD, piece(BOARD, "A name too long to draw", "B2", **state)) for state in states
    )
    assert all_differ(cell_picture(view, "B2") for view in views)


def test_pieces_in_one_cell_can_all_be_seen():
    flyer = piece(BOARD, "Bat", "B2", "foes", badges=("+10",))
    cell = cell_picture(view_of(BOARD, flyer, piece(BOARD, "Aria", "B2")), "B2")
    assert min(pixels_of(cell, BLUE), pixels_of(cell, RED)) > 500


def test_a_building_is_recognisable_with_a_unit_on_it():
    unit = piece(BOARD, "IN1", "B2", form="unit", icon="infantry")
    buildings = (piece(BOARD, "B", "B2", "foes", form="building", icon=i) for i in BUILDINGS)
    assert all_differ(cell_picture(view_of(BOARD, unit, under), "B2") for under in buildings)


@pytest.mark.parametrize("kind", ["square", "hex"])
def test_every_terrain_looks_different(kind):
    patches = [Patch(cells="B2", kind=name) for name in [*TEXTURES, "lava", "ice", "clear"]]
    patches += [Patch(cells="B2", elevation=5), Patch(cells="B2", difficulty=20)]
    boards = (BOARD.changed(grid_kind=kind, patches=(patch,)) for patch in patches)
    assert all_differ(cell_picture(view_of(board), "B2") for board in boards)


def test_every_wall_and_door_looks_different():
    kinds = ["wall", "window", "object", "door", "open", "locked", "secret"]
    boards = (BOARD.changed(walls=read_walls("B2-C2", BOARD.tiles, kind)) for kind in kinds)
    assert all_differ(cell_picture(view_of(board), "B2") for board in (BOARD, *boards))


def test_overlapping_threat_differs_from_either_sides_alone():
    ours, theirs = (Zone("threat", s, s, cells(BOARD, "A1:C3")) for s in ("heroes", "foes"))
    choices = [(), (ours,), (theirs,), (ours, theirs)]
    assert all_differ(cell_picture(view_of(BOARD, overlay={"zones": z}), "B2") for z in choices)
    both = cell_picture(view_of(BOARD, overlay={"zones": (ours, theirs)}), "B1")
    assert min(pixels_of(both, BLUE), pixels_of(both, RED)) > 50


def test_a_ring_covers_its_inside_and_no_more():
    board = BOARD.changed(grid_kind="gridless")
    ring = (Point(0, 0), Point(4, 0), Point(0, 4))
    view = view_of(board, overlay={"zones": (Zone("blast", "fire", rings=(ring,)),)})
    assert pixels_of(cell_picture(view, "B2"), PARCHMENT) == 0
    assert cell_picture(view, "D4") == cell_picture(view_of(board), "D4")


@pytest.mark.parametrize("kind", ["square", "hex"])
def test_fog_hides_terrain_walls_doors_and_their_legend(kind):
    empty = BOARD.changed(grid_kind=kind)
    walls = read_walls("E2-F2", empty.tiles) + read_walls("E3-F3", empty.tiles, "door")
    furnished = empty.changed(walls=walls, patches=(Patch(cells="E2", kind="water"),))
    fog = cells(empty, "C1:F4")
    assert draw_map(view_of(furnished, fog=fog)) == draw_map(view_of(empty, fog=fog))
    assert pixels_of(cell_picture(view_of(furnished, fog=fog), "E2"), FOG) > 10_000


def test_art_lies_on_its_box_and_is_dimmed_where_only_remembered():
    art = Image.new("RGB", (600, 400), (200, 30, 30))
    art.paste((30, 200, 30), (300, 0, 600, 400))
    load = {"cave": encoded(art)}.__getitem__
    view = view_of(BOARD.changed(art=ART), dim=cells(BOARD, "A4"))
    lit, other, dim = (cell_picture(view, at, load).getpixel((50, 50)) for at in ("A1", "F1", "A4"))
    assert (lit, other) == ((200, 30, 30), (30, 200, 30))
    assert 60 < dim[0] < 140
    assert opened(draw_map(view, art=load)).format == "JPEG"
    assert draw_map(view).extension == "png"


def test_the_busiest_art_stays_within_its_size():
    board = Board(columns=40, rows=40, art=Art(picture="noise", left=0, top=0, right=40, bottom=40))
    noise = encoded(Image.effect_noise((1440, 1440), 60))
    assert len(draw_map(view_of(board), Focus(whole=True), lambda _: noise).data) < 700_000


def test_token_art_fills_the_face():
    face = encoded(Image.new("RGB", (256, 256), (9, 200, 9)))
    view = view_of(BOARD, piece(BOARD, "Aria", "B2", art="face", icon="wizard"))
    assert pixels_of(cell_picture(view, "B2", lambda _: face), (9, 200, 9)) > 2000


def test_long_text_stays_on_the_page_and_many_rows_are_capped():
    long = "Wolfram the Unbearably Long " * 20

    def with_rows(count):
        rows = (Row(long, long, long, long, 3, tuple(range(30))),) * count
        marks = tuple(Mark(Cell(0, 0), "1", legend=f"{n} {long}") for n in range(30))
        overlay = {"headline": long, "subline": long, "rows": rows, "marks": marks}
        return compose_map(view_of(Board(), overlay=overlay))

    image = with_rows(8)
    assert with_rows(300).size == image.size
    assert pixels_of(image.crop((image.width - 8, 0, *image.size)), PAGE) == 8 * image.height


def test_rows_about_the_active_piece_survive_the_cap():
    def with_last(words):
        rows = (*[Row("Orc", "waits")] * 20, Row("Aria", words))
        return draw_map(view_of(BOARD, active=("Aria",), overlay={"rows": rows}))

    assert with_last("hidden") != with_last("prone")


def test_with_no_map_engagements_are_drawn():
    board = Board(grid_kind="none")
    tokens = [piece(board, name, None, side) for name, side in zip("ABC", "xyy", strict=True)]
    choices = [(), (Link("A", "B"),), (Link("A", "C"),), (Link("A", "C"), Link("A", "C", 1))]
    views = (view_of(board, *tokens, sides=("x", "y"), overlay={"links": c}) for c in choices)
    assert all_differ(map(compose_map, views))


@pytest.mark.parametrize("kind", ["square", "hex", "gridless", "none"])
@pytest.mark.parametrize("size", [(1, 1), (3, 20), (200, 1)])
def test_odd_boards_and_odd_overlays_are_drawn(kind, size):
    board = Board(grid_kind=kind, columns=size[0], rows=size[1])
    alone = piece(board, "Aria", "A1", health=Health(0, 0, ""), label="", progress=0)
    overlay = {
        "arrows": (Arrow("nobody", ()), Arrow("heroes", (alone.centre,) * 2, "0 ft")),
        "links": (Link("Aria", "Aria", 1), Link("Aria", "gone")),
        "rows": (Row("", ""),),
        "zones": (Zone("outline", "", rings=((alone.centre,) * 3,)),),
    }
    view = view_of(board, alone, piece(board, "Away", None), overlay=overlay)
    for focus in (Focus(), Focus(whole=True), Focus((Point(-50, 900),))):
        assert 700 < opened(draw_map(view, focus)).width < 2800


def test_the_largest_board_is_drawn_whole_within_the_caches():
    board = Board(columns=200, rows=200)
    one = piece(board, "P", "A1")
    tokens = [
        dataclasses.replace(one, name=f"P{n}", centre=Point(n % 25 * 8 + 0.5, n // 25 * 10 + 0.5))
        for n in range(500)
    ]
    image = compose_map(view_of(board, *tokens), Focus(whole=True))
    assert max(image.size) < 3200
    assert pixels_of(image, BLUE) > 500 * 10
    assert SPRITES.used + LAYERS.used < 150 << 20
