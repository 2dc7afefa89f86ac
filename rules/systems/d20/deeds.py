"""Actions that are neither moves nor attacks. All of them are risky."""

from typing import Annotated

from rules.core.command import Action
from rules.core.kinds import MINE, Text
from rules.core.play import Play
from rules.refusals import Illegal
from rules.systems.d20.actions_left import spend_action
from rules.systems.d20.openings import take_risk
from rules.systems.d20.sheet import Fighter
from rules.systems.d20.state import D20State, Doing


def _attempt(play: Play[D20State], piece: Fighter, deed: str, ends: str | None = None) -> None:
    spend_action(play, piece)
    play.state.frames.append(Doing(piece=piece.name, deed=deed, ends=ends))
    take_risk(play, piece)


def complete(play: Play[D20State], frame: Doing) -> None:
    piece = play.state.pieces[frame.piece]
    if piece.reeling:
        play.say(f"{piece.name}'s action is spoiled, and still spent: {frame.deed}", style="result")
        return
    if frame.ends:
        piece.lose(frame.ends)
    play.say(f"{piece.name} acts: {frame.deed}")


class Act(Action[D20State]):
    """Do anything else, in your own words. One action, and risky while you are threatened."""

    path = "d20 act"

    what: Annotated[str, Text("What the piece does", rest=True)] = "something else"
    piece: Annotated[str | None, MINE] = None

    def run(self, play: Play[D20State]) -> None:
        _attempt(play, play.actor(self.piece), self.what)


class StandUp(Action[D20State]):
    """Get up after a trip. One action, and risky while you are threatened."""

    path = "d20 stand"

    piece: Annotated[str | None, MINE] = None

    def run(self, play: Play[D20State]) -> None:
        piece = play.actor(self.piece)
        if not piece.has("prone"):
            raise Illegal(f"{piece.name} is not prone.")
        _attempt(play, piece, "stands up.", "prone")


class Rearm(Action[D20State]):
    """Pick your weapon up after a disarm. One action, and risky while you are threatened."""

    path = "d20 rearm"

    piece: Annotated[str | None, MINE] = None

    def run(self, play: Play[D20State]) -> None:
        piece = play.actor(self.piece)
        if not piece.has("disarmed"):
            raise Illegal(f"{piece.name} is not disarmed.")
        _attempt(play, piece, "picks up a weapon.", "disarmed")
