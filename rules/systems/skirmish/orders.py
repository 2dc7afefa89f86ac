"""`/skirmish order`: a commander's one order of the round."""

import math
from collections.abc import Iterable
from typing import Annotated

from rules.commands.parameters import MINE, Completion, Number, PieceName, Text
from rules.commands.parsing import ParseContext
from rules.commands.places import Place
from rules.engine.action import Action
from rules.geometry.cells import Cell
from rules.refusals import Forbidden, Illegal
from rules.systems.skirmish.actors import standing_army
from rules.systems.skirmish.command_range import followers, unheard
from rules.systems.skirmish.conduct import Order
from rules.systems.skirmish.obedience import chance_to_obey, opponents
from rules.systems.skirmish.order_syntax import (
    CELLS,
    TARGETS,
    Recipients,
    Subjects,
    TacticName,
    read_order,
)
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.requirements import checked, too_late
from rules.systems.skirmish.state import (
    Obeying,
    SkirmishContext,
    SkirmishPlanContext,
    SkirmishState,
)
from rules.systems.skirmish.suggestions import possible_orders
from rules.systems.skirmish.tactics import GETAWAYS, TACTICS, slug, title
from rules.tactics.battlefield import visible_first

OTHER_ACTION_DCS = range(10, 31)
USUAL_DC = 15


def _usable(context: ParseContext[SkirmishState]) -> list[Order]:
    army = context.known.pieces.get(context.likely_actor() or "")
    if army is None:
        return []
    return list(possible_orders(context.system, context.known, army, with_followers=True))


def _tactics(context: ParseContext[SkirmishState]) -> Iterable[Completion]:
    return {order.tactic: TACTICS[order.tactic].help for order in _usable(context)}.items()


def _forms(context: ParseContext[SkirmishState]) -> Iterable[Completion]:
    typed = slug(context.typed.get("tactic", "change-formation"))
    return dict.fromkeys(o.form for o in _usable(context) if o.form and o.tactic.startswith(typed))


# The order as it was given, and each army's check for it.
OrderPlan = tuple[Order, list[Obeying]]


class GiveOrder(Action[SkirmishState, OrderPlan]):
    """Give your commander's one order of the round. Each army checks morale to heed it.

    Give it before the army moves or attacks. `order open` is short for `order change-formation
    open`, and `order trip` for `order combat-maneuver trip`.
    Without `armies`, only the commander's own army is ordered.
    """

    path = "skirmish order"

    tactic: Annotated[str, TacticName("Which tactic", completer=_tactics)]
    formation: Annotated[
        str,
        Text(
            "The formation, or the maneuver, shield side, trap or task",
            longest=70,
            completer=_forms,
        ),
    ] = ""
    target: Annotated[Subjects, TARGETS] = ()
    armies: Annotated[
        tuple[str, ...] | None,
        Recipients("Who is ordered: your army, leaderless allies in range, or all", which="ally"),
    ] = None
    piece: Annotated[str | None, MINE] = None
    cells: Annotated[tuple[Cell, ...], CELLS] = ()
    at: Annotated[
        Cell | None, Place("Where its top left ends up: in a formation, withdrawal, pass or charge")
    ] = None
    ally: Annotated[str | None, PieceName("The ally to cover or screen", which="ally")] = None
    dc: Annotated[int | None, Number("GM only: the DC of an Other Action", 10, 30)] = None

    def plan(self, context: SkirmishPlanContext) -> OrderPlan:
        leader = standing_army(context, self.piece)
        if leader.commander is None:
            raise Illegal(
                f"{leader.name} has no commander. An ally's commander in range can order it, "
                f"with `armies:`."
            )
        if self.dc and not context.seat.gm:
            raise Forbidden("Only the GM sets a DC. Leave `dc` out, and the GM is asked.")
        order, names = self._order(context), self.armies
        if not TACTICS[order.tactic].targeted:
            # In `order rally Levy`, Levy can only be the army that gets the order.
            allies = tuple(n for n in order.targets if context.known.pieces[n].side == leader.side)
            names = tuple(dict.fromkeys((*allies, *(names or ())))) if allies else names
            order = order.model_copy(update={"targets": ()})
        context.require(
            not leader.conduct.gave_order,
            f"The commander of {leader.name} has given this round's one order.",
        )
        return order, [
            Obeying(
                piece=army.name,
                other=leader.name,
                order=checked(context, army, leader, order),
                dc=self._dc(army, order),
            )
            for army in self._recipients(context, leader, order, names)
        ]

    def apply(self, context: SkirmishContext, plan: OrderPlan) -> None:
        leader, (order, checks) = context.actor, plan
        assert leader.commander
        leader.conduct.gave_order = True
        if context.rehearsal:
            self._forecast(context, checks)
        what = title(order.tactic)
        # Naming the kind of work would give hidden traps away.
        if order.form and order.tactic != "set-spikes":
            what += f" ({order.form})"
        context.say(f"{leader.commander.name} of {leader.name} orders {what}.", leader)
        for pending in checks if order.tactic == "other-action" and not self.dc else ():
            pending.question = context.ask(
                context.state.pieces[pending.piece],
                "other-action",
                f"What is the DC, from 10 to 30, for {pending.piece} to do “{order.form}”?",
                [str(dc) for dc in OTHER_ACTION_DCS[::5]],
                default=str(USUAL_DC),
                for_gm=True,
            )
        context.state.pending += reversed(checks)

    def _order(self, context: SkirmishPlanContext) -> Order:
        given = Order(
            tactic=self.tactic,
            form=self.formation,
            ally=self.ally,
            cells=self.cells,
            at=self.at,
            round=context.known.state.round,
        )
        return read_order(context, given, self.target)

    def _recipients(
        self,
        context: SkirmishPlanContext,
        leader: Army,
        order: Order,
        names: tuple[str, ...] | None,
    ) -> list[Army]:
        if names is None:
            return [leader]
        armies = [context.known.pieces[name] for name in names]
        for army in armies:
            if army.defeated:
                raise Illegal(f"{army.name} is out of the fight. Leave it out of `armies`.")
            reason = unheard(leader, army)
            context.require(not reason, f"{army.name} cannot be given the order: {reason}.")
        waiting = (a for a in followers(context.known, leader) if not too_late(a, leader, order))
        return visible_first(armies or [leader, *waiting])

    def _dc(self, army: Army, order: Order) -> int:
        special = {"rally": army.rout_dc, "other-action": self.dc or USUAL_DC}
        return special.get(order.tactic, TACTICS[order.tactic].dc)

    def _forecast(self, context: SkirmishContext, checks: list[Obeying]) -> None:
        """Only for a rehearsal, which runs on what is known: a retreat's odds need a search."""
        state, order = context.state, checks[0].order
        if order.tactic != "other-action" or self.dc:
            chance = math.prod(chance_to_obey(context, pending) for pending in checks)
            context.forecast.chance = lambda: chance
        if len(checks) > 1:
            context.forecast.notes.append("The chance is that every army heeds it.")
        if order.tactic in GETAWAYS:
            foes = opponents(context, state.pieces[checks[0].piece], order)
            context.forecast.notes += [f"{foe.name} attacks if it wins its check." for foe in foes]
