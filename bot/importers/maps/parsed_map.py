"""A map as its file draws it, before it is fitted to a grid."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bot.importers.limits import LARGEST_FILE, LONGEST_LIST, LONGEST_STRING
from bot.importers.pictures import Backdrop
from rules.geometry.board import GridName
from rules.geometry.cells import Point
from rules.geometry.walls import Wall
from rules.refusals import Ambiguous, Unreadable
from rules.state.stats import explain
from rules.words import clipped, counted, fold, listed, one_line, quoted

Coordinate = Annotated[float, Field(ge=-1e7, le=1e7)]
T = TypeVar("T")
Entries = Annotated[list[T], Field(max_length=LONGEST_LIST, fail_fast=True)]
# A picture's address, or the picture itself in base64.
PictureText = Annotated[str, Field(max_length=LARGEST_FILE)]
ORIGIN = Point(0, 0)
# Aspect ratios that differ by less than this fraction count as equal.
SAME_SHAPE = 0.03
LONGEST_LABEL = 28
# In cells. Any other size is one cell wide.
SIZE_SPANS = {"large": 2, "huge": 3, "gargantuan": 4}


class ExternalModel(BaseModel):
    """Part of another program's file, which may hold more than is read here."""

    model_config = ConfigDict(extra="ignore", allow_inf_nan=False, str_max_length=LONGEST_STRING)


F = TypeVar("F", bound=ExternalModel)


class MapToken(NamedTuple):
    """A token that is to become a piece. With no `side`, it joins the GM's."""

    name: str
    side: str | None
    centre: Point
    size: str | None = None
    hidden: bool = False
    claimable: bool = False


class MapObject(NamedTuple):
    """Scenery that becomes `terrain` on some cells of a square grid, if the rules have that."""

    name: str
    cells: str
    terrain: str | None


@dataclass
class ParsedMap:
    """All lengths are in cells. `grid` is the kind of grid that the file specifies, if any.

    The picture's top left is at `art_corner`, and it covers `art_size`, or else the whole map.
    """

    source: str
    size: Point
    grid: GridName | None = None
    cell_feet: float | None = None
    walls: list[Wall] = field(default_factory=list)
    tokens: list[MapToken] = field(default_factory=list)
    objects: list[MapObject] = field(default_factory=list)
    # Blocks of cells, like B2:D4. If there are any, fog covers the rest.
    revealed: list[str] = field(default_factory=list)
    # Whether the format uses one mark for both open doors and windows.
    open_may_be_window: bool = False
    picture: bytes | Backdrop | None = None
    picture_name: str = ""
    art_corner: Point = ORIGIN
    art_size: Point | None = None
    # The picture's pixels to a cell, for a format that gives a scale in place of `art_size`.
    art_scale: float | None = None
    left_out: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def parse(model: type[F], values: Mapping[str, Any], what: str) -> F:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise Unreadable(f"{what}: {explain(error)}") from error


def counts(things: Iterable[tuple[int, str]]) -> list[str]:
    return [counted(count, noun) for count, noun in things if count]


def numbered(names: Sequence[str]) -> list[str]:
    return [f"{number} {quoted(name)}" for number, name in enumerate(names, 1)]


def choose(text: str, names: Sequence[str], noun: str) -> int:
    """The index of the entry with that number, or with that name or a part of it."""
    wanted = fold(text)
    if wanted in (str(number) for number in range(1, len(names) + 1)):
        return int(wanted) - 1
    folded = list(map(fold, names))
    found = [index for index, name in enumerate(folded) if name == wanted] or [
        index for index, name in enumerate(folded) if wanted in name
    ]
    if len(found) == 1:
        return found[0]
    entries = numbered(names)
    if found:
        choices = listed((entries[index] for index in found), "or")
        raise Ambiguous(f"{quoted(text)} could be the {noun} {choices}. Give its number.")
    raise Unreadable(f"There is no {noun} {quoted(text)}. Choose {listed(entries, 'or')}.")


def token_name(label: str) -> str:
    """Short enough to leave room for a number, if the name is repeated."""
    return clipped(one_line(label), LONGEST_LABEL) or "Token"


def same_shape(a: tuple[float, float], b: tuple[float, float]) -> bool:
    return abs(a[0] * b[1] - a[1] * b[0]) <= SAME_SHAPE * a[0] * b[1]
