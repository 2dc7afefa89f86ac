"""`/move` and `/wuxia stretch`: declaring a path, and rolling for it."""

import math
from typing import Annotated, get_args

from rules.commands.lexer import quote
from rules.commands.parameters import MINE, Choice, Flag
from rules.commands.places import PlaceOrPiece, Spot
from rules.engine.planning import PlanContext
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Illegal
from rules.systems.wuxia.difficulty import Difficulties
from rules.systems.wuxia.outcomes import difficulties_for
from rules.systems.wuxia.piece import HEX_FEET
from rules.systems.wuxia.rolls import RIVER, able_actor, roll_skill
from rules.systems.wuxia.routes import FREE_HEXES, LONGEST_PATH, WuxiaPlanner
from rules.systems.wuxia.skills import (
    chance_to_meet,
    modifiers,
    resisting_results,
    results,
)
from rules.systems.wuxia.state import (
    CRITICAL,
    WHOLE_ROLL,
    Moving,
    Pace,
    RiverOrder,
    WuxiaContext,
    WuxiaState,
)
from rules.tactics.movement import MoveAction
from rules.tactics.routes import AnyPlanner, Goal
from rules.tactics.steps import Route
from rules.words import counted, listed

TO = PlaceOrPiece("A hex, a piece to go next to, or legs like 10n5ne", legs=True)
LIGHTFOOT = Flag("Spend chi: 1 to ignore water and walls, 2 to keep a free move's whole roll")
PACE = Choice(
    "If it takes a roll: free is 10 less, full spends your action", get_args(Pace), "pace"
)
AS = Choice("Choose now: a full action, or a free one at 10 less", get_args(Pace), "action")


class RolledMove(MoveAction[WuxiaState, Moving]):
    """What a free move and a stretch share."""

    to: Annotated[Spot, TO]

    def declare(
        self,
        context: PlanContext[WuxiaState],
        planner: WuxiaPlanner,
        pace: Pace | None,
        river: RiverOrder | None,
    ) -> Moving:
        """Finds the path, and forecasts the roll that it takes."""
        mover, difficulties = planner.mover, planner.difficulties
        context.require(
            mover.free_move,
            f"{mover.name} has already moved: a turn has one move or one stretch. `/end` ends it.",
        )
        path = self.find_route(context, planner).cells
        if len(path) == 1:
            raise Illegal(f"{mover.name} is already there.")
        context.require(
            mover.full_action or pace != "full",
            f"{mover.name}'s full action is spent. A free one is still possible.",
        )
        move = Moving(
            piece=mover.name,
            path=path,
            stretch=planner.best_result is not None,
            pace=pace or (None if mover.full_action else "free"),
            lightfoot=_lightfoot_level(context, difficulties, path)
            if difficulties.lightfoot
            else 0,
        )
        if _takes_roll(difficulties, move):
            _forecast_roll(context, difficulties, move, river)
        return move

    def no_route(self, context: PlanContext[WuxiaState], planner: AnyPlanner, goal: Goal) -> str:
        ground = "unexplored or impassable" if planner.board.fog else "impassable"
        return (
            f"{planner.mover.name} has no way there within {LONGEST_PATH} hexes, past walls, "
            f"closed doors and {ground} ground. Choose a nearer hex."
        )


class Move(RolledMove):
    """Move a piece.

    The free move: up to 2 hexes, by the path with the lowest difficulty. To get through a
    difficulty or a foe, an athletics roll less 10 must meet it.
    """

    pace: Annotated[Pace, PACE] = "free"
    piece: Annotated[str | None, MINE] = None
    river: Annotated[RiverOrder | None, RIVER] = None
    lightfoot: Annotated[bool, LIGHTFOOT] = False

    def plan(self, context: PlanContext[WuxiaState]) -> Moving:
        mover = able_actor(context, self.piece)
        planner = WuxiaPlanner(context.known, mover, self.to.piece, lightfoot=self.lightfoot)
        return self.declare(context, planner, self.pace, self.river)

    def apply(self, context: WuxiaContext, plan: Moving) -> None:
        _set_off(context, plan, self.river)

    def too_far(
        self, context: PlanContext[WuxiaState], planner: AnyPlanner, goal: Goal, route: Route
    ) -> str:
        to = quote(goal.beside or cell_name(route.cells[-1]))
        return (
            f"That is {len(route.steps)} hexes, and a free move is {FREE_HEXES} at most. "
            f"`/wuxia stretch to:{to}` rolls to go further."
        )


