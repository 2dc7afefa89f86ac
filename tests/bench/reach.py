"""`/map reach:` on the largest board, against the time that Pillow takes to write its JPEG."""

import io
from collections.abc import Iterator
from statistics import median

from renderers.picture import compose_map, draw_map
from rules.geometry.cells import Stand
from rules.systems import system_named
from tests.bench.figures import Figure, timed, times
from tests.bench.scenes import as_toml, new_desk, scenario

LIMIT = 50
SPEEDS = (30, 60, 120, 300)
BOARDS = {
    **{f"squares, {rule}": ("square", rule) for rule in ("double", "equal", "alternating")},
    **{grid: (grid, "double") for grid in ("hex", "pointy-hex", "gridless")},
}


def run() -> Iterator[Figure]:
    for name, (grid, diagonal) in BOARDS.items():
        for size in ("medium", "gargantuan"):
            with new_desk() as desk:
                tables = scenario("d20", 200, 200, 50, grid=grid)
                tables["options"]["diagonal"] = diagonal
                desk.start(as_toml(tables))
                desk.do(f"gm add Runner {_clear_place(desk, size)} side:heroes stats:size:{size}")
                figures = [_figure(desk, f"{name}, {size}", speed) for speed in SPEEDS]
            yield max(figures, key=lambda figure: figure.measured)


def _clear_place(desk, size):
    """Near the middle, so that the board's edges cut nothing off."""
    board, span = desk.state.board, 4 if size == "gargantuan" else 1
    cells = board.tiles.within(board.tiles.read("CW101"), 4)
    space = system_named("d20").battlefield(desk.state).space
    for cell in cells:
        at = board.grid.at(board.tiles.centre(cell))
        if not space.bad_ground(Stand(at, span)):
            return board.tiles.name(cell)
    raise AssertionError("no room near the middle")


def _figure(desk, name, speed):
    """The whole command with its picture, the first time that it is asked for."""
    desk.do(f"gm set Runner speed {speed}")
    command, heard = timed(desk.do, "map reach:Runner")
    picture = heard.reply.view, heard.reply.focus, desk.service.art_of(heard.reply.encounter)
    drawing, _ = timed(draw_map, *picture)
    image = compose_map(*picture)
    baseline = median(timed(_as_jpeg, image)[0] for _ in range(5))
    unit = f"{times(baseline, 'for the JPEG')}; {drawing / baseline:.1f} of it is drawing"
    return Figure(f"{name}: worst at {speed} ft", (command + drawing) / baseline, LIMIT, unit)


def _as_jpeg(image):
    image.save(io.BytesIO(), "JPEG", quality=90, subsampling=0)
