"""OTFBM addresses. The text is read, and nothing is fetched."""

import re
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import unquote

from bot.importers.maps.otfbm_codes import COLOURS, DOORS, OBJECTS, SIZES
from bot.importers.maps.parsed_map import SIZE_SPANS, MapObject, MapToken, ParsedMap, token_name
from rules.geometry.board import LONGEST_SIDE
from rules.geometry.cells import Cell, Point, read_blocks, read_cell
from rules.geometry.walls import Wall
from rules.refusals import Unreadable
from rules.scenario.loading import check_board_size, check_piece_count
from rules.words import listed, one_line, quoted

ANY_CASE = re.IGNORECASE | re.ASCII
CELL = r"[a-z]{1,2}[1-9][0-9]{0,2}"
HEX_COLOUR = r"~[0-9a-f]{6}|~[0-9a-f]{3}"
COLOUR = rf"(?:pk|pu|bk|gy|bn|[a-z]|{HEX_COLOUR})"
HOST = re.compile(r"(?:https?://)?([a-z0-9-]+(?:\.[a-z0-9-]+)+)(?:/|$)", ANY_CASE)
SIZE = re.compile(rf"(?:({CELL}):)?([0-9]{{1,6}})x([0-9]{{1,6}})", ANY_CASE)
VIEW = re.compile(rf"{CELL}:{CELL}", ANY_CASE)
PAN = re.compile(r"([0-9]{1,2}):([0-9]{1,2})")
TOKEN = re.compile(rf"({CELL})([a-z]{{0,3}})({HEX_COLOUR})?(?:-([^~]*))?(~[^$]*)?", ANY_CASE)
OBJECT = re.compile(rf"({CELL})({CELL})?{COLOUR}?\$([a-z]{{2}})", ANY_CASE)
CORNER = re.compile(rf"(?:-c{COLOUR})?(?:-([dobs]))?(?:-c{COLOUR})?({CELL})", ANY_CASE)
REVEALED = re.compile(rf"\*f({CELL})({CELL})", ANY_CASE)
# Of the options after an @, these place the background: cell size, offset and zoom.
OPTION = re.compile(
    r"c([0-9]{1,4})|o([0-9]{1,5}):([0-9]{1,5})|z([0-9]?\.[0-9]{1,3}|[0-9])", ANY_CASE
)
DEFAULT_SIZE, NO_PAN = Cell(10, 10), Cell(0, 0)
DEFAULT_CELL_PIXELS = 40
EXAMPLE = "An OTFBM address looks like otfbm.io/26x14/G8Lr-OG1/_B2G2G4."


