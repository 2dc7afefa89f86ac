"""What the commands that declare an action have in common."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar

from rules.commands.parameters import MINE, AnyParseContext, Choice, Completer, Flag
from rules.engine.legacy import LegacyAction
from rules.systems.stances.declaring import declare
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import Intent, StancesContext, StancesState
from rules.systems.stances.tables import TERMS
from rules.words import fold

Mine = Annotated[str | None, MINE]
Split = Annotated[bool, Flag("If short of AP, begin it now and finish it next turn")]

# Other names that the rules use for a style or a called shot, folded.
SYNONYMS = {
    "normal attack": "normal",
    "ranged": "normal",
    "defensive attack": "defensive",
    "blindside attack": "blindside",
    "dual wielding": "dual",
    "dual wield": "dual",
    "fake": "feint",
    "trick": "feint",
    "break armor": "break-armour",
    "pummel attack": "pummel",
    "pummeling attack": "pummel",
}


def usual_word(text: str) -> str:
    return SYNONYMS.get(fold(text), fold(text).replace(" ", "-"))


@dataclass(frozen=True)
class LenientChoice(Choice):
    def read(self, text: str, context: AnyParseContext) -> str:
        return super().read(SYNONYMS.get(fold(text), text), context)


def open_choice(help_: str, among: Iterable[str], noun: str, suggestions: Completer) -> Choice:
    """Reads any of the words, so that a refusal can give its reason, and suggests only some."""
    words = tuple(among)
    return LenientChoice(help_, lambda _: words, noun, completer=suggestions)


class Declaration(LegacyAction[StancesState]):
    """A subclass declares `piece` itself, and `split` if it has one, to keep them last."""

    deed: ClassVar[str]
    if TYPE_CHECKING:
        piece: str | None

    def intent(self, context: StancesContext, piece: Combatant) -> Intent:
        return Intent(deed=self.deed)

    def actor(self, context: StancesContext, deed: str) -> Combatant:
        off_turn = TERMS[deed].declared in ("any", "round")
        return context.controlled(self.piece) if off_turn else context.legacy_actor(self.piece)

    def run(self, context: StancesContext) -> None:
        piece = self.actor(context, self.timed_as())
        declare(context, piece, self.intent(context, piece), split=getattr(self, "split", False))

    def timed_as(self) -> str:
        return self.deed
