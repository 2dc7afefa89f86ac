"""Endurance loss, with a protector and Knockback; Protection tests, Wounds and healing."""

from dataclasses import replace

from rules.dice.modifiers import Modifiers
from rules.systems.stances.action import Terms
from rules.systems.stances.battlefield import NEAR, StancesBattlefield
from rules.systems.stances.piece import Combatant
from rules.systems.stances.points import allowance
from rules.systems.stances.state import Effect, Losing, Resisting, StancesContext, StancesState
from rules.systems.stances.tables import CLOSE
from rules.systems.stances.trials import (
    ask_hope,
    difficulty,
    plain_trial,
    spend_hope,
    throw,
    with_hope,
)
from rules.tactics import health
from rules.tactics.battlefield import visible
from rules.tactics.bonuses import RollBonus
from rules.words import listed

KNOCKBACK = Terms("Knockback", 2, CLOSE, timing="any", defensive=True)


def lose_endurance(
    context: StancesContext,
    piece: Combatant,
    amount: int,
    source: Combatant | None = None,
    why: str = "",
    *,
    kind: str = "",
) -> None:
    was_weary, was_felled, why = piece.weary, piece.felled, why or (kind and f" to {kind}")
    health.damage(context, piece, amount, source, kind)
    left = piece.if_public(f" ({piece.endurance} left)")
    falls, tires = piece.felled and not was_felled, piece.weary and not was_weary
    after = " and falls" if falls else " and is Weary" if tires and not piece.felled else ""
    context.say(f"{piece.name} loses {amount} Endurance{why}{left}{after}.", piece, style="result")


def hurt(
    context: StancesContext, piece: Combatant, amount: int, kind: str, source: Combatant | None
) -> None:
    """Damage that needs no attack roll. During a fight it asks the same questions as a blow."""
    state = context.state
    # A question to a protector would name a secret ward.
    if state.phase != "playing" or piece.defeated or piece.secret or not amount:
        lose_endurance(context, piece, amount, source, kind=kind)
        return
    loss = Losing(piece=piece.name, amount=amount, source=source and source.name, kind=kind)
    # Go as far as an open question, so that a move pauses only if someone is really asked.
    while loss.question is None or loss.answer is not None:
        following = _next_stage(context, state.pieces[loss.piece], loss)
        if following is None:
            return
        loss = following
    state.pending.append(loss)


def heal(context: StancesContext, piece: Combatant, amount: int) -> None:
    """Gives Endurance back. It mends no Wound."""
    was_weary, was_felled = piece.weary, piece.felled
    risen = piece.model_copy(update={"endurance": piece.endurance + amount})
    if was_felled and not risen.felled and not health.room_to_rise(context, piece, risen):
        return
    regained = health.heal(context, piece, amount)
    # What a GM's piece really regained would show how much it had lost.
    told = [f"regains {regained} Endurance ({piece.endurance} now)"]
    told = told if piece.in_party else [f"is healed by {amount}"]
    if was_felled:
        told.append("is still down" if piece.felled else "is back in the fight")
    elif was_weary and not piece.weary:
        told.append("is no longer Weary")
    context.say(f"{piece.name} {listed(told)}.", piece, style="result")


def lose_hate(context: StancesContext, piece: Combatant, amount: int) -> None:
    was_weary = piece.weary
    piece.hate = max(0, piece.hate - amount)
    after = " and is Weary" if piece.weary > was_weary else ""
    context.say(f"{piece.name} loses {amount} Hate{after}.", piece, style="result")


def knock_down(context: StancesContext, piece: Combatant) -> None:
    piece.gain("prone")
    context.state.impose(Effect(kind="just fallen", piece=piece.name, until=context.state.round))
    context.say(f"{piece.name} is down: −2 Parry until they rise.", piece, style="result")


def suffer(context: StancesContext, piece: Combatant, pending: Losing) -> None:
    if following := _next_stage(context, piece, pending):
        context.state.pending.append(following)


def _next_stage(context: StancesContext, piece: Combatant, pending: Losing) -> Losing | None:
    """Carries out one stage. Returns the next, or None once the Endurance is lost."""
    if pending.stage == "braced":
        _take(context, piece, pending)
        return None
    if pending.stage == "struck" and (protector := _protector(context.state, piece)):
        prompt = (
            f"{spend_hope(protector)} to lose {pending.amount} Endurance in {piece.name}'s place?"
        )
        advice = "yes" if protector.endurance > pending.amount else "no"
        question = context.ask(protector, "protect", prompt, advice=advice)
        return pending.model_copy(update={"stage": "shielded", "question": question})
    protector = _protector(context.state, piece) if pending.answer == "yes" else None
    if protector:
        protector.hope -= 1
        text = f"{protector.name} spends 1 Hope and takes the blow for {piece.name}."
        context.say(text, protector, piece)
    return _brace(context, protector or piece, pending)


