"""What an army has been ordered to do, and what it has done in this round."""

from typing import Literal

from rules.geometry.cells import Cell
from rules.model import Frozen, Model

ACTIONS = 2
Face = Literal["front", "flank", "back"]
Weapon = Literal["melee", "ranged", "spell"]
Phase = Literal["ranged", "melee"]


class Contact(Frozen):
    """How many of an army's squares touch a foe, and on which of the foe's faces."""

    squares: int = 0
    face: Face = "front"


class Aim(Frozen):
    """An attack named for this round. `passing` is the contact that a cavalry charge had."""

    target: str
    weapon: Weapon = "melee"
    charge: bool = False
    passing: Contact | None = None


class Order(Frozen):
    """`form` is the formation, the maneuver, or whichever variant of the tactic was named."""

    tactic: str = "standard"
    form: str = ""
    targets: tuple[str, ...] = ()
    ally: str | None = None
    weapon: Weapon = "melee"
    cells: tuple[Cell, ...] = ()
    at: Cell | None = None
    round: int = 0


class Conduct(Model):
    """What an army has done and suffered in this round."""

    actions: int = ACTIONS
    used_standard: bool = False
    gave_order: bool = False
    took_opportunity: bool = False
    shape_ordered: bool = False
    charged: bool = False
    held_fast: bool = False
    failed_retreat: bool = False
    # Whether foes have had their chance at it for shooting from where it stands.
    shot_provoked: bool = False
    total_cover: bool = False
    # Whether its next diagonal step is a long one.
    odd_diagonal: bool = False
    aims: list[Aim] = []
    snared: float = 0
    lost: int = 0

    @property
    def acted(self) -> bool:
        """Whether it has moved or attacked. An attack of opportunity does not count."""
        return self.actions < ACTIONS
