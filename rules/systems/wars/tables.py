"""The TOML tables in `data/`, read once and checked."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Literal, TypeAlias, TypeVar

from pydantic import Field, model_validator

from rules.model import Frozen
from rules.state.pieces import Bonus, Count

T = TypeVar("T", bound=Frozen)
Trade = Literal["expertise", "reckless"]
Ability = Literal[
    "alter-terrain", "altitude", "anti-air", "armor-piercing", "blast", "blockade", "bomber",
    "build", "bulky", "capture", "city", "command", "create-unit", "defender", "difficult-repair",
    "flanking", "flying", "gun-platform", "heal", "hide", "ignore-terrain", "naval", "radar",
    "ranged", "regen", "road", "self-destruct", "shield-other", "sneak-attack", "support",
    "territory", "transport", "unrelenting", "urban-warfare",
]  # fmt: skip


class Profile(Frozen):
    """A kind of unit or building. A melee range starts at 0, for a flyer over a building."""

    tag: str
    attack: int | None = None
    defense: int
    speed: int = 0
    hp: int
    range: tuple[int, int] = (0, 1)
    holds: int = 0
    repairs: int = 0
    abilities: tuple[Ability, ...] = ()


class Terrain(Frozen):
    help: str
    cost: int = 1
    bulky_cost: int = 1
    sailable: bool = False
    fatigue: int = 2
    cover: int = 0
    height: int = 0


class Feat(Frozen):
    help: str = ""
    attack: int = 0
    defense: int = 0
    speed: int = 0
    hp: int = 0
    capture: int = 0
    regen: int = 0
    counter: int = -5
    reflexes: bool = False
    tireless: bool = False
    trade: Trade | None = None


class Weather(Frozen):
    help: str
    faces: tuple[int, ...]
    slows: frozenset[str] = frozenset()
    sight: int | None = None


class Power(Frozen):
    help: str
    charge: int
    attack: int = 0
    defense: int = 0
    speed: int = 0
    heal: int = 0


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text("utf-8"))


def _table(name: str, row: type[T]) -> dict[str, T]:
    return {key: row.model_validate(_with_figures(values)) for key, values in _read(name).items()}


def _with_figures(row: dict[str, Any]) -> dict[str, Any]:
    """In a row's help, `{row.cost}` stands for its own `cost`."""
    if "help" not in row:
        return row
    return row | {"help": re.sub(r"\{row\.(\w+)\}", lambda name: str(row[name[1]]), row["help"])}


KINDS = _table("kinds", Profile)
UNITS = tuple(kind for kind, profile in KINDS.items() if profile.speed)
BUILDINGS = tuple(kind for kind in KINDS if kind not in UNITS)
TERRAIN = _table("terrain", Terrain)
FEATS = _table("feats", Feat)
TRADES = {feat: row.trade for feat, row in FEATS.items() if row.trade}
WEATHER = _table("weather", Weather)
POWERS = _table("powers", Power)
HOUSE = _read("figures")
NO_FEAT = Feat()
# For a unit bought with no feat named. It changes none of the figures that the buyer was shown.
DEFAULT_FEAT = "endurance"
PLAINS = TERRAIN["plains"]


@cache
def kinds_with(ability: Ability) -> tuple[str, ...]:
    return tuple(kind for kind, profile in KINDS.items() if ability in profile.abilities)


# Literals, so that the engine checks and suggests them. mypy cannot read one made from a table.
KindName: TypeAlias = Literal[tuple(KINDS)]  # type: ignore[valid-type]
FeatName: TypeAlias = Literal[tuple(FEATS)]  # type: ignore[valid-type]

MOST_FUNDS = 1_000_000
Money = Annotated[int, Field(ge=0, le=MOST_FUNDS)]
Squares = Annotated[int, Field(ge=0, le=12)]


class Figures(Frozen):
    """The house figures, with any that a scenario overrides."""

    starting_funds: Money
    territory: Squares
    repair_reach: Squares
    blast: Squares
    heal: Count
    trade: Count
    reflexes: Count
    attack: dict[KindName, Bonus]
    range: dict[KindName, tuple[Squares, Squares]]
    income: dict[KindName, Money]
    cost: dict[KindName, Money]

    @model_validator(mode="before")
    @classmethod
    def _with_defaults(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        merged = HOUSE | given
        for name, value in given.items():
            if isinstance(value, dict) and isinstance(HOUSE.get(name), dict):
                merged[name] = HOUSE[name] | value
        return merged

    def attack_of(self, kind: str) -> int | None:
        return self.attack.get(kind, KINDS[kind].attack)

    def range_of(self, kind: str) -> tuple[int, int]:
        return self.range.get(kind, KINDS[kind].range)


HOUSE_FIGURES = Figures.model_validate({})
