"""Play with no map: pieces are engaged with each other, or they are not."""

from collections.abc import Sequence
from typing import Annotated, get_args

from rules.commands.parameters import MINE, Choice, PieceName, PieceNames
from rules.engine.action import Action
from rules.engine.planning import PlanContext
from rules.refusals import Illegal
from rules.systems.d20.battlefield import D20Battlefield
from rules.systems.d20.economy import require_action, spend_action
from rules.systems.d20.piece import Fighter
from rules.systems.d20.reactions import forecast_openings, provoke
from rules.systems.d20.state import BreakingAway, D20Context, D20State, Pace
from rules.tactics.battlefield import visible
from rules.words import listed

PACE = Choice("full breaks away from your foes, and gives them openings", get_args(Pace), "pace")


def _require_no_map(context: PlanContext[D20State]) -> None:
    if context.known.board.grid_kind != "none":
        raise Illegal("Engagements are for play with no map. Here, use `/move`.")


def check_engage(
    context: PlanContext[D20State], mover: Fighter, target: str, pace: Pace, past: Sequence[str]
) -> None:
    state = context.known.state
    if state.pieces[target].side == mover.side:
        raise Illegal(f"{target} is on {mover.name}'s side. Engage a foe.")
    if target in state.engaged_with(mover.name):
        raise Illegal(f"{mover.name} is already engaged with {target}.")
    require_action(context, mover)
    if pace == "full" or past:
        foes = visible(_passed(state, mover, target, past))
        forecast_openings(context, (foe.name for foe in foes), "movement")


def engage(
    context: D20Context, mover: Fighter, target: str, pace: Pace, past: Sequence[str]
) -> None:
    spend_action(context, mover)
    if pace == "full" or past:
        _run(context, mover, target, past)
    else:
        _close_with(context, mover, target)


def _close_with(context: D20Context, mover: Fighter, target: str) -> None:
    context.reveal(mover)
    context.state.engagements.append((mover.name, target))
    context.say(f"{mover.name} engages {target}.", context.state.pieces[target])


def _passed(
    state: D20State, mover: Fighter, target: str | None, past: Sequence[str]
) -> list[Fighter]:
    """The foes that get an opening: those that it leaves, and those that it runs past."""
    on_guard = D20Battlefield(state).on_guard
    near = (state.pieces[name] for name in dict.fromkeys([*state.engaged_with(mover.name), *past]))
    return [p for p in near if p.side != mover.side and p.name != target and on_guard(p)]


def _run(context: D20Context, mover: Fighter, target: str | None, past: Sequence[str]) -> None:
    state = context.state
    engaged, foes = state.engaged_with(mover.name), _passed(state, mover, target, past)
    if seen := listed(foe.name for foe in visible(foes)):
        context.say(f"{mover.name} runs past {seen} at full pace.")
    # They count as engaged while it passes, which is what lets them strike.
    state.engagements += [(mover.name, foe.name) for foe in foes if foe.name not in engaged]
    state.pending.append(BreakingAway(piece=mover.name, other=target))
    provoke(context, mover, foes, "movement")


def break_away(context: D20Context, pending: BreakingAway) -> None:
    state = context.state
    mover = state.pieces[pending.piece]
    if mover.reeling:
        context.say(f"{mover.name} does not get away.", style="result")
        return
    state.disengage(mover.name)
    if pending.other:
        _close_with(context, mover, pending.other)
    else:
        context.say(f"{mover.name} disengages.")


class Engage(Action[D20State]):
    """With no map: close with a foe.

    One action. At careful pace you stay engaged with your present foes too. At full pace you
    leave them, and they and any foes that you run `past` get an opening.
    """

    path = "d20 engage"

    target: Annotated[str, PieceName("The foe to close with", which="foe")]
    pace: Annotated[Pace, PACE] = "careful"
    past: Annotated[tuple[str, ...], PieceNames("Foes to run past", which="foe")] = ()
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: PlanContext[D20State]) -> None:
        _require_no_map(context)
        check_engage(context, context.actor(self.piece), self.target, self.pace, self.past)

    def apply(self, context: D20Context, plan: None) -> None:
        engage(context, context.actor, self.target, self.pace, self.past)


class Disengage(Action[D20State]):
    """With no map: leave all your foes, for one action."""

    path = "d20 disengage"

    pace: Annotated[Pace, PACE] = "careful"
    past: Annotated[tuple[str, ...], PieceNames("Foes to run past", which="foe")] = ()
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: PlanContext[D20State]) -> None:
        _require_no_map(context)
        mover, state = context.actor(self.piece), context.known.state
        if not state.engaged_with(mover.name) and not self.past:
            raise Illegal(f"{mover.name} is not engaged with anyone.")
        require_action(context, mover)
        if self.pace == "full" or self.past:
            foes = visible(_passed(state, mover, None, self.past))
            forecast_openings(context, (foe.name for foe in foes), "movement")

    def apply(self, context: D20Context, plan: None) -> None:
        mover = context.actor
        spend_action(context, mover)
        if self.pace == "full" or self.past:
            _run(context, mover, None, self.past)
        else:
            context.state.pending.append(BreakingAway(piece=mover.name))
