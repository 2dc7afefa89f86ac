"""The rest of a round once everyone has moved: the ranged, melee and rout phases."""

import math
from collections.abc import Iterator
from dataclasses import replace

from rules.core.tally import Tally
from rules.systems.skirmish import maneuvers, morale
from rules.systems.skirmish.field import Field, front_cells
from rules.systems.skirmish.forming import shrink
from rules.systems.skirmish.sheet import Aim, Army, Conduct, Order, Phase
from rules.systems.skirmish.state import Battle, BattlePlay, Opportunity
from rules.systems.skirmish.strikes import (
    Strike,
    charge_received,
    feint_dc,
    roll_damage,
    screened,
    strike_of,
)
from rules.systems.skirmish.tactics import DEFENSES, TACTICS, title
from rules.words import counted

# Tactics that keep attacking their target from round to round.
PRESSING = ("combat-maneuver", "covering-fire", "feint", "overwhelming-onslaught", "spellbreaker")


def resolve_round(play: BattlePlay) -> None:
    _fight(play, "ranged")
    _fight(play, "melee")
    _rout(play)
    for army in _in_order(play.state):
        _break_defense(play, army)
    for army in play.state.pieces.values():
        _close_round(play, army)


def _in_order(state: Battle) -> list[Army]:
    armies = (state.pieces[name] for name in state.order)
    return sorted((army for army in armies if not army.out), key=lambda army: army.secret)


def aims_of(field: Field, army: Army) -> list[Aim]:
    """The attacks that it has named, or else what its tactic does with an unspent action."""
    if army.conduct.aims or not army.has_standard:
        return army.conduct.aims
    if army.tactic in PRESSING and any(map(field.state.standing, army.order.targets)):
        return [Aim(target=army.order.targets[0], weapon=army.order.weapon)]
    ahead = field.others_on(army, front_cells(field.board, army))
    foes = [foe for foe in ahead if foe.side != army.side and not foe.secret]
    chargers = field.armies if "brace" in army.traits else []
    received = [
        foe for foe in chargers if foe.conduct.charged and charge_received(field, army, foe)
    ]
    targets = received or (foes if field.state.options.strike_back and not army.secret else [])
    return [Aim(target=foe.name) for foe in targets[:1]]


def _strikes(play: BattlePlay, field: Field, phase: Phase) -> Iterator[Strike]:
    for army in _in_order(play.state):
        for aim in aims_of(field, army):
            if army.phase_of(aim.weapon) != phase or army.unable_to_use(aim.weapon):
                continue
            strike = strike_of(field, army, aim)
            if strike.actions:
                yield strike
            elif army.conduct.aims:
                text = f"{army.name} can no longer reach {aim.target}."
                play.say(text, army, strike.target, style="note")


def _fight(play: BattlePlay, phase: Phase) -> None:
    """Every attack is rolled before any lands."""
    field, mark = Field(play.state), len(play.events)
    strikes = list(_strikes(play, field, phase))
    casting = {strike.army.name for strike in strikes if strike.weapon == "spell"}
    strikes = [s for s in strikes if not _is_held(s) or s.target.name in casting]
    breakers = [strike for strike in strikes if _is_held(strike)]
    strikes.sort(key=lambda strike: strike.army.secret or strike.target.secret)
    damage: dict[str, float] = {}
    holds = []
    for whole in strikes:
        play.reveal(whole.army, "it attacks")
        whole.army.spend_standard()
        if whole.weapon == "spell" and not _concentrates(play, whole, breakers):
            continue
        _give_cover(field, whole)
        for strike in screened(field, whole):
            if strike.maneuver and not strike.walled_out:
                holds += [strike] * maneuvers.attempt(play, strike)
            else:
                dealt = roll_damage(play, _after_feint(play, strike))
                damage[strike.target.name] = damage.get(strike.target.name, 0) + dealt
    for army in _in_order(play.state):
        snared = army.conduct.snared if phase == "melee" else 0
        if snared:
            play.say(f"Spikes and traps deal {army.name} {snared:g} damage.", army)
        suffer(play, army, damage.get(army.name, 0) + snared)
    for strike in holds:
        maneuvers.take_hold(play, strike)
    _head(play, mark, f"{phase.capitalize()} phase")


def _head(play: BattlePlay, mark: int, heading: str) -> None:
    """A phase in which the channel saw nothing gets no heading."""
    if any(event.audience is None for event in play.events[mark:]):
        play.announce(heading, "note")
        play.events.insert(mark, play.events.pop())


