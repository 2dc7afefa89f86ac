"""The rest of a round once everyone has moved: the ranged, melee and rout phases."""

import math
from collections.abc import Iterator
from dataclasses import replace

from rules.dice.modifiers import Modifiers
from rules.systems.skirmish import maneuvers, morale
from rules.systems.skirmish.battlefield import SkirmishBattlefield, front_cells
from rules.systems.skirmish.conduct import Aim, Conduct, Order, Phase
from rules.systems.skirmish.losses import suffer
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.state import SkirmishContext, SkirmishState
from rules.systems.skirmish.strikes import (
    Strike,
    charge_received,
    feint_dc,
    roll_damage,
    screened,
    strike_of,
)
from rules.systems.skirmish.tactics import DEFENSES, TACTICS, title
from rules.tactics.battlefield import visible, visible_first
from rules.tactics.bonuses import RollBonus
from rules.tactics.reactions import Opportunity, accepted
from rules.words import counted

# Tactics that keep attacking their target from round to round.
PRESSING = ("combat-maneuver", "covering-fire", "feint", "overwhelming-onslaught", "spellbreaker")


def resolve_round(context: SkirmishContext) -> None:
    _fight(context, "ranged")
    _fight(context, "melee")
    _rout(context)
    for army in _in_order(context.state):
        _break_defense(context, army)
    for army in context.state.pieces.values():
        _close_round(context, army)


def _in_order(state: SkirmishState) -> list[Army]:
    armies = (state.pieces[name] for name in state.order)
    return visible_first(army for army in armies if not army.defeated)


def aims_of(battlefield: SkirmishBattlefield, army: Army) -> list[Aim]:
    """The attacks that the army has named, or else what its tactic does with an unspent action."""
    if army.conduct.aims or not army.has_standard:
        return army.conduct.aims
    if army.tactic in PRESSING and any(map(battlefield.state.standing, army.order.targets)):
        return [Aim(target=army.order.targets[0], weapon=army.order.weapon)]
    chargers = battlefield.chargers if "brace" in army.traits else []
    received = [foe for foe in chargers if charge_received(battlefield, army, foe)]
    if received or not battlefield.state.options.strike_back or army.secret:
        return [Aim(target=foe.name) for foe in received[:1]]
    ahead = battlefield.others_on(army, front_cells(battlefield.board, army))
    foes = [foe for foe in visible(ahead) if foe.side != army.side]
    return [Aim(target=foe.name) for foe in foes[:1]]


def _strikes(
    context: SkirmishContext, battlefield: SkirmishBattlefield, phase: Phase
) -> Iterator[Strike]:
    for army in _in_order(context.state):
        for aim in aims_of(battlefield, army):
            if army.phase_of(aim.weapon) != phase or army.unable_to_use(aim.weapon):
                continue
            strike = strike_of(battlefield, army, aim)
            if strike.actions:
                yield strike
            elif army.conduct.aims:
                text = f"{army.name} can no longer reach {aim.target}."
                context.say(text, army, strike.target, style="note")


def _fight(context: SkirmishContext, phase: Phase) -> None:
    """Every attack is rolled before any lands."""
    battlefield, mark = SkirmishBattlefield(context.state), len(context.events)
    strikes = list(_strikes(context, battlefield, phase))
    casting = {strike.army.name for strike in strikes if strike.weapon == "spell"}
    strikes = [s for s in strikes if not _is_held(s) or s.target.name in casting]
    breakers = [strike for strike in strikes if _is_held(strike)]
    strikes.sort(key=lambda strike: strike.army.secret or strike.target.secret)
    damage: dict[str, float] = {}
    holds = []
    for whole in strikes:
        context.reveal(whole.army, "it attacks")
        whole.army.spend_standard()
        if whole.weapon == "spell" and not _concentrates(context, whole, breakers):
            continue
        _give_cover(battlefield, whole)
        for strike in _past_screen(context, battlefield, whole):
            if strike.maneuver and not strike.walled_out:
                holds += [strike] * maneuvers.attempt(context, strike)
            else:
                dealt = roll_damage(context, _after_feint(context, strike))
                damage[strike.target.name] = damage.get(strike.target.name, 0) + dealt
    for army in _in_order(context.state):
        snared = army.conduct.snared if phase == "melee" else 0
        if snared:
            context.say(f"Spikes and traps deal {army.name} {snared:g} damage.", army)
        suffer(context, army, damage.get(army.name, 0) + snared)
    for strike in holds:
        maneuvers.take_hold(context, strike)
    _head(context, mark, f"{phase.capitalize()} phase")


