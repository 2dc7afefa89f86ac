"""What one viewer may know, ready to draw or describe. Nothing here knows any system's rules.

Positions are points on the plane, and `cells` are tiles of `board.tiles`. All text is plain.
A `side` gives a mark that side's colour.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pydantic import JsonValue

from rules.geometry.board import Board
from rules.geometry.cells import Cell, Point

Ring = tuple[Point, ...]


@dataclass(frozen=True)
class Health:
    """Drawn as a bar. With a public `number`, that is printed out of `full`, and else `words`."""

    left: int
    full: int
    words: str
    number: int | None = None


@dataclass(frozen=True)
class Token:
    """A piece. `centre` is None with no map, or when the piece is off the board.

    label, short_name: both name it in a command. The short name is drawn if the name is too long.
    form: a `figure` is its side's shape; a `unit` also shows its hit points, and may stand on a
    `building`; a `body` fills its `cells`, with a front toward `facing` (or `all`).
    art: the hash of a stored picture, which replaces its `icon`.
    stance: drawn as an icon, like a condition.
    badges: up to two texts of two or three characters, such as action points or a height.
    caption: a few words on a body, such as its formation and tactic.
    progress: how far along something such as its capture is, from 0 to 1.
    spent: has acted, where a side's pieces act in any order. defeated: out of the fight.
    """

    name: str
    label: str
    side: str
    at: str | None
    centre: Point | None
    short_name: str = ""
    span: int = 1
    cells: tuple[Cell, ...] = ()
    form: Literal["figure", "unit", "building", "body"] = "figure"
    icon: str | None = None
    art: str | None = None
    facing: str | None = None
    health: Health | None = None
    conditions: tuple[str, ...] = ()
    stance: str = ""
    badges: tuple[str, ...] = ()
    caption: str = ""
    progress: float | None = None
    spent: bool = False
    defeated: bool = False
    hidden: bool = False
    in_party: bool = False
    owner: str | None = None
    stats: Mapping[str, JsonValue] = field(default_factory=dict)


@dataclass(frozen=True)
class Zone:
    """A region: the union of its `cells` and `rings`. Zones with one `legend` share an entry.

    threat: hatched. outline: a dashed edge. tint: a pale wash. blast: an area attack.
    safe, risky: where a piece can move to. zone: a lasting effect, such as a web or a trap.
    label: drawn on the map, in or beside the region. hidden: only the GM knows of it.
    """

    style: Literal["threat", "outline", "tint", "blast", "safe", "risky", "zone"]
    legend: str
    side: str | None = None
    cells: frozenset[Cell] = frozenset()
    rings: tuple[Ring, ...] = ()
    label: str = ""
    hidden: bool = False


@dataclass(frozen=True)
class Arrow:
    """A move from `points[0]`. `planned` is declared but not walked; `stopped` was cut short."""

    side: str
    points: tuple[Point, ...]
    label: str = ""
    span: int = 1
    style: Literal["moved", "planned", "stopped"] = "moved"


@dataclass(frozen=True)
class Link:
    """From one piece to another: an engagement at `strength` 0, or 1 to 3 degrees of advantage."""

    source: str
    target: str
    strength: int = 0


@dataclass(frozen=True)
class Mark:
    """Something on a cell: a short text such as a difficulty, or a drawn feature."""

    cell: Cell
    text: str = ""
    symbol: Literal["barrier", "spikes", "trap"] | None = None
    side: str | None = None
    legend: str = ""


@dataclass(frozen=True)
class Row:
    """A line of text under the map. `subject` is a piece or a side, and `detail` the reason."""

    subject: str
    text: str
    detail: str = ""
    target: str | None = None
    strength: int = 0
    dice: tuple[int, ...] = ()


@dataclass(frozen=True)
class Waiting:
    piece: str
    kind: str


@dataclass(frozen=True)
class Overlay:
    """What a system adds to a view. `facts` are its own keys in the terminal's JSON.

    `reorders` says that the next round's turn order may differ from this one's.
    """

    headline: str = ""
    subline: str = ""
    zones: tuple[Zone, ...] = ()
    arrows: tuple[Arrow, ...] = ()
    links: tuple[Link, ...] = ()
    marks: tuple[Mark, ...] = ()
    rows: tuple[Row, ...] = ()
    reorders: bool = False
    facts: Mapping[str, JsonValue] = field(default_factory=dict)


@dataclass(frozen=True)
class View:
    """`sides` is in a stable order, which fixes their colours and shapes.

    `ground` is the terrain kind that cells have unless painted: `clear`, or such as `plains`.
    `fog` is the cells never seen, and `dim` those seen before but not now.
    `order` is the turn order, where pieces take single turns, and `done` those who have had theirs.
    With `by_side`, each side's pieces take their turns together.
    `targets` are the pieces that this turn's actions were aimed at.
    """

    title: str
    board: Board
    scale: str
    round: int
    sides: tuple[str, ...]
    tokens: tuple[Token, ...]
    active: tuple[str, ...] = ()
    order: tuple[str, ...] = ()
    by_side: bool = False
    exploring: bool = False
    done: frozenset[str] = frozenset()
    targets: tuple[str, ...] = ()
    waiting: tuple[Waiting, ...] = ()
    overlay: Overlay = Overlay()
    ground: str = "clear"
    fog: frozenset[Cell] = frozenset()
    dim: frozenset[Cell] = frozenset()


@dataclass(frozen=True)
class Focus:
    """The part of a big board to show: these points with a margin, or everything."""

    points: tuple[Point, ...] = ()
    whole: bool = False
