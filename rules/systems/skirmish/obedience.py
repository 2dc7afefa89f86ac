"""An army's morale check for an order, and what it does at once if it obeys."""

import math
from collections.abc import Sequence

from rules.commands.places import Spot
from rules.engine.planning import PlanContext
from rules.geometry.cells import Stand
from rules.refusals import Illegal
from rules.systems.skirmish import morale
from rules.systems.skirmish.attack import provoke_by_shooting
from rules.systems.skirmish.battlefield import SkirmishBattlefield, known_to_owner
from rules.systems.skirmish.charges import ordered_charge
from rules.systems.skirmish.conduct import Order
from rules.systems.skirmish.formations import fall_back_unplanned
from rules.systems.skirmish.movement import plan_march
from rules.systems.skirmish.piece import Army, Commander
from rules.systems.skirmish.reforming import form_up
from rules.systems.skirmish.routes import SkirmishPlanner, flight_planner
from rules.systems.skirmish.snares import do_work
from rules.systems.skirmish.state import Fleeing, Obeying, SkirmishContext, SkirmishState
from rules.systems.skirmish.tactics import DEFENSES, GETAWAYS, KNOWN_BY_ALL, TACTICS, lesson, title
from rules.systems.skirmish.walker import set_off
from rules.tactics.battlefield import visible
from rules.tactics.reactions import offer_opportunities
from rules.words import counted

CHARGES = ("cavalry-charge", "furious-charge", "overwhelming-onslaught")


def opponents(context: SkirmishContext, army: Army, order: Order) -> list[Army]:
    """The foes against whom the order is an opposed check."""
    state = context.state
    if order.tactic == "overwhelming-onslaught":
        return [state.pieces[name] for name in order.targets]
    if order.tactic not in GETAWAYS or army.secret:
        return []
    if order.tactic == "withdrawal":
        return SkirmishBattlefield(state).threats(army)
    planner = flight_planner(context.system, state, army)
    battlefield, way = planner.battlefield, planner.to_camp().cells
    cells = (cell for place in way for cell in battlefield.tiles_at(army, Stand(place)))
    return [state.pieces[foe.name] for foe in visible(battlefield.threats_on(army, cells))]


def _overawed(state: SkirmishState, army: Army, order: Order) -> bool:
    return order.tactic in DEFENSES and any(
        foe.tactic == "overwhelming-onslaught" and army.name in foe.order.targets
        for foe in SkirmishBattlefield(state).threats(army)
    )


def chance_to_obey(context: SkirmishContext, pending: Obeying) -> float:
    state = context.state
    army, order = state.pieces[pending.piece], pending.order
    bonus = morale.morale_for(army, state.pieces[pending.other], order.tactic, state.round)
    if _overawed(state, army, order):
        return 0
    if pending.dc:
        return bonus.chance_to_meet(pending.dc)
    foes = opponents(context, army, order)
    return math.prod(bonus.chance_against(morale.morale_of(foe)) for foe in foes)


def obey(context: SkirmishContext, pending: Obeying) -> None:
    state, order = context.state, pending.order
    army, name = state.pieces[pending.piece], title(order.tactic)
    bonus = morale.morale_for(army, state.pieces[pending.other], order.tactic, state.round)
    refuses = f"fails to heed {name}, and keeps {title(army.tactic)}"
    commander = state.pieces[pending.other].commander
    if not all(map(state.standing, order.targets)):
        context.say(f"{army.name} has no target left for {name}.", army, style="result")
        _set_back(context, army, order)
    elif _overawed(state, army, order):
        context.say(f"Under the onslaught, {army.name} {refuses}.", army, style="result")
        _set_back(context, army, order)
    elif dc := int(pending.answer or pending.dc):
        obeys = "rallies" if order.tactic == "rally" else f"heeds {name}"
        refuses = "is still routing" if order.tactic == "rally" else refuses
        if morale.check(context, army, bonus, dc, obeys, refuses):
            _settle_lesson(army, commander, order)
            _carry_out(context, army, order)
        else:
            _set_back(context, army, order)
    else:
        foes = opponents(context, army, order)
        winners = [foe for foe in foes if not morale.contest(context, army, bonus, foe)]
        # A foe further along the way cannot stop a retreat, only strike as it goes by.
        holding = SkirmishBattlefield(state).threats(army) if order.tactic == "retreat" else winners
        if any(foe in holding for foe in winners):
            context.say(f"{army.name} {refuses}.", army, style="result")
            _fall_short(context, army, order, winners)
        else:
            context.say(f"{army.name} heeds {name}.", army, style="result")
            _carry_out(context, army, order, [foe.name for foe in winners])


