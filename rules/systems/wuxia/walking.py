"""Carrying out a declared move: full or free, how far that goes, and who stands in the way."""

from itertools import pairwise
from typing import NamedTuple, get_args

from rules.engine.context import ActionContext
from rules.geometry.cells import cell_name
from rules.systems.wuxia.battlefield import Battlefield
from rules.systems.wuxia.piece import HEX_FEET, Warrior
from rules.systems.wuxia.rolling import post_reports, report_of, resist
from rules.systems.wuxia.routes import hexes_for
from rules.systems.wuxia.skills import CRITICAL
from rules.systems.wuxia.state import Moving, Pace, Report, Roll, WuxiaState
from rules.words import counted, listed

# The Lightfoot level at which a free move loses nothing. A level costs as much chi as its number.
WHOLE_ROLL = 2


class Halt(NamedTuple):
    """How many hexes of the path are entered and, if not all, why.

    `needed` is the difficulty that was not met, and `piece` is whoever `why` names.
    """

    hexes: int
    why: str = ""
    needed: int = 0
    piece: str | None = None


def shortfall(move: Moving, pace: Pace | None) -> int:
    return CRITICAL if pace == "free" and move.lightfoot < WHOLE_ROLL else 0


def walk(context: ActionContext[WuxiaState], move: Moving) -> None:
    """Goes as far as it can without another answer or roll, and is called again after each."""
    mover = context.state.pieces[move.piece]
    battlefield = Battlefield(context.state, mover, lightfoot=bool(move.lightfoot))
    if move.pace is None and move.question is None:
        move.question = context.ask(mover, "stretch", _prompt(battlefield, move), get_args(Pace))
        context.state.pending.append(move)
        return
    if not move.paid:
        move.pace = move.pace or ("full" if move.answer == "full" else "free")
        _pay(context, battlefield, move)
    if halt := _past_pieces(context, battlefield, move, _over_ground(battlefield, move, move.pace)):
        _arrive(context, battlefield, move, halt)


def _counting(move: Moving, pace: Pace | None) -> Roll | None:
    """The mover's roll as it counts at that pace, if it made one."""
    roll = move.roll_of(move.piece)
    return roll and roll.plus(-shortfall(move, pace), "free action")


def _prompt(battlefield: Battlefield, move: Moving) -> str:
    outlooks = []
    for pace in get_args(Pace):
        hexes = _room(battlefield, move, _over_ground(battlefield, move, pace).hexes)
        where = cell_name(move.path[hexes])
        goes = f"goes {counted(hexes, 'hex', 'hexes')}, to {where}" if hexes else "goes nowhere"
        if foes := battlefield.foes_on(move.path[: hexes + 1]):
            goes += f", if it gets past {listed(foe.name for foe in foes)}"
        chi = f" for {WHOLE_ROLL} chi" if pace == "free" and not shortfall(move, pace) else ""
        total = move.rolls[0].total - shortfall(move, pace)
        outlooks.append(f"A {pace} action ({total}{chi}) {goes}.")
    return f"{move.piece} is stretching for {cell_name(move.path[-1])}. {' '.join(outlooks)}"


def _pay(context: ActionContext[WuxiaState], battlefield: Battlefield, move: Moving) -> None:
    """Spends only what the move uses: no action without a roll, and no idle Lightfoot level."""
    mover, roll = battlefield.mover, _counting(move, move.pace)
    move.paid = True
    level = int(any(map(battlefield.skims, move.path[1:])))
    if roll and move.pace == "free" and not shortfall(move, move.pace):
        level = WHOLE_ROLL
    if level:
        mover.chi = max(0, mover.chi - level)
        left = f", and has {mover.chi} chi left" if mover.in_party else ""
        context.say(f"{mover.name} uses Lightfoot {level}{left}.", style="note")
    if roll:
        mover.full_action = mover.full_action and move.pace == "free"
        hardest = battlefield.hardest(move.path)
        context.say(
            f"{mover.name} makes for {cell_name(move.path[-1])} as a {move.pace} action.",
            roll=str(roll),
            against=f"difficulty {hardest}" if hardest else "",
        )


