"""A fight's position, its lingering effects, and the work that it can be in the middle of."""

from collections.abc import Collection
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field

from rules.engine.context import ActionContext
from rules.engine.planning import PlanContext
from rules.geometry.cells import Cell
from rules.model import Frozen
from rules.state.position import PendingStep, State
from rules.systems.stances.dice import Result
from rules.systems.stances.piece import Combatant, StancesOptions
from rules.systems.stances.tables import WEAPONS, Weapon
from rules.tactics.steps import Walk
from rules.words import fold

EffectKind = Literal[
    "guarded",
    "full defence",
    "standing ground",
    "overreaching",
    "protecting",
    "challenging",
    "harried",
    "exposed",
    "tracking",
    "marking",
    "hindered",
    "pummelled",
    "free to flee",
    "floored",
    "shaken",
    "just fallen",
    "emboldened",
    "sure of success",
    "trait die",
    "delaying",
]


class Effect(Frozen):
    """Something that lingers on `piece`. It ends when either of its pieces leaves the fight.

    It lasts through round `until`, or until the next turn of `until_turn_of` starts.
    """

    kind: EffectKind
    piece: str
    other: str | None = None
    amount: int = 0
    skill: str | None = None
    until: int | None = None
    until_turn_of: str | None = None

    @property
    def names(self) -> set[str]:
        return {self.piece, self.other or self.piece}


class Intent(Frozen):
    """An action as it was declared. Each action reads the fields that mean something to it."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    # Saves have it under its old name.
    action: Annotated[str, Field(alias="deed")]
    targets: tuple[str, ...] = ()
    item: str = ""
    second_weapon: str = ""
    shot: str = ""
    skill: str = ""
    choices: tuple[str, ...] = ()
    path: tuple[Cell, ...] = ()
    difficulty: int = 14
    paid: int = 0

    def but(self, **fields: object) -> Self:
        return self.model_copy(update=fields)


class Begun(Frozen):
    """A split action, and the AP carried toward it."""

    intent: Intent
    carried: int


class Doing(PendingStep):
    """A paid action, or a later `stage` of one."""

    type: Literal["doing"] = "doing"
    intent: Intent
    stage: str = ""
    amount: int = 0


class Rolled(PendingStep):
    """An action's roll, which Hope may yet turn."""

    type: Literal["rolled"] = "rolled"
    intent: Intent
    stage: str = ""
    result: Result


class Declaring(PendingStep):
    """An action that no command gives: a split or held one, one named ahead, or a Feint."""

    type: Literal["declaring"] = "declaring"
    intent: Intent
    carried: int = 0


class Losing(PendingStep):
    """Endurance about to be lost. Its stages ask a protector, and then offer Knockback.

    `kind` is a type of damage, like `fire`.
    """

    type: Literal["losing"] = "losing"
    amount: int
    stage: Literal["struck", "shielded", "braced"] = "struck"
    source: str | None = None
    kind: str = ""

    def redacted(self, known_pieces: Collection[str]) -> Self:
        return self if self.source in known_pieces else self.model_copy(update={"source": None})


class Resisting(PendingStep):
    """A Protection test: still to be rolled, or rolled and waiting on Hope."""

    type: Literal["resisting"] = "resisting"
    harm: Literal["wound", "knockdown"]
    difficulty: int
    result: Result | None = None


class CuttingIn(PendingStep):
    type: Literal["cutting-in"] = "cutting-in"
    other: str


class StancesWalk(Walk):
    """The walk of a move or a charge. `cost` is the whole route's, in AP.

    `refunded` is the AP already given back for stopping short.
    """

    intent: Intent
    cost: int
    refunded: int = 0


AnyPending = StancesWalk | Doing | Rolled | Declaring | Losing | Resisting | CuttingIn


class StancesState(
    State[Combatant, Annotated[AnyPending, Field(discriminator="type")], StancesOptions]
):
    deferred_fields = ("begun", "promised")
    fight_fields = ("side_order", "effects", "begun", "promised")

    weapons: Annotated[list[Weapon], Field(max_length=100)] = []
    side_order: list[str] = []
    effects: list[Effect] = []
    begun: dict[str, Begun] = {}
    # Actions named with `ahead:true`, for the opening of the next round.
    promised: dict[str, Intent] = {}
    # Whether anyone has been seen to act in this round.
    stirred: bool = False
    # The pieces that delaying heroes have been offered a cut-in against, since they last acted.
    awaited: list[str] = []
    # Attacks that a hero cut in on, by attacker. Each is declared again when its turn goes on.
    held: dict[str, Intent] = {}

    @property
    def armoury(self) -> dict[str, Weapon]:
        """By folded name. A scenario's weapon replaces a standard one of the same name."""
        return {fold(weapon.name): weapon for weapon in (*WEAPONS, *self.weapons)}

    def weapon(self, name: str) -> Weapon:
        return self.armoury[fold(name)]

    def as_weapon(self, item: str | None) -> Weapon | None:
        return self.armoury.get(fold(item or ""))

    def standing(self, names: tuple[str, ...]) -> list[Combatant]:
        pieces = (self.pieces.get(name) for name in names)
        return [piece for piece in pieces if piece and not piece.defeated]

    def effect(
        self, kind: EffectKind, piece: Combatant, other: Combatant | None = None
    ) -> Effect | None:
        found = (e for e in self.effects if e.kind == kind and e.piece == piece.name)
        return next((e for e in found if other is None or e.other == other.name), None)

    def impose(self, effect: Effect) -> None:
        """Effects do not stack: a new one replaces one of the same kind on the same pieces."""
        same = (effect.kind, effect.piece, effect.other)
        self.effects = [e for e in self.effects if (e.kind, e.piece, e.other) != same] + [effect]

    def lift(self, kind: EffectKind, piece: Combatant) -> None:
        self.effects = [e for e in self.effects if (e.kind, e.piece) != (kind, piece.name)]


StancesContext = ActionContext[StancesState]
Planning = PlanContext[StancesState]
