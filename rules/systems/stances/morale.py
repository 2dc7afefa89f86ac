"""Heartening the company and daunting its foes."""

from collections import Counter
from typing import ClassVar

from rules.dice.modifiers import Modifiers
from rules.refusals import Illegal
from rules.systems.stances.action import StancesAction, Terms, skill_option
from rules.systems.stances.battlefield import NEAR, StancesBattlefield
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.harm import lose_hate
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import Doing, Effect, Intent, StancesContext
from rules.systems.stances.tables import NOT_FORWARD
from rules.systems.stances.trials import best_skill, difficulty, plain_trial, skill_trial, throw
from rules.tactics.battlefield import visible
from rules.tactics.health import heal

HEARTEN_TN = 14
INTIMIDATE_TN = RESIST_TN = 10
RALLIED = HATE_TAKEN = 2
EVENLY = "evenly"
MOST_NAMES_OFFERED = 9


class Hearten(StancesAction):
    options = (skill_option("inspire", "song"),)
    doing: ClassVar[str]

    def trial(self, battlefield: StancesBattlefield, piece: Combatant, intent: Intent) -> Trial:
        skill = intent.skill or best_skill(battlefield.state, piece, "inspire", "song")
        return skill_trial(battlefield.state, piece, skill, self.doing, difficulty(HEARTEN_TN))


def _company(context: StancesContext, hero: Combatant) -> list[Combatant]:
    return [
        p
        for p in context.state.pieces.values()
        if p.side == hero.side and p.hero and not p.defeated
    ]


class Embolden(Hearten):
    """Let the unwounded ignore being Weary for two rounds (all AP, as a round opens)."""

    id = "embolden"
    terms = Terms("Embolden Company", 4, NOT_FORWARD, takes_all=True, timing="round", last=True)
    command = "stances embolden"
    priority = 65
    doing = "emboldens the company"

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        state = context.state
        until = state.round + 1 + result.tengwars
        for hero in _company(context, piece):
            before = state.effect("emboldened", hero)
            if not hero.has("wounded") and not (before and (before.until or 0) > until):
                state.impose(Effect(kind="emboldened", piece=hero.name, until=until))
        text = f"The unwounded ignore being Weary through round {until}."
        context.say(text, piece, style="result")


class Rally(Hearten):
    """Give every companion back 2 Endurance or more (all AP, as a round opens)."""

    id = "rally"
    terms = Terms("Rally Company", 4, NOT_FORWARD, takes_all=True, timing="round", last=True)
    command = "stances rally"
    priority = 64
    doing = "rallies the company"

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        for hero in _company(context, piece):
            if gained := heal(context, hero, RALLIED + result.tengwars):
                now = hero.if_public(f" ({hero.endurance} now)")
                context.say(f"{hero.name} recovers {gained} Endurance{now}.", hero, style="result")


class Intimidate(StancesAction):
    """Take 2 Hate or more from the foes within 3 squares (5 AP, Forward or Open)."""

    id = "intimidate"
    terms = Terms("Intimidate Foes", 5, ("forward", "open"))
    command = "stances intimidate"
    options = (skill_option("awe", "battle"),)
    priority = 63

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        near = tuple(foe.name for foe in battlefield.foes_within(piece, NEAR) if not foe.hero)
        if not near:
            raise Illegal(f"No adversary is within {NEAR} squares of {piece.name}. Move closer.")
        return intent.but(targets=near)

    def trial(self, battlefield: StancesBattlefield, piece: Combatant, intent: Intent) -> Trial:
        level = max(foe.level for foe in battlefield.state.standing(intent.targets))
        number = difficulty(INTIMIDATE_TN, (level, "attribute"))
        skill = intent.skill or best_skill(battlefield.state, piece, "awe", "battle")
        return skill_trial(battlefield.state, piece, skill, "intimidates the foe", number)

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        if piece.ap:
            later = Doing(piece=piece.name, intent=intent.but(targets=()), stage="further")
            context.state.pending.append(later)
        super().perform(context, piece, intent)

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        foes = visible(context.state.standing(intent.targets))
        cowed = tuple(foe.name for foe in foes if not _resists(context, foe, piece))
        amount, question = HATE_TAKEN + result.tengwars, None
        if len(cowed) > 1:
            prompt = f"{piece.name} takes {amount} Hate. From all evenly, or from whom first?"
            options = (EVENLY, *cowed[:MOST_NAMES_OFFERED])
            losers = context.state.standing(cowed)
            same = all(_shares(losers, amount, o) == _shares(losers, amount, None) for o in options)
            question = context.ask(piece, "ruling", prompt, options, for_gm=True, obvious=same)
        if cowed:
            intent = intent.but(targets=cowed)
            context.state.pending.append(
                Doing(
                    piece=piece.name, intent=intent, stage="hate", amount=amount, question=question
                )
            )

    def proceed(self, context: StancesContext, piece: Combatant, pending: Doing) -> None:
        if pending.stage == "hate":
            _drain(
                context,
                context.state.standing(pending.intent.targets),
                pending.amount,
                pending.answer,
            )
        elif pending.question is None:
            prompt = f"May {piece.name} act again after intimidating the foe?"
            question = context.ask(piece, "ruling", prompt, for_gm=True)
            context.state.pending.append(pending.model_copy(update={"question": question}))
        elif pending.answer == "no":
            piece.spent.closed_by = self.terms.name
            context.say(f"{piece.name} can do no more this round.", piece, style="ruling")
        else:
            context.say(f"{piece.name} may act again.", piece, style="ruling")


def _resists(context: StancesContext, foe: Combatant, hero: Combatant) -> bool:
    if foe.has_quality("craven"):
        return False
    dice, number = (
        Modifiers().plus(foe.custom, "custom"),
        difficulty(RESIST_TN, (hero.heart, "heart")),
    )
    trial = plain_trial(context.state, foe, f"{foe.name} resists (Custom)", dice, number)
    return throw(context, foe, trial).success


def _shares(foes: list[Combatant], amount: int, first: str | None) -> Counter[str]:
    """Takes Hate a point at a time: from `first` while it has any, and then from each in turn."""
    taken: Counter[str] = Counter()
    for _ in range(amount):
        if left := [foe.name for foe in foes if foe.hate > taken[foe.name]]:
            taken[min(left, key=lambda name: (name != first, taken[name]))] += 1
    return taken


def _drain(context: StancesContext, foes: list[Combatant], amount: int, first: str | None) -> None:
    taken = _shares(foes, amount, first)
    for foe in foes:
        if taken[foe.name]:
            lose_hate(context, foe, taken[foe.name])
    if not taken:
        context.say("There is no Hate left to take.", *foes, style="result")
