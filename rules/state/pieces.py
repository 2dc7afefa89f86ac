"""What every piece has. A system's subclass adds its sheet."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from rules.geometry.board import Board
from rules.geometry.cells import Cell, Stand
from rules.model import Model
from rules.state.icons import Icon
from rules.words import one_line

MOST_PIECES = 500
MOST_SIDES = 8
Edge = Literal["start", "end"]
# `auto` asks a person only while they are playing, and otherwise answers for them.
Policy = Literal["always", "never", "ask", "auto"]
Name = Annotated[
    str,
    BeforeValidator(lambda value: one_line(value) if isinstance(value, str) else value),
    StringConstraints(min_length=1, max_length=32),
]
# These bounds catch typing slips, and keep the rules quick.
Bonus = Annotated[int, Field(ge=-99, le=99)]
Count = Annotated[int, Field(ge=0, le=9999)]


class Internal:
    """Marks a piece's field as bookkeeping, which no file or `gm set` can set."""


class Running:
    """Marks a stat that play changes. Everyone sees it, even on a piece whose sheet is private."""


class Pooled:
    """Marks a stat that is spent and regained. For it, `gm set` reads `+5` as a change."""


class Timed(Model):
    """With `rounds`, it counts down at the `edge` of each of `anchor`'s turns."""

    name: Name
    rounds: int | None = None
    anchor: str | None = None
    edge: Edge = "start"


class Condition(Timed):
    """A named state on a piece. It can add numbers and `dice`, like `+1d4`, to stats."""

    bonuses: dict[str, int] = {}
    dice: dict[str, Annotated[str, StringConstraints(pattern=r"^[-+]\d{0,2}d\d{1,3}$")]] = {}


class Piece(Model):
    """`name` is the piece's identity. `at` is None off the board.

    uninvolved: it has no part in this fight, being not yet met or a corpse from an earlier one.
    missed_turns: how many turns in a row have gone by unused while it was hidden.
    """

    # Stats that anyone can tell by looking, which stay in a player's export of a private sheet.
    evident: ClassVar[tuple[str, ...]] = ()
    # Fields of other games that people try, folded, each with what to write instead.
    foreign_fields: ClassVar[Mapping[str, str]] = {}

    name: Name
    side: Name
    at: Cell | None = None
    owner: str | None = None
    claimable: bool = False
    initiative: Bonus | None = None
    hidden: bool = False
    fogged: bool = False
    uninvolved: bool = False
    missed_turns: Annotated[int, Field(ge=0)] = 0
    art: str | None = None
    icon: Icon | None = None
    orders: dict[str, Policy] = {}
    conditions: list[Condition] = []

    @property
    def secret(self) -> bool:
        """Unknown to the channel, because it is hidden or in the fog."""
        return self.hidden or self.fogged

    @property
    def in_party(self) -> bool:
        """Whether it is a player's, or is there for a player to claim."""
        return bool(self.owner) or self.claimable

    @property
    def span(self) -> int:
        """Width in cells."""
        return 1

    @property
    def defeated(self) -> bool:
        """Beaten: it threatens nobody, and no longer keeps its side in the fight."""
        return False

    @property
    def takes_turns(self) -> bool:
        """Override it if a defeated piece still has a turn, or an undefeated one can have none."""
        return not self.defeated

    @property
    def stand(self) -> Stand:
        """For a piece that is on the board."""
        assert self.at is not None
        return Stand(self.at, self.span)

    def move_to(self, stand: Stand) -> None:
        self.at = stand.at

    def tiles(self, board: Board) -> Sequence[Cell]:
        """The tiles that it covers: none when it is off the board, or there is no grid."""
        if self.at is None or board.grid_kind == "gridless":
            return ()
        span = self.span
        return (self.at,) if span == 1 else board.tiles.footprint(self.at, span)

    def fill_pools(self) -> None:
        """Gives any unset `Pooled` stat the value that it stands for, if that is not 0."""

    def has(self, condition: str) -> bool:
        return any(held.name == condition for held in self.conditions)

    def gain(self, condition: str) -> None:
        if not self.has(condition):
            self.conditions.append(Condition(name=condition))

    def lose(self, condition: str) -> None:
        self.conditions = [held for held in self.conditions if held.name != condition]

    def bonuses(self, stat: str) -> list[tuple[int, str]]:
        """What the GM's named conditions add to a stat, each with its source."""
        return [(held.bonuses[stat], held.name) for held in self.conditions if stat in held.bonuses]

    def bonus(self, stat: str) -> int:
        return sum(held.bonuses.get(stat, 0) for held in self.conditions)

    def bonus_dice(self, stat: str) -> list[tuple[str, str]]:
        """The dice that its conditions add to a stat, like `+1d4`, each with its source."""
        return [(held.dice[stat], held.name) for held in self.conditions if stat in held.dice]
