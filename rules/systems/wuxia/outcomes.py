"""What a roll would achieve, so that nobody is asked to choose between equal results."""

from itertools import pairwise
from typing import get_args

from rules.geometry.cells import cell_name
from rules.systems.wuxia.battlefield import WuxiaBattlefield
from rules.systems.wuxia.difficulty import Difficulties
from rules.systems.wuxia.piece import Warrior
from rules.systems.wuxia.routes import hexes_for
from rules.systems.wuxia.state import CRITICAL, Attacking, Halt, Moving, Pace, Roll, WuxiaContext


def harm(attacker: Warrior, attack: int, defense: int) -> int:
    return 0 if attack < defense else 1 + (attack - defense) // CRITICAL + attacker.weapon_damage


def difficulties_for(context: WuxiaContext, move: Moving) -> Difficulties:
    mover = context.state.pieces[move.piece]
    return Difficulties(WuxiaBattlefield(context.state), mover, lightfoot=bool(move.lightfoot))


def over_ground(difficulties: Difficulties, move: Moving, pace: Pace | None) -> Halt:
    """How far the roll carries the mover, if no piece stops it."""
    battlefield, roll = difficulties.battlefield, move.roll_at(pace)
    result = max(0, roll.total) if roll else 0
    for hexes, (here, onward) in enumerate(pairwise(move.path)):
        (needed, cause, maker), name = difficulties.hindrance(onward), cell_name(onward)
        if move.stretch and hexes == hexes_for(result):
            return Halt(hexes, "the roll goes no further")
        if not battlefield.can_step(here, onward):
            return Halt(hexes, f"the way to {name} is shut")
        if result < needed:
            if battlefield.state.options.hide_targets:
                # Naming the cause would tell which of two hidden numbers is the higher.
                cause, maker = "the difficulty", None
            return Halt(hexes, f"held by {cause} at {name}", needed, maker)
    return Halt(len(move.path) - 1)


def hexes_reached(difficulties: Difficulties, move: Moving, pace: Pace | None) -> int:
    """The same, counted to the last hex where the mover could stop."""
    hexes = over_ground(difficulties, move, pace).hexes
    return difficulties.battlefield.last_empty(difficulties.mover, move.path, hexes)


def merit(context: WuxiaContext, roll: Roll) -> int:
    """Ranks the results of a roll for the action under way. Equal ranks have the same effect.

    Where the other number is hidden or not yet rolled, every point counts. So whether a question
    is asked, and how it is answered, never depends on a hidden number.
    """
    state, action = context.state, context.state.action
    if action is None or roll.private:
        return roll.total
    if roll.piece == action.piece:
        return _own_move(context, action, roll) if isinstance(action, Moving) else roll.total
    if isinstance(action, Attacking):
        lost = harm(state.pieces[action.piece], action.rolls[0].total, roll.total)
        return -min(lost, state.pieces[roll.piece].health)
    pushing = action.roll_at(action.pace) if isinstance(action, Moving) else None
    return int(roll.total > pushing.total) if pushing else roll.total


def _own_move(context: WuxiaContext, move: Moving, roll: Roll) -> int:
    difficulties = difficulties_for(context, move)
    if context.state.options.hide_targets or difficulties.foes_on(move.path):
        return roll.total
    rolled = move.model_copy(update={"rolls": [roll]})
    paces = [move.pace] if move.pace else get_args(Pace)
    return sum(hexes_reached(difficulties, rolled, pace) for pace in paces)
