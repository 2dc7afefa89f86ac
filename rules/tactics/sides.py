"""Rounds in which whole sides take turns, each played by one person.

A side's turn ends only by `/end`, so its length never gives a hidden piece away.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar, cast

from rules.actions.join import JoinSide
from rules.engine.action import GameCommand
from rules.engine.context import ActionContext
from rules.engine.system import System
from rules.refusals import Illegal
from rules.scenario.roster import start_side
from rules.state.facts import RoundStarted, TurnEnded, TurnStarted
from rules.state.options import Options
from rules.state.pieces import Piece
from rules.state.position import O_co, P_co, PendingStep, State, Step_co
from rules.state.seats import NEUTRAL
from rules.tactics.durations import count_down_all
from rules.visibility.seat_policy import SideSeats
from rules.words import fold


def is_neutral(side: str) -> bool:
    return fold(side) == NEUTRAL


class SideState(State[P_co, Step_co, O_co], Generic[P_co, Step_co, O_co]):
    """`sequence` is the sides in turn order. `active` is the pieces of the `side_to_act`."""

    sequence: list[str] = []
    side_to_act: str | None = None

    @property
    def playing_sides(self) -> list[str]:
        """Every side but the neutral one, which takes no turns."""
        return [side for side in self.sides if not is_neutral(side)]

    def forces(self, side: str | None) -> list[P_co]:
        """The side's pieces."""
        return [piece for piece in self.pieces.values() if piece.side == side]


AnySideState = SideState[Piece, PendingStep, Options]
S = TypeVar("S", bound=AnySideState)
P = TypeVar("P", bound=Piece)


class SideSystem(System[S, P], Generic[S, P]):
    """Its state is a `SideState`. Players take a side with `/join`, which it adds to `actions`.

    `TurnStarted` and `TurnEnded` are emitted for each piece of the side, and conditions count down
    with their anchor's side. Those anchored to a neutral piece count down at the end of the round.
    """

    seats = SideSeats()

    def __init__(self) -> None:
        self.actions = (cast(type[GameCommand[S]], JoinSide), *self.actions)

    # Hooks

    @abstractmethod
    def refill(self, piece: P) -> None:
        """Gives a piece what it has to spend in a turn.

        Called as its side's turn starts, when it is added during that turn, and by `/gm turn`.
        """

    def roll_initiative(self, context: ActionContext[S], side: str) -> int:
        """Rolls and reports a side's place in the order. The highest goes first."""
        face = context.roll(20)
        context.announce(f"{side}: initiative d20 ({face})", "note")
        return face

    def start_round(self, context: ActionContext[S]) -> None:
        """Called before the first turn of each round."""
        return

    def end_round(self, context: ActionContext[S]) -> None:
        """Called when every side has had its turn."""
        return

    def start_turn(self, context: ActionContext[S], side: str) -> None:
        """Announces the side's turn. Its pieces have been refilled, but not yet counted down."""
        context.announce(f"{side}'s turn.")

    def end_turn(self, context: ActionContext[S], side: str) -> None:
        """Called when the side's turn has ended, before its conditions count down."""
        return

    # Turns

    def begin(self, context: ActionContext[S]) -> None:
        state = context.state
        sides = [side for side in state.playing_sides if state.forces(side)]
        if not sides:
            raise Illegal("Every piece is neutral. Give the fight a side with `/gm add` first.")
        state.round = 1
        state.sequence = self._ranked(context, sides)
        context.announce(f"Turn order: {', '.join(state.sequence)}.", "note")
        self.start_round(context)
        context.emit(RoundStarted(1))
        self._open_turn(context, state.sequence[0])

    def end(self, context: ActionContext[S], pieces: Sequence[P]) -> None:
        self._pass_turn(context)

    def give_turn(self, context: ActionContext[S], piece: P) -> None:
        """If the piece's side is already acting, this refills that one piece."""
        state = context.state
        if is_neutral(piece.side):
            raise Illegal(f"{piece.name} is neutral, and takes no turns. Name a piece of a side.")
        if piece.side == state.side_to_act and not state.outcome:
            self.refill(piece)
            return
        state.pending, state.outcome = [], None
        self._close_turn(context)
        self._open_turn(context, piece.side)

    def settle(self, context: ActionContext[S]) -> None:
        state = context.state
        _update_active(state)
        while not (state.active or state.outcome or state.pending) and self._pass_turn(context):
            _update_active(state)

    def _ranked(self, context: ActionContext[S], sides: list[str]) -> list[str]:
        """Sides that tie roll again among themselves. Fixed ties keep their order."""
        by_result: dict[int, list[str]] = {}
        rolled = False
        for side in sides:
            result = _fixed_initiative(context.state, side)
            if result is None:
                result, rolled = self.roll_initiative(context, side), True
            by_result.setdefault(result, []).append(side)
        order = []
        for _, tied in sorted(by_result.items(), reverse=True):
            order += self._ranked(context, tied) if rolled and len(tied) > 1 else tied
        return order

    def _pass_turn(self, context: ActionContext[S]) -> bool:
        """To the next side that can act, in a new round if need be. False if none can."""
        state = context.state
        able = {piece.side for piece in state.pieces.values() if piece.takes_turns}
        if able.isdisjoint(state.sequence):
            return False
        self._close_turn(context)
        later = state.sequence[state.sequence.index(state.side_to_act or "") + 1 :]
        if able.isdisjoint(later) and not state.outcome:
            self._next_round(context)
            later = state.sequence
        if not state.outcome:
            self._open_turn(context, next(side for side in later if side in able))
        return True

    def _next_round(self, context: ActionContext[S]) -> None:
        state = context.state
        self.end_round(context)
        if state.outcome:
            return
        neutrals = [p for side in filter(is_neutral, state.sides) for p in state.forces(side)]
        count_down_all(context, neutrals, "start")
        count_down_all(context, neutrals, "end")
        state.round += 1
        context.announce(f"Round {state.round}")
        self.start_round(context)
        context.emit(RoundStarted(state.round))

    def _open_turn(self, context: ActionContext[S], side: str) -> None:
        state = context.state
        state.side_to_act = side
        state.turn += 1
        state.trails = [trail for trail in state.trails if state.pieces[trail.piece].side != side]
        _update_active(state)
        for piece in state.forces(side):
            self.refill(cast(P, piece))
        self.start_turn(context, side)
        count_down_all(context, state.forces(side), "start")
        for piece in state.forces(side):
            if piece.takes_turns:
                context.emit(TurnStarted(piece))

    def _close_turn(self, context: ActionContext[S]) -> None:
        state, side = context.state, context.state.side_to_act
        assert side is not None
        self.end_turn(context, side)
        count_down_all(context, state.forces(side), "end")
        for piece in state.forces(side):
            if piece.takes_turns:
                context.emit(TurnEnded(piece))

    # Pieces that come, go and change sides

    def added(self, context: ActionContext[S], piece: P) -> None:
        state = context.state
        for fellow in state.forces(piece.side) if piece.owner else ():
            fellow.owner = fellow.owner or piece.owner
        if piece.side == state.side_to_act:
            self.refill(piece)
        _update_active(state)

    def changed(self, context: ActionContext[S], piece: P, stat: str) -> None:
        state = context.state
        if stat == "side":
            hand_over(state, piece)
            _drop_empty_sides(state)
            _update_active(state)
        elif stat == "initiative":
            _reorder(state, piece.side)

    def removed(self, context: ActionContext[S], piece: P) -> None:
        _drop_empty_sides(context.state)


