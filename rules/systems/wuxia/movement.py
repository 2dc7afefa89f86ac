"""`/move` and `/wuxia stretch`: declaring a path, and rolling for it."""

import math
from typing import Annotated, get_args

from rules.commands.lexer import quote
from rules.commands.parameters import MINE, Choice, Flag
from rules.commands.places import WAYPOINTS, PlaceOrPiece, Spot
from rules.engine.context import ActionContext
from rules.engine.legacy import LegacyAction
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Illegal
from rules.systems.wuxia.battlefield import IMPASSABLE, Battlefield
from rules.systems.wuxia.piece import HEX_FEET, Warrior
from rules.systems.wuxia.rolling import RIVER, able_actor, roll_skill
from rules.systems.wuxia.routes import FREE_HEXES, LONGEST_PATH, Planner, hexes_for
from rules.systems.wuxia.skills import (
    CRITICAL,
    chance_to_meet,
    modifiers,
    resisting_results,
    results,
)
from rules.systems.wuxia.state import Moving, Pace, RiverOrder, WuxiaState
from rules.systems.wuxia.walking import WHOLE_ROLL, shortfall
from rules.words import counted, listed

TO = PlaceOrPiece("A hex, a piece to go next to, or legs like 10n5ne", legs=True)
LIGHTFOOT = Flag("Spend chi: 1 to ignore water and walls, 2 to keep a free move's whole roll")
PACE = Choice(
    "If it takes a roll: free is 10 less, full spends your action", get_args(Pace), "pace"
)
AS = Choice("Choose now: a full action, or a free one at 10 less", get_args(Pace), "action")


class Move(LegacyAction[WuxiaState]):
    """Move a piece.

    The free move: up to 2 hexes, by the path with the lowest difficulty. To get through a
    difficulty or a foe, an athletics roll less 10 must meet it.
    """

    path = "move"

    to: Annotated[Spot, TO]
    via: Annotated[tuple[Cell, ...], WAYPOINTS] = ()
    pace: Annotated[Pace, PACE] = "free"
    piece: Annotated[str | None, MINE] = None
    river: Annotated[RiverOrder | None, RIVER] = None
    lightfoot: Annotated[bool, LIGHTFOOT] = False

    def run(self, context: ActionContext[WuxiaState]) -> None:
        planner, path = _survey(context, self)
        hexes, goal = len(path) - 1, quote(self.to.piece or cell_name(path[-1]))
        context.require(
            hexes <= FREE_HEXES,
            f"That is {hexes} hexes, and a free move is {FREE_HEXES} at most. "
            f"`/wuxia stretch to:{goal}` rolls to go further.",
        )
        _set_off(context, self, planner.battlefield, planner.easiest(path, max(hexes, FREE_HEXES)))


class Stretch(LegacyAction[WuxiaState]):
    """Declare a path, and roll athletics to see how far along it you get.

    It takes the place of the free move. After the roll you choose a full action, which goes the
    result in feet, or a free one, which goes 10 less. The same number must meet each difficulty.
    """

    path = "wuxia stretch"

    to: Annotated[Spot, TO]
    via: Annotated[tuple[Cell, ...], WAYPOINTS] = ()
    as_: Annotated[Pace | None, AS] = None
    piece: Annotated[str | None, MINE] = None
    river: Annotated[RiverOrder | None, RIVER] = None
    lightfoot: Annotated[bool, LIGHTFOOT] = False

    def run(self, context: ActionContext[WuxiaState]) -> None:
        planner, path = _survey(context, self)
        mover = planner.battlefield.mover
        best = max(results(mover, "athletics", modifiers(mover, "athletics"), self.river))
        free = self.as_ == "free" or not mover.full_action
        whole = self.lightfoot and min(mover.lightfoot, mover.chi) >= WHOLE_ROLL
        limit = planner.stretch_limit(path, hexes_for(best - CRITICAL * (free and not whole)))
        _set_off(context, self, planner.battlefield, planner.easiest(path, limit))


def _survey(
    context: ActionContext[WuxiaState], order: Move | Stretch
) -> tuple[Planner, list[Cell]]:
    """The planner for an order, and its shortest path."""
    mover, known = able_actor(context, order.piece), context.known
    context.require(
        mover.free_move,
        f"{mover.name} has already moved: a turn has one move or one stretch. `/end` ends it.",
    )
    battlefield = Battlefield(known, mover, lightfoot=order.lightfoot)
    if order.to.piece:
        if order.to.piece == mover.name:
            raise Illegal(f"{mover.name} is the one moving. Name a hex, or another piece.")
        planner = Planner(battlefield, [*order.via, known.pieces[order.to.piece].cell], beside=True)
    else:
        stops = [*order.via, *order.to.waypoints(known.board.grid, mover.cell, HEX_FEET)]
        _check_goal(known, mover, stops[-1])
        planner = Planner(battlefield, stops)
    path = planner.shortest()
    if path is None:
        ground = "unexplored or impassable" if known.board.fog else "impassable"
        raise Illegal(
            f"{mover.name} has no way there within {LONGEST_PATH} hexes, past walls, closed doors "
            f"and {ground} ground. Choose a nearer hex."
        )
    if len(path) == 1:
        where = f"next to {order.to.piece}" if order.to.piece else f"at {cell_name(mover.cell)}"
        raise Illegal(f"{mover.name} is already {where}.")
    return planner, path


