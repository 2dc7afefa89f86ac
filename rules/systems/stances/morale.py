"""Heartening the company and daunting its foes."""

from collections import Counter
from typing import ClassVar

from rules.core.tally import Tally
from rules.refusals import Illegal
from rules.systems.stances.deed import Deed, best_skill
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.harm import lose_hate
from rules.systems.stances.scene import NEAR, Scene
from rules.systems.stances.sheet import Combatant
from rules.systems.stances.state import Doing, Effect, Fight, Intent
from rules.systems.stances.trials import difficulty, plain_trial, skill_trial, throw

HEARTEN_TN = 14
INTIMIDATE_TN = RESIST_TN = 10
RALLIED = HATE_TAKEN = 2
EVENLY = "evenly"
MOST_NAMES_OFFERED = 9


class Hearten(Deed):
    doing: ClassVar[str]

    def trial(self, scene: Scene, piece: Combatant, intent: Intent) -> Trial:
        skill = best_skill(piece, intent, "inspire", "song")
        return skill_trial(scene.state, piece, skill, self.doing, difficulty(HEARTEN_TN))


def _company(play: Fight, hero: Combatant) -> list[Combatant]:
    return [p for p in play.state.pieces.values() if p.side == hero.side and p.hero and not p.out]


class Embolden(Hearten):
    id = "embolden"
    doing = "emboldens the company"

    def succeed(self, play: Fight, piece: Combatant, intent: Intent, result: Result) -> None:
        state = play.state
        until = state.round + 1 + result.tengwars
        for hero in _company(play, piece):
            before = state.effect("emboldened", hero)
            if not hero.has("wounded") and not (before and (before.until or 0) > until):
                state.impose(Effect(kind="emboldened", piece=hero.name, until=until))
        text = f"The unwounded ignore being Weary through round {until}."
        play.say(text, piece, style="result")


class Rally(Hearten):
    id = "rally"
    doing = "rallies the company"

    def succeed(self, play: Fight, piece: Combatant, intent: Intent, result: Result) -> None:
        for hero in _company(play, piece):
            if gained := min(RALLIED + result.tengwars, (hero.max_endurance or 0) - hero.endurance):
                hero.endurance += gained
                now = hero.if_public(f" ({hero.endurance} now)")
                play.say(f"{hero.name} recovers {gained} Endurance{now}.", hero, style="result")


class Intimidate(Deed):
    id = "intimidate"

    def vet(self, scene: Scene, piece: Combatant, intent: Intent) -> Intent:
        near = tuple(foe.name for foe in scene.foes_within(piece, NEAR) if not foe.hero)
        if not near:
            raise Illegal(f"No adversary is within {NEAR} squares of {piece.name}. Move closer.")
        return intent.but(targets=near)

    def trial(self, scene: Scene, piece: Combatant, intent: Intent) -> Trial:
        level = max(foe.level for foe in scene.state.standing(intent.targets))
        number = difficulty(INTIMIDATE_TN, (level, "attribute"))
        skill = best_skill(piece, intent, "awe", "battle")
        return skill_trial(scene.state, piece, skill, "intimidates the foe", number)

    def perform(self, play: Fight, piece: Combatant, intent: Intent) -> None:
        if piece.ap:
            later = Doing(piece=piece.name, intent=intent.but(targets=()), stage="further")
            play.state.frames.append(later)
        super().perform(play, piece, intent)

    def succeed(self, play: Fight, piece: Combatant, intent: Intent, result: Result) -> None:
        foes = [foe for foe in play.state.standing(intent.targets) if not foe.secret]
        cowed = tuple(foe.name for foe in foes if not _resists(play, foe, piece))
        amount, question = HATE_TAKEN + result.tengwars, None
        if len(cowed) > 1:
            prompt = f"{piece.name} takes {amount} Hate. From all evenly, or from whom first?"
            options = (EVENLY, *cowed[:MOST_NAMES_OFFERED])
            question = play.ask(piece, "ruling", prompt, options, for_gm=True)
        if cowed:
            intent = intent.but(targets=cowed)
            play.state.frames.append(
                Doing(
                    piece=piece.name, intent=intent, stage="hate", amount=amount, question=question
                )
            )

    def proceed(self, play: Fight, piece: Combatant, frame: Doing) -> None:
        if frame.stage == "hate":
            _drain(play, play.state.standing(frame.intent.targets), frame.amount, frame.answer)
        elif frame.question is None:
            prompt = f"May {piece.name} act again after intimidating the foe?"
            question = play.ask(piece, "ruling", prompt, for_gm=True)
            play.state.frames.append(frame.model_copy(update={"question": question}))
        elif frame.answer == "no":
            piece.spent.closed_by = self.terms.name
            play.say(f"{piece.name} can do no more this round.", piece, style="ruling")
        else:
            play.say(f"{piece.name} may act again.", piece, style="ruling")


def _resists(play: Fight, foe: Combatant, hero: Combatant) -> bool:
    if foe.has_quality("craven"):
        return False
    dice, number = Tally().plus(foe.custom, "custom"), difficulty(RESIST_TN, (hero.heart, "heart"))
    trial = plain_trial(play.state, foe, f"{foe.name} resists (Custom)", dice, number)
    return throw(play, foe, trial).success


def _drain(play: Fight, foes: list[Combatant], amount: int, first: str | None) -> None:
    """Point by point: from the one named while it has any, and otherwise in turn."""
    taken: Counter[str] = Counter()
    for _ in range(amount):
        if left := [foe.name for foe in foes if foe.hate > taken[foe.name]]:
            taken[min(left, key=lambda name: (name != first, taken[name]))] += 1
    for foe in foes:
        if taken[foe.name]:
            lose_hate(play, foe, taken[foe.name])
    if not taken:
        play.say("There is no Hate left to take.", *foes, style="result")
