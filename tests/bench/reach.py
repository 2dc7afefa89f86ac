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


# The fastest pieces of the other systems: each one's sheet, and any conditions that it is given.
OTHERS = {
    "skirmish, 16 soldiers at 200 ft": ("skirmish", {"soldiers": 16, "speed": 200}, ()),
    "skirmish, 16 soldiers at 300 ft": ("skirmish", {"soldiers": 16, "speed": 200}, (50, 50)),
    "skirmish, 100 soldiers at 300 ft": ("skirmish", {"soldiers": 100, "speed": 200}, (50, 50)),
    "wars, a flying attacker": ("wars", {"kind": "flying-attacker"}, ()),
    "wuxia, 20 dice": ("wuxia", {"athletics": 20}, ()),
    "stances": ("stances", {}, ()),
}


def run() -> Iterator[Figure]:
    for system in ("d20", "freeform"):
        yield from _on_every_board(system)
    for name, (system, sheet, bonuses) in OTHERS.items():
        with new_desk() as desk:
            tables = scenario(system, 200, 200, 50)
            tables["pieces"].append({"name": "Runner", "side": "heroes", "at": "DA95", **sheet})
            desk.start(as_toml(tables))
            for number, bonus in enumerate(bonuses):
                desk.do(f'gm condition Runner "haste{number}, +{bonus} speed"')
            yield _figure(desk, name)


def _on_every_board(system):
    for name, (grid, diagonal) in BOARDS.items():
        for size in ("medium", "gargantuan"):
            with new_desk() as desk:
                tables = scenario(system, 200, 200, 50, grid=grid)
                tables["options"]["diagonal"] = diagonal
                desk.start(as_toml(tables))
                desk.do(f"gm add Runner {_clear_place(desk, size)} side:heroes stats:size:{size}")
                figures = [_at_speed(desk, f"{system}, {name}, {size}", speed) for speed in SPEEDS]
            yield max(figures, key=lambda figure: figure.measured)


def _clear_place(desk, size):
    """Near the middle, so that the board's edges cut nothing off."""
    board, span = desk.state.board, 4 if size == "gargantuan" else 1
    cells = board.tiles.within(board.tiles.read("CW101"), 4)
    space = system_named(desk.state.system).battlefield(desk.state).space
    for cell in cells:
        at = board.grid.at(board.tiles.centre(cell))
        if not space.bad_ground(Stand(at, span)):
            return board.tiles.name(cell)
    raise AssertionError("no room near the middle")


def _at_speed(desk, name, speed):
    desk.do(f"gm set Runner speed {speed}")
    return _figure(desk, f"{name}: worst at {speed} ft")


def _figure(desk, name):
    """The whole command with its picture, the first time that it is asked for."""
    command, heard = timed(desk.do, "map reach:Runner")
    assert any(zone.cells for zone in heard.reply.view.overlay.zones), name
    picture = heard.reply.view, heard.reply.focus, desk.service.art_of(heard.reply.encounter)
    drawing, _ = timed(draw_map, *picture)
    image = compose_map(*picture)
    baseline = median(timed(_as_jpeg, image)[0] for _ in range(5))
    unit = f"{times(baseline, 'for the JPEG')}; {drawing / baseline:.1f} of it is drawing"
    return Figure(name, (command + drawing) / baseline, LIMIT, unit)


def _as_jpeg(image):
    image.save(io.BytesIO(), "JPEG", quality=90, subsampling=0)
