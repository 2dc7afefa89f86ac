"""Rolling a skill, with the questions that can come before and after the dice."""

from typing import get_args

from rules.commands.parameters import Choice
from rules.engine.planning import PlanContext
from rules.refusals import Illegal
from rules.state.position import Question
from rules.state.seats import GM_ONLY
from rules.systems.wuxia.concealment import hides_targets
from rules.systems.wuxia.outcomes import merit
from rules.systems.wuxia.piece import Skill, Warrior
from rules.systems.wuxia.river import Plan, River
from rules.systems.wuxia.sets import best_set, spaced
from rules.systems.wuxia.skills import RESISTS_WITH, SkillModifiers, best_first, resisting_modifiers
from rules.systems.wuxia.state import (
    Report,
    Resistance,
    Resisting,
    RiverOrder,
    Roll,
    Rolling,
    WuxiaContext,
    WuxiaState,
)
from rules.words import listed

RIVER = Choice(
    "Answer the River question now: draw for the best result, or not",
    get_args(RiverOrder),
    "choice",
)
STAKES = {
    "oppose": "A foe is pushing through with {}, and a higher roll stops them.",
    "defend": "The attack is {}, and a higher roll dodges or blocks it.",
}


def able_actor(context: PlanContext[WuxiaState], name: str | None) -> Warrior:
    """Even the GM cannot make a defeated piece act, since its action would lapse at once."""
    piece = context.actor(name)
    if piece.defeated:
        raise Illegal(f"{piece.name} is out of the fight. `/gm heal` brings it back.")
    return piece


def throw(context: WuxiaContext, piece: Warrior, skill: Skill, added: SkillModifiers) -> Roll:
    faces = tuple(context.roll(10) % 10 for _ in range(piece.dice(skill)))
    counted, unused = added.roll(context)
    return Roll(
        piece=piece.name,
        skill=skill,
        faces=faces,
        value=best_set(faces),
        modifiers=counted,
        unused=unused,
    )


def river_of(piece: Warrior, roll: Roll) -> River:
    return River(tuple(piece.river), piece.river_size, roll.faces)


def roll_skill(
    context: WuxiaContext,
    piece: Warrior,
    skill: Skill,
    added: SkillModifiers,
    order: RiverOrder | None = None,
    stakes: str = "",
    *,
    sets_target: bool = False,
) -> None:
    """Rolls for the action on the stack. `stakes` helps the player to choose, if they are asked."""
    roll = throw(context, piece, skill, added)
    if sets_target and hides_targets(context.state, piece.name):
        roll = roll.model_copy(update={"private": True})
    question = None if order else _ask_river(context, piece, roll, stakes)
    if roll.private and question and question.answer is None:
        context.whisper(f"Before the River, {piece.name} has {roll}.")
    context.state.pending.append(
        Rolling(piece=piece.name, roll=roll, order=order, stakes=stakes, question=question)
    )


def ask_again(context: WuxiaContext, piece: Warrior) -> None:
    """Asks an open River question again, after the GM has changed the piece's River."""
    for pending in context.state.pending:
        if isinstance(pending, Rolling) and pending.piece == piece.name:
            pending.question = _ask_river(context, piece, pending.roll, pending.stakes)


def _ask_river(context: WuxiaContext, piece: Warrior, roll: Roll, stakes: str) -> Question | None:
    river = river_of(piece, roll)
    if not (options := river.options()):
        return None
    if roll.private:
        prompt = f"{piece.name} has rolled {roll.skill} unseen, and may use the River. {stakes}"
        return context.ask(piece, "river", prompt.strip(), get_args(RiverOrder), advice="best")
    best = river.best()
    held = f"holds {spaced(river.held)}" if river.held else "is empty"
    gain = f"; best draws {spaced(best.draw)} and reads {river.value(best)}" if best.draw else ""
    shift = f" ({roll.total} with modifiers)" if roll.modifiers.total else ""
    prompt = (
        f"{piece.name}'s {roll.skill} dice are {spaced(roll.faces)}, which read {roll.value}{shift}"
        f". The River {held}{gain}. {stakes}"
    )
    plan, obvious = river.advice(lambda v: merit(context, roll.model_copy(update={"value": v})))
    return context.ask(piece, "river", prompt.strip(), options, advice=str(plan), obvious=obvious)


def finish_roll(context: WuxiaContext, pending: Rolling) -> None:
    piece, action = context.state.pieces[pending.piece], context.state.action
    assert action is not None
    river = river_of(piece, pending.roll)
    plan = river.read(pending.order or pending.answer or "none")
    piece.river = list(river.kept(plan))
    if told := _told(plan):
        now = f"now holds {spaced(piece.river)}" if piece.river else "is now empty"
        context.say(f"{piece.name} {told}. The River {now}.", piece, style="note")
    faces = river.played(plan._replace(draw=()))
    final = {"faces": faces, "drawn": plan.draw, "value": river.value(plan)}
    action.rolls.append(pending.roll.model_copy(update=final))
    if pending.roll.private:
        context.whisper(f"{piece.name} rolls {action.rolls[-1]}.")


def _told(plan: Plan) -> str:
    steps = {"discards": plan.discard, "stores": plan.store, "draws": plan.draw}
    return listed(f"{verb} {spaced(faces)}" for verb, faces in steps.items() if faces)


def resist(context: WuxiaContext, piece: Warrior, kind: Resistance, against: int) -> None:
    """Has a piece roll against the action on the stack, with the skill of its choice."""
    skills = best_first(piece, RESISTS_WITH[kind])
    prompt = f"{STAKES[kind].format(against)} Which skill does {piece.name} roll?"
    question = context.ask(piece, kind, prompt, skills)
    if question.answer:
        # Resisting costs nothing, so use the best skill even under an order of `never`.
        question.answer = skills[0]
    context.state.pending.append(
        Resisting(piece=piece.name, kind=kind, against=against, question=question)
    )


def roll_resistance(context: WuxiaContext, pending: Resisting) -> None:
    piece = context.state.pieces[pending.piece]
    skill = next(skill for skill in RESISTS_WITH[pending.kind] if skill == pending.answer)
    added = resisting_modifiers(piece, skill, pending.kind)
    stakes = STAKES[pending.kind].format(pending.against)
    roll_skill(context, piece, skill, added, stakes=stakes, sets_target=True)


def report_of(roll: Roll, remark: str = "") -> Report:
    working = roll.modifiers.after(str(roll.value), roll.value).rpartition(" = ")[0]
    detail = ", ".join(filter(None, [working, remark]))
    text = f"{roll.skill.capitalize()} {roll.total}"
    dice, audience = roll.faces + roll.drawn, GM_ONLY if roll.private else None
    return Report(piece=roll.piece, text=text, detail=detail, dice=dice, audience=audience)


def post_reports(context: WuxiaContext, reports: list[Report], *about: Warrior) -> None:
    """Puts an action's lines under the map. A secret action does not replace public lines."""
    audience = context.audience(*about)
    kept = [old for old in context.state.reports if audience and not old.audience]
    names = tuple(piece.name for piece in about)
    context.state.reports = kept + [
        report.model_copy(update={"audience": report.audience or audience, "about": names})
        for report in reports
    ]
