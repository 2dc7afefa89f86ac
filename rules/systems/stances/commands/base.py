"""What the commands that declare an action have in common."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, ClassVar

from rules.core.command import Action
from rules.core.kinds import MINE, Choice, Flag, Offers
from rules.systems.stances.declaring import declare
from rules.systems.stances.sheet import Combatant
from rules.systems.stances.state import Fight, Intent, StancesState
from rules.systems.stances.tables import TERMS

Mine = Annotated[str | None, MINE]
Split = Annotated[bool, Flag("If short of AP, begin it now and finish it next turn")]


def open_choice(help_: str, among: Iterable[str], noun: str, offers: Offers) -> Choice:
    """Reads any of the words, so that a refusal can give its reason, and suggests only some."""
    words = tuple(among)
    return Choice(help_, lambda _: words, noun, offers=offers)


class Declaration(Action[StancesState]):
    """A subclass declares `piece` itself, and `split` if it has one, to keep them last."""

    deed: ClassVar[str]
    if TYPE_CHECKING:
        piece: str | None

    def intent(self, play: Fight, piece: Combatant) -> Intent:
        return Intent(deed=self.deed)

    def actor(self, play: Fight, deed: str) -> Combatant:
        off_turn = TERMS[deed].declared in ("any", "round")
        return play.controlled(self.piece) if off_turn else play.actor(self.piece)

    def run(self, play: Fight) -> None:
        piece = self.actor(play, self.timed_as())
        declare(play, piece, self.intent(play, piece), split=getattr(self, "split", False))

    def timed_as(self) -> str:
        return self.deed
