"""Carrying out each of fifth edition's own pending steps, and noticing one that has lapsed."""

from rules.dice.source import RollNeeded
from rules.systems.fifth.interpreter import expose, leave_to_gm, perform
from rules.systems.fifth.reactions import accept, offer_lapsed
from rules.systems.fifth.saves import resume_save, save_lapsed
from rules.systems.fifth.state import (
    Chore,
    Exposure,
    FifthContext,
    FifthState,
    Offer,
    Performing,
    Remainder,
    Saving,
    Strike,
    is_veiled,
)
from rules.systems.fifth.strikes import Striker
from rules.systems.fifth.turns import do_chore
from rules.tactics.reactions import accepted

OwnStep = Performing | Remainder | Strike | Saving | Exposure | Offer | Chore


def resume(context: FifthContext, step: OwnStep) -> None:
    if isinstance(step, Strike | Saving | Exposure | Chore):
        involved = filter(None, map(context.state.pieces.get, (step.piece, step.other or "")))
        if any(is_veiled(context, piece) for piece in involved):
            # Even with no dice, what came next could show a player one of a monster's secrets.
            context.rolled = True
            raise RollNeeded
    match step:
        case Performing():
            perform(context, step)
        case Remainder():
            leave_to_gm(context, step)
        case Strike():
            Striker(context, step).run()
        case Saving():
            resume_save(context, step)
        case Exposure():
            expose(context, step)
        case Chore():
            do_chore(context, step)
        case Offer():
            if accepted(context, step):
                accept(context, step)


def lapsed(state: FifthState, step: OwnStep) -> bool:
    piece = state.pieces[step.piece]
    gone = state.is_off_board(piece)
    match step:
        case Performing():
            return step.countered or gone or (piece.dead and step.announced)
        case Strike():
            target = state.pieces[step.other]
            wasted = target.dead and step.use.deed.damage and step.stage == "roll"
            return bool(wasted) or gone or state.is_off_board(target)
        case Saving():
            return save_lapsed(state, step)
        case Offer():
            return offer_lapsed(state, step)
        case Exposure() | Chore():
            return piece.dead
        case Remainder():
            return False
