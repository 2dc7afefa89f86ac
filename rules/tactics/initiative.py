"""Rounds in which pieces take single turns, in an order that the system gives.

The next turn is always the first piece in `order` that is not in `done`, so adding, removing or
felling a piece can neither skip a turn nor repeat one.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

from rules.engine.context import ActionContext
from rules.engine.system import System
from rules.refusals import Illegal
from rules.state.options import TurnOptions
from rules.state.pieces import Piece
from rules.state.position import PendingStep, State
from rules.tactics.durations import count_down
from rules.words import listed

S = TypeVar("S", bound=State[Piece, PendingStep, TurnOptions])
P = TypeVar("P", bound=Piece)


class TurnSystem(System[S, P], Generic[S, P]):
    """A secret piece has no turn of its own. It acts during the next turn of a visible piece with
    the same owner, or at any time in the round if its owner has none, and holds nobody up."""

    @abstractmethod
    def start_round(self, context: ActionContext[S]) -> None:
        """Leaves every piece that takes turns in `state.order`."""

    def end_round(self, context: ActionContext[S]) -> None:
        return

    def before_turn(self, context: ActionContext[S], block: Sequence[P]) -> None:
        """May push frames to hold these pieces' turn up. It is called again once they are done."""
        return

    def start_turn(self, context: ActionContext[S], piece: P) -> None:
        return

    def end_turn(self, context: ActionContext[S], piece: P) -> None:
        return

    def begin(self, context: ActionContext[S]) -> None:
        context.state.round = 1
        self.start_round(context)

    def end(self, context: ActionContext[S], pieces: Sequence[P]) -> None:
        for piece in pieces:
            context.state.active.remove(piece.name)
            context.state.done.append(piece.name)
            if piece.name in context.state.hidden_turns:
                context.state.hidden_turns.remove(piece.name)
            self.end_turn(context, piece)
            count_down(context, piece, "end")

    def give_turn(self, context: ActionContext[S], piece: P) -> None:
        state = context.state
        if piece.name not in state.order or piece.defeated:
            raise Illegal(f"{piece.name} is out of the fight, and takes no turns.")
        if not piece.secret:
            self.end(context, self._pieces(state, state.active))
            state.done = state.order[: state.order.index(piece.name)]
        elif piece.name in state.done:
            state.done.remove(piece.name)
        self._activate(context, [piece])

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
        """Slots a latecomer in. If its place has gone by, it waits for the next round."""
        if any(name in state.active + state.done for name in state.order[index:]):
            state.done.append(piece.name)
        state.order.insert(index, piece.name)

    def settle(self, context: ActionContext[S]) -> None:
        state = context.state
        self._note_victory(context)
        # One that comes to light before it has acted goes back to its place in the order.
        state.active = [
            n for n in state.active if n not in state.hidden_turns or state.pieces[n].secret
        ]
        self.end(context, [piece for piece in self._pieces(state, state.active) if piece.defeated])
        while not state.pending and all(p.secret for p in self._pieces(state, state.active)):
            if all(piece.secret or piece.defeated for piece in self._pieces(state, state.order)):
                return
            self._advance(context)

    def _advance(self, context: ActionContext[S]) -> None:
        state = context.state
        everyone = self._pieces(state, state.order)
        fronted = {piece.owner for piece in everyone if not piece.secret and not piece.defeated}
        self._drop_riders(context, fronted)
        to_come = [p for p in everyone if p.name not in state.done + state.active]
        visible = [piece for piece in to_come if not piece.secret]
        if state.pending:
            return
        if not visible:
            self._next_round(context, to_come)
        elif visible[0].defeated:
            self._skip(context, visible[0])
        else:
            block = self._block(state, [piece for piece in visible if not piece.defeated])
            self.before_turn(context, block)
            if not state.pending:
                self._activate(context, block + _riders(to_come, block, fronted))

    def _drop_riders(self, context: ActionContext[S], fronted: set[str | None]) -> None:
        """One whose owner has only just got a visible piece keeps its turn for that piece's."""
        state = context.state
        finished = [piece.owner for piece in self._pieces(state, state.done) if not piece.secret]
        for piece in self._pieces(state, state.active):
            if piece.owner not in fronted:
                continue
            if piece.name in state.hidden_turns and [piece.owner] != finished[-1:]:
                state.active.remove(piece.name)
            else:
                self.end(context, [piece])

    def _next_round(self, context: ActionContext[S], unplayed: Sequence[P]) -> None:
        state = context.state
        self.end(context, self._pieces(state, state.active))
        for piece in unplayed:
            self._skip(context, piece)
        self.end_round(context)
        self._note_victory(context)
        state.round += 1
        state.done, state.hidden_turns = [], []
        context.announce(f"Round {state.round}")
        self.start_round(context)

    def _skip(self, context: ActionContext[S], piece: P) -> None:
        context.state.done.append(piece.name)
        if piece.name not in context.state.hidden_turns:
            count_down(context, piece, "start")
        count_down(context, piece, "end")

    def _block(self, state: S, standing: list[P]) -> list[P]:
        block = standing[:1]
        for piece in standing[1:] if state.options.block_initiative else ():
            if piece.side != block[0].side:
                break
            block.append(piece)
        return block

    def _activate(self, context: ActionContext[S], pieces: Sequence[P]) -> None:
        context.state.turn += not all(piece.secret for piece in pieces)
        for piece in pieces:
            if piece.name not in context.state.active:
                context.state.active.append(piece.name)
            if piece.name in context.state.hidden_turns:
                context.state.hidden_turns.remove(piece.name)
            else:
                count_down(context, piece, "start")
                self.start_turn(context, piece)
            if piece.secret:
                context.state.hidden_turns.append(piece.name)

    def _note_victory(self, context: ActionContext[S]) -> None:
        """Play goes on afterwards: only the GM knows whether more foes are coming."""
        seen = [piece for piece in context.state.pieces.values() if not piece.secret]
        standing = {piece.side for piece in seen if not piece.defeated}
        fallen = sorted({piece.side for piece in seen} - standing)
        outcome = None
        if fallen and len(standing) < 2:
            outcome = f"Victory: {listed(standing)}" if standing else "Nobody is left standing"
        if outcome and outcome != context.state.outcome:
            context.announce(f"{outcome}. The GM can close the fight with `/encounter end`.")
        context.state.outcome = outcome

    def _pieces(self, state: S, names: Sequence[str]) -> list[P]:
        pieces = [state.pieces[name] for name in names]
        return [piece for piece in pieces if isinstance(piece, self.piece_type)]


def _riders(to_come: list[P], block: list[P], fronted: set[str | None]) -> list[P]:
    """The secret pieces that act along with this block."""
    names = [piece.name for piece in to_come]
    after = to_come[names.index(block[-1].name) + 1 :]
    later = {piece.name for piece in after}
    has_another = {piece.owner for piece in after if not piece.secret and not piece.defeated}
    owners = {piece.owner for piece in block}
    return [
        piece
        for piece in to_come
        if piece.secret and not piece.defeated
        if piece.owner not in fronted
        or (piece.owner in owners and (piece.name not in later or piece.owner not in has_another))
    ]
