"""A map as its file draws it, before it is fitted to a grid."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bot.importers.pictures import Backdrop
from rules.geometry.board import GridKind
from rules.geometry.cells import Point
from rules.geometry.walls import Wall
from rules.refusals import Unreadable
from rules.state.stats import explain
from rules.words import counted

Coordinate = Annotated[float, Field(ge=-1e7, le=1e7)]
ORIGIN = Point(0, 0)
# Aspect ratios that differ by less than this fraction count as equal.
SAME_SHAPE = 0.03


class ExternalModel(BaseModel):
    """Part of another program's file, which may hold more than is read here."""

    model_config = ConfigDict(extra="ignore", allow_inf_nan=False)


F = TypeVar("F", bound=ExternalModel)


class MapToken(NamedTuple):
    """A token that is to become a piece. `corner` is the top left of its space."""

    name: str
    side: str
    corner: Point
    size: str | None


@dataclass
class ParsedMap:
    """All lengths are in cells. `grid` is the kind of grid that the file specifies, if any.

    The picture's top left is at `art_corner`, and it covers `art_size`, or else the whole map.
    """

    source: str
    size: Point
    grid: GridKind | None = None
    cell_feet: float | None = None
    walls: list[Wall] = field(default_factory=list)
    markers: list[MapToken] = field(default_factory=list)
    picture: bytes | Backdrop | None = None
    art_corner: Point = ORIGIN
    art_size: Point | None = None
    left_out: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def parse(model: type[F], values: Mapping[str, Any], what: str) -> F:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise Unreadable(f"{what}: {explain(error)}") from error


def counts(things: Iterable[tuple[int, str]]) -> list[str]:
    return [counted(count, noun) for count, noun in things if count]


def same_shape(a: tuple[float, float], b: tuple[float, float]) -> bool:
    return abs(a[0] * b[1] - a[1] * b[0]) <= SAME_SHAPE * a[0] * b[1]
