"""The parts of a Foundry VTT scene that are read, in the spellings of versions 0.7 to 14."""

from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, BeforeValidator, Field

from bot.importers.maps.parsed_map import Coordinate, Entries, ExternalModel, PictureText
from rules.geometry.walls import WallKind

GRIDLESS, SQUARE = 0, 1
HEX_ROWS, HEX_COLUMNS = (2, 3), (4, 5)
SECRET_DOOR = 2
MOST_LEVELS = 200
DOOR_STATES: dict[int, WallKind] = {0: "door", 1: "open", 2: "locked"}
# The smaller number of each pair is from versions before 9.
STOPS_SIGHT, LIMITS_SIGHT = (1, 20), (2, 10)
FRIENDLY, NEUTRAL, HOSTILE = 1, 0, -1
# Modules write a height with no limit as null, as an empty string or as "Infinity".
Height = Annotated[
    Annotated[float, Field(allow_inf_nan=True)] | None,
    BeforeValidator(lambda value: None if value == "" else value),
]


def _new_or_old(table: str, key: str, flat: str) -> AliasChoices:
    return AliasChoices(AliasPath(table, key), flat)


def _wall_height(edge: str) -> AliasChoices:
    old = AliasPath("flags", "wallHeight", f"wallHeight{edge.title()}")
    return AliasChoices(AliasPath("flags", "wall-height", edge), old)


class FoundryWall(ExternalModel):
    c: list[Coordinate] = Field(min_length=4, max_length=4)
    move: int = 20
    sight: int = Field(20, validation_alias=AliasChoices("sight", "sense"))
    door: int = 0
    ds: int = 0
    dir: int = 0
    levels: tuple[str, ...] | None = Field(None, max_length=MOST_LEVELS)
    bottom: Height = Field(None, validation_alias=_wall_height("bottom"))
    top: Height = Field(None, validation_alias=_wall_height("top"))

    @property
    def kind(self) -> WallKind | None:
        if self.door:
            state = DOOR_STATES.get(self.ds, "door")
            return "secret" if self.door == SECRET_DOOR and state != "open" else state
        if self.sight in STOPS_SIGHT:
            return "wall" if self.move else "object"
        if self.sight in LIMITS_SIGHT:
            return "limited" if self.move else "foliage"
        return "window" if self.move else None


class FoundryToken(ExternalModel):
    """`x` and `y` are the pixel at its top left. `width` and `height` are in cells."""

    name: str | None = None
    x: Coordinate = 0
    y: Coordinate = 0
    width: Coordinate = 1
    height: Coordinate = 1
    elevation: Coordinate | None = None
    level: str | None = None
    hidden: bool = False
    disposition: int | None = HOSTILE
    linked: bool = Field(False, validation_alias="actorLink")


class FoundryLevel(ExternalModel):
    id: str = Field("", validation_alias="_id")
    name: str | None = None
    picture: PictureText | None = Field(None, validation_alias=AliasPath("background", "src"))


class FoundryScene(ExternalModel):
    width: Coordinate = Field(gt=0)
    height: Coordinate = Field(gt=0)
    padding: float = Field(0.25, ge=0, le=1)
    cell: float = Field(ge=1, le=1e5, validation_alias=_new_or_old("grid", "size", "grid"))
    grid_type: int = Field(
        SQUARE, ge=0, le=5, validation_alias=_new_or_old("grid", "type", "gridType")
    )
    old_grid_type: Any = Field(None, validation_alias="gridType")
    legacy_hex: bool | None = Field(None, validation_alias=AliasPath("flags", "core", "legacyHex"))
    distance: float | None = Field(
        None, validation_alias=_new_or_old("grid", "distance", "gridDistance")
    )
    units: str | None = Field(None, validation_alias=_new_or_old("grid", "units", "gridUnits"))
    shift_x: Coordinate | None = Field(
        None, validation_alias=_new_or_old("background", "offsetX", "shiftX")
    )
    shift_y: Coordinate | None = Field(
        None, validation_alias=_new_or_old("background", "offsetY", "shiftY")
    )
    picture: PictureText | None = Field(
        None, validation_alias=_new_or_old("background", "src", "img")
    )
    walls: Entries[FoundryWall] = []
    tokens: Entries[FoundryToken] = []
    levels: list[FoundryLevel] | None = Field(None, max_length=MOST_LEVELS)
    initial_level: str | None = Field(None, validation_alias="initialLevel")
    # Before version 14, the Levels module kept each floor's bottom, top and name here.
    module_levels: list[tuple[Height, Height, str | None] | tuple[Height, Height]] | None = Field(
        None, max_length=MOST_LEVELS, validation_alias=AliasPath("flags", "levels", "sceneLevels")
    )

    @property
    def hexes(self) -> bool:
        return self.grid_type in (*HEX_ROWS, *HEX_COLUMNS)

    @property
    def legacy_hexes(self) -> bool:
        """Before version 10, a hex's size was measured from corner to corner."""
        return self.hexes and bool(self.legacy_hex or self.old_grid_type is not None)
