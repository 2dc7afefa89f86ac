"""Sides taking turns. A turn ends only by `end`, so its length never betrays a hidden unit."""

from typing import Literal

from rules.core.durations import count_down
from rules.refusals import Illegal
from rules.systems.wars import upkeep
from rules.systems.wars.commanding import WarsPlay
from rules.systems.wars.field import Field
from rules.systems.wars.hiding import sweep
from rules.systems.wars.sheet import ACTIONS, Unit
from rules.systems.wars.state import WarsState, is_neutral
from rules.systems.wars.strikes import bury

UNTIL_NEXT_TURN = ("defending", "expertise", "reckless")


def begin(play: WarsPlay) -> None:
    state = play.state
    sides = [side for side in state.rivals if state.forces(side)]
    if not sides:
        raise Illegal("Every piece is neutral. Give the war a side with `/gm add` first.")
    state.round = 1
    state.sequence = _ranked(play, sides)
    play.announce(f"Turn order: {', '.join(state.sequence)}.", "note")
    upkeep.start_round(play)
    _open(play, state.sequence[0])


def fixed_initiative(state: WarsState, side: str) -> int | None:
    """A secret piece's counts only where no other piece of the side has one."""
    fixed = [(not p.secret, p.initiative) for p in state.forces(side) if p.initiative is not None]
    return max(fixed)[1] if fixed else None


def _ranked(play: WarsPlay, sides: list[str]) -> list[str]:
    """Sides that tie roll again among themselves. Fixed ties keep their order."""
    by_result: dict[int, list[str]] = {}
    rolled = False
    for side in sides:
        result = fixed_initiative(play.state, side)
        if result is None:
            result, rolled = play.roll(20), True
            play.announce(f"{side}: initiative d20 ({result})", "note")
        by_result.setdefault(result, []).append(side)
    ties = (by_result[result] for result in sorted(by_result, reverse=True))
    return [s for tie in ties for s in (_ranked(play, tie) if rolled and len(tie) > 1 else tie)]


def reorder(state: WarsState, side: str) -> None:
    """After the GM fixes an initiative: ahead of the first side with a lower fixed one."""
    mine = fixed_initiative(state, side)
    if mine is None or side not in state.sequence:
        return
    state.sequence.remove(side)
    theirs = [fixed_initiative(state, other) for other in state.sequence]
    lower = (place for place, other in enumerate(theirs) if other is not None and other < mine)
    state.sequence.insert(next(lower, len(theirs)), side)


def pass_on(play: WarsPlay) -> None:
    """To the next side that has any pieces, in a new round if need be."""
    state = play.state
    manned = {piece.side for piece in state.pieces.values()}
    if manned.isdisjoint(state.sequence):
        return
    _close(play)
    later = state.sequence[state.sequence.index(state.side_to_act or "") + 1 :]
    if manned.isdisjoint(later):
        upkeep.end_round(play)
        neutrals = [piece for piece in state.pieces.values() if is_neutral(piece.side)]
        _count_down(play, neutrals, "start")
        _count_down(play, neutrals, "end")
        state.round += 1
        play.announce(f"Round {state.round}")
        upkeep.start_round(play)
        later = state.sequence
    _open(play, next(side for side in later if side in manned))


def give_turn(play: WarsPlay, piece: Unit) -> None:
    """Within the side that is acting, it gives that one piece its actions back."""
    state = play.state
    if is_neutral(piece.side):
        raise Illegal(f"{piece.name} is neutral, and takes no turns. Name a piece of a side.")
    if piece.side == state.side_to_act and not state.outcome:
        refresh(piece)
        return
    state.frames, state.outcome = [], None
    _close(play)
    _open(play, piece.side)


def settle(play: WarsPlay) -> None:
    state = play.state
    if not state.outcome:
        bury(play)
    if state.outcome:
        return
    field = Field(state)
    for piece in state.pieces.values():
        sweep(play, field, piece)
    muster(state)
    if not state.active:
        pass_on(play)


def muster(state: WarsState) -> None:
    """Keeps the sequence and `active` true as pieces come, go and change sides."""
    if state.phase == "playing":
        state.sequence += [side for side in state.rivals if side not in state.sequence]
        state.active = [] if state.outcome else [p.name for p in state.forces(state.side_to_act)]


def refresh(piece: Unit) -> None:
    piece.actions, piece.acted, piece.acted_unseen = ACTIONS, False, False


def _open(play: WarsPlay, side: str) -> None:
    state = play.state
    state.side_to_act = side
    state.turn += 1
    state.powers.pop(side, None)
    state.blast = []
    state.trails = [trail for trail in state.trails if state.pieces[trail.piece].side != side]
    muster(state)
    play.announce(f"{side}'s turn, with {state.funds_of(side)} in funds.")
    forces = state.forces(side)
    for piece in forces:
        refresh(piece)
        # One that the GM has timed keeps its own time.
        piece.conditions = [
            held for held in piece.conditions if held.name not in UNTIL_NEXT_TURN or held.rounds
        ]
    _count_down(play, forces, "start")


def _close(play: WarsPlay) -> None:
    forces = play.state.forces(play.state.side_to_act)
    for piece in forces:
        if not piece.moved:
            piece.fatigue = 0
        piece.actions, piece.acted, piece.acted_unseen, piece.moved = 0, False, False, False
    _count_down(play, forces, "end")


def _count_down(play: WarsPlay, pieces: list[Unit], edge: Literal["start", "end"]) -> None:
    anchors = {held.anchor for piece in play.state.pieces.values() for held in piece.conditions}
    for piece in pieces:
        if piece.name in anchors:
            count_down(play, piece, edge)