def hand_over(state: AnySideState, piece: Piece) -> None:
    """Gives a piece that has changed sides to whoever plays its new one."""
    start_side(state, piece.side)
    fellows = [other for other in state.forces(piece.side) if other is not piece]
    piece.owner = next((other.owner for other in fellows if other.owner), None)
    piece.claimable = any(other.claimable for other in fellows)


def _update_active(state: AnySideState) -> None:
    """Brings `active` up to date with the pieces, and puts any new side last in the order."""
    if state.phase == "playing":
        state.sequence += [side for side in state.playing_sides if side not in state.sequence]
        acting = [] if state.outcome else state.forces(state.side_to_act)
        state.active = [piece.name for piece in acting if piece.takes_turns]


def _fixed_initiative(state: AnySideState, side: str) -> int | None:
    """The highest among its pieces. A secret piece's counts only if no visible piece has one."""
    fixed = [(not p.secret, p.initiative) for p in state.forces(side) if p.initiative is not None]
    return max(fixed)[1] if fixed else None


def _reorder(state: AnySideState, side: str) -> None:
    """Moves a side whose initiative the GM has fixed ahead of the first with a lower fixed one."""
    own = _fixed_initiative(state, side)
    if own is None or side not in state.sequence:
        return
    state.sequence.remove(side)
    others = [_fixed_initiative(state, other) for other in state.sequence]
    lower = (place for place, other in enumerate(others) if other is not None and other < own)
    state.sequence.insert(next(lower, len(others)), side)


def _drop_empty_sides(state: AnySideState) -> None:
    """Only during setup, so that a side that the GM made by mistake leaves no seat to join."""
    if state.phase == "setup":
        state.sides = [side for side in state.sides if state.forces(side)]
