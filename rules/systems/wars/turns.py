"""Sides taking turns. A turn ends only by `end`, so its length never betrays a hidden unit."""

from typing import Literal

from rules.refusals import Illegal
from rules.systems.wars import upkeep
from rules.systems.wars.battlefield import Battlefield
from rules.systems.wars.commanding import WarsContext
from rules.systems.wars.hiding import sweep
from rules.systems.wars.piece import ACTIONS, Unit
from rules.systems.wars.state import WarsState, is_neutral
from rules.systems.wars.strikes import bury
from rules.tactics.durations import count_down

UNTIL_NEXT_TURN = ("defending", "expertise", "reckless")


def begin(context: WarsContext) -> None:
    state = context.state
    sides = [side for side in state.rivals if state.forces(side)]
    if not sides:
        raise Illegal("Every piece is neutral. Give the war a side with `/gm add` first.")
    state.round = 1
    state.sequence = _ranked(context, sides)
    context.announce(f"Turn order: {', '.join(state.sequence)}.", "note")
    upkeep.start_round(context)
    _open(context, state.sequence[0])


def fixed_initiative(state: WarsState, side: str) -> int | None:
    """A secret piece's counts only where no other piece of the side has one."""
    fixed = [(not p.secret, p.initiative) for p in state.forces(side) if p.initiative is not None]
    return max(fixed)[1] if fixed else None


def _ranked(context: WarsContext, sides: list[str]) -> list[str]:
    """Sides that tie roll again among themselves. Fixed ties keep their order."""
    by_result: dict[int, list[str]] = {}
    rolled = False
    for side in sides:
        result = fixed_initiative(context.state, side)
        if result is None:
            result, rolled = context.roll(20), True
            context.announce(f"{side}: initiative d20 ({result})", "note")
        by_result.setdefault(result, []).append(side)
    ties = (by_result[result] for result in sorted(by_result, reverse=True))
    return [s for tie in ties for s in (_ranked(context, tie) if rolled and len(tie) > 1 else tie)]


def reorder(state: WarsState, side: str) -> None:
    """After the GM fixes an initiative: ahead of the first side with a lower fixed one."""
    mine = fixed_initiative(state, side)
    if mine is None or side not in state.sequence:
        return
    state.sequence.remove(side)
    theirs = [fixed_initiative(state, other) for other in state.sequence]
    lower = (place for place, other in enumerate(theirs) if other is not None and other < mine)
    state.sequence.insert(next(lower, len(theirs)), side)


def pass_on(context: WarsContext) -> None:
    """To the next side that has any pieces, in a new round if need be."""
    state = context.state
    manned = {piece.side for piece in state.pieces.values()}
    if manned.isdisjoint(state.sequence):
        return
    _close(context)
    later = state.sequence[state.sequence.index(state.side_to_act or "") + 1 :]
    if manned.isdisjoint(later):
        upkeep.end_round(context)
        neutrals = [piece for piece in state.pieces.values() if is_neutral(piece.side)]
        _count_down(context, neutrals, "start")
        _count_down(context, neutrals, "end")
        state.round += 1
        context.announce(f"Round {state.round}")
        upkeep.start_round(context)
        later = state.sequence
    _open(context, next(side for side in later if side in manned))


def give_turn(context: WarsContext, piece: Unit) -> None:
    """Within the side that is acting, it gives that one piece its actions back."""
    state = context.state
    if is_neutral(piece.side):
        raise Illegal(f"{piece.name} is neutral, and takes no turns. Name a piece of a side.")
    if piece.side == state.side_to_act and not state.outcome:
        refresh(piece)
        return
    state.pending, state.outcome = [], None
    _close(context)
    _open(context, piece.side)


def settle(context: WarsContext) -> None:
    state = context.state
    if not state.outcome:
        bury(context)
    if state.outcome:
        return
    battlefield = Battlefield(state)
    for piece in state.pieces.values():
        sweep(context, battlefield, piece)
    muster(state)
    if not state.active:
        pass_on(context)


def muster(state: WarsState) -> None:
    """Keeps the sequence and `active` true as pieces come, go and change sides."""
    if state.phase == "playing":
        state.sequence += [side for side in state.rivals if side not in state.sequence]
        state.active = [] if state.outcome else [p.name for p in state.forces(state.side_to_act)]


def refresh(piece: Unit) -> None:
    piece.actions, piece.acted, piece.acted_unseen = ACTIONS, False, False


def _open(context: WarsContext, side: str) -> None:
    state = context.state
    state.side_to_act = side
    state.turn += 1
    state.powers.pop(side, None)
    state.blast = []
    state.trails = [trail for trail in state.trails if state.pieces[trail.piece].side != side]
    muster(state)
    context.announce(f"{side}'s turn, with {state.funds_of(side)} in funds.")
    forces = state.forces(side)
    for piece in forces:
        refresh(piece)
        # One that the GM has timed keeps its own time.
        piece.conditions = [
            held for held in piece.conditions if held.name not in UNTIL_NEXT_TURN or held.rounds
        ]
    _count_down(context, forces, "start")


def _close(context: WarsContext) -> None:
    forces = context.state.forces(context.state.side_to_act)
    for piece in forces:
        if not piece.moved:
            piece.fatigue = 0
        piece.actions, piece.acted, piece.acted_unseen, piece.moved = 0, False, False, False
    _count_down(context, forces, "end")


def _count_down(context: WarsContext, pieces: list[Unit], edge: Literal["start", "end"]) -> None:
    anchors = {held.anchor for piece in context.state.pieces.values() for held in piece.conditions}
    for piece in pieces:
        if piece.name in anchors:
            count_down(context, piece, edge)
