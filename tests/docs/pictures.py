"""Redraws the manual's pictures from the scripted fights: `make pictures`."""

from pathlib import Path

from bot.importers.scenarios import bundled_scenarios
from renderers.picture import draw_map
from rules.state.seats import PUBLIC, Seat
from tests.plays import read_script
from tests.rules.table import Game

FOLDER = Path(__file__).parents[2] / "docs" / "images"
# Each picture's script, and how many of its commands have been played.
MOMENTS = {
    "bridge": ("bridge", 22),
    "d20": ("bridge", 21),
    "d20-hex": ("eyrie", 6),
    "d20-gridless": ("smokehouse", 17),
    "d20-no-map": ("taproom", 4),
    "freeform": ("toll-house", 13),
    "skirmish": ("pike-and-horse", 9),
    "stances": ("old-road", 19),
    "wars": ("river-crossing", 18),
    "wuxia": ("willow-bridge", 7),
}


def setting_up(scenario):
    text = bundled_scenarios()[scenario].file.read_text(encoding="utf-8")
    return Game.from_toml(text, begin=False)


def views():
    for name, (script, played) in MOMENTS.items():
        game = setting_up(script)
        for line, faces, _ in read_script(script)[:played]:
            game.do(line, *faces)
        yield name, game.view(PUBLIC)
    game = setting_up("the-strait")
    game.do("encounter begin")
    red = next(piece.owner for piece in game.state.pieces.values() if piece.side == "red")
    yield "wars-strait", game.view(game.system.seats.viewer(game.state, Seat(red, red)))


if __name__ == "__main__":
    for name, view in views():
        (FOLDER / f"{name}.png").write_bytes(draw_map(view).data)