class Stretch(RolledMove):
    """Declare a path, and roll athletics to see how far along it you get.

    It takes the place of the free move. After the roll you choose a full action, which goes the
    result in feet, or a free one, which goes 10 less. The same number must meet each difficulty.
    """

    path = "wuxia stretch"

    as_: Annotated[Pace | None, AS] = None
    piece: Annotated[str | None, MINE] = None
    river: Annotated[RiverOrder | None, RIVER] = None
    lightfoot: Annotated[bool, LIGHTFOOT] = False

    def plan(self, context: PlanContext[WuxiaState]) -> Moving:
        mover = able_actor(context, self.piece)
        planner = WuxiaPlanner(context.known, mover, self.to.piece, lightfoot=self.lightfoot)
        best = max(results(mover, "athletics", modifiers(mover, "athletics"), self.river))
        free = self.as_ == "free" or not mover.full_action
        whole = self.lightfoot and min(mover.lightfoot, mover.chi) >= WHOLE_ROLL
        planner.best_result = best - CRITICAL * (free and not whole)
        return self.declare(context, planner, self.as_, self.river)

    def apply(self, context: WuxiaContext, plan: Moving) -> None:
        _set_off(context, plan, self.river)


def _set_off(context: WuxiaContext, move: Moving, river: RiverOrder | None) -> None:
    mover, difficulties = context.actor, difficulties_for(context, move)
    mover.free_move = False
    context.state.pending.append(move)
    if not _takes_roll(difficulties, move):
        return
    if move.stretch:
        route = ", ".join(map(cell_name, move.path[1:]))
        context.say(f"{mover.name} declares a stretch: {route}.", mover)
    # Clears the last move's arrow, so that the map shows only the declared path.
    context.trace(mover, ())
    stakes = "" if context.state.options.hide_targets else _stakes(difficulties, move)
    roll_skill(context, mover, "athletics", modifiers(mover, "athletics"), river, stakes)


def _takes_roll(difficulties: Difficulties, move: Moving) -> bool:
    return bool(move.stretch or difficulties.hardest(move.path) or difficulties.foes_on(move.path))


def _paces(move: Moving) -> tuple[Pace, ...]:
    return (move.pace,) if move.pace else get_args(Pace)


def _least(difficulties: Difficulties, move: Moving) -> int:
    """The result that goes the whole way, if no foe stops it."""
    hexes = len(move.path) - 1
    feet = HEX_FEET * hexes if move.stretch and hexes > FREE_HEXES else 0
    return max(feet, difficulties.hardest(move.path))


def _stakes(difficulties: Difficulties, move: Moving) -> str:
    least, foes = _least(difficulties, move), difficulties.foes_on(move.path)
    needs = [f"{least + move.shortfall(pace)} as a {pace} action" for pace in _paces(move)]
    way = f"The whole path takes {listed(needs, 'or')}. " if least else ""
    return way + (f"It must get past {listed(foe.name for foe in foes)}." if foes else "")


def _lightfoot_level(
    context: PlanContext[WuxiaState], difficulties: Difficulties, path: list[Cell]
) -> int:
    mover = difficulties.mover
    level = min(mover.lightfoot, mover.chi, WHOLE_ROLL)
    if level == WHOLE_ROLL or (level and any(map(difficulties.skims, path[1:]))):
        return level
    context.require(
        False,
        f"{mover.name} has Lightfoot {mover.lightfoot} and {mover.chi} chi. Level 1 takes 1 chi, "
        "and helps only over water and walls; level 2 takes 2. Leave `lightfoot` out.",
    )
    return WHOLE_ROLL


def _forecast_roll(
    context: PlanContext[WuxiaState],
    difficulties: Difficulties,
    move: Moving,
    river: RiverOrder | None,
) -> None:
    """The chance is of going the whole way. If no pace is chosen yet, it is a full action's."""
    mover, hexes, least = difficulties.mover, len(move.path) - 1, _least(difficulties, move)
    own = results(mover, "athletics", modifiers(mover, "athletics"), river)
    opposed = [resisting_results(foe, "oppose") for foe in difficulties.foes_on(move.path)]

    def chance(pace: Pace) -> float:
        counting = {total - move.shortfall(pace): odds for total, odds in own.items()}
        return chance_to_meet(counting, least or -math.inf, opposed)

    context.forecast.chance = lambda: chance(move.pace or "full")
    context.forecast.notes.append(f"{counted(hexes, 'hex', 'hexes')}, on an athletics roll.")
    for pace in _paces(move):
        needs = [f"{least + move.shortfall(pace)} or more"] if least else []
        needs += ["to meet each foe's roll"] if opposed else []
        context.forecast.targets.append(
            f"As a {pace} action it needs {', and '.join(needs) or 'nothing'}: {chance(pace):.0%}."
        )
