"""Endurance loss, with a protector and Knockback; Protection tests, Wounds and falls."""

from dataclasses import replace

from rules.core.tally import Tally
from rules.systems.stances.deed import barred
from rules.systems.stances.points import allowance
from rules.systems.stances.scene import NEAR, Scene
from rules.systems.stances.sheet import Combatant
from rules.systems.stances.state import Effect, Fight, Losing, Resisting, StancesState
from rules.systems.stances.tables import TERMS
from rules.systems.stances.trials import (
    ask_hope,
    difficulty,
    plain_trial,
    spend_hope,
    throw,
    with_hope,
)

KNOCKBACK = TERMS["knockback"]


def lose_endurance(play: Fight, piece: Combatant, amount: int, why: str = "") -> None:
    was_weary = piece.weary
    piece.endurance = max(0, piece.endurance - amount)
    left = piece.if_public(f" ({piece.endurance} left)")
    after = " and falls" if piece.felled else " and is Weary" if piece.weary > was_weary else ""
    play.say(f"{piece.name} loses {amount} Endurance{why}{left}{after}.", piece, style="result")


def lose_hate(play: Fight, piece: Combatant, amount: int) -> None:
    was_weary = piece.weary
    piece.hate = max(0, piece.hate - amount)
    after = " and is Weary" if piece.weary > was_weary else ""
    play.say(f"{piece.name} loses {amount} Hate{after}.", piece, style="result")


def knock_down(play: Fight, piece: Combatant) -> None:
    piece.gain("prone")
    play.state.impose(Effect(kind="just fallen", piece=piece.name, until=play.state.round))
    play.say(f"{piece.name} is down: −2 Parry until they rise.", piece, style="result")


def suffer(play: Fight, piece: Combatant, frame: Losing) -> None:
    if frame.stage == "braced":
        _take(play, piece, frame)
    elif frame.stage == "struck" and (protector := _protector(play.state, piece)):
        prompt = (
            f"{spend_hope(protector)} to lose {frame.amount} Endurance in {piece.name}'s place?"
        )
        question = play.ask(protector, "protect", prompt)
        play.state.frames.append(
            frame.model_copy(update={"stage": "shielded", "question": question})
        )
    else:
        protector = _protector(play.state, piece) if frame.answer == "yes" else None
        if protector:
            protector.hope -= 1
            text = f"{protector.name} spends 1 Hope and takes the blow for {piece.name}."
            play.say(text, protector, piece)
        _brace(play, protector or piece, frame.amount)


def _protector(state: StancesState, ward: Combatant) -> Combatant | None:
    names = tuple(e.piece for e in state.effects if (e.kind, e.other) == ("protecting", ward.name))
    able = (hero for hero in state.standing(names) if hero.hope and not hero.secret)
    return next((hero for hero in able if Scene(state).within(hero.cell, ward.cell, NEAR)), None)


def _brace(play: Fight, piece: Combatant, amount: int) -> None:
    state, question = play.state, None
    credit = piece.ap + allowance(state, piece).total - piece.borrowed
    able = piece.hero and piece.stance in KNOCKBACK.stances and credit >= KNOCKBACK.cost
    if able and amount > 1 and not barred(Scene(state), piece):
        prompt = (
            f"Knockback: lose {_halved(amount)} Endurance instead of {amount}, for "
            f"{_knockback_price(piece)} and a defensive next action?"
        )
        question = play.ask(piece, "knockback", prompt)
    state.frames.append(Losing(piece=piece.name, amount=amount, stage="braced", question=question))


def _take(play: Fight, piece: Combatant, frame: Losing) -> None:
    if frame.answer != "yes":
        lose_endurance(play, piece, frame.amount)
        return
    play.say(f"{piece.name} rolls with the blow for {_knockback_price(piece)}.", piece)
    borrowed = _shortfall(piece)
    piece.ap -= KNOCKBACK.cost - borrowed
    piece.borrowed += borrowed
    piece.knocked_back = True
    lose_endurance(play, piece, _halved(frame.amount))


def _shortfall(piece: Combatant) -> int:
    return max(0, KNOCKBACK.cost - piece.ap)


def _knockback_price(piece: Combatant) -> str:
    borrowed = _shortfall(piece)
    return f"{KNOCKBACK.cost} AP" + f" ({borrowed} from next round)" * bool(borrowed)


def _halved(amount: int) -> int:
    return (amount + 1) // 2


def resist(play: Fight, piece: Combatant, frame: Resisting) -> None:
    if frame.result is None:
        threat = "a piercing blow" if frame.harm == "wound" else "being knocked down"
        text = f"{piece.name} tests Protection against {threat}"
        dice = Tally().plus(piece.armour, "armour")
        trial = plain_trial(play.state, piece, text, dice, difficulty(frame.difficulty))
        bonus = Tally(tuple(piece.bonuses("protection"))).plus(piece.helm, "helm")
        result = throw(play, piece, replace(trial, bonus=bonus))
        rolled = {"result": result, "question": ask_hope(play, piece, result)}
        play.state.frames.append(frame.model_copy(update=rolled))
    elif not with_hope(play, piece, frame.result, frame.answer).success:
        (_wound if frame.harm == "wound" else knock_down)(play, piece)


def _wound(play: Fight, piece: Combatant) -> None:
    again = piece.has("wounded")
    piece.gain("dying" if again else "wounded")
    text = f"{piece.name} is Wounded{' again' * again}{' and falls' * piece.felled}."
    play.say(text, piece, style="result")
