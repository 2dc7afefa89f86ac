"""Commands that change the game: players' actions, and the GM's rulings."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Generic, Literal, Self, final

from typing_extensions import TypeVar

from rules.commands.command import Call, Command, Parameter
from rules.commands.narration import NARRATION, OPTION
from rules.commands.parameters import AnyParseContext
from rules.dice.source import ImpossibleFace
from rules.effort import limited_effort, unlimited_effort
from rules.engine.context import ActionContext
from rules.engine.hostility import call_gm_instead, is_hostile
from rules.engine.planning import PlanContext
from rules.refusals import Full, Refusal
from rules.state.position import AnyState

S = TypeVar("S", bound=AnyState)
Plan = TypeVar("Plan", default=None)
Timing = Literal["turn", "setup", "always"]
# These list `say:` among their options, in every system.
NARRATED_PATHS = ("move", "attack", "end")


class GameCommand(Command, Generic[S]):
    """`when` is `turn` (the fight is under way, with no question open), `setup`, or `always`."""

    when: ClassVar[Timing] = "turn"
    narratable = True

    @classmethod
    def parameters(cls) -> tuple[Parameter, ...]:  # type: ignore[override]
        narration = Parameter(OPTION, OPTION, NARRATION, required=False)
        return (*super().parameters(), *([narration] if cls.path in NARRATED_PATHS else []))

    @classmethod
    def read(cls, call: Call, context: AnyParseContext) -> Self:
        """The engine reports the narration, so a command has no field for it."""
        NARRATION.read(call.options.get(OPTION, ""), context)
        options = {name: text for name, text in call.options.items() if name != OPTION}
        return super().read(Call(path=call.path, options=options), context)

    def acts_for_several(self, context: PlanContext[S]) -> bool:
        """If so, its narration is in the sender's own voice, and not under one piece's name."""
        return False

    def perform(self, context: ActionContext[S], planning: PlanContext[S]) -> None:
        """The engine's way in. Subclass `Action` or `Ruling` instead of writing this."""
        raise NotImplementedError


class Action(GameCommand[S], Generic[S, Plan]):
    """A command that a player can give. It is planned on what they know, then carried out."""

    # Whether the post says who gave it, for a command that is not the sender's own piece acting.
    signed: ClassVar[bool] = False

    def permit(self, context: PlanContext[S]) -> None:
        """Refuses a sender who may not use the command at this table."""

    def plan(self, context: PlanContext[S]) -> Plan:
        """Checks the command and decides what it will do. Every refusal comes from here.

        It changes nothing. Its pieces may be copies, so pass them on to `apply` by name.
        """
        raise NotImplementedError

    def apply(self, context: ActionContext[S], plan: Plan) -> None:
        """Carries the plan out on the true state. It cannot refuse: a surprise happens instead."""
        raise NotImplementedError

    def starts_fight(self, context: PlanContext[S], plan: Plan) -> bool:
        """Whether, while exploring, the command calls the GM in place of being carried out."""
        return self.when == "turn" and is_hostile(self, context)

    def intent(self, plan: Plan) -> str:
        """What the GM is told that the piece wants to do, if the command calls the GM."""
        return "attack"

    @final
    def perform(self, context: ActionContext[S], planning: PlanContext[S]) -> None:
        self.permit(planning)
        with limited_effort():
            plan = self.plan(planning)
        if planning.commanded:
            context.command(planning.commanded, uses_turn=planning.uses_turn)
        if context.state.exploring and self.starts_fight(planning, plan):
            if not context.waived:
                call_gm_instead(context, self.intent(plan))
                return
            if context.state.alert:
                # The waiver is the GM's answer. A foe that is still in sight calls the GM again.
                context.state.alert = None
                context.state.turn += 1
        with no_refusals():
            self.apply(context, plan)
        if self.signed and any(event.audience is None for event in context.events):
            context.announce(f"By {context.seat.name}.", "note")


class Ruling(GameCommand[S], Generic[S]):
    """A GM's command. It may refuse at any point before its first die."""

    gm_only = True
    when: ClassVar[Timing] = "always"

    def run(self, context: ActionContext[S]) -> None:
        """Checks the command and carries it out."""
        raise NotImplementedError

    @final
    def perform(self, context: ActionContext[S], planning: PlanContext[S]) -> None:
        # A ruling may search after it has rolled, when it is too late to refuse.
        with unlimited_effort():
            self.run(context)


AnyGameCommand = GameCommand[Any]


@contextmanager
def no_refusals() -> Iterator[None]:
    """Makes a refusal a bug. Here it could rest on a secret, and let a player probe for free."""
    try:
        with unlimited_effort():
            yield
    except (Full, ImpossibleFace):
        raise
    except Refusal as refusal:
        raise RuntimeError(f"Refused on the true state: {refusal}") from refusal
