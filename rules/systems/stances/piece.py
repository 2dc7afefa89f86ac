"""A hero or an adversary, and the table's options."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rules.geometry.cells import Cell
from rules.model import Frozen, Model
from rules.state.options import TurnOptions
from rules.state.pieces import Internal, Name, Pooled, Running
from rules.systems.stances.tables import Rating, Stance
from rules.tactics.health import Pool, PoolPiece
from rules.words import fold

Attribute = Annotated[int, Field(ge=1, le=20)]
Rank = Annotated[int, Field(ge=0, le=12)]
Points = Annotated[int, Field(ge=0, le=999)]
Names = Annotated[list[Name], Field(max_length=20)]

# Each common skill, with the attribute that a point of Hope adds to it.
SKILLS = {
    "athletics": "body",
    "awareness": "body",
    "awe": "body",
    "song": "body",
    "battle": "heart",
    "inspire": "heart",
    "stealth": "wits",
}
MOVEMENT = {"dwarf": 3, "hobbit": 3, "man": 4, "elf": 5}
ADVERSARY_AP = 4
GREAT_SIZE = "great size"
QUARTERS = 4
STAND_IN_ATTRIBUTE = 3
ADVERSARY_STATS = frozenset(("attribute", "hate", "custom", "qualities"))
HERO_STATS = frozenset(
    (
        *("culture", "body", "heart", "wits", "valour", "wisdom", "hope", "stance", "traits"),
        *("encumbrance", "fatigue", "baggage", "experience", "mounted", "stealthy"),
        # Adversaries climb too.
        *(SKILLS.keys() - {"athletics"}),
    )
)


class Dropped(Frozen):
    """An item on the ground. If it is a helm, `helm` is its bonus to Protection."""

    item: str
    at: Cell
    helm: int = 0


class Absence(Frozen):
    """After an escape: the first round in which the hero may shoot again, and fight again."""

    left_from: Cell
    shoots: int
    fights: int


class Glimpse(Frozen):
    """What an onlooker can tell of a private sheet. It stands in for one in a player's export."""

    hero: bool
    great: bool
    quarters: Annotated[int, Field(ge=0, le=QUARTERS)]


class Spent(Model):
    """What a piece has used up in this round."""

    turn: bool = False
    turn_start: bool = False
    stance: bool = False
    # The hero asked to stay as they are, so that no action may change their stance for them.
    stance_kept: bool = False
    movement: int = 0
    attack: bool = False
    strain: int = 0
    split: bool = False
    # Why nothing more may be done.
    closed_by: str | None = None
    put_off: bool = False
    cutting_in: bool = False
    # Its turn is paused while a waiting hero cuts in.
    interrupted: bool = False