def _set_back(context: SkirmishContext, army: Army, order: Order) -> None:
    """Stops the commands that were sent with the order, if they relied on it."""
    if TACTICS[order.tactic].stops_list:
        context.setback = f"{army.name} did not carry out {title(order.tactic)}."


def _settle_lesson(army: Army, commander: Commander | None, order: Order) -> None:
    """A bare `combat-maneuver` or `other-action` becomes the first maneuver or task ordered."""
    learned = lesson(order.tactic, order.form)
    lists = army.tactics, commander.bonus_tactics if commander else []
    if order.tactic in KNOWN_BY_ALL or any(learned in lessons for lessons in lists):
        return
    for lessons in lists:
        if order.tactic in lessons:
            lessons[lessons.index(order.tactic)] = learned
            return


def _fall_short(context: SkirmishContext, army: Army, order: Order, winners: list[Army]) -> None:
    if order.tactic in GETAWAYS:
        if order.tactic == "withdrawal":
            army.conduct.held_fast, cost = True, "cannot move this round"
        else:
            army.conduct.failed_retreat, army.conduct.actions = True, 0
            cost = "has spent both actions, and makes no attacks this round"
        context.say(f"{army.name} {cost}.", army, style="result")
        _set_back(context, army, order)
        offer_opportunities(context, army, (f for f in winners if not f.conduct.took_opportunity))
    elif army.tactic != "retreat":
        context.say("The foe is not unnerved, and it is a plain charge.", army, style="note")
        if army.tactic == order.tactic:
            army.adopt(Order(tactic=order.tactic))
        _set_out(context, army, order)
    else:
        _set_back(context, army, order)


def _carry_out(
    context: SkirmishContext, army: Army, order: Order, winners: Sequence[str] = ()
) -> None:
    """`winners` are the foes that won an opposed check, but did not stop the order."""
    if order.tactic == "change-formation":
        form_up(context, army, order)
        return
    # The cells of hidden traps must not stay where others could read them.
    army.adopt(order.model_copy(update={"cells": ()}))
    army.conduct.total_cover, army.exposed_to = False, list(winners)
    if order.tactic == "withdrawal":
        army.exposed_to = SkirmishBattlefield(context.state).unchecked_foes(army)
    if order.tactic in CHARGES or (order.at and order.tactic in ("withdrawal", "pass-through")):
        _set_out(context, army, order)
    elif order.tactic == "retreat":
        context.state.pending.append(Fleeing(piece=army.name, moves=1))
    elif order.tactic == "false-retreat":
        army.conduct.actions = 0
    elif army.name in context.state.done and order.tactic in ("covering-fire", "spellbreaker"):
        # Such a shot provokes as the army's turn ends, and that has gone by.
        provoke_by_shooting(context, army)
    elif order.tactic == "rally":
        army.lose("routing")
    elif order.tactic == "set-spikes":
        do_work(context, army, order)
    elif order.tactic == "other-action":
        army.spend_standard()
        work = f"{counted(army.soldiers, 'army action')} on “{order.form}”"
        context.say(
            f"{army.name} spends {work}. The GM rules on the outcome.", army, style="result"
        )


def _set_out(context: SkirmishContext, army: Army, order: Order) -> None:
    """Plans the move again, since an army that obeyed earlier may have moved into the way."""
    fall_back_unplanned(context, army)
    known = known_to_owner(context.system, context.state, army)
    planner = SkirmishPlanner(known, army)
    try:
        if order.tactic in CHARGES:
            plan = ordered_charge(planner, order, [context.state.pieces[n] for n in order.targets])
        else:
            planning = PlanContext(context.seat, (context.system, known))
            plan = plan_march(planning, planner, Spot(cell=order.at))
    except Illegal:
        context.say(f"{army.name} finds its way blocked.", army, style="result")
        _set_back(context, army, order)
    else:
        set_off(context, army, plan)
