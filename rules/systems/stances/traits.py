"""Invoking a trait, which the GM allows or not."""

from collections.abc import Iterable
from typing import ClassVar

from rules.refusals import Illegal
from rules.systems.stances.action import StancesAction, Terms
from rules.systems.stances.battlefield import StancesBattlefield
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.dice import Trial
from rules.systems.stances.piece import SKILLS, Combatant
from rules.systems.stances.state import Doing, Effect, EffectKind, Intent, StancesContext
from rules.systems.stances.trials import difficulty, skill_trial

BOONS: tuple[EffectKind, ...] = ("sure of success", "trait die")
NOTHING_MORE = "only that"


class Invocation(StancesAction):
    """`item` is the trait."""

    command = "stances trait"
    priority = 80
    overt = False
    # Whether the GM also says if other actions may follow.
    may_be_last: ClassVar[bool] = False

    def candidates(self, piece: Combatant, foes: list[str]) -> Iterable[Intent]:
        return [Intent(action=self.id, item=trait) for trait in piece.traits]

    def text(self, intent: Intent) -> str:
        return f"{super().text(intent)} {self.word} {intent.skill}".strip()

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        if intent.item not in piece.traits:
            raise Illegal(f"{piece.name} has no such trait. The GM can `gm set` their traits.")
        battlefield.require(
            not any(battlefield.state.effect(boon, piece) for boon in BOONS),
            f"Traits do not stack, and {piece.name} has yet to use the last one invoked.",
        )
        return intent

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        skill = f" ({intent.skill.title()})" if intent.skill else ""
        claim = f"{piece.name} invokes {intent.item} for {self.terms.name}{skill}."
        context.say(claim, piece)
        options = ("yes", NOTHING_MORE, "no") if self.may_be_last else ("yes", "no")
        ending = f" “{NOTHING_MORE}” allows it, and no action after it." * self.may_be_last
        question = context.ask(piece, "ruling", f"{claim} Allow it?{ending}", options, for_gm=True)
        context.state.pending.append(
            Doing(piece=piece.name, intent=intent, stage="ruled", question=question)
        )

    def proceed(self, context: StancesContext, piece: Combatant, pending: Doing) -> None:
        if pending.answer == "no":
            piece.ap += pending.intent.paid
            context.say(
                f"{pending.intent.item} does not apply. No AP is spent.", piece, style="ruling"
            )
            return
        if pending.answer == NOTHING_MORE:
            piece.spent.closed_by = self.terms.name
        self.grant(context, piece, pending.intent)

    def grant(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        super().perform(context, piece, intent)


def _bestow(
    context: StancesContext, hero: Combatant, intent: Intent, boon: EffectKind, text: str
) -> None:
    skill, until = intent.skill or None, context.state.round + 1
    context.state.impose(Effect(kind=boon, piece=hero.name, skill=skill, until=until))
    test = skill.title() if skill else "skill"
    context.say(f"{hero.name}'s next {test} test {text}.", hero, style="result")


class Automatic(Invocation):
    id = "trait-automatic"
    terms = Terms("Automatic Action", 4, timing="any", minor=True)
    word = "automatic"
    may_be_last = True

    def grant(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        _bestow(context, piece, intent, "sure of success", "is an ordinary success, with no roll")


class Unforeseen(Invocation):
    id = "trait-unforeseen"
    terms = Terms("Unforeseen Action", 4)
    word = "unforeseen"
    may_be_last = True

    def candidates(self, piece: Combatant, foes: list[str]) -> Iterable[Intent]:
        best = max(SKILLS, key=lambda skill: getattr(piece, skill))
        return [intent.but(skill=best) for intent in super().candidates(piece, foes)]

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        if not intent.skill:
            raise Illegal("An unforeseen action is a skill test. Say which, with `skill:`.")
        return super().check(battlefield, piece, intent)

    def trial(self, battlefield: StancesBattlefield, piece: Combatant, intent: Intent) -> Trial:
        number = difficulty(intent.difficulty)
        return skill_trial(battlefield.state, piece, intent.skill, "tries the unforeseen", number)


class Bonus(Invocation):
    id = "trait-bonus"
    terms = Terms("Bonus to Skill Use", 4, minor=True)
    word = "bonus"

    def grant(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        _bestow(context, piece, intent, "trait die", "has one more Success die")


class Experience(Invocation):
    id = "trait-experience"
    terms = Terms("Experience Point", 4, timing="any", minor=True)
    word = "experience"

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        battlefield.require(
            piece.last_success,
            f"Experience is claimed once, after a successful skill roll. {piece.name} has none.",
        )
        return super().check(
            battlefield, piece, intent.but(skill=piece.last_success or intent.skill)
        )

    def grant(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        piece.experience, piece.last_success = min(999, piece.experience + 1), None
        context.say(f"{piece.name} earns 1 experience point.", piece, style="result")
