"""Play with no map: pieces are engaged with each other, or they are not."""

from collections.abc import Sequence
from typing import Annotated, get_args

from rules.core.command import Action
from rules.core.kinds import MINE, Choice, PieceName, PieceNames
from rules.core.play import Play
from rules.refusals import Illegal
from rules.systems.d20.actions_left import spend_action
from rules.systems.d20.field import Field
from rules.systems.d20.openings import provoke
from rules.systems.d20.sheet import Fighter
from rules.systems.d20.state import D20State, Pace, Running
from rules.words import listed

PACE = Choice("full breaks away from your foes, and gives them openings", get_args(Pace), "pace")


def _no_map(state: D20State) -> None:
    if state.board.grid_kind != "none":
        raise Illegal("Engagements are for play with no map. Here, use `/move`.")


def engage(
    play: Play[D20State], mover: Fighter, target: str, pace: Pace, past: Sequence[str]
) -> None:
    state = play.state
    if state.pieces[target].side == mover.side:
        raise Illegal(f"{target} is on {mover.name}'s side. Engage a foe.")
    if target in state.engaged_with(mover.name):
        raise Illegal(f"{mover.name} is already engaged with {target}.")
    spend_action(play, mover)
    if pace == "full" or past:
        _run(play, mover, target, past)
    else:
        _close_with(play, mover, target)


def _close_with(play: Play[D20State], mover: Fighter, target: str) -> None:
    play.reveal(mover)
    play.state.engagements.append((mover.name, target))
    play.say(f"{mover.name} engages {target}.", play.state.pieces[target])


def _run(play: Play[D20State], mover: Fighter, target: str | None, past: Sequence[str]) -> None:
    state, field = play.state, Field(play.state)
    engaged = state.engaged_with(mover.name)
    passed = (state.pieces[name] for name in dict.fromkeys([*engaged, *past]))
    foes = [p for p in passed if p.side != mover.side and p.name != target and field.on_guard(p)]
    play.forecast.provokes = [foe.name for foe in foes if not foe.secret]
    if play.forecast.provokes:
        play.say(f"{mover.name} runs past {listed(play.forecast.provokes)} at full pace.")
    # For the moment of passing they are engaged, which is what lets them strike.
    state.engagements += [(mover.name, foe.name) for foe in foes if foe.name not in engaged]
    state.frames.append(Running(piece=mover.name, other=target))
    provoke(play, mover, foes, "movement")


def break_away(play: Play[D20State], frame: Running) -> None:
    mover = play.state.pieces[frame.piece]
    if mover.reeling:
        play.say(f"{mover.name} does not get away.", style="result")
        return
    play.state.engagements = [pair for pair in play.state.engagements if mover.name not in pair]
    if frame.other:
        _close_with(play, mover, frame.other)
    else:
        play.say(f"{mover.name} disengages.")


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

    def run(self, play: Play[D20State]) -> None:
        _no_map(play.state)
        engage(play, play.actor(self.piece), self.target, self.pace, self.past)


class Disengage(Action[D20State]):
    """With no map: leave all your foes, for one action."""

    path = "d20 disengage"

    pace: Annotated[Pace, PACE] = "careful"
    past: Annotated[tuple[str, ...], PieceNames("Foes to run past", which="foe")] = ()
    piece: Annotated[str | None, MINE] = None

    def run(self, play: Play[D20State]) -> None:
        _no_map(play.state)
        mover = play.actor(self.piece)
        if not play.known.engaged_with(mover.name) and not self.past:
            raise Illegal(f"{mover.name} is not engaged with anyone.")
        spend_action(play, mover)
        if self.pace == "full" or self.past:
            _run(play, mover, None, self.past)
        else:
            play.state.frames.append(Running(piece=mover.name))
