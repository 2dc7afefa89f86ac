"""Rolling a skill, with the questions that can come before and after the dice."""

from typing import get_args

from rules.core.kinds import Choice
from rules.core.play import Play
from rules.core.seats import GM_ONLY
from rules.core.state import Question
from rules.core.tally import Tally
from rules.refusals import Illegal
from rules.systems.wuxia.privacy import hides_targets
from rules.systems.wuxia.river import Plan, River
from rules.systems.wuxia.sets import best_set, spaced
from rules.systems.wuxia.sheet import Skill, Warrior
from rules.systems.wuxia.skills import RESISTS_WITH, best_first, resisting_modifiers
from rules.systems.wuxia.state import (
    Report,
    Resistance,
    Resisting,
    RiverOrder,
    Roll,
    Rolling,
    WuxiaState,
)
from rules.words import listed

RIVER = Choice(
    "Settle the River ahead: draw for the best result, or leave it", get_args(RiverOrder), "choice"
)
STAKES = {
    "oppose": "A foe is pushing through with {}, and it takes more than that to stop them.",
    "defend": "The attack is {}, and it takes more than that to turn it.",
}


def able_actor(play: Play[WuxiaState], name: str | None) -> Warrior:
    """No waiver lets a fallen piece act, since its deed would lapse at once."""
    piece = play.actor(name)
    if piece.out:
        raise Illegal(f"{piece.name} is out of the fight. Give it some `health` with `/gm set`.")
    return piece


def throw(play: Play[WuxiaState], piece: Warrior, skill: Skill, added: Tally) -> Roll:
    faces = tuple(play.roll(10) % 10 for _ in range(piece.dice(skill)))
    return Roll(piece=piece.name, skill=skill, faces=faces, value=best_set(faces), modifiers=added)


def river_of(piece: Warrior, roll: Roll) -> River:
    return River(tuple(piece.river), piece.river_size, roll.faces)


def roll_skill(
    play: Play[WuxiaState],
    piece: Warrior,
    skill: Skill,
    added: Tally,
    order: RiverOrder | None = None,
    stakes: str = "",
    *,
    sets_target: bool = False,
) -> None:
    """Rolls for the deed on the stack. `stakes` helps the player to choose, if they are asked."""
    roll = throw(play, piece, skill, added)
    if sets_target and hides_targets(play.state, piece.name):
        roll = roll.model_copy(update={"private": True})
    question = None if order else _ask_river(play, piece, roll, stakes)
    if roll.private and question and question.answer is None:
        play.whisper(f"Before the River, {piece.name} has {roll}.")
    play.state.frames.append(
        Rolling(piece=piece.name, roll=roll, order=order, stakes=stakes, question=question)
    )


def ask_again(play: Play[WuxiaState], piece: Warrior) -> None:
    """Renews an open River question, whose options the GM's change has made stale."""
    for frame in play.state.frames:
        if isinstance(frame, Rolling) and frame.piece == piece.name:
            frame.question = _ask_river(play, piece, frame.roll, frame.stakes)


def _ask_river(play: Play[WuxiaState], piece: Warrior, roll: Roll, stakes: str) -> Question | None:
    river = river_of(piece, roll)
    if not (options := river.options()):
        return None
    if roll.private:
        prompt = f"{piece.name} has rolled {roll.skill} unseen, and may use the River. {stakes}"
        return play.ask(piece, "river", prompt.strip(), get_args(RiverOrder))
    best = river.best()
    held = f"holds {spaced(river.held)}" if river.held else "is empty"
    gain = f"; best draws {spaced(best.draw)} and reads {river.value(best)}" if best.draw else ""
    shift = f" ({roll.total} with modifiers)" if roll.modifiers.total else ""
    prompt = (
        f"{piece.name}'s {roll.skill} dice are {spaced(roll.faces)}, which read {roll.value}{shift}"
        f". The River {held}{gain}. {stakes}"
    )
    return play.ask(piece, "river", prompt.strip(), options)


def finish_roll(play: Play[WuxiaState], frame: Rolling) -> None:
    piece, deed = play.state.pieces[frame.piece], play.state.deed
    assert deed is not None
    river = river_of(piece, frame.roll)
    plan = river.read(frame.order or frame.answer or "none")
    piece.river = list(river.kept(plan))
    if told := _told(plan):
        now = f"now holds {spaced(piece.river)}" if piece.river else "is now empty"
        play.say(f"{piece.name} {told}. The River {now}.", piece, style="note")
    faces = river.played(plan._replace(draw=()))
    final = {"faces": faces, "drawn": plan.draw, "value": river.value(plan)}
    deed.rolls.append(frame.roll.model_copy(update=final))
    if frame.roll.private:
        play.whisper(f"{piece.name} rolls {deed.rolls[-1]}.")


def _told(plan: Plan) -> str:
    steps = {"discards": plan.discard, "stores": plan.store, "draws": plan.draw}
    return listed(f"{verb} {spaced(faces)}" for verb, faces in steps.items() if faces)


def resist(play: Play[WuxiaState], piece: Warrior, kind: Resistance, against: int) -> None:
    """Has a piece roll against the deed on the stack, with the skill of its choice."""
    skills = best_first(piece, RESISTS_WITH[kind])
    prompt = f"{STAKES[kind].format(against)} Which skill does {piece.name} roll?"
    question = play.ask(piece, kind, prompt, skills)
    if question.answer:
        # Resisting costs nothing, so an order of `never` is no reason to take the worst skill.
        question.answer = skills[0]
    play.state.frames.append(
        Resisting(piece=piece.name, kind=kind, against=against, question=question)
    )


def roll_resistance(play: Play[WuxiaState], frame: Resisting) -> None:
    piece = play.state.pieces[frame.piece]
    skill = next(skill for skill in RESISTS_WITH[frame.kind] if skill == frame.answer)
    added = resisting_modifiers(piece, skill, frame.kind)
    stakes = STAKES[frame.kind].format(frame.against)
    roll_skill(play, piece, skill, added, stakes=stakes, sets_target=True)


def report_of(roll: Roll, remark: str = "") -> Report:
    working = roll.modifiers.after(str(roll.value), roll.value).rpartition(" = ")[0]
    detail = ", ".join(filter(None, [working, remark]))
    text = f"{roll.skill.capitalize()} {roll.total}"
    dice, audience = roll.faces + roll.drawn, GM_ONLY if roll.private else None
    return Report(piece=roll.piece, text=text, detail=detail, dice=dice, audience=audience)


def post_reports(play: Play[WuxiaState], reports: list[Report], *about: Warrior) -> None:
    """Puts a deed's lines under the map. A secret deed leaves the public ones where they are."""
    audience = play.audience(*about)
    kept = [old for old in play.state.reports if audience and not old.audience]
    names = tuple(piece.name for piece in about)
    play.state.reports = kept + [
        report.model_copy(update={"audience": report.audience or audience, "about": names})
        for report in reports
    ]
