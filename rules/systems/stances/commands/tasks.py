"""The commands for songs, threats, traits and gear."""

from typing import Annotated

from rules.commands.parameters import Choice, Flag, Number, Text
from rules.refusals import Illegal
from rules.systems.stances import suggesting
from rules.systems.stances.choices import TRAIT_USES
from rules.systems.stances.commands.base import Declaration, Mine, Split, open_choice
from rules.systems.stances.piece import SKILLS, Combatant
from rules.systems.stances.state import Intent, StancesContext
from rules.systems.stances.suggesting import items_for
from rules.systems.stances.tables import TERMS
from rules.words import pick

BETTER = "By default your better one"


class Hearten(Declaration):
    skill: Annotated[str, Choice(BETTER, ("inspire", "song"), "skill")] = ""
    piece: Mine = None
    ahead: Annotated[
        bool | None, Flag("Name it now for the opening of the next round; false takes that back")
    ] = None

    def intent(self, context: StancesContext, piece: Combatant) -> Intent:
        return Intent(deed=self.deed, skill=self.skill)

    def run(self, context: StancesContext) -> None:
        hero, promised = context.controlled(self.piece), context.state.promised
        if self.ahead and (hero.defeated or not hero.hero):
            raise Illegal(f"Only a hero who is in the fight can do that, and {hero.name} is none.")
        if self.ahead:
            promised[hero.name] = self.intent(context, hero)
            text = f"{hero.name} will open the next round with {TERMS[self.deed].name}."
            context.say(text, hero, style="note")
        elif self.ahead is False and hero.name in promised:
            del promised[hero.name]
            context.say(f"{hero.name} will take the next round as it comes.", hero, style="note")
        else:
            super().run(context)


class Embolden(Hearten):
    """Let the unwounded ignore being Weary for two rounds (all AP, as a round opens)."""

    path = "stances embolden"
    deed = "embolden"


class Rally(Hearten):
    """Give every companion back 2 Endurance or more (all AP, as a round opens)."""

    path = "stances rally"
    deed = "rally"


class Intimidate(Declaration):
    """Take 2 Hate or more from the foes within 3 squares (5 AP, Forward or Open)."""

    path = "stances intimidate"
    deed = "intimidate"

    skill: Annotated[str, Choice(BETTER, ("awe", "battle"), "skill")] = ""
    piece: Mine = None
    split: Split = False

    def intent(self, context: StancesContext, piece: Combatant) -> Intent:
        return Intent(deed=self.deed, skill=self.skill)


class Trait(Declaration):
    """Invoke a trait, if the GM agrees (4 AP).

    `automatic` makes your next skill test an ordinary success, and `bonus` adds a die to it.
    `unforeseen` rolls a test that the rules do not offer. `experience` rewards a success.
    """

    path = "stances trait"

    trait: Annotated[str, Text("Which of your traits", completer=suggesting.traits)]
    use: Annotated[str, open_choice("What for", TRAIT_USES, "use", suggesting.trait_uses)]
    skill: Annotated[str, Choice("The skill that it bears on", tuple(SKILLS), "skill")] = ""
    difficulty: Annotated[
        int, Number("An unforeseen test's target number; 14 by default", 1, 40)
    ] = 14
    piece: Mine = None
    split: Split = False

    def timed_as(self) -> str:
        return f"trait-{self.use}"

    def intent(self, context: StancesContext, piece: Combatant) -> Intent:
        trait = pick(self.trait, piece.traits, "trait") if piece.traits else self.trait
        return Intent(
            deed=self.timed_as(), item=trait, skill=self.skill, difficulty=self.difficulty
        )


class Handle(Declaration):
    item: str

    def intent(self, context: StancesContext, piece: Combatant) -> Intent:
        return Intent(deed=self.deed, item=pick(self.item, piece.belongings, "item"))


class Ready(Handle):
    """Take a stowed or dropped thing in hand (3 AP, not Forward; a dagger is drawn for free)."""

    path = "stances ready"
    deed = "ready"

    item: Annotated[str, Text("What to take up", completer=items_for("ready"))]
    piece: Mine = None
    split: Split = False


class Stow(Handle):
    """Put away something that you hold (3 AP, not Forward; a dagger is free)."""

    path = "stances stow"
    deed = "stow"

    item: Annotated[str, Text("What to put away", completer=items_for("stow"))]
    piece: Mine = None
    split: Split = False


class Drop(Handle):
    """Let something fall, for free. It stays on that square until you `ready` it."""

    path = "stances drop"
    deed = "drop"

    item: Annotated[str, Text("What to let fall", completer=items_for("drop"))]
    piece: Mine = None


class RemoveHelm(Declaration):
    """Throw off a full helm, for 3 less Fatigue and 1 AP back (2 AP)."""

    path = "stances remove-helm"
    deed = "remove-helm"

    piece: Mine = None
    split: Split = False
