"""A fifth edition encounter, with the work that it can be in the middle of."""

from collections.abc import Collection
from typing import Annotated, Literal, Self

from pydantic import Field

from rules.engine.context import ActionContext
from rules.engine.planning import PlanContext
from rules.geometry.cells import Cell
from rules.model import Frozen, Model
from rules.state.options import TurnOptions
from rules.state.pieces import Name
from rules.state.position import PendingStep
from rules.systems.fifth.effects import Deed, Effect, Save
from rules.systems.fifth.piece import Combatant
from rules.tactics.reactions import Opportunity
from rules.tactics.state import TacticalState
from rules.tactics.steps import Walk

RollMode = Literal["advantage", "disadvantage"]
# An amount for each type of damage, in the order rolled.
Amounts = dict[str, int]


class FifthOptions(TurnOptions):
    block_initiative: bool = Field(
        True, description="Allies who are next in the order act in any order"
    )
    flanking: bool = Field(False, description="Allies on opposite sides of a foe have advantage")
    creature_cover: bool = Field(False, description="A creature in the way gives half cover")


class Use(Frozen):
    """A deed as it is being used: scaled, with its user's figures filled in, and aimed.

    places: the cells that it is aimed at. For a zone that is moved, its goal and then waypoints.
    slot: the level of the slot to spend on it. readied: the level that it was readied at.
    roll: advantage or disadvantage for a reason that the bot cannot see.
    extra: it is an attack that adds no ability modifier to its damage.
    again: it moves or repeats a spell that is already in effect.
    amount: how many of its `uses` it takes.
    manner: words for the post, like `as an opportunity attack`.
    """

    deed: Deed
    targets: tuple[str, ...] = ()
    places: tuple[Cell, ...] = ()
    slot: int = 0
    readied: int = 0
    choice: Name | None = None
    roll: RollMode | None = None
    extra: Literal["light", "cleave"] | None = None
    again: bool = False
    amount: int = 1
    manner: str = ""

    @property
    def level(self) -> int:
        """The level of its slot, whether that is spent now or was spent to ready it."""
        return self.slot or self.readied

    @property
    def title(self) -> str:
        """Its name with any higher level and choice, like `Chromatic Orb (level 3, cold)`."""
        higher = self.level > (self.deed.level or 0)
        details = ", ".join(filter(None, [f"level {self.level}" * higher, self.choice]))
        return f"{self.deed.name} ({details})" if details else self.deed.name


class DeedStep(PendingStep):
    use: Use

    def redacted(self, known_pieces: Collection[str]) -> Self:
        return self.model_copy(update={"use": Use(deed=Deed(name=self.use.deed.name))})


class Performing(DeedStep):
    """`piece` has paid for a deed, which takes effect unless it is countered first.

    One that happens by itself is not `announced` until it takes effect.
    """

    type: Literal["performing"] = "performing"
    countered: bool = False
    announced: bool = True


class Remainder(DeedStep):
    """Once a deed of `piece` has been played out, the post says what is left to the GM."""

    type: Literal["remainder"] = "remainder"


class Strike(DeedStep):
    """A deed of `piece` reaching `other`, by an attack roll or with no roll.

    smite: the level of the slot spent on Divine Smite. halved: by Uncanny Dodge.
    healing: rolled once for all the targets. struck: those that it has leapt from.
    """

    type: Literal["strike"] = "strike"
    other: str
    stage: Literal["roll", "shield", "smite", "dodge", "land"] = "roll"
    face: int = 0
    total: int = 0
    mode: RollMode | None = None
    hit: bool = True
    smite: int = 0
    halved: bool = False
    healing: int = 0
    struck: list[str] = []


class Saving(DeedStep):
    """`piece` makes a saving throw against a deed of `other`.

    amounts: the damage at stake. effects: what else a failure brings.
    rider: it follows a hit, so the damage of its `effects` is still to be rolled.
    held: the condition that a success ends. zone: the zone that calls for the save.
    """

    type: Literal["saving"] = "saving"
    purpose: Literal["resist", "end", "concentration", "death"] = "resist"
    stage: Literal["roll", "legendary", "outcome"] = "roll"
    save: Save
    amounts: Amounts = {}
    effects: tuple[Effect, ...] = ()
    held: str | None = None
    zone: str | None = None
    cover: int = 0
    rider: bool = False
    advantage: bool = False
    face: int = 0
    total: int = 0
    passed: bool = False


class Exposure(DeedStep):
    """`piece` suffers a zone, an aura or lasting damage, which `other` made.

    together: the zone caught others at the same moment, so one damage roll is for them all.
    amounts: that damage, once the first of them has rolled it.
    """

    type: Literal["exposure"] = "exposure"
    zone: str | None = None
    save: bool = True
    together: bool = False
    amounts: Amounts | None = None


class Offer(PendingStep):
    """`piece` may react to `other`. The step that it would change is the next of its kind below."""

    type: Literal["offer"] = "offer"
    kind: str
    use: Use | None = None
    struck: list[str] = []

    def redacted(self, known_pieces: Collection[str]) -> Self:
        return self.model_copy(update={"use": None, "struck": []})


class Chore(PendingStep):
    """Something that happens by itself at the edge of a turn, or a move to `other` with no map."""

    type: Literal["chore"] = "chore"
    task: Literal["recharge", "regenerate", "legendary", "move"]


AnyPending = (
    Walk | Opportunity | Performing | Remainder | Strike | Saving | Exposure | Offer | Chore
)
Pending = Annotated[AnyPending, Field(discriminator="type")]


class SpellZone(Model):
    """What a zone on the map does, where a deed made it. The zone has the same `name`.

    fringe: cells outside it that harm a creature whose turn ends there.
    at: where it was aimed. inside: the pieces that were in it when it was last looked at.
    levels: the lowest and the highest altitude that it reaches. spared: those it leaves alone.
    trodden: the feet that each piece has gone in it since the last whole 5.
    """

    name: Name
    source: str | None
    deed: Deed
    fringe: tuple[Cell, ...] = ()
    at: Cell | None = None
    inside: list[str] = []
    levels: tuple[int, int] = (0, 0)
    spared: list[str] = []
    trodden: dict[str, float] = {}


class Burst(Frozen):
    """The last area, kept to be drawn."""

    name: Name
    cells: tuple[Cell, ...]


class FifthState(TacticalState[Combatant, Pending, FifthOptions]):
    mark_fields = ("burst",)

    burst: Burst | None = None
    spell_zones: list[SpellZone] = []

    def working_copy(self) -> Self:
        rest = self.model_dump(exclude={"board", "pieces"})
        pieces = {name: piece.quick_copy() for name, piece in self.pieces.items()}
        copy = self.model_validate(rest | {"board": self.board})
        copy.pieces = pieces
        return copy

    @property
    def has_map(self) -> bool:
        return self.board.grid_kind != "none"

    def is_off_board(self, piece: Combatant) -> bool:
        return piece.at is None and self.has_map

    def zone_tiles(self, name: str) -> frozenset[Cell]:
        found = (zone.tiles for zone in self.zones if zone.name == name and not zone.hidden)
        return next(found, frozenset())


FifthContext = ActionContext[FifthState]
FifthPlanning = PlanContext[FifthState]


def is_veiled(context: FifthContext, piece: Combatant) -> bool:
    """Whether this is a player's rehearsal, which must show nothing of how a GM's piece fares."""
    return context.rehearsal and not context.seat.gm and not piece.in_party
