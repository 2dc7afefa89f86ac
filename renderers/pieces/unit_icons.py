"""Silhouettes of units and buildings, as strokes on a 100 by 100 square.

`poly` takes corners; `box` two corners and a radius; `disc` a centre and a radius; `line` a
width and then points. A leading `-` cuts the shape out of what is already drawn.
"""

from PIL import Image

from renderers.paint.cache import SPRITES
from renderers.paint.pen import Pen
from renderers.paint.theme import TRANSPARENT, Colour

_TRACKS = "box 6 62 94 86 12; -disc 20 74 6; -disc 40 74 6; -disc 60 74 6; -disc 80 74 6"
_WHEELS = "-disc 27 74 15; -disc 74 74 15; disc 27 74 11; disc 74 74 11"
UNITS = {
    "infantry": "disc 44 18 12; line 17 43 40 41 58; line 11 41 60 28 88; "
    "line 11 43 60 58 72 58 88; line 8 26 52 88 32",
    "heavy-armor": f"{_TRACKS}; poly 10 58 18 46 80 46 90 58; box 26 24 62 48 8; "
    "line 8 60 34 95 34",
    "interceptor": f"poly 3 72 3 50 22 46 34 30 58 30 72 48 97 56 97 72; {_WHEELS}; "
    "-poly 38 36 55 36 63 47 31 47; line 5 14 46 8 22",
    "shock-troop": "poly 62 2 18 56 45 56 34 98 84 38 55 38",
    "geomancer": "poly 4 88 30 44 42 62 60 38 96 88; poly 36 2 52 20 36 38 20 20; "
    "-line 5 60 50 52 68 62 74 55 90",
    "combat-mage": "poly 58 2 74 68 24 68; box 4 68 96 84 8; "
    "-poly 52 32 56 43 66 47 56 51 52 62 48 51 38 47 48 43",
    "medic": "box 35 10 65 90 5; box 10 35 90 65 5",
    "troop-transport": f"box 3 24 62 72 5; poly 66 36 84 36 97 54 97 72 66 72; {_WHEELS}; "
    "-poly 72 42 82 42 89 53 72 53",
    "artillery": "line 16 34 56 86 18; line 8 40 68 6 86; -disc 46 66 26; disc 46 66 22; "
    "-disc 46 66 13; disc 46 66 6",
    "anti-air": f"{_TRACKS}; box 22 44 70 60 5; line 8 34 46 52 8; line 8 54 46 72 8",
    "flying-attacker": "poly 50 0 58 26 59 40 94 70 94 78 58 68 57 80 70 94 50 89 30 94 43 80 "
    "42 68 6 78 6 70 41 40 42 26",
    "flying-bomber": "line 16 50 14 50 78; poly 0 40 50 28 100 40 100 53 0 53; "
    "box 28 78 72 90 5; line 9 27 26 27 44; line 9 73 26 73 44",
    "battleship": "poly 0 60 100 56 84 84 12 84; box 36 36 62 58 2; box 44 14 54 38 1; "
    "box 66 46 80 58 3; line 5 74 49 96 38; box 18 48 32 60 3; line 5 24 51 3 41",
    "carrier-ship": "box 0 52 100 61 1; poly 8 65 92 65 80 86 16 86; box 66 30 82 52 1; "
    "line 4 74 30 74 16; poly 10 24 20 34 52 38 52 43 12 44",
    "submarine": "box 12 48 98 78 15; box 42 32 66 52 4; line 5 54 34 54 16 66 16; "
    "poly 2 46 18 62 2 80; -disc 42 63 4; -disc 58 63 4; -disc 74 63 4",
    "stealth": "poly 50 16 100 68 82 82 66 66 50 82 34 66 18 82 0 68; -poly 50 36 59 48 41 48",
    "commander": "poly 50 2 62 36 98 37 69 58 80 93 50 72 20 93 31 58 2 37 38 36",
    "juggernaut": "box 28 24 72 62 6; box 39 6 61 22 5; box 4 22 24 66 7; box 76 22 96 66 7; "
    "box 26 65 46 94 3; box 54 65 74 94 3; -disc 50 42 8",
    "kamikaze": "disc 42 60 32; line 16 56 38 64 28; line 5 64 28 76 18; "
    "poly 82 0 86 10 98 14 87 19 84 30 78 20 68 12 78 10; -line 5 23 58 27 47 37 41",
    "construction": "line 16 18 84 60 42; disc 68 32 26; -line 19 70 30 94 6; -disc 19 83 4",
    "escort": "poly 50 4 88 16 86 56 72 80 50 96 28 80 14 56 12 16; "
    "-line 9 32 44 50 28 68 44; -line 9 32 66 50 50 68 66",
}
BUILDINGS = {
    "headquarters": "box 10 58 90 94 1; box 28 40 72 60 1; line 5 48 42 48 5; "
    "poly 48 3 84 16 48 30; -box 41 68 59 96 8; -box 19 68 30 79 0; -box 70 68 81 79 0",
    "city": "box 4 44 32 92 1; box 36 10 66 92 1; box 70 32 96 92 1; -box 44 20 58 30 0; "
    "-box 44 40 58 50 0; -box 44 60 58 70 0; -box 12 54 24 64 0; -box 77 42 89 52 0; "
    "-box 77 62 89 72 0",
    "base": "poly 4 90 4 50 20 28 50 18 80 28 96 50 96 90; -box 28 52 72 92 2; "
    "box 34 59 66 66 0; box 34 73 66 80 0",
    "sentry-tower": "poly 18 24 50 2 82 24; box 26 24 74 50 1; -box 35 29 65 39 0; "
    "line 7 36 50 24 92; line 7 64 50 76 92; line 5 36 54 72 86; line 5 64 54 28 86",
    "wall": "box 2 24 98 86 1; -box 22 20 38 40 0; -box 62 20 78 40 0; -line 4 0 55 100 55; "
    "-line 4 0 71 100 71; -line 4 50 55 50 71; -line 4 26 71 26 88; -line 4 74 71 74 88",
    "factory": "poly 4 90 4 54 28 36 28 54 52 36 52 54 72 54 74 10 90 10 96 90; "
    "-box 14 66 28 78 0; -box 40 66 54 78 0; -box 66 66 80 78 0",
    "gold-mine": "poly 6 46 94 46 82 76 18 76; disc 30 34 11; disc 50 26 14; disc 70 34 11; "
    "-line 4 0 44 100 44; -disc 32 82 13; -disc 68 82 13; disc 32 83 10; disc 68 83 10",
    "radar": "disc 50 38 36; -poly 6 0 100 0 100 82; line 6 50 40 74 14; disc 76 12 8; "
    "poly 38 66 56 66 70 94 22 94",
    "defended-city": "box 22 26 46 60 1; box 52 6 78 60 1; -box 59 15 71 25 0; "
    "-box 59 34 71 44 0; -box 29 34 39 44 0; -box 0 56 100 64 0; box 2 64 98 94 1; "
    "box 2 48 16 66 0; box 84 48 98 66 0; -box 41 74 59 96 8",
    "road": "poly 34 8 66 8 94 92 6 92; -line 5 50 14 50 26; -line 6 50 42 50 56; "
    "-line 8 50 72 50 86",
}
ICONS = UNITS | BUILDINGS
UNKNOWN = "poly 50 10 90 50 50 90 10 50; -disc 50 50 12"


@SPRITES.keep
def unit_icon(name: str, size: int, colour: Colour) -> Image.Image:
    pen = Pen(size, size, size / 100)
    for step in ICONS.get(name, UNKNOWN).split(";"):
        verb, *words = step.split()
        ink = TRANSPARENT if verb.startswith("-") else colour
        match verb.lstrip("-"), [float(word) for word in words]:
            case "box", [left, top, right, bottom, radius]:
                pen.box((left, top, right, bottom), ink, radius)
            case "disc", [x, y, radius]:
                pen.disc((x, y), radius, ink)
            case "line", [width, *path]:
                pen.line(list(zip(path[::2], path[1::2], strict=True)), width, ink)
            case _, path:
                pen.polygon(zip(path[::2], path[1::2], strict=True), ink)
    return pen.finish()
