"""Building a test from a piece's sheet and effects, rolling it, and spending Hope."""

from dataclasses import replace

from rules.dice.modifiers import Modifiers
from rules.state.position import Question
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.piece import SKILLS, Combatant
from rules.systems.stances.state import EffectKind, Intent, Rolled, StancesContext, StancesState

PENALTIES: dict[EffectKind, int] = {"pummelled": 4, "shaken": 2}


def difficulty(base: int, *parts: tuple[int, str]) -> Modifiers:
    return Modifiers(((base, ""), *(part for part in parts if part[0])))


def plain_trial(
    state: StancesState, piece: Combatant, text: str, dice: Modifiers, target: Modifiers
) -> Trial:
    """A test that is no action of the piece's own, such as Protection."""
    heartened = state.effect("emboldened", piece) and not piece.has("wounded")
    weary = piece.weary and not heartened
    return Trial(text, dice, target, adversary=not piece.hero, weary=weary)


def action_trial(
    state: StancesState, piece: Combatant, text: str, dice: Modifiers, target: Modifiers
) -> Trial:
    for kind, penalty in PENALTIES.items():
        if state.effect(kind, piece):
            target = target.plus(penalty, kind)
    return plain_trial(state, piece, text, dice.plus(-piece.lost_dice, "lost"), target)


def _invoked(state: StancesState, piece: Combatant, boon: EffectKind, skill: str) -> bool:
    """Whether a trait gives the piece this boon on its next test of the skill."""
    effect = state.effect(boon, piece)
    return effect is not None and effect.skill in (None, skill)


def best_skill(state: StancesState, piece: Combatant, *skills: str) -> str:
    """One that a trait makes sure of, or else the one with most dice, counting a trait's."""

    def worth(skill: str) -> tuple[bool, int, bool]:
        sure = _invoked(state, piece, "sure of success", skill)
        trait_die = _invoked(state, piece, "trait die", skill)
        return sure, getattr(piece, skill) + trait_die, trait_die

    return max(skills, key=worth)


def skill_trial(
    state: StancesState, piece: Combatant, skill: str, doing: str, target: Modifiers
) -> Trial:
    trait_die = _invoked(state, piece, "trait die", skill)
    dice = Modifiers(((getattr(piece, skill), skill),)).plus(trait_die, "trait")
    trial = action_trial(state, piece, f"{piece.name} {doing} ({skill.title()})", dice, target)
    return replace(trial, skill=skill, assured=_invoked(state, piece, "sure of success", skill))


def throw(context: StancesContext, piece: Combatant, trial: Trial, *about: Combatant) -> Result:
    if trial.assured:
        result = Result(feat=1, total=0, target=0, needs=trial.needs)
        context.say(f"{trial.text}: {result.verdict}, by a trait.", piece, *about)
        return result
    result, written = trial.roll(context)
    against = trial.target.named("TN")
    context.say(f"{trial.text}: {result.verdict}.", piece, *about, roll=written, against=against)
    return result


def attempt(
    context: StancesContext, piece: Combatant, trial: Trial, intent: Intent, stage: str = ""
) -> None:
    """Rolls for an action. The action's `rolled` gets the result, after any Hope is spent."""
    state = context.state
    result = throw(context, piece, trial, *state.standing(intent.targets))
    piece.lost_dice = 0
    if trial.assured:
        state.lift("sure of success", piece)
    elif (1, "trait") in trial.dice.parts:
        state.lift("trait die", piece)
    if trial.skill:
        piece.last_success = None
    # A success that no dice were rolled for earns no experience.
    intent = intent.but(skill="" if trial.assured else trial.skill or "")
    question = ask_hope(context, piece, result, trial.skill)
    state.pending.append(
        Rolled(piece=piece.name, intent=intent, stage=stage, result=result, question=question)
    )


def _hope_adds(hero: Combatant, skill: str | None) -> tuple[int, str]:
    attribute = SKILLS.get(skill or "", "body")
    return getattr(hero, attribute), attribute.title()


def spend_hope(hero: Combatant) -> str:
    return "Spend 1 Hope" + hero.if_public(f" of {hero.hope}")


def ask_hope(
    context: StancesContext,
    piece: Combatant,
    result: Result,
    skill: str | None = None,
    *,
    advised: bool = False,
) -> Question | None:
    """Offers to spend Hope, but only when that would turn a failure into a success."""
    amount, attribute = _hope_adds(piece, skill)
    if not piece.hero or not piece.hope or result.success or not result.plus(amount).success:
        return None
    added = attribute + piece.if_public(f" {amount}")
    prompt = f"{spend_hope(piece)} to add {added}, and succeed?"
    return context.ask(piece, "hope", prompt, advice="yes" if advised else "no")


def with_hope(
    context: StancesContext,
    piece: Combatant,
    result: Result,
    answer: str | None,
    skill: str | None = None,
) -> Result:
    if answer != "yes" or not piece.hope:
        if answer:
            context.say(f"{piece.name} lets the failure stand.", piece, style="note")
        return result
    amount, attribute = _hope_adds(piece, skill)
    piece.hope -= 1
    turned = result.plus(amount)
    left = piece.if_public(f" ({piece.hope} left)")
    context.say(
        f"{piece.name} spends 1 Hope{left}: {turned.verdict}.",
        piece,
        roll=f"{result.total} + {amount} {attribute.lower()} = {turned.total}",
    )
    return turned
