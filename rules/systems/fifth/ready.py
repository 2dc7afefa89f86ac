"""`/5e ready`: holding an action for a reaction."""

from typing import Annotated

from rules.commands.parameters import MINE, Text
from rules.engine.action import Action
from rules.refusals import Illegal, Unreadable
from rules.systems.fifth.casting import entry_for
from rules.systems.fifth.commands import cast_use, use_named
from rules.systems.fifth.conditions import CONCENTRATING, READY, Held
from rules.systems.fifth.economy import (
    action_payment,
    pay,
    shortage,
    spend,
)
from rules.systems.fifth.effects import Duration, Status
from rules.systems.fifth.parameters import CHOICE, LEVEL, attack_names, is_book_name
from rules.systems.fifth.state import FifthContext, FifthPlanning, FifthState, Use
from rules.systems.fifth.statuses import hold, start_timer, stop_concentrating


class Ready(Action[FifthState, Use | None]):
    """Hold an attack or a spell until your next turn, to use with your reaction.

    With no `trigger`, it goes off at the first foe who moves into its range. With one, give
    `/attack`, `/5e cast` or `/move` yourself when it happens. A spell's slot is spent now: the
    lowest that will do, unless you give a `level`.
    """

    path = "5e ready"

    with_: Annotated[
        str | None, Text("Which attack or spell", completer=attack_names, is_name=is_book_name)
    ] = None
    trigger: Annotated[str | None, Text("What you are waiting for", longest=100)] = None
    piece: Annotated[str | None, MINE] = None
    level: Annotated[int | None, LEVEL] = None
    choice: Annotated[str | None, CHOICE] = None

    def plan(self, context: FifthPlanning) -> Use | None:
        piece, state = context.actor(self.piece), context.known.state
        if state.exploring:
            raise Illegal("There are no turns while exploring, so there is nothing to wait for.")
        context.require(not piece.incapacitated, f"{piece.name} is incapacitated, and cannot act.")
        context.require(action_payment(piece), f"{piece.name} has no action left this turn.")
        use = use_named(context, piece, self.with_, "attack", None) if self.with_ else None
        if self.level or self.choice:
            if use is None or use.manner or not entry_for(piece, use.deed.name):
                raise Unreadable("`level` and `choice` are for a spell. Name one in `with`.")
            use = cast_use(context, piece, use.deed.name, self.level, self.choice)
        if use and (use.deed.cost != "action" or use.again):
            raise Illegal(
                f"Only what takes an action can be readied, and {use.deed.name} does not."
            )
        problem = use and shortage(state, piece, use)
        context.require(not problem, problem or "")
        return use

    def apply(self, context: FifthContext, plan: Use | None) -> None:
        piece, state, name = context.actor, context.state, plan and plan.deed.name
        if plan and plan.deed.is_spell:
            pay(piece, plan, action_payment(piece))
            stop_concentrating(context, piece)
            holding = Held(name=CONCENTRATING, deed=name, amount=1)
            start_timer(state, holding, Duration(), piece.name, piece.name)
            piece.conditions.append(holding)
        else:
            spend(piece, action_payment(piece))
        piece.attacks_made = []
        level = max(plan.slot, plan.deed.level or 0) if plan else 0
        origin = Held(name=READY, deed=name, amount=level, automatic=not self.trigger)
        origin.magical = bool(plan and plan.deed.is_spell)
        origin.choice = plan.choice if plan and self.choice else None
        hold(state, piece, Status(name=READY, duration=Duration()), origin)
        when = self.trigger or "a foe moves into range"
        what = plan.model_copy(update={"choice": origin.choice}).title if plan else "an action"
        context.say(f"{piece.name} readies {what}, for when: {when.rstrip('.')}.")
