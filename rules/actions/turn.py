"""Beginning the fight, and ending a turn."""

from typing import Annotated

from rules.commands.parameters import MINE
from rules.engine.action import Action, Ruling
from rules.engine.context import AnyContext
from rules.engine.planning import AnyPlanContext
from rules.refusals import Ambiguous, Illegal
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.words import listed


class Begin(Ruling[AnyState]):
    """Roll initiative and begin the fight."""

    path = "encounter begin"
    when = "setup"

    def run(self, context: AnyContext) -> None:
        if all(piece.hidden for piece in context.state.pieces.values()):
            raise Illegal("A fight needs a piece that is not hidden. Use `/join` or `/gm add`.")
        context.state.phase = "playing"
        context.revealed = True
        context.update_fog()
        context.announce("The fight begins. Round 1")
        context.system.begin(context)


class End(Action[AnyState, list[str]]):
    """End your turn.

    Without `piece`, it ends the turn of every piece of yours that can act.
    """

    path = "end"

    piece: Annotated[str | None, MINE] = None

    def plan(self, context: AnyPlanContext) -> list[str]:
        names = [self.piece] if self.piece else context.ready()
        pieces = [context.actor(name) for name in names] or [context.actor(None)]
        if any(piece.name not in context.known.state.active for piece in pieces):
            raise Illegal(f"{pieces[0].name} has no turn to end. The GM can use `/gm turn`.")
        if len({piece.owner for piece in pieces}) > 1:
            raise Ambiguous(f"Say whose turn to end, with `piece:` {listed(names, 'or')}.")
        return [piece.name for piece in pieces]

    def apply(self, context: AnyContext, plan: list[str]) -> None:
        state, seats = context.state, context.system.seats
        pieces = [state.pieces[name] for name in plan]
        others_go_on = any(seats.is_awaited(state.pieces[n]) for n in set(state.active) - set(plan))
        for_a_player = pieces[0].owner not in (None, context.seat.id)
        # Say so only if no new turn will be posted, or the GM has ended a player's turn.
        if others_go_on or for_a_player:
            _report_ending(context, [piece for piece in pieces if seats.turn_piece(piece)])
        context.system.end(context, pieces)


def _report_ending(context: AnyContext, pieces: list[Piece]) -> None:
    """One line for the visible pieces, however many they are, and another for the secret ones."""
    for secret in (False, True):
        group = [piece for piece in pieces if piece.secret == secret]
        names = [piece.name for piece in group]
        if len(names) == 1:
            context.say(f"{names[0]}'s turn ends.", *group, style="note")
        elif names:
            context.say(f"The turn ends for {listed(names)}.", *group, style="note")
