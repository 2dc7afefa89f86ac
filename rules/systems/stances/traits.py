"""Invoking a trait, which the GM allows or not."""

from typing import ClassVar

from rules.refusals import Illegal
from rules.systems.stances.deed import Deed
from rules.systems.stances.dice import Trial
from rules.systems.stances.scene import Scene
from rules.systems.stances.sheet import Combatant
from rules.systems.stances.state import Doing, Effect, EffectKind, Fight, Intent
from rules.systems.stances.trials import difficulty, skill_trial

BOONS: tuple[EffectKind, ...] = ("sure of success", "trait die")
NOTHING_MORE = "only that"


class Invocation(Deed):
    """`item` is the trait."""

    overt = False
    # Whether the GM also says if other actions may follow.
    may_be_last: ClassVar[bool] = False

    def vet(self, scene: Scene, piece: Combatant, intent: Intent) -> Intent:
        if intent.item not in piece.traits:
            raise Illegal(f"{piece.name} has no such trait. The GM can `gm set` their traits.")
        scene.require(
            not any(scene.state.effect(boon, piece) for boon in BOONS),
            f"Traits do not stack, and {piece.name} has yet to use the last one invoked.",
        )
        return intent

    def perform(self, play: Fight, piece: Combatant, intent: Intent) -> None:
        skill = f" ({intent.skill.title()})" if intent.skill else ""
        claim = f"{piece.name} invokes {intent.item} for {self.terms.name}{skill}."
        play.say(claim, piece)
        options = ("yes", NOTHING_MORE, "no") if self.may_be_last else ("yes", "no")
        ending = f" “{NOTHING_MORE}” allows it, and no action after it." * self.may_be_last
        question = play.ask(piece, "ruling", f"{claim} Allow it?{ending}", options, for_gm=True)
        play.state.frames.append(
            Doing(piece=piece.name, intent=intent, stage="ruled", question=question)
        )

    def proceed(self, play: Fight, piece: Combatant, frame: Doing) -> None:
        if frame.answer == "no":
            piece.ap += frame.intent.paid
            play.say(f"{frame.intent.item} does not apply. No AP is spent.", piece, style="ruling")
            return
        if frame.answer == NOTHING_MORE:
            piece.spent.closed_by = self.terms.name
        self.grant(play, piece, frame.intent)

    def grant(self, play: Fight, piece: Combatant, intent: Intent) -> None:
        super().perform(play, piece, intent)


def _bestow(play: Fight, hero: Combatant, intent: Intent, boon: EffectKind, text: str) -> None:
    skill, until = intent.skill or None, play.state.round + 1
    play.state.impose(Effect(kind=boon, piece=hero.name, skill=skill, until=until))
    test = skill.title() if skill else "skill"
    play.say(f"{hero.name}'s next {test} test {text}.", hero, style="result")


class Automatic(Invocation):
    id = "trait-automatic"
    may_be_last = True

    def grant(self, play: Fight, piece: Combatant, intent: Intent) -> None:
        _bestow(play, piece, intent, "sure of success", "is an ordinary success, with no roll")


class Bonus(Invocation):
    id = "trait-bonus"

    def grant(self, play: Fight, piece: Combatant, intent: Intent) -> None:
        _bestow(play, piece, intent, "trait die", "has one more Success die")


class Unforeseen(Invocation):
    id = "trait-unforeseen"
    may_be_last = True

    def vet(self, scene: Scene, piece: Combatant, intent: Intent) -> Intent:
        if not intent.skill:
            raise Illegal("An unforeseen action is a skill test. Say which, with `skill:`.")
        return super().vet(scene, piece, intent)

    def trial(self, scene: Scene, piece: Combatant, intent: Intent) -> Trial:
        number = difficulty(intent.difficulty)
        return skill_trial(scene.state, piece, intent.skill, "tries the unforeseen", number)


class Experience(Invocation):
    id = "trait-experience"

    def vet(self, scene: Scene, piece: Combatant, intent: Intent) -> Intent:
        scene.require(
            piece.last_success,
            f"Experience is claimed once, after a successful skill roll. {piece.name} has none.",
        )
        return super().vet(scene, piece, intent.but(skill=piece.last_success or intent.skill))

    def grant(self, play: Fight, piece: Combatant, intent: Intent) -> None:
        piece.experience, piece.last_success = min(999, piece.experience + 1), None
        play.say(f"{piece.name} earns 1 experience point.", piece, style="result")
