"""Endurance loss, with a protector and Knockback; Protection tests, Wounds and falls."""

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
from rules.tactics.battlefield import visible
from rules.tactics.health import damage

KNOCKBACK = Terms("Knockback", 2, CLOSE, timing="any", defensive=True)


def lose_endurance(
    context: StancesContext,
    piece: Combatant,
    amount: int,
    source: Combatant | None = None,
    why: str = "",
) -> None:
    was_weary = piece.weary
    damage(context, piece, amount, source)
    left = piece.if_public(f" ({piece.endurance} left)")
    after = " and falls" if piece.felled else " and is Weary" if piece.weary > was_weary else ""
    context.say(f"{piece.name} loses {amount} Endurance{why}{left}{after}.", piece, style="result")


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
    if pending.stage == "braced":
        _take(context, piece, pending)
    elif pending.stage == "struck" and (protector := _protector(context.state, piece)):
        prompt = (
            f"{spend_hope(protector)} to lose {pending.amount} Endurance in {piece.name}'s place?"
        )
        question = context.ask(protector, "protect", prompt)
        context.state.pending.append(
            pending.model_copy(update={"stage": "shielded", "question": question})
        )
    else:
        protector = _protector(context.state, piece) if pending.answer == "yes" else None
        if protector:
            protector.hope -= 1
            text = f"{protector.name} spends 1 Hope and takes the blow for {piece.name}."
            context.say(text, protector, piece)
        _brace(context, protector or piece, pending)


def _protector(state: StancesState, ward: Combatant) -> Combatant | None:
    names = tuple(e.piece for e in state.effects if (e.kind, e.other) == ("protecting", ward.name))
    able = (hero for hero in visible(state.standing(names)) if hero.hope)
    return next(
        (hero for hero in able if StancesBattlefield(state).within(hero.cell, ward.cell, NEAR)),
        None,
    )


def _brace(context: StancesContext, piece: Combatant, pending: Losing) -> None:
    state, amount, question = context.state, pending.amount, None
    credit = piece.ap + allowance(state, piece).total - piece.borrowed
    able = piece.hero and piece.stance in KNOCKBACK.stances and credit >= KNOCKBACK.cost
    if able and amount > 1 and not StancesBattlefield(state).barred(piece):
        prompt = (
            f"Knockback: lose {_halved(amount)} Endurance instead of {amount}, for "
            f"{_knockback_price(piece)} and a defensive next action?"
        )
        question = context.ask(piece, "knockback", prompt)
    braced = {"piece": piece.name, "stage": "braced", "question": question}
    state.pending.append(pending.model_copy(update=braced))


def _take(context: StancesContext, piece: Combatant, pending: Losing) -> None:
    source = context.state.pieces.get(pending.source or "")
    if pending.answer != "yes":
        lose_endurance(context, piece, pending.amount, source)
        return
    context.say(f"{piece.name} rolls with the blow for {_knockback_price(piece)}.", piece)
    borrowed = _shortfall(piece)
    piece.ap -= KNOCKBACK.cost - borrowed
    piece.borrowed += borrowed
    piece.knocked_back = True
    lose_endurance(context, piece, _halved(pending.amount), source)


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
        bonus = Modifiers(tuple(piece.bonuses("protection"))).plus(piece.helm, "helm")
        result = throw(context, piece, replace(trial, bonus=bonus))
        rolled = {"result": result, "question": ask_hope(context, piece, result)}
        context.state.pending.append(pending.model_copy(update=rolled))
    elif not with_hope(context, piece, pending.result, pending.answer).success:
        (_wound if pending.harm == "wound" else knock_down)(context, piece)


def _wound(context: StancesContext, piece: Combatant) -> None:
    again = piece.has("wounded")
    piece.gain("dying" if again else "wounded")
    text = f"{piece.name} is Wounded{' again' * again}{' and falls' * piece.felled}."
    context.say(text, piece, style="result")