class Combatant(PoolPiece):
    evident = ("culture", "shield", "helm", "weapon", "off_hand", "mounted")

    culture: Literal["dwarf", "hobbit", "elf", "man"] = "man"
    body: Attribute = 5
    heart: Attribute = 4
    wits: Attribute = 4
    valour: Rank = 1
    wisdom: Rank = 1
    endurance: Annotated[Points, Pooled] = 20
    max_endurance: Annotated[Points | None, Pooled] = None
    hope: Annotated[Rating, Pooled] = 0
    encumbrance: Rating = 0
    fatigue: Annotated[Rating | None, Pooled] = None
    baggage: Rating = 0
    parry: Rating = 0
    shield: Rank = 0
    armour: Rank = 0
    helm: Rank = 0
    stance: Annotated[Stance, Running] = "open"
    athletics: Rank = 0
    battle: Rank = 0
    stealth: Rank = 0
    awe: Rank = 0
    inspire: Rank = 0
    song: Rank = 0
    awareness: Rank = 0
    weapon: Name | None = "sword"
    weapon_skill: Rank = 2
    off_hand: Name | None = None
    carried: Names = []
    traits: Names = []
    experience: Annotated[Points, Pooled] = 0
    mounted: bool = False
    stealthy: bool = False
    attribute: Attribute | None = None
    hate: Annotated[Rating, Pooled] = 2
    custom: Rank = 1
    qualities: Names = []
    fixed_ap: Rating | None = None
    ap: Annotated[Points, Running, Pooled] = 0

    spent: Annotated[Spent, Internal] = Spent()
    borrowed: Annotated[int, Internal] = 0
    lost_dice: Annotated[int, Internal] = 0
    knocked_back: Annotated[bool, Internal] = False
    rearward_waived: Annotated[bool, Internal] = False
    armour_broken: Annotated[bool, Internal] = False
    maimed: Annotated[list[str], Internal] = []
    dropped: Annotated[list[Dropped], Internal] = []
    absence: Annotated[Absence | None, Internal] = None
    # The common skill of its last test, if that succeeded and has earned no experience yet.
    last_success: Annotated[str | None, Internal] = None
    glimpse: Annotated[Glimpse | None, Internal] = None

    @model_validator(mode="after")
    def _fill_in(self) -> Self:
        if (seen := self.glimpse) and "endurance" not in self.model_fields_set:
            self.attribute = None if seen.hero else STAND_IN_ATTRIBUTE
            self.qualities = [GREAT_SIZE] * seen.great
            self.max_endurance = self.endurance
            self.endurance = self.endurance * seen.quarters // QUARTERS
        self.max_endurance = max(self.max_endurance or 1, self.endurance)
        if self.fatigue is None:
            self.fatigue = self.encumbrance
        return self

    @property
    def pool(self) -> Pool:
        return Pool(self.endurance, self.max_endurance or 1)

    def set_pool(self, left: int) -> None:
        self.endurance = left

    @property
    def hero(self) -> bool:
        return self.attribute is None

    @property
    def level(self) -> int:
        """An adversary's attribute or a hero's Body. Each tengwar adds it to damage."""
        return self.attribute or self.body

    @property
    def great(self) -> bool:
        return self.has_quality(GREAT_SIZE)

    @property
    def felled(self) -> bool:
        one_wound_is_enough = not self.hero and not self.great
        return (
            self.endurance == 0
            or self.has("dying")
            or (one_wound_is_enough and self.has("wounded"))
        )

    @property
    def quarters(self) -> int:
        """Its Endurance as others see it: in quarters of the most, rounded up."""
        return 0 if self.felled else -(-QUARTERS * self.endurance // self.pool.full)

    @property
    def defeated(self) -> bool:
        return self.felled or self.at is None

    @property
    def cell(self) -> Cell:
        assert self.at is not None, f"{self.name} is off the board"
        return self.at

    @property
    def weary(self) -> bool:
        worn_out = self.endurance <= (self.fatigue or 0) if self.hero else self.hate == 0
        return worn_out or self.has("weary")

    @property
    def movement(self) -> int:
        """The most AP that it may spend on moving in a round."""
        return MOVEMENT[self.culture] if self.hero else ADVERSARY_AP

    @property
    def movement_left(self) -> int:
        return max(0, self.movement - self.spent.movement)

    @property
    def in_hand(self) -> list[str]:
        return [item for item in (self.weapon, self.off_hand) if item]

    @property
    def belongings(self) -> list[str]:
        lying = (thing.item for thing in self.dropped)
        return list(dict.fromkeys([*self.in_hand, *self.carried, *lying]))

    def if_public(self, words: str) -> str:
        """The words if its sheet is public, and nothing if the sheet is the GM's."""
        return words if self.in_party else ""

    def glimpsed(self) -> Self:
        if self.in_party:
            return self
        glimpse = Glimpse(hero=self.hero, great=self.great, quarters=self.quarters)
        return self.model_copy(update={"glimpse": glimpse})

    def has_quality(self, quality: str) -> bool:
        return quality in map(fold, self.qualities)

    def let_go(self, item: str) -> None:
        if item == self.off_hand:
            self.off_hand = None
        else:
            self.weapon = None

    def drop(self, item: str) -> None:
        self.let_go(item)
        self.dropped.append(Dropped(item=item, at=self.cell))


class StancesOptions(TurnOptions):
    running_fight: bool = Field(False, description="Baggage counts against action points too")
    first_side: Name | None = Field(
        None, description="The side that opens each round; by default the one listed first"
    )