def _over_ground(battlefield: Battlefield, move: Moving, pace: Pace | None) -> Halt:
    """How far the roll carries the mover, if no piece stops it."""
    roll = _counting(move, pace)
    result = max(0, roll.total) if roll else 0
    for hexes, (here, onward) in enumerate(pairwise(move.path)):
        hindrance, name = battlefield.hindrance(onward), cell_name(onward)
        if move.stretch and hexes == hexes_for(result):
            return Halt(hexes, "the roll goes no further")
        if not battlefield.can_step(here, onward):
            return Halt(hexes, f"the way to {name} is shut")
        if result < hindrance.difficulty:
            why = f"held by {hindrance.cause} at {name}"
            return Halt(hexes, why, hindrance.difficulty, hindrance.piece)
    return Halt(len(move.path) - 1)


def _room(battlefield: Battlefield, move: Moving, hexes: int) -> int:
    """Back along the path to the last hex that looks empty."""
    while hexes and move.path[hexes] in battlefield.standing:
        hexes -= 1
    return hexes


def _past_pieces(
    context: ActionContext[WuxiaState], battlefield: Battlefield, move: Moving, halt: Halt
) -> Halt | None:
    """Cuts the move short at the first foe who stops it. None while a foe has yet to roll."""
    mover, own = battlefield.mover, _counting(move, move.pace)
    lurking = {p.cell: p for p in context.state.pieces.values() if p.secret and p.opposes(mover)}
    for hexes, cell in enumerate(move.path[1 : _room(battlefield, move, halt.hexes) + 1]):
        foe = lurking.get(cell) or battlefield.foe_at(cell)
        if foe is None:
            continue
        context.reveal(mover, "it runs into a foe")
        if foe.secret or own is None:
            context.reveal(foe, f"{mover.name} walks into it")
            return Halt(hexes, f"{foe.name} is in the way", piece=foe.name)
        opposed = move.roll_of(foe.name)
        if opposed is None:
            context.state.pending.append(move)
            resist(context, foe, "oppose", own.total)
            return None
        if own.total < opposed.total:
            return Halt(hexes, f"held by {foe.name} at {cell_name(cell)}", opposed.total, foe.name)
    return halt


def _last_empty(
    context: ActionContext[WuxiaState], mover: Warrior, move: Moving, hexes: int
) -> int:
    taken = {piece.cell: piece for piece in context.state.pieces.values() if piece is not mover}
    while hexes and (other := taken.get(move.path[hexes])):
        if not mover.secret:
            context.reveal(other, f"{mover.name} walks into it")
        hexes -= 1
    return hexes


def _arrive(
    context: ActionContext[WuxiaState], battlefield: Battlefield, move: Moving, halt: Halt
) -> None:
    mover, pieces, path = battlefield.mover, context.state.pieces, move.path
    hexes = _last_empty(context, mover, move, halt.hexes)
    mover.at = path[hexes]
    opposed = [roll for roll in move.rolls if roll.piece != mover.name]
    about = [mover, *(pieces[roll.piece] for roll in opposed)]
    about += [pieces[halt.piece]] if halt.piece else []
    for roll in opposed:
        context.say(f"{roll.piece} bars the way.", pieces[roll.piece], roll=roll.in_public)

    start, end, feet = cell_name(path[0]), cell_name(mover.cell), f"{HEX_FEET * hexes} ft"
    taken = f"{cell_name(path[halt.hexes])} is taken" if hexes < halt.hexes else ""
    why = ", and ".join(filter(None, [halt.why, taken]))
    needs = f"needs {halt.needed}" if halt.needed and not context.state.options.hide_targets else ""
    if why:
        stops = f"stops at {end} after {feet}" if hexes else f"stays at {end}"
        context.say(f"{mover.name} {stops}: {why}.", mover, style="result")
        context.trace(mover, path[hexes:], needs, "planned")
    else:
        context.say(f"{mover.name} moves from {start} to {end}: {feet}.", mover)
    context.trace(mover, path[: hexes + 1], feet, "stopped" if why else "moved")

    own = _counting(move, move.pace)
    reports = [report_of(own)] if own else []
    reports += [report_of(roll, "in the way") for roll in opposed]
    if why:
        detail = ", ".join(filter(None, [why, needs]))
        reports.append(Report(piece=mover.name, text=f"Stopped at {end}", detail=detail))
    post_reports(context, reports, *about)
