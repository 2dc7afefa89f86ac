"""Play with no map: pieces are engaged with each other, or they are not."""

from collections.abc import Sequence
from typing import Annotated, get_args

from rules.commands.command import Action
from rules.commands.parameters import MINE, Choice, PieceName, PieceNames
from rules.engine.context import ActionContext
from rules.refusals import Illegal
from rules.systems.d20.actions_left import spend_action
from rules.systems.d20.battlefield import Battlefield
from rules.systems.d20.piece import Fighter
from rules.systems.d20.reactions import provoke
from rules.systems.d20.state import D20State, Pace, Running
from rules.words import listed

PACE = Choice("full breaks away from your foes, and gives them openings", get_args(Pace), "pace")


def _no_map(state: D20State) -> None:
    if state.board.grid_kind != "none":
        raise Illegal("Engagements are for play with no map. Here, use `/move`.")


def engage(
    context: ActionContext[D20State], mover: Fighter, target: str, pace: Pace, past: Sequence[str]
) -> None:
    state = context.state
    if state.pieces[target].side == mover.side:
        raise Illegal(f"{target} is on {mover.name}'s side. Engage a foe.")
    if target in state.engaged_with(mover.name):
        raise Illegal(f"{mover.name} is already engaged with {target}.")
    spend_action(context, mover)
    if pace == "full" or past:
        _run(context, mover, target, past)
    else:
        _close_with(context, mover, target)


def _close_with(context: ActionContext[D20State], mover: Fighter, target: str) -> None:
    context.reveal(mover)
    context.state.engagements.append((mover.name, target))
    context.say(f"{mover.name} engages {target}.", context.state.pieces[target])


def _run(
    context: ActionContext[D20State], mover: Fighter, target: str | None, past: Sequence[str]
) -> None:
    state, battlefield = context.state, Battlefield(context.state)
    engaged = state.engaged_with(mover.name)
    passed = (state.pieces[name] for name in dict.fromkeys([*engaged, *past]))
    foes = [
        p for p in passed if p.side != mover.side and p.name != target and battlefield.on_guard(p)
    ]
    context.forecast.provokes = [foe.name for foe in foes if not foe.secret]
    if context.forecast.provokes:
        context.say(f"{mover.name} runs past {listed(context.forecast.provokes)} at full pace.")
    # For the moment of passing they are engaged, which is what lets them strike.
    state.engagements += [(mover.name, foe.name) for foe in foes if foe.name not in engaged]
    state.pending.append(Running(piece=mover.name, other=target))
    provoke(context, mover, foes, "movement")


def break_away(context: ActionContext[D20State], pending: Running) -> None:
    mover = context.state.pieces[pending.piece]
    if mover.reeling:
        context.say(f"{mover.name} does not get away.", style="result")
        return
    context.state.engagements = [
        pair for pair in context.state.engagements if mover.name not in pair
    ]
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

    def run(self, context: ActionContext[D20State]) -> None:
        _no_map(context.state)
        engage(context, context.actor(self.piece), self.target, self.pace, self.past)


class Disengage(Action[D20State]):
    """With no map: leave all your foes, for one action."""

    path = "d20 disengage"

    pace: Annotated[Pace, PACE] = "careful"
    past: Annotated[tuple[str, ...], PieceNames("Foes to run past", which="foe")] = ()
    piece: Annotated[str | None, MINE] = None

    def run(self, context: ActionContext[D20State]) -> None:
        _no_map(context.state)
        mover = context.actor(self.piece)
        if not context.known.engaged_with(mover.name) and not self.past:
            raise Illegal(f"{mover.name} is not engaged with anyone.")
        spend_action(context, mover)
        if self.pace == "full" or self.past:
            _run(context, mover, None, self.past)
        else:
            context.state.pending.append(Running(piece=mover.name))