def _check_goal(known: WuxiaState, mover: Warrior, goal: Cell) -> None:
    if known.board.in_fog(goal):
        raise Illegal(f"{cell_name(goal)} is unexplored. Choose a hex that has been seen.")
    if known.board.ground(goal).kind == IMPASSABLE:
        raise Illegal(f"{cell_name(goal)} is impassable. Choose another hex.")
    for other in known.pieces.values():
        if other.at == goal and other.name != mover.name:
            raise Illegal(
                f"{other.name} is at {cell_name(goal)}, and a move ends in an empty hex. "
                f"`to:{quote(other.name)}` goes next to it."
            )


def _set_off(
    context: ActionContext[WuxiaState],
    order: Move | Stretch,
    battlefield: Battlefield,
    path: list[Cell],
) -> None:
    mover = battlefield.mover
    pace = order.as_ if isinstance(order, Stretch) else order.pace
    if pace == "full":
        context.require(
            mover.full_action, f"{mover.name}'s full action is spent. A free one is still possible."
        )
    move = Moving(
        piece=mover.name,
        path=path,
        stretch=isinstance(order, Stretch),
        pace=pace or (None if mover.full_action else "free"),
        lightfoot=_lightfoot_level(context, battlefield, path) if order.lightfoot else 0,
    )
    hardest, foes = battlefield.hardest(path), battlefield.foes_on(path)
    context.forecast.cost = HEX_FEET * (len(path) - 1)
    context.forecast.path = path
    context.forecast.provokes = [foe.name for foe in foes]
    mover.free_move = False
    context.state.pending.append(move)
    if not (move.stretch or hardest or foes):
        return
    _forecast_roll(context, battlefield, move, order.river)
    if move.stretch:
        route = ", ".join(map(cell_name, path[1:]))
        context.say(f"{mover.name} declares a stretch: {route}.", mover)
    # The last move's arrow makes way for the declared path.
    context.trace(mover, ())
    stakes = "" if context.state.options.hide_targets else _stakes(battlefield, move)
    roll_skill(context, mover, "athletics", modifiers(mover, "athletics"), order.river, stakes)


def _paces(move: Moving) -> tuple[Pace, ...]:
    return (move.pace,) if move.pace else get_args(Pace)


def _least(battlefield: Battlefield, move: Moving) -> int:
    """The result that goes the whole way, if no foe stops it."""
    hexes = len(move.path) - 1
    feet = HEX_FEET * hexes if move.stretch and hexes > FREE_HEXES else 0
    return max(feet, battlefield.hardest(move.path))


def _stakes(battlefield: Battlefield, move: Moving) -> str:
    least, foes = _least(battlefield, move), battlefield.foes_on(move.path)
    needs = [f"{least + shortfall(move, pace)} as a {pace} action" for pace in _paces(move)]
    way = f"The whole path takes {listed(needs, 'or')}. " if least else ""
    return way + (f"It must get past {listed(foe.name for foe in foes)}." if foes else "")


def _lightfoot_level(
    context: ActionContext[WuxiaState], battlefield: Battlefield, path: list[Cell]
) -> int:
    mover = battlefield.mover
    level = min(mover.lightfoot, mover.chi, WHOLE_ROLL)
    if level == WHOLE_ROLL or (level and any(map(battlefield.skims, path[1:]))):
        return level
    context.require(
        False,
        f"{mover.name} has Lightfoot {mover.lightfoot} and {mover.chi} chi. Level 1 takes 1 chi, "
        "and helps only over water and walls; level 2 takes 2. Leave `lightfoot` out.",
    )
    return WHOLE_ROLL


def _forecast_roll(
    context: ActionContext[WuxiaState],
    battlefield: Battlefield,
    move: Moving,
    river: RiverOrder | None,
) -> None:
    """The chance is of going the whole way; as a full action, while that is still to choose."""
    mover, hexes, least = battlefield.mover, len(move.path) - 1, _least(battlefield, move)
    own = results(mover, "athletics", modifiers(mover, "athletics"), river)
    opposed = [resisting_results(foe, "oppose") for foe in battlefield.foes_on(move.path)]

    def chance(pace: Pace) -> float:
        counting = {total - shortfall(move, pace): odds for total, odds in own.items()}
        return chance_to_meet(counting, least or -math.inf, opposed)

    context.forecast.chance = lambda: chance(move.pace or "full")
    context.forecast.notes.append(f"{counted(hexes, 'hex', 'hexes')}, on an athletics roll.")
    for pace in _paces(move):
        needs = [f"{least + shortfall(move, pace)} or more"] if least else []
        needs += ["to meet each foe's roll"] if opposed else []
        context.forecast.targets.append(
            f"As a {pace} action it needs {', and '.join(needs) or 'nothing'}: {chance(pace):.0%}."
        )