def _protector(state: StancesState, ward: Combatant) -> Combatant | None:
    names = tuple(e.piece for e in state.effects if (e.kind, e.other) == ("protecting", ward.name))
    able = (hero for hero in visible(state.standing(names)) if hero.hope)
    return next(
        (hero for hero in able if StancesBattlefield(state).within(hero.cell, ward.cell, NEAR)),
        None,
    )


def _affords_knockback(state: StancesState, piece: Combatant) -> bool:
    return piece.ap + allowance(state, piece).total - piece.borrowed >= KNOCKBACK.cost


def knockback_helps(piece: Combatant, amount: int) -> bool:
    """A Knockback spoils the next turn, so it is worth it only to stay up, or not to be Weary."""
    whole, halved = piece.endurance - amount, piece.endurance - _halved(amount)
    return halved > 0 and any(whole <= limit < halved for limit in (0, piece.fatigue or 0))


def _brace(context: StancesContext, piece: Combatant, pending: Losing) -> Losing:
    state, amount, question = context.state, pending.amount, None
    able = piece.hero and piece.stance in KNOCKBACK.stances and _affords_knockback(state, piece)
    if able and amount > 1 and not StancesBattlefield(state).barred(piece):
        prompt = (
            f"Knockback: lose {_halved(amount)} Endurance instead of {amount}, for "
            f"{_knockback_price(piece)} and a defensive next action?"
        )
        advice = "yes" if knockback_helps(piece, amount) else "no"
        falls_anyway = piece.endurance <= _halved(amount)
        question = context.ask(piece, "knockback", prompt, advice=advice, obvious=falls_anyway)
    braced = {"piece": piece.name, "stage": "braced", "question": question}
    return pending.model_copy(update=braced)


def _take(context: StancesContext, piece: Combatant, pending: Losing) -> None:
    source = context.state.pieces.get(pending.source or "")
    # Another loss may have taken the AP while this question was open.
    if pending.answer != "yes" or not _affords_knockback(context.state, piece):
        lose_endurance(context, piece, pending.amount, source, kind=pending.kind)
        return
    context.say(f"{piece.name} rolls with the blow for {_knockback_price(piece)}.", piece)
    borrowed = _shortfall(piece)
    piece.ap -= KNOCKBACK.cost - borrowed
    piece.borrowed += borrowed
    piece.knocked_back = True
    lose_endurance(context, piece, _halved(pending.amount), source, kind=pending.kind)


def _shortfall(piece: Combatant) -> int:
    return max(0, KNOCKBACK.cost - piece.ap)


def _knockback_price(piece: Combatant) -> str:
    borrowed = _shortfall(piece)
    return f"{KNOCKBACK.cost} AP" + f" ({borrowed} from next round)" * bool(borrowed)


def _halved(amount: int) -> int:
    return (amount + 1) // 2


def resist(context: StancesContext, piece: Combatant, pending: Resisting) -> None:
    if pending.result is None:
        threat = "a piercing blow" if pending.harm == "wound" else "being knocked down"
        text = f"{piece.name} tests Protection against {threat}"
        dice = Modifiers().plus(piece.armour, "armour")
        trial = plain_trial(context.state, piece, text, dice, difficulty(pending.difficulty))
        fixed = Modifiers(tuple(piece.bonuses("protection"))).plus(piece.helm, "helm")
        bonus = RollBonus(fixed, piece.bonus_dice("protection"))
        result = throw(context, piece, replace(trial, bonus=bonus))
        question = ask_hope(context, piece, result, advised=pending.harm == "wound")
        rolled = {"result": result, "question": question}
        context.state.pending.append(pending.model_copy(update=rolled))
    elif not with_hope(context, piece, pending.result, pending.answer).success:
        (_wound if pending.harm == "wound" else knock_down)(context, piece)


def _wound(context: StancesContext, piece: Combatant) -> None:
    again = piece.has("wounded")
    piece.gain("dying" if again else "wounded")
    text = f"{piece.name} is Wounded{' again' * again}{' and falls' * piece.felled}."
    context.say(text, piece, style="result")
