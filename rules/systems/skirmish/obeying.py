"""An army's morale check for an order, and what it does at once if it obeys."""

import math

from rules.commands.places import Spot
from rules.refusals import Illegal
from rules.systems.skirmish import morale
from rules.systems.skirmish.battlefield import Battlefield
from rules.systems.skirmish.forming import form_up, loosen
from rules.systems.skirmish.marching import offer_opportunities, start_charge
from rules.systems.skirmish.movement import plan_march
from rules.systems.skirmish.phases import PRESSING
from rules.systems.skirmish.piece import Aim, Army, Commander, Order
from rules.systems.skirmish.requirements import charge_run
from rules.systems.skirmish.routes import Router
from rules.systems.skirmish.snares import do_work
from rules.systems.skirmish.state import Battle, BattleContext, Fleeing, Obeying
from rules.systems.skirmish.tactics import DEFENSES, GETAWAYS, KNOWN_BY_ALL, lesson, title
from rules.words import counted

CHARGES = ("cavalry-charge", "furious-charge", "overwhelming-onslaught")


def opponents(state: Battle, army: Army, order: Order) -> list[Army]:
    """The foes against whom the order is an opposed check."""
    if order.tactic == "overwhelming-onslaught":
        return [state.pieces[name] for name in order.targets]
    if order.tactic not in GETAWAYS or army.secret:
        return []
    if order.tactic == "withdrawal":
        return Battlefield(state).threats(army)
    router = Router(state, army, through_fog=True)
    return router.battlefield.threats(
        army, (c for p in router.way_home() for c in router.cells_at(p))
    )


def _overawed(state: Battle, army: Army, order: Order) -> bool:
    return order.tactic in DEFENSES and any(
        foe.tactic == "overwhelming-onslaught" and army.name in foe.order.targets
        for foe in Battlefield(state).threats(army)
    )


def chance_to_obey(state: Battle, pending: Obeying) -> float:
    army, order = state.pieces[pending.piece], pending.order
    bonus = morale.morale_for(army, state.pieces[pending.other], order.tactic, state.round).total
    if _overawed(state, army, order):
        return 0
    if pending.dc:
        return morale.chance_to_meet(bonus, pending.dc)
    foes = opponents(state, army, order)
    return math.prod(morale.chance_to_win(bonus, morale.morale_of(foe).total) for foe in foes)


def obey(context: BattleContext, pending: Obeying) -> None:
    state, order = context.state, pending.order
    army, name = state.pieces[pending.piece], title(order.tactic)
    bonus = morale.morale_for(army, state.pieces[pending.other], order.tactic, state.round)
    refuses = f"fails to heed {name}, and keeps {title(army.tactic)}"
    commander = state.pieces[pending.other].commander
    if not all(map(state.standing, order.targets)):
        context.say(f"{army.name} has no target left for {name}.", army, style="result")
    elif _overawed(state, army, order):
        context.say(f"Under the onslaught, {army.name} {refuses}.", army, style="result")
    elif dc := int(pending.answer or pending.dc):
        obeys = "rallies" if order.tactic == "rally" else f"heeds {name}"
        refuses = "is still routing" if order.tactic == "rally" else refuses
        if morale.check(context, army, bonus, dc, obeys, refuses):
            _settle_lesson(army, commander, order)
            _carry_out(context, army, order)
    else:
        foes = opponents(state, army, order)
        winners = [foe for foe in foes if not morale.contest(context, army, bonus, foe)]
        # A foe further along the way cannot stop a retreat, only strike as it goes by.
        holding = Battlefield(state).threats(army) if order.tactic == "retreat" else winners
        if any(foe in holding for foe in winners):
            context.say(f"{army.name} {refuses}.", army, style="result")
            _fall_short(context, army, order, winners)
        else:
            context.say(f"{army.name} heeds {name}.", army, style="result")
            _carry_out(context, army, order)
            army.exposed_to = [foe.name for foe in winners]


def _settle_lesson(army: Army, commander: Commander | None, order: Order) -> None:
    """A bare `combat-maneuver` or `other-action` becomes the first one that it is needed for."""
    learned = lesson(order.tactic, order.form)
    lists = army.tactics, commander.bonus_tactics if commander else []
    if order.tactic in KNOWN_BY_ALL or any(learned in lessons for lessons in lists):
        return
    for lessons in lists:
        if order.tactic in lessons:
            lessons[lessons.index(order.tactic)] = learned
            return


def _fall_short(context: BattleContext, army: Army, order: Order, winners: list[Army]) -> None:
    if order.tactic in GETAWAYS:
        army.conduct.held_fast = order.tactic == "withdrawal"
        offer_opportunities(context, army, winners)
    elif army.tactic != "retreat":
        context.say("The foe is not unnerved, and it is a plain charge.", army, style="note")
        if army.tactic == order.tactic:
            army.adopt(Order(tactic=order.tactic))
        _set_out(context, army, order)


def _carry_out(context: BattleContext, army: Army, order: Order) -> None:
    if order.tactic == "change-formation":
        form_up(context, army, order)
        return
    # The cells of hidden traps must not stay where others could read them.
    army.adopt(order.model_copy(update={"cells": ()}))
    army.conduct.total_cover = False
    if order.tactic in CHARGES or (order.at and order.tactic in ("withdrawal", "pass-through")):
        _set_out(context, army, order)
    elif order.tactic in PRESSING and order.targets and army.conduct.aims:
        if not army.conduct.charged:
            army.conduct.aims = [Aim(target=order.targets[0], weapon=order.weapon)]
    elif order.tactic == "retreat":
        context.state.pending.append(Fleeing(piece=army.name, moves=1))
    elif order.tactic == "false-retreat":
        army.conduct.actions = 0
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


def _set_out(context: BattleContext, army: Army, order: Order) -> None:
    """Planned afresh, since an army that obeyed before it may have moved into its way."""
    loosen(context, army)
    router = Router(context.state, army)
    try:
        if order.tactic in CHARGES:
            start_charge(context, army, charge_run(router, order))
        else:
            plan_march(context, router, Spot(cell=order.at)).begin(context, army)
    except Illegal:
        context.say(f"{army.name} finds its way blocked.", army, style="result")
