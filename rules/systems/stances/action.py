"""How an action is declared: its terms, the words that give it, its checks and its effect."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import ClassVar, Literal, NamedTuple

from rules.commands.lexer import quote
from rules.commands.parameters import Choice, ParameterType, PieceName
from rules.systems.stances.battlefield import StancesBattlefield
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import Doing, Intent, StancesContext
from rules.systems.stances.tables import Stance
from rules.systems.stances.trials import attempt

# The word of a plain attack or move, which need not be typed.
NORMAL = "normal"
# A priority, and some intents of which the first affordable one gets a button.
Button = tuple[int, Sequence[Intent]]


@dataclass(frozen=True)
class Terms:
    """What an action asks of whoever takes it. With no `stances`, any will do.

    cost: in AP. With `takes_all`, the fewest that will do.
    timing: at the `start` of one's turn, during the `turn`, at `any` time, or as the `round` opens.
    last: nothing may follow it in the round.
    defensive: open to a hero who was knocked back or floored.
    while_protecting: open to a hero whose ward is in danger.
    minor: neither uses up the start of a turn nor counts as the next action.
    stealthy: paid from the AP of Wisdom and Stealth.
    """

    name: str
    cost: int
    stances: tuple[Stance, ...] = ()
    _: KW_ONLY
    hobbit_cost: int | None = None
    takes_all: bool = False
    timing: Literal["start", "turn", "any", "round"] = "turn"
    last: bool = False
    defensive: bool = False
    while_protecting: bool = False
    minor: bool = False
    stealthy: bool = False
    for_adversaries: bool = False


class Option(NamedTuple):
    """An option of an action's own command, and the field of the intent that it `fills`."""

    name: str
    type: ParameterType
    fills: Literal["targets", "item", "skill", "choices"] = "targets"
    required: bool = True


class Walked(NamedTuple):
    """How a walk went: the AP of the steps taken and of those left, and whether it was stopped.

    A trap on the last square stops a walk with nothing `unspent`.
    """

    spent: int
    unspent: int
    stopped: bool


FOE = Option("target", PieceName("Which foe"))


def skill_option(*skills: str) -> Option:
    choice = Choice("By default your better one", skills, "skill")
    return Option("skill", choice, "skill", required=False)


class StancesAction:
    """A subclass with an `id` is all there is to an action. Saves store the id.

    `move`, `attack` and `stances trait` choose among their actions by `word`. Any other `command`
    is made from the action's `options`, with the action's docstring as its help.

    Hooks that take a `KnownBattlefield` may refuse, and change nothing. The others cannot refuse.
    """

    id: ClassVar[str]
    terms: ClassVar[Terms]
    command: ClassVar[str]
    word: ClassVar[str] = NORMAL
    options: ClassVar[tuple[Option, ...]] = ()
    # Its place among the buttons, lowest first. Actions that tie take turns.
    priority: ClassVar[int]
    # Whether it reveals a secret piece that takes it, or that is its target.
    overt: ClassVar[bool] = True
    # Whether its target is offered a Feint first.
    invites_feint: ClassVar[bool] = False
    # What `/status` shows in place of a cost.
    rate: ClassVar[str] = ""

    # Offering it

    def candidates(self, piece: Combatant, foes: list[str]) -> Iterable[Intent]:
        """The ways of taking it that deserve a button, given the nearest foes in sight."""
        if FOE in self.options:
            return [Intent(action=self.id, targets=(foe,)) for foe in foes]
        return [Intent(action=self.id)]

    def buttons(
        self, battlefield: KnownBattlefield, piece: Combatant, foes: list[str]
    ) -> Iterator[Button]:
        """Override it in place of `candidates` when they depend on who stands where."""
        return ((self.priority, [intent]) for intent in self.candidates(piece, foes))

    def text(self, intent: Intent) -> str:
        """The command that gives one of its candidates."""
        subject = ",".join(intent.targets) or intent.item
        return f"{self.command} {quote(subject)}" if subject else self.command

    def title(self, intent: Intent) -> str:
        """What buttons and `/status` call it."""
        return self.terms.name

    # Checking it

    def applies(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> bool:
        """Whether it is the one meant, when other actions have the same command and word."""
        return True

    def stances(
        self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent
    ) -> tuple[Stance, ...]:
        """The stances that allow it. The hooks below get the piece in the one that it will take."""
        return self.terms.stances

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        """Makes its own refusals. Returns the intent, with whatever was left open filled in."""
        return intent

    def cost(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> int:
        """In AP."""
        return (piece.culture == "hobbit" and self.terms.hobbit_cost) or self.terms.cost

    def trial(
        self, battlefield: StancesBattlefield, piece: Combatant, intent: Intent
    ) -> Trial | None:
        """The test that decides it, if there is one."""
        return None

    def chance(
        self, battlefield: StancesBattlefield, piece: Combatant, intent: Intent, trial: Trial
    ) -> Callable[[], Fraction]:
        """For `/preview`. The function is called later, so it must not read the state."""
        return trial.chance

    # Carrying it out

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        """Called once it is paid for. By default, rolls its test."""
        trial = self.trial(StancesBattlefield(context.state), piece, intent)
        assert trial is not None, f"{self.id} has no test, so it must override perform"
        attempt(context, piece, trial, intent)

    def rolled(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result, stage: str
    ) -> None:
        """Called with each test's result, after any Hope is spent."""
        if result.success:
            self.succeed(context, piece, intent, result)

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        """What a successful test does."""

    def proceed(self, context: StancesContext, piece: Combatant, pending: Doing) -> None:
        """Carries out a later stage that the action has left pending."""

    def refund(self, intent: Intent, walked: Walked) -> int:
        """The AP that it gives back if its walk ends like this."""
        return 0

    def arrive(
        self, context: StancesContext, piece: Combatant, intent: Intent, walked: Walked
    ) -> None:
        """Called when its walk has ended, and any refund is paid."""
