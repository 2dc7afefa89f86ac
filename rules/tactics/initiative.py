"""Rounds in which pieces take single turns, in an order that the system gives.

The next turn is always the first piece in `order` that is not in `done`, so adding, removing or
defeating a piece can neither skip a turn nor repeat one.

A secret piece has no turn of its own, since the wait would give it away. It acts during the next
turn of a visible piece with the same owner, or at any time in the round if its owner has none.
With `side_initiative`, a turn is shared by all of a side's visible pieces that have yet to act.
An `uninvolved` piece is not in the fight at all, until it is in sight and on its feet.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar, cast

from rules.commands.parsing import NO_TURNS
from rules.engine.context import ActionContext
from rules.engine.system import System
from rules.refusals import Illegal
from rules.state.facts import RoundStarted, TurnEnded, TurnStarted
from rules.state.options import TurnOptions
from rules.state.pieces import Piece
from rules.state.position import PendingStep, State
from rules.tactics.battlefield import visible, visible_first
from rules.tactics.durations import count_down, count_down_all, count_down_zones
from rules.tactics.hidden_turns import note_missed
from rules.words import listed

S = TypeVar("S", bound=State[Piece, PendingStep, TurnOptions])
P = TypeVar("P", bound=Piece)
Owners = set[str | None]


class TurnSystem(System[S, P], Generic[S, P]):
    @abstractmethod
    def start_round(self, context: ActionContext[S]) -> None:
        """Prepares a round. It must leave every piece that takes turns in `state.order`."""

    def end_round(self, context: ActionContext[S]) -> None:
        """Called when every piece has had its turn."""
        return

    def before_turn(self, context: ActionContext[S], block: Sequence[P]) -> None:
        """May push pending steps to delay these pieces' turn. It is called again after them."""
        return

    def start_turn(self, context: ActionContext[S], piece: P) -> None:
        """Gives a piece what it has to spend in a turn."""
        return

    def end_turn(self, context: ActionContext[S], piece: P) -> None:
        """Called when a piece's turn has ended, but not for a turn that was skipped."""
        return

    def join_fight(self, context: ActionContext[S], piece: P) -> None:
        """Puts a piece that has just been met in the order, if `start_round` left it out."""
        return

    def is_cutting_in(self, state: S) -> bool:
        """Whether the active pieces are acting between turns, and not in their side's turn."""
        return False

    def close_fight(self, context: ActionContext[S]) -> None:
        state = context.state
        state.order, state.done, state.active, state.hidden_turns = [], [], [], []
        state.trails, state.outcome, state.was_decided = [], None, False
        for piece in state.pieces.values():
            piece.missed_turns = 0
        for name in (*state.fight_fields, *state.mark_fields):
            setattr(state, name, type(state).model_fields[name].get_default())

    def victory_advice(self) -> str:
        """What the GM can do once a fight is decided."""
        return "The GM can close the fight with `/encounter end`."

    def begin(self, context: ActionContext[S]) -> None:
        context.state.round = 1
        self.start_round(context)
        context.emit(RoundStarted(1))

    def end(self, context: ActionContext[S], pieces: Sequence[P]) -> None:
        state = context.state
        for piece in pieces:
            state.active.remove(piece.name)
            state.done.append(piece.name)
            if piece.name in state.hidden_turns:
                state.hidden_turns.remove(piece.name)
            self.end_turn(context, piece)
            count_down(context, piece, "end")
            context.emit(TurnEnded(piece))

    def give_turn(self, context: ActionContext[S], piece: P) -> None:
        state = context.state
        if state.exploring:
            raise Illegal(NO_TURNS)
        if piece.uninvolved and not piece.defeated:
            self._involve(context, piece)
        if piece.name not in state.order or not piece.takes_turns:
            raise Illegal(f"{piece.name} is out of the fight, and takes no turns.")
        if not piece.secret and self._acting_side(state) == piece.side:
            # Its allies keep the turns that they are in, or have had.
            self.end(context, [piece] if piece.name in state.active else [])
            state.done = [name for name in state.done if name != piece.name]
            self._start_turns(context, [piece])
            return
        if not piece.secret:
            note_missed(context, self.named(state, state.active))
            self.end(context, self.named(state, state.active))
            state.done = self._ahead_of(state, piece)
        elif piece.name in state.done:
            state.done.remove(piece.name)
        together = state.options.side_initiative and not piece.secret
        allies = visible(self.named(state, state.order)) if together else [piece]
        self._activate(context, [p for p in allies if p.side == piece.side and p.takes_turns])

    def _ahead_of(self, state: S, piece: P) -> list[str]:
        """Those whose turn comes before this piece's in a round."""
        if not state.options.side_initiative:
            return state.order[: state.order.index(piece.name)]
        everyone = self.named(state, state.order)
        sides = list(dict.fromkeys(p.side for p in visible(everyone) if p.takes_turns))
        return [p.name for p in everyone if p.side in sides[: sides.index(piece.side)]]

    def settle(self, context: ActionContext[S]) -> None:
        state = context.state
        met = (p for p in state.pieces.values() if p.uninvolved and not (p.fogged or p.defeated))
        for piece in visible_first(met):
            self._involve(context, cast(P, piece))
        self._note_victory(context)
        self._seat_revealed(state)
        self._complete_side(context)
        while True:
            self.end(context, [p for p in self.named(state, state.active) if not p.takes_turns])
            if state.pending or visible(self.named(state, state.active)):
                return
            if not any(piece.takes_turns for piece in visible(self.named(state, state.order))):
                return
            self._advance(context)

    def cut_in(self, context: ActionContext[S], piece: P) -> None:
        """Lets a piece act between two turns: early, or to finish a turn that it put off."""
        state = context.state
        if piece.name in state.done:
            state.done.remove(piece.name)
            state.active.append(piece.name)
            state.turn += 1
        else:
            self._activate(context, [piece])

    def enter_order(self, state: S, piece: P, index: int) -> None:
        """Puts a latecomer in the order. If its place has gone by, it waits for the next round."""
        everyone = self.named(state, state.order)
        not_before = everyone[index:]
        if state.options.side_initiative:
            able = [other for other in visible(everyone) if other.takes_turns]
            # A side's place is that of its first piece, and the rest of it act there too.
            ahead = {other.side for other in able if state.order.index(other.name) < index}
            allies = [other for other in able if other.side == piece.side]
            not_before = allies or [other for other in able if other.side not in ahead]
        if any(other.name in state.active + state.done for other in not_before):
            state.done.append(piece.name)
        state.order.insert(index, piece.name)

    def named(self, state: S, names: Sequence[str]) -> list[P]:
        return [cast(P, state.pieces[name]) for name in names]

    def _involve(self, context: ActionContext[S], piece: P) -> None:
        piece.uninvolved = False
        self.join_fight(context, piece)

    def _seat_revealed(self, state: S) -> None:
        """A piece revealed before it has acted waits for its own place, or acts with its side."""
        seen = visible(self.named(state, state.active))
        acting = {piece.side for piece in seen if piece.name not in state.hidden_turns}
        for piece in seen:
            if piece.name in state.hidden_turns:
                with_side = state.options.side_initiative and piece.side in acting
                (state.hidden_turns if with_side else state.active).remove(piece.name)

    def _acting_side(self, state: S) -> str | None:
        """The side whose shared turn is under way, if sides act together."""
        if not state.options.side_initiative or self.is_cutting_in(state):
            return None
        return next((piece.side for piece in visible(self.named(state, state.active))), None)

    def _complete_side(self, context: ActionContext[S]) -> None:
        """Adds the allies that have yet to act: revived, revealed, or left out by single turns."""
        state = context.state
        if side := self._acting_side(state):
            started = {*state.done, *state.active}
            to_come = visible(self.named(state, [n for n in state.order if n not in started]))
            self._start_turns(context, [p for p in to_come if p.side == side and p.takes_turns])

    def _advance(self, context: ActionContext[S]) -> None:
        state = context.state
        everyone = self.named(state, state.order)
        visible_owners = {piece.owner for piece in visible(everyone) if piece.takes_turns}
        self._close_hidden_turns(context, visible_owners)
        begun = {*state.done, *state.active}
        to_come = [p for p in everyone if p.name not in begun]
        seen = visible(to_come)
        if state.pending:
            return
        if not seen:
            self._next_round(context, to_come)
        elif not seen[0].takes_turns and not self._waits_for_side(state, seen):
            self._skip(context, seen[0])
        else:
            block = self._block(state, [piece for piece in seen if piece.takes_turns])
            self.before_turn(context, block)
            if not state.pending:
                self._activate(context, block + _hidden_with(block, to_come, visible_owners))

    def _waits_for_side(self, state: S, to_come: Sequence[P]) -> bool:
        """Whether a fallen piece's side is next. An ally may get it up in time to act with them."""
        following = next((piece.side for piece in to_come if piece.takes_turns), None)
        return state.options.side_initiative and following == to_come[0].side

    def _close_hidden_turns(self, context: ActionContext[S], visible_owners: Owners) -> None:
        """Ends the turns of hidden pieces once the visible piece that they acted with is done."""
        state = context.state
        last_owner = [piece.owner for piece in visible(self.named(state, state.done))][-1:]
        over = []
        for piece in self.named(state, state.active):
            if piece.owner not in visible_owners:
                continue
            if piece.name in state.hidden_turns and [piece.owner] != last_owner:
                # A hidden piece acts with its owner's next visible piece, so keep its turn pending.
                state.active.remove(piece.name)
            else:
                over.append(piece)
        note_missed(context, over)
        self.end(context, over)

    def _next_round(self, context: ActionContext[S], unplayed: Sequence[P]) -> None:
        state = context.state
        note_missed(context, [*self.named(state, state.active), *unplayed])
        self.end(context, self.named(state, state.active))
        for piece in unplayed:
            self._skip(context, piece)
        # A piece outside the order has no turn, but conditions may be counted on its turns.
        outside = [p for p in state.pieces.values() if p.uninvolved and p.name not in state.order]
        count_down_all(context, outside, "start")
        count_down_all(context, outside, "end")
        self.end_round(context)
        self._note_victory(context)
        state.round += 1
        state.done, state.hidden_turns = [], []
        context.announce(f"Round {state.round}")
        count_down_zones(context, None)
        self.start_round(context)
        context.emit(RoundStarted(state.round))

    def _skip(self, context: ActionContext[S], piece: P) -> None:
        context.state.done.append(piece.name)
        if piece.name not in context.state.hidden_turns:
            count_down(context, piece, "start")
        count_down(context, piece, "end")

    def _block(self, state: S, to_come: list[P]) -> list[P]:
        """The next piece, and the allies that act with it: its side, or those right after it."""
        if state.options.side_initiative:
            return [piece for piece in to_come if piece.side == to_come[0].side]
        block = to_come[:1]
        for piece in to_come[1:] if state.options.block_initiative else ():
            if piece.side != block[0].side:
                break
            block.append(piece)
        return block

    def _activate(self, context: ActionContext[S], pieces: Sequence[P]) -> None:
        state = context.state
        state.turn += bool(visible(pieces))
        self._start_turns(context, pieces)

    def _start_turns(self, context: ActionContext[S], pieces: Sequence[P]) -> None:
        state = context.state
        for piece in pieces:
            if piece.name not in state.active:
                state.active.append(piece.name)
            if piece.name in state.hidden_turns:
                state.hidden_turns.remove(piece.name)
            else:
                count_down(context, piece, "start")
                self.start_turn(context, piece)
                context.emit(TurnStarted(piece))
            if piece.secret:
                state.hidden_turns.append(piece.name)

    def _note_victory(self, context: ActionContext[S]) -> None:
        """Play goes on afterwards: only the GM knows whether more foes are coming."""
        seen = visible(piece for piece in context.state.pieces.values() if not piece.uninvolved)
        standing = {piece.side for piece in seen if not piece.defeated}
        fallen = {piece.side for piece in seen} - standing
        outcome = None
        if fallen and len(standing) < 2:
            outcome = f"Victory: {listed(standing)}" if standing else "Nobody is left standing"
        if outcome and outcome != context.state.outcome:
            context.announce(f"{outcome}. {self.victory_advice()}")
        context.state.was_decided |= bool(outcome or context.state.outcome)
        context.state.outcome = outcome


def _hidden_with(block: list[P], to_come: list[P], visible_owners: Owners) -> list[P]:
    """The secret pieces that act along with this block."""
    names = [piece.name for piece in to_come]
    after = to_come[names.index(block[-1].name) + 1 :]
    later = {piece.name for piece in after}
    acts_again = {piece.owner for piece in visible(after) if piece.takes_turns}
    owners = {piece.owner for piece in block}
    return [
        piece
        for piece in to_come
        if piece.secret and piece.takes_turns
        if piece.owner not in visible_owners
        or (piece.owner in owners and (piece.name not in later or piece.owner not in acts_again))
    ]