def _is_held(strike: Strike) -> bool:
    army = strike.army
    return army.tactic == "spellbreaker" and strike.target.name in army.order.targets


def _concentrates(play: BattlePlay, casting: Strike, breakers: list[Strike]) -> bool:
    army = casting.army
    bonus = Tally().plus(army.concentration, "concentration")
    for breaker in (strike for strike in breakers if strike.target is army):
        play.reveal(breaker.army, "it attacks")
        dc = 10 + (army.spell.level if army.spell else 0) + math.floor(breaker.adv)
        told = (
            f"{verb} its spells under {breaker.army.name}'s attack" for verb in ("keeps", "loses")
        )
        if not morale.check(play, army, bonus, dc, *told):
            return False
    return True


def _give_cover(field: Field, strike: Strike) -> None:
    army, ally = strike.army, field.state.standing(strike.army.order.ally)
    covering = army.tactic == "covering-fire" and strike.phase == "ranged"
    if covering and ally and strike.target in field.threats(ally):
        ally.covered_in.append(field.state.round + 1)


def _after_feint(play: BattlePlay, strike: Strike) -> Strike:
    army, target, bluffers = strike.army, strike.target, strike.actions // 2
    if army.tactic != "feint" or strike.weapon != "melee" or not bluffers:
        return strike
    _, total, roll = play.d20(Tally().plus(army.bluff, "bluff"))
    fooled = total >= feint_dc(target)
    text = f"{army.name} feints, and {target.name} is {'fooled' if fooled else 'not fooled'}."
    play.say(text, army, target, roll=roll, against=f"DC {feint_dc(target)}")
    return replace(strike, actions=strike.actions - bluffers, feinted=fooled)


def suffer(play: BattlePlay, army: Army, damage: float) -> None:
    if not damage:
        return
    fallen, army.carried = divmod(army.carried + damage, army.soldier_hp)
    lost = min(int(fallen), army.soldiers)
    army.soldiers -= lost
    army.conduct.lost += lost
    shrink(army)
    if army.soldiers:
        carried = f", {army.carried:g} damage carried" * bool(army.carried)
        losses = counted(lost, "soldier") if lost else "nobody"
        text = f"loses {losses}: {army.soldiers} left{carried}"
    else:
        army.carried, text = 0, "is destroyed"
    play.say(f"{army.name} {text}.", army, style="result")


def opportunity_strike(state: Battle, frame: Opportunity) -> Strike | None:
    army = state.pieces[frame.piece]
    if army.conduct.took_opportunity or army.unable_to_use("melee"):
        return None
    strike = strike_of(Field(state), army, Aim(target=frame.other))
    return strike if strike.actions else None


def take_opportunity(play: BattlePlay, frame: Opportunity) -> None:
    """Unlike the attacks of a phase, it lands at once."""
    whole = opportunity_strike(play.state, frame)
    if whole and frame.answer == "yes":
        play.reveal(whole.army, "it attacks")
        whole.army.conduct.took_opportunity = True
        for strike in screened(Field(play.state), whole):
            damage = roll_damage(play, strike, "takes an attack of opportunity on")
            suffer(play, strike.target, damage)
    elif frame.question and frame.question.number:
        play.say(f"{frame.piece} lets the chance go.", style="note")


def _rout(play: BattlePlay) -> None:
    mark = len(play.events)
    for army in _in_order(play.state):
        battered = army.conduct.lost and 2 * army.soldiers <= army.full_strength
        if battered and not army.has("routing"):
            told = "stands firm", "breaks, and is routing"
            if not morale.check(play, army, morale.morale_of(army), army.rout_dc, *told):
                army.gain("routing")
                army.adopt(Order())
    _head(play, mark, "Rout phase")


def _break_defense(play: BattlePlay, army: Army) -> None:
    for aim in army.conduct.aims if army.tactic == "overwhelming-onslaught" else ():
        target = play.state.pieces[aim.target]
        if aim.charge and target.name in army.order.targets and target.tactic in DEFENSES:
            play.say(f"{target.name}'s {title(target.tactic)} is broken.", target, style="result")
            target.adopt(Order())


def _close_round(play: BattlePlay, army: Army) -> None:
    now, lasts = play.state.round, TACTICS[army.tactic].rounds
    if lasts and now + 1 >= army.order.round + lasts:
        army.adopt(Order())
    army.conduct = Conduct()
    army.covered_in = [round_ for round_ in army.covered_in if round_ > now]
    army.shaken_in = [round_ for round_ in army.shaken_in if round_ > now]
    maneuvers.wear_off(play, army)