@dataclass
class Address:
    """The parts read so far. `size` cells are in view, after skipping `pan` columns and rows."""

    parsed: ParsedMap
    size: Cell | None = None
    pan: Cell = NO_PAN
    cell_pixels: int | None = None
    offset: Point | None = None
    zoom: float | None = None

    def read(self, part: str) -> bool:
        """Adds one part of the address, and returns whether it was understood."""
        if size := SIZE.fullmatch(part):
            check_board_size(int(size[2]), int(size[3]))
            self.size = Cell(int(size[2]), int(size[3]))
            self.pan = read_cell(size[1]) if size[1] else self.pan
        elif VIEW.fullmatch(part):
            self.pan, last = read_blocks(part)[0]
            self.size = Cell(last.x - self.pan.x + 1, last.y - self.pan.y + 1)
        elif pan := PAN.fullmatch(part):
            self.pan = Cell(int(pan[1]), int(pan[2]))
        elif part.startswith("@"):
            return self._read_options(part)
        else:
            return self._read_content(part)
        return True

    def _read_content(self, part: str) -> bool:
        parsed = self.parsed
        if part.startswith("_") and not CORNER.sub("", part).strip("_"):
            parsed.walls += (wall for run in part.split("_") for wall in _walls(run))
        elif (thing := OBJECT.fullmatch(part)) and thing[3].lower() in OBJECTS:
            name, terrain = OBJECTS[thing[3].lower()]
            cells = ":".join(filter(None, thing.group(1, 2))).upper()
            parsed.objects.append(MapObject(name, cells, terrain))
        elif revealed := REVEALED.fullmatch(part):
            parsed.revealed.append(f"{revealed[1]}:{revealed[2]}")
        elif token := TOKEN.fullmatch(part):
            parsed.tokens.append(_token(token))
        else:
            return False
        return True

    def _read_options(self, part: str) -> bool:
        for cell, left, top, zoom in OPTION.findall(part):
            self.cell_pixels = int(cell) if cell else self.cell_pixels
            self.offset = Point(int(left), int(top)) if left else self.offset
            self.zoom = float(zoom) if zoom else self.zoom
        if (rest := OPTION.sub("", part)) != "@":
            self.parsed.left_out.append(f"the display options {quoted(one_line(rest))}")
        return True

    def place_background(self) -> None:
        """With no option or view to place it, the picture is stretched over the whole map."""
        if self.cell_pixels or self.offset or self.zoom or any(self.pan):
            cell, (left, top) = self.cell_pixels or DEFAULT_CELL_PIXELS, self.offset or (0, 0)
            self.parsed.art_scale = cell / (self.zoom or 1)
            self.parsed.art_corner = Point(-left / cell, -top / cell)

    def size_board(self) -> None:
        """The board starts at A1, so cells keep their names, and grows to hold every token."""
        parsed, size = self.parsed, self.size or DEFAULT_SIZE
        shown = Point(self.pan.x + size.x, self.pan.y + size.y)
        corners = [_far_corner(token) for token in parsed.tokens]
        if self.size is None or any(self.pan):
            corners += (end for wall in parsed.walls for end in wall[:2])
        reachable = (corner for corner in corners if max(corner) <= LONGEST_SIDE)
        parsed.size = Point(*map(max, zip(shown, *reachable, strict=True)))
        if parsed.size != shown:
            parsed.art_size = shown
            parsed.notes.append(
                f"The board was enlarged from {shown.x}x{shown.y} to hold what the address draws."
            )


def read_address(text: str) -> ParsedMap:
    path, _, query = text.strip().strip("<>").partition("?")
    if host := HOST.match(path):
        if "otfbm" not in host[1].lower().split("."):
            raise Unreadable(f"Nothing is fetched from an address: attach the file. {EXAMPLE}")
        path = path[host.end() :]
    path = re.sub(r"\.(png|jpe?g)$", "", path, flags=ANY_CASE)
    parts = [unquote(part).strip() for part in path.split("/") if part.strip()]
    parsed = ParsedMap("an OTFBM address", Point(*DEFAULT_SIZE), grid="square")
    address = Address(parsed)
    unread = [part for part in parts if not address.read(part)]
    if len(unread) == len(parts):
        raise Unreadable(f"{quoted(text)} has no size, token or wall in it. {EXAMPLE}")
    check_piece_count(len(parsed.tokens))
    address.size_board()
    address.place_background()
    if unread:
        parsed.left_out.append(listed(quoted(one_line(part)) for part in unread))
    if query:
        parsed.left_out.append("what follows the “?” (attach a background as `picture:`)")
    return parsed


def _walls(run: str) -> list[Wall]:
    corners = [
        (Point(*read_cell(cell)), DOORS[door.casefold()]) for door, cell in CORNER.findall(run)
    ]
    return [Wall(start, end, kind) for (start, _), (end, kind) in pairwise(corners)]


def _token(token: re.Match[str]) -> MapToken:
    letters, size = token[2].lower(), None
    # Colours are tried first, since a lone G is green. A lone GY is a gargantuan yellow token.
    if letters[:1] in SIZES and (letters not in COLOURS or letters == "gy" or token[3]):
        size, letters = SIZES[letters[0]], letters[1:]
    side = token[3].lower().replace("~", "#") if token[3] else COLOURS.get(letters)
    (x, y), half = read_cell(token[1]), SIZE_SPANS.get(size or "", 1) / 2
    name = token_name((token[4] or "").replace("_", " "))
    return MapToken(name, side, Point(x + half, y + half), size)


def _far_corner(token: MapToken) -> Point:
    half = SIZE_SPANS.get(token.size or "", 1) / 2
    return Point(token.centre.x + half, token.centre.y + half)
