"""Deciding how far a declared move gets: its pace, the ground, and the foes in the way."""

from typing import get_args

from rules.dice.source import RollNeeded
from rules.geometry.cells import Stand, cell_name
from rules.systems.wuxia.difficulty import Difficulties
from rules.systems.wuxia.outcomes import difficulties_for, hexes_reached, over_ground
from rules.systems.wuxia.piece import HEX_FEET
from rules.systems.wuxia.rolls import resist
from rules.systems.wuxia.state import WHOLE_ROLL, Halt, Moving, Pace, WuxiaContext
from rules.tactics.steps import Step, Walk
from rules.words import counted, listed


def resolve_move(context: WuxiaContext, move: Moving) -> None:
    """Resumed after each answer and roll, until it knows how far the mover gets."""
    difficulties, pending = difficulties_for(context, move), context.state.pending
    # The move stays on the stack until the walker has reported its end.
    pending.append(move)
    if _unforeseeable(context, difficulties, move):
        context.say("How far it gets depends on difficulties that the GM may hide.", style="note")
        raise RollNeeded
    if move.pace is None and move.question is None:
        prompt = _prompt(difficulties, move)
        obvious = _free_is_as_good(difficulties, move)
        move.question = context.ask(
            difficulties.mover, "stretch", prompt, get_args(Pace), obvious=obvious
        )
        return
    if not move.paid:
        move.pace = move.pace or ("full" if move.answer == "full" else "free")
        _pay(context, difficulties, move)
    move.halt = _past_foes(context, difficulties, move, over_ground(difficulties, move, move.pace))
    if move.halt:
        hexes = difficulties.battlefield.last_empty(difficulties.mover, move.path, move.halt.hexes)
        start, *steps = (Step(to=c, spent=HEX_FEET * n) for n, c in enumerate(move.path))
        pending.append(Walk(piece=move.piece, steps=steps[:hexes], walked=[start]))


def _unforeseeable(context: WuxiaContext, difficulties: Difficulties, move: Moving) -> bool:
    """A player's preview has only guesses at hidden difficulties, so it stops as at a die."""
    guessing = context.rehearsal and context.state.options.hide_targets and not context.seat.gm
    return guessing and difficulties.hardest(move.path) > 0


def _free_is_as_good(difficulties: Difficulties, move: Moving) -> bool:
    """It gives away no more than the question would, which shows how far each action goes."""
    full, free = (hexes_reached(difficulties, move, pace) for pace in get_args(Pace))
    costs_chi = not move.shortfall("free")
    return full == free and not costs_chi and not difficulties.foes_on(move.path[: full + 1])


def _prompt(difficulties: Difficulties, move: Moving) -> str:
    outlooks = []
    for pace in get_args(Pace):
        hexes = hexes_reached(difficulties, move, pace)
        where = cell_name(move.path[hexes])
        goes = f"goes {counted(hexes, 'hex', 'hexes')}, to {where}" if hexes else "goes nowhere"
        if foes := difficulties.foes_on(move.path[: hexes + 1]):
            goes += f", if it gets past {listed(foe.name for foe in foes)}"
        chi = f" for {WHOLE_ROLL} chi" if pace == "free" and not move.shortfall(pace) else ""
        total = move.rolls[0].total - move.shortfall(pace)
        outlooks.append(f"A {pace} action ({total}{chi}) {goes}.")
    return f"{move.piece} is stretching for {cell_name(move.path[-1])}. {' '.join(outlooks)}"


def _pay(context: WuxiaContext, difficulties: Difficulties, move: Moving) -> None:
    """Spends the full action only if there was a roll, and only the Lightfoot level that helps."""
    mover, roll = difficulties.mover, move.roll_at(move.pace)
    move.paid = True
    level = int(any(map(difficulties.skims, move.path[1:])))
    if roll and move.pace == "free" and not move.shortfall(move.pace):
        level = WHOLE_ROLL
    if level:
        mover.chi = max(0, mover.chi - level)
        left = f", and has {mover.chi} chi left" if mover.in_party else ""
        context.say(f"{mover.name} uses Lightfoot {level}{left}.", style="note")
    if roll:
        mover.full_action = mover.full_action and move.pace == "free"
        hardest = difficulties.hardest(move.path)
        context.say(
            f"{mover.name} makes for {cell_name(move.path[-1])} as a {move.pace} action.",
            roll=str(roll),
            against=f"difficulty {hardest}" if hardest else "",
        )


def _past_foes(
    context: WuxiaContext, difficulties: Difficulties, move: Moving, halt: Halt
) -> Halt | None:
    """Cuts the move short at the first foe who outrolls the mover. None while a foe must roll."""
    battlefield, mover, own = difficulties.battlefield, difficulties.mover, move.roll_at(move.pace)
    last = battlefield.last_empty(mover, move.path, halt.hexes)
    for hexes, cell in enumerate(move.path[1 : last + 1]):
        others = battlefield.occupants(mover, Stand(cell))
        if own is None or not all(battlefield.may_pass(mover, other) for other in others):
            # The walk will stop at this hidden foe, so nobody beyond it rolls.
            break
        for foe in difficulties.foes_on([cell]):
            context.reveal(mover, "it runs into a foe")
            if (opposed := move.roll_of(foe.name)) is None:
                resist(context, foe, "oppose", own.total)
                return None
            if own.total < opposed.total:
                why = f"held by {foe.name} at {cell_name(cell)}"
                return Halt(hexes, why, opposed.total, foe.name)
    return halt