def _past_screen(
    context: SkirmishContext, battlefield: SkirmishBattlefield, whole: Strike
) -> list[Strike]:
    """The attack's parts. A screen's share is reported before any of them is rolled."""
    parts, army, ward = screened(battlefield, whole), whole.army, whole.target
    for part in parts:
        if part.target is not ward:
            share = f"{part.actions} of {army.name}'s {counted(whole.actions, 'action')}"
            text = f"{part.target.name} screens {ward.name}, and draws {share}."
            context.say(text, army, ward, part.target)
    return parts


def _head(context: SkirmishContext, mark: int, heading: str) -> None:
    """Puts a heading before the events since `mark`, unless the channel sees none of them."""
    if any(event.audience is None for event in context.events[mark:]):
        context.announce(heading, "note")
        context.events.insert(mark, context.events.pop())


def _is_held(strike: Strike) -> bool:
    army = strike.army
    return army.tactic == "spellbreaker" and strike.target.name in army.order.targets


def _concentrates(context: SkirmishContext, casting: Strike, breakers: list[Strike]) -> bool:
    army = casting.army
    bonus = RollBonus().plus(army.concentration, "concentration")
    for breaker in (strike for strike in breakers if strike.target is army):
        context.reveal(breaker.army, "it attacks")
        dc = 10 + (army.spell.level if army.spell else 0) + math.floor(breaker.adv)
        told = (
            f"{verb} its spells under {breaker.army.name}'s attack" for verb in ("keeps", "loses")
        )
        if not morale.check(context, army, bonus, dc, *told):
            return False
    return True


def _give_cover(battlefield: SkirmishBattlefield, strike: Strike) -> None:
    army, ally = strike.army, battlefield.state.standing(strike.army.order.ally)
    covering = army.tactic == "covering-fire" and strike.phase == "ranged"
    if covering and ally and strike.target in battlefield.threats(ally):
        ally.covered_in.append(battlefield.state.round + 1)


def _after_feint(context: SkirmishContext, strike: Strike) -> Strike:
    army, target, bluffers = strike.army, strike.target, strike.actions // 2
    if army.tactic != "feint" or strike.weapon != "melee" or not bluffers:
        return strike
    _, total, roll = context.d20(Modifiers().plus(army.bluff, "bluff"))
    fooled = total >= feint_dc(target)
    text = f"{army.name} feints, and {target.name} is {'fooled' if fooled else 'not fooled'}."
    context.say(text, army, target, roll=roll, against=f"DC {feint_dc(target)}")
    return replace(strike, actions=strike.actions - bluffers, feinted=fooled)


def opportunity_strike(state: SkirmishState, pending: Opportunity) -> Strike | None:
    army = state.pieces[pending.piece]
    if army.conduct.took_opportunity or army.unable_to_use("melee"):
        return None
    strike = strike_of(SkirmishBattlefield(state), army, Aim(target=pending.other))
    return strike if strike.actions else None


def take_opportunity(context: SkirmishContext, pending: Opportunity) -> None:
    """Unlike the attacks of a phase, it lands at once."""
    whole = opportunity_strike(context.state, pending)
    if whole and accepted(context, pending):
        context.reveal(whole.army, "it attacks")
        whole.army.conduct.took_opportunity = True
        for strike in _past_screen(context, SkirmishBattlefield(context.state), whole):
            damage = roll_damage(context, strike, "takes an attack of opportunity on")
            suffer(context, strike.target, damage, strike.army)


def _rout(context: SkirmishContext) -> None:
    mark = len(context.events)
    for army in _in_order(context.state):
        battered = army.conduct.lost and 2 * army.soldiers <= army.full_strength
        if battered and not army.has("routing"):
            told = "stands firm", "breaks, and is routing"
            if not morale.check(context, army, morale.morale_of(army), army.rout_dc, *told):
                army.gain("routing")
                army.adopt(Order())
    _head(context, mark, "Rout phase")


def _break_defense(context: SkirmishContext, army: Army) -> None:
    for aim in army.conduct.aims if army.tactic == "overwhelming-onslaught" else ():
        target = context.state.pieces[aim.target]
        if aim.charge and target.name in army.order.targets and target.tactic in DEFENSES:
            context.say(
                f"{target.name}'s {title(target.tactic)} is broken.", target, style="result"
            )
            target.adopt(Order())


def _close_round(context: SkirmishContext, army: Army) -> None:
    now, lasts = context.state.round, TACTICS[army.tactic].rounds
    if lasts and now + 1 >= army.order.round + lasts:
        army.adopt(Order())
    army.conduct = Conduct()
    army.covered_in = [round_ for round_ in army.covered_in if round_ > now]
    army.shaken_in = [round_ for round_ in army.shaken_in if round_ > now]
    maneuvers.wear_off(context, army)
