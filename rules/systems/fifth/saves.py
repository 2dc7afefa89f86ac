"""A saving throw, from its roll, through what can still change it, to what comes of it."""

from rules.systems.fifth.conditions import CONCENTRATING
from rules.systems.fifth.damage import halved, parts_of, roll_parts, typed
from rules.systems.fifth.effects import Effect, Save
from rules.systems.fifth.features import legendary_resistances
from rules.systems.fifth.harm import (
    DEATH_SAVES,
    fail_death_saves,
    heal,
    learn,
    stabilise,
    take_damage,
)
from rules.systems.fifth.offers import offer, offer_inspiration
from rules.systems.fifth.outcomes import Landing
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.rolls import (
    D20Test,
    certain_failure,
    certain_success,
    d20_bonus,
    evades,
    leanings,
    save_ability,
    save_test,
)
from rules.systems.fifth.state import FifthContext, FifthState, Offer, Saving
from rules.systems.fifth.statuses import end, give, stop_concentrating
from rules.systems.fifth.terms import ABILITY_NAMES

DEATH_SAVE = Save(ability="con", dc=10)


def save_lapsed(state: FifthState, step: Saving) -> bool:
    piece = state.pieces[step.piece]
    if step.purpose == "concentration":
        return not piece.has(CONCENTRATING)
    if step.purpose == "death":
        return piece.hp > 0 or not piece.takes_turns
    return piece.dead or (step.purpose == "end" and not piece.has(step.held or ""))


def resume_save(context: FifthContext, step: Saving) -> None:
    piece = context.state.pieces[step.piece]
    if step.stage == "roll":
        _roll(context, piece, step)
    elif step.stage == "legendary":
        step.stage = "outcome"
        context.state.pending.append(step)
        if not step.passed and step.purpose != "death" and legendary_resistances(piece):
            prompt = f"Does {piece.name} use Legendary Resistance against {step.use.deed.name}?"
            asking = Offer(piece=piece.name, other=step.other, kind="legendary-resistance")
            offer(context, asking, prompt)
    elif step.purpose == "resist":
        _resist(context, piece, step)
    elif step.purpose == "end":
        _shake_off(context, piece, step)
    elif step.purpose == "death":
        _count_death_save(context, piece, step)
    elif not step.passed:
        stop_concentrating(context, piece)


def _roll(context: FifthContext, piece: Combatant, step: Saving) -> None:
    save, dc = step.save, step.save.dc or 0
    step.stage = "legendary"
    context.state.pending.append(step)
    if certain_success(piece, save):
        step.passed = context.revealed = True
        context.say(f"{piece.name} is unaffected by {step.use.deed.name}.", piece)
        return
    if step.purpose != "death" and (why := certain_failure(piece, save)):
        context.revealed = True
        context.say(f"{piece.name} fails {_named(piece, step)}, since {why}.", piece)
        return
    test = _test(piece, step)
    step.face, step.total, roll = test.roll(context)
    fixed = step.purpose == "death" and step.face in (1, 20)
    step.passed = step.face == 20 if fixed else step.total >= dc
    shown = ["Magic Resistance"] * ("Magic Resistance" in test.advantage)
    learn(context, piece, f"{save_ability(piece, save)} save", *shown)
    text = f"{piece.name} {'succeeds on' if step.passed else 'fails'} {_named(piece, step)}."
    context.say(text, piece, roll=roll, against=f"DC {dc}")
    if not step.passed and not fixed:
        offer_inspiration(context, piece, step.other, dc - step.total)


def _test(piece: Combatant, step: Saving) -> D20Test:
    if step.purpose == "death":
        return D20Test(d20_bonus(piece, 0, ["save"]), *leanings(piece, "save"))
    return save_test(
        piece,
        step.save,
        magical=step.use.deed.is_magical,
        cover=step.cover,
        concentration=step.purpose == "concentration",
        damaged=step.advantage,
    )


def _named(piece: Combatant, step: Saving) -> str:
    """Like `a Dexterity save against Web`."""
    if step.purpose == "death":
        return "a death save"
    ability, name = ABILITY_NAMES[save_ability(piece, step.save)], step.use.deed.name
    why = "to keep up" if step.purpose == "concentration" else "against"
    return f"{'an' if ability[0] == 'I' else 'a'} {ability} save {why} {name}"


def _resist(context: FifthContext, piece: Combatant, step: Saving) -> None:
    user, save = context.state.pieces.get(step.other or ""), step.save
    amounts, roll, evasion = step.amounts, "", evades(piece, save)
    harmed = not step.passed or (save.half and not evasion)
    if step.rider and harmed:
        parts = [part for e in step.effects if e.damage for part in parts_of(e.damage)]
        amounts, roll = roll_parts(context, typed(parts))
    if amounts and evasion:
        learn(context, piece, "Evasion")
        text = f"{piece.name} evades {'all' if step.passed else 'half'} of it."
        context.say(text, piece, style="note")
    if step.passed or evasion:
        amounts = halved(amounts)
    taken = take_damage(context, piece, amounts, user, roll=roll) if amounts and harmed else {}
    if step.passed and save.immune_after and user:
        piece.immune_to = [*piece.immune_to[-40:], immunity(user, step.use.deed.name)]
    short_by = (save.dc or 0) - step.total
    # What drains a target does so by whatever damage got through.
    effects = [e for e in step.effects if e.drain or (not step.passed and e.fails_by <= short_by)]
    if step.passed:
        effects = [Effect(drain=e.drain, user_heals=e.user_heals) for e in effects]
    Landing(context, user, step.use, piece, taken, save, step.zone).apply(effects)


def immunity(user: Combatant, deed: str) -> str:
    return f"{user.name}/{deed}"


def _shake_off(context: FifthContext, piece: Combatant, step: Saving) -> None:
    same = (h for h in piece.conditions if h.name == step.held and h.save == step.save)
    if (held := next(same, None)) is None:
        return
    if step.passed:
        end(context, piece, held)
    elif worse := held.rule.worsens:
        piece.drop(held)
        give(context, piece, worse, held)


def _count_death_save(context: FifthContext, piece: Combatant, step: Saving) -> None:
    if step.face == 20:
        heal(context, piece, 1)
    elif not step.passed:
        fail_death_saves(context, piece, 2 if step.face == 1 else 1)
    elif piece.death_successes + 1 >= DEATH_SAVES:
        stabilise(context, piece)
    else:
        piece.death_successes += 1
        text = f"{piece.name} has made {piece.death_successes} of {DEATH_SAVES} to be stable."
        context.say(text, piece, style="result")
