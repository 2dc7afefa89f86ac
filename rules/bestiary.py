"""What a system with ready-made monsters offers to `/gm add`, scenarios, rosters and `/help`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rules.state.pieces import Piece
from rules.state.stat_block import SheetAttack

# The field of a sheet that names its monster.
MONSTER = "monster"


class Bestiary(ABC):
    """Its monsters' figures are for the GM alone. It must load nothing until it is used."""

    @abstractmethod
    def names(self) -> Iterable[tuple[str, str]]:
        """Each monster's name, with a few words about it, for the GM's autocomplete."""

    @abstractmethod
    def singular(self, name: str) -> str | None:
        """`Dire Wolves` as `Dire Wolf`, and `Ogre` as it is. None if it names no monster."""

    @abstractmethod
    def fill(self, name: str, fields: Mapping[str, Any], *, by_name: bool) -> dict[str, Any]:
        """The given fields, laid over those of the monster that they name.

        With `by_name`, the piece's own name can name the monster.
        """

    @abstractmethod
    def lacks(self, name: str) -> str:
        """Says that no monster has this name, and which come nearest."""

    @abstractmethod
    def notes(self, pieces: Sequence[Piece]) -> list[str]:
        """Tells the GM which monsters these new pieces were taken for, and which have no stats."""

    @abstractmethod
    def describe(self, name: str, *, gm: bool) -> str | None:
        """Help on a monster, a spell or a weapon, if this names one. Stat blocks are the GM's."""

    @abstractmethod
    def weapons(self) -> Iterable[SheetAttack]:
        """The standard weapons with no bonus, for sheets that leave out a range or a mastery."""

    @abstractmethod
    def report(self, *, misses: bool) -> list[str]:
        """How much of the bestiary needs no GM. With `misses`, also what does need one."""
