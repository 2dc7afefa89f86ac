"""Rounds in which pieces take single turns, in an order that the system gives.

The next turn is always the first piece in `order` that is not in `done`, so adding, removing or
felling a piece can neither skip a turn nor repeat one.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

from rules.core.durations import count_down
from rules.core.options import TurnOptions
from rules.core.pieces import Piece
from rules.core.play import Play
from rules.core.state import Frame, State
from rules.core.system import System
from rules.refusals import Illegal
from rules.words import listed

S = TypeVar("S", bound=State[Piece, Frame, TurnOptions])
P = TypeVar("P", bound=Piece)


class TurnSystem(System[S, P], Generic[S, P]):
    """A secret piece has no turn of its own. It acts during the next turn of a visible piece with
    the same owner, or at any time in the round if its owner has none, and holds nobody up."""

    @abstractmethod
    def start_round(self, play: Play[S]) -> None:
        """Leaves every piece that takes turns in `state.order`."""

    def end_round(self, play: Play[S]) -> None:
        return

    def before_turn(self, play: Play[S], block: Sequence[P]) -> None:
        """May push frames to hold these pieces' turn up. It is called again once they are done."""
        return

    def start_turn(self, play: Play[S], piece: P) -> None:
        return

    def end_turn(self, play: Play[S], piece: P) -> None:
        return

    def begin(self, play: Play[S]) -> None:
        play.state.round = 1
        self.start_round(play)

    def end(self, play: Play[S], pieces: Sequence[P]) -> None:
        for piece in pieces:
            play.state.active.remove(piece.name)
            play.state.done.append(piece.name)
            if piece.name in play.state.riding:
                play.state.riding.remove(piece.name)
            self.end_turn(play, piece)
            count_down(play, piece, "end")

    def give_turn(self, play: Play[S], piece: P) -> None:
        state = play.state
        if piece.name not in state.order or piece.out:
            raise Illegal(f"{piece.name} is out of the fight, and takes no turns.")
        if not piece.secret:
            self.end(play, self._pieces(state, state.active))
            state.done = state.order[: state.order.index(piece.name)]
        elif piece.name in state.done:
            state.done.remove(piece.name)
        self._activate(play, [piece])

    def cut_in(self, play: Play[S], piece: P) -> None:
        """Lets a piece act between two turns: early, or to finish a turn that it put off."""
        state = play.state
        if piece.name in state.done:
            state.done.remove(piece.name)
            state.active.append(piece.name)
            state.turn += 1
        else:
            self._activate(play, [piece])

    def enter_order(self, state: S, piece: P, index: int) -> None:
        """Slots a latecomer in. If its place has gone by, it waits for the next round."""
        if any(name in state.active + state.done for name in state.order[index:]):
            state.done.append(piece.name)
        state.order.insert(index, piece.name)

    def settle(self, play: Play[S]) -> None:
        state = play.state
        self._note_victory(play)
        # One that comes to light before it has acted goes back to its place in the order.
        state.active = [n for n in state.active if n not in state.riding or state.pieces[n].secret]
        self.end(play, [piece for piece in self._pieces(state, state.active) if piece.out])
        while not state.frames and all(p.secret for p in self._pieces(state, state.active)):
            if all(piece.secret or piece.out for piece in self._pieces(state, state.order)):
                return
            self._advance(play)

    def _advance(self, play: Play[S]) -> None:
        state = play.state
        everyone = self._pieces(state, state.order)
        fronted = {piece.owner for piece in everyone if not piece.secret and not piece.out}
        self._drop_riders(play, fronted)
        to_come = [p for p in everyone if p.name not in state.done + state.active]
        visible = [piece for piece in to_come if not piece.secret]
        if state.frames:
            return
        if not visible:
            self._next_round(play, to_come)
        elif visible[0].out:
            self._skip(play, visible[0])
        else:
            block = self._block(state, [piece for piece in visible if not piece.out])
            self.before_turn(play, block)
            if not state.frames:
                self._activate(play, block + _riders(to_come, block, fronted))

    def _drop_riders(self, play: Play[S], fronted: set[str | None]) -> None:
        """One whose owner has only just got a visible piece keeps its turn for that piece's."""
        state = play.state
        finished = [piece.owner for piece in self._pieces(state, state.done) if not piece.secret]
        for piece in self._pieces(state, state.active):
            if piece.owner not in fronted:
                continue
            if piece.name in state.riding and [piece.owner] != finished[-1:]:
                state.active.remove(piece.name)
            else:
                self.end(play, [piece])

    def _next_round(self, play: Play[S], unplayed: Sequence[P]) -> None:
        state = play.state
        self.end(play, self._pieces(state, state.active))
        for piece in unplayed:
            self._skip(play, piece)
        self.end_round(play)
        self._note_victory(play)
        state.round += 1
        state.done, state.riding = [], []
        play.announce(f"Round {state.round}")
        self.start_round(play)

    def _skip(self, play: Play[S], piece: P) -> None:
        play.state.done.append(piece.name)
        if piece.name not in play.state.riding:
            count_down(play, piece, "start")
        count_down(play, piece, "end")

    def _block(self, state: S, standing: list[P]) -> list[P]:
        block = standing[:1]
        for piece in standing[1:] if state.options.block_initiative else ():
            if piece.side != block[0].side:
                break
            block.append(piece)
        return block

    def _activate(self, play: Play[S], pieces: Sequence[P]) -> None:
        play.state.turn += not all(piece.secret for piece in pieces)
        for piece in pieces:
            if piece.name not in play.state.active:
                play.state.active.append(piece.name)
            if piece.name in play.state.riding:
                play.state.riding.remove(piece.name)
            else:
                count_down(play, piece, "start")
                self.start_turn(play, piece)
            if piece.secret:
                play.state.riding.append(piece.name)

    def _note_victory(self, play: Play[S]) -> None:
        """Play goes on afterwards: only the GM knows whether more foes are coming."""
        seen = [piece for piece in play.state.pieces.values() if not piece.secret]
        standing = {piece.side for piece in seen if not piece.out}
        fallen = sorted({piece.side for piece in seen} - standing)
        outcome = None
        if fallen and len(standing) < 2:
            outcome = f"Victory: {listed(standing)}" if standing else "Nobody is left standing"
        if outcome and outcome != play.state.outcome:
            play.announce(f"{outcome}. The GM can close the fight with `/encounter end`.")
        play.state.outcome = outcome

    def _pieces(self, state: S, names: Sequence[str]) -> list[P]:
        pieces = [state.pieces[name] for name in names]
        return [piece for piece in pieces if isinstance(piece, self.piece_type)]


def _riders(to_come: list[P], block: list[P], fronted: set[str | None]) -> list[P]:
    """The secret pieces that act along with this block."""
    names = [piece.name for piece in to_come]
    after = to_come[names.index(block[-1].name) + 1 :]
    later = {piece.name for piece in after}
    has_another = {piece.owner for piece in after if not piece.secret and not piece.out}
    owners = {piece.owner for piece in block}
    return [
        piece
        for piece in to_come
        if piece.secret and not piece.out
        if piece.owner not in fronted
        or (piece.owner in owners and (piece.name not in later or piece.owner not in has_another))
    ]
