"""Beginning a fight, exploring between fights, and ending a turn."""

from typing import Annotated

from rules.commands.parameters import MINE
from rules.commands.parsing import NO_TURNS
from rules.engine.action import Action, Ruling
from rules.engine.context import AnyContext
from rules.engine.planning import AnyPlanContext
from rules.refusals import Ambiguous, Illegal
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.words import listed


class Begin(Ruling[AnyState]):
    """Roll initiative and begin the fight.

    After exploring or a victory, it begins the next one: round 1, on the same map. Foes under the
    fog stay out of that fight until they are met.
    """

    path = "encounter begin"

    def run(self, context: AnyContext) -> None:
        state = context.state
        again = state.phase != "setup"
        if again and not (state.exploring or state.outcome or state.was_decided):
            raise Illegal(
                "The fight has begun, and is not decided. To leave it, use `/encounter explore`."
            )
        if all(piece.hidden for piece in context.state.pieces.values()):
            raise Illegal("A fight needs a piece that is not hidden. Use `/join` or `/gm add`.")
        if again:
            _require_no_question(state)
            context.system.close_fight(context)
        state.phase, state.exploring, state.alert = "playing", False, None
        context.revealed = True
        context.update_fog()
        if again:
            _leave_out_the_absent(state)
        context.announce("The fight begins. Round 1")
        context.system.begin(context)


def _leave_out_the_absent(state: AnyState) -> None:
    """A player's fallen piece is in the fight if its side is, since it may yet get up."""
    standing = {p.side for p in state.pieces.values() if not p.defeated and not p.secret}
    for piece in state.pieces.values():
        corpse = piece.defeated and not (piece.in_party and piece.side in standing)
        piece.uninvolved = piece.fogged or corpse


def _require_no_question(state: AnyState) -> None:
    if state.waiting:
        raise Illegal(f"A question is open, so answer it first: {state.waiting[0].prompt}")


class Explore(Ruling[AnyState]):
    """Play with no turn order, before a fight or after one.

    Players move as far as they like. When a foe comes into sight they wait for you: use
    `/encounter begin` for a fight, or this again to let them go on.
    """

    path = "encounter explore"

    def run(self, context: AnyContext) -> None:
        _require_no_question(context.state)
        context.system.explore(context)


class End(Action[AnyState, list[str]]):
    """End your turn.

    Without `piece`, it ends the turn of every piece of yours that can act.
    """

    path = "end"

    piece: Annotated[str | None, MINE] = None

    def acts_for_several(self, context: AnyPlanContext) -> bool:
        return not self.piece and len(context.ready()) > 1

    def plan(self, context: AnyPlanContext) -> list[str]:
        if context.known.state.exploring:
            raise Illegal(NO_TURNS)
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
