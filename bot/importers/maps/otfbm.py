"""OTFBM addresses. The text is read, and nothing is fetched."""

import re
from itertools import pairwise
from urllib.parse import unquote

from bot.importers.maps.parsed_map import MapToken, ParsedMap
from rules.geometry.cells import Point, read_cell
from rules.geometry.walls import Wall, WallKind
from rules.refusals import Unreadable
from rules.scenario.loading import check_board_size, check_piece_count
from rules.words import clipped, listed, one_line, quoted

CELL = r"[a-z]{1,2}[1-9][0-9]{0,2}"
HOST = re.compile(r"(?:https?://)?([a-z0-9-]+(?:\.[a-z0-9-]+)+)(?:/|$)", re.IGNORECASE | re.ASCII)
SIZE = re.compile(r"([0-9]{1,6})x([0-9]{1,6})", re.IGNORECASE | re.ASCII)
TOKEN = re.compile(
    rf"({CELL})([a-z]{{0,3}})(~[0-9a-f]{{3,6}})?(?:-([^~]*))?(~.*)?", re.IGNORECASE | re.ASCII
)
CORNER = re.compile(rf"(?:-([dobs]))?({CELL})", re.IGNORECASE | re.ASCII)
DOORS: dict[str, WallKind] = {"": "wall", "d": "door", "b": "door", "o": "open", "s": "secret"}
SIZES = {"t": "tiny", "s": "small", "m": "medium", "l": "large", "h": "huge", "g": "gargantuan"}
COLOURS = {
    "": "foes",
    "b": "blue",
    "bk": "black",
    "bn": "brown",
    "c": "cyan",
    "e": "grey",
    "g": "green",
    "gy": "grey",
    "k": "black",
    "n": "brown",
    "o": "orange",
    "p": "purple",
    "pk": "pink",
    "r": "red",
    "w": "white",
    "y": "yellow",
}
DEFAULT_SIZE = Point(10, 10)
LONGEST_LABEL = 28
EXAMPLE = "An OTFBM address looks like otfbm.io/26x14/G8Lr-OG1/_B2G2G4."


def read_address(address: str) -> ParsedMap:
    path, _, query = address.strip().strip("<>").partition("?")
    if host := HOST.match(path):
        if "otfbm" not in host[1].lower().split("."):
            raise Unreadable(f"Nothing is fetched from an address: attach the file. {EXAMPLE}")
        path = path[host.end() :]
    path = re.sub(r"\.(png|jpe?g)$", "", path, flags=re.IGNORECASE | re.ASCII)
    parts = [unquote(part).strip() for part in path.split("/") if part.strip()]
    parsed = ParsedMap("an OTFBM address", DEFAULT_SIZE, grid="square")
    unread = [part for part in parts if not _read_part(parsed, part)]
    if len(unread) == len(parts):
        raise Unreadable(f"{quoted(address)} has no size, token or wall in it. {EXAMPLE}")
    check_piece_count(len(parsed.markers))
    if unread:
        parsed.left_out.append(listed(quoted(one_line(part)) for part in unread))
    if query:
        parsed.left_out.append("what follows the “?” (attach a background as `picture:`)")
    return parsed


def _read_part(parsed: ParsedMap, part: str) -> bool:
    """Adds one part of the address to the map, and returns whether it was understood."""
    if size := SIZE.fullmatch(part):
        check_board_size(int(size[1]), int(size[2]))
        parsed.size = Point(int(size[1]), int(size[2]))
    elif part.startswith("_") and not CORNER.sub("", part).strip("_"):
        parsed.walls += (wall for run in part.split("_") for wall in _walls(run))
    elif token := TOKEN.fullmatch(part):
        parsed.markers.append(_marker(token))
    else:
        return False
    return True


def _walls(run: str) -> list[Wall]:
    corners = [
        (Point(*read_cell(cell)), DOORS[door.casefold()]) for door, cell in CORNER.findall(run)
    ]
    return [Wall(start, end, kind) for (start, _), (end, kind) in pairwise(corners)]


def _marker(token: re.Match[str]) -> MapToken:
    letters, size = token[2].lower(), None
    # Colours are tried first, since a lone G is green.
    if letters not in COLOURS and letters[0] in SIZES:
        size, letters = SIZES[letters[0]], letters[1:]
    side = token[3].lower().replace("~", "#") if token[3] else COLOURS.get(letters, "foes")
    name = clipped(one_line((token[4] or "").replace("_", " ")), LONGEST_LABEL) or "Token"
    return MapToken(name, side, Point(*read_cell(token[1])), size)
