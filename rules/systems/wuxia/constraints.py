"""`/wuxia constrain`: making hexes hard for foes to enter until the round ends."""

import re
from collections.abc import Sequence
from typing import Annotated

from rules.commands.parameters import MINE, Text
from rules.commands.places import Places
from rules.engine.action import Action
from rules.engine.planning import PlanContext
from rules.geometry.board import Board
from rules.geometry.cells import CELL_NAME, Cell, cell_name
from rules.geometry.grids import Tiling
from rules.refusals import Illegal, Unreadable
from rules.systems.wuxia.rolls import RIVER, able_actor, post_reports, report_of, roll_skill
from rules.systems.wuxia.skills import SkillModifiers, chance_to_meet, modifiers, results
from rules.systems.wuxia.state import Constraining, Constraint, RiverOrder, WuxiaContext, WuxiaState
from rules.words import counted, listed

PENALTY_PER_HEX = 5
MOST_HEXES = 40
HOW = Text("How you do it, in your own words", rest=True, longest=120)


class Constrain(Action[WuxiaState, SkillModifiers]):
    """Roll tactics to make some hexes hard for foes to enter, until the round ends.

    A free action, once a turn. The roll takes -5 for each hex after the first, and -5 for each hex
    of gap between you and each separate group. What is left is the hexes' difficulty.
    """

    path = "wuxia constrain"

    cells: Annotated[tuple[Cell, ...], Places("The hexes, like G3,G4,G6,G7", most=MOST_HEXES)]
    how: Annotated[str, HOW] = ""
    piece: Annotated[str | None, MINE] = None
    river: Annotated[RiverOrder | None, RIVER] = None

    def plan(self, context: PlanContext[WuxiaState]) -> SkillModifiers:
        piece, board = able_actor(context, self.piece), context.known.board
        cells = tuple(dict.fromkeys(self.cells))
        context.require(
            piece.free_constraint, f"{piece.name} has already constrained: it is once a turn."
        )
        strays = re.findall(r"[^\s,]+", self.how)
        if strays and all(map(CELL_NAME.fullmatch, strays)):
            joined = ",".join([*map(cell_name, cells), *strays])
            raise Unreadable(f"Join the hexes with commas and no spaces: `cells:{joined}`.")
        unexplored = [cell_name(cell) for cell in cells if board.in_fog(cell)]
        context.require(
            not unexplored, f"The fog hides {listed(unexplored)}. Choose hexes in sight."
        )
        unseen = [cell_name(cell) for cell in cells if not in_sight(board, piece.cell, cell)]
        context.require(
            not unseen, f"A wall hides {listed(unseen)} from {piece.name}. Choose hexes in sight."
        )
        gap = gap_to(board.tiles, piece.cell, cells)
        spread = f"for {counted(len(cells), 'hex', 'hexes')}" + f" and a gap of {gap}" * bool(gap)
        added = modifiers(piece, "tactics", (-PENALTY_PER_HEX * (len(cells) - 1 + gap), spread))
        totals = results(piece, "tactics", added, self.river)
        usual = sum(max(0, total) * chance for total, chance in totals.items())
        context.forecast.chance = lambda: chance_to_meet(totals, 1)
        context.forecast.notes.append(f"Tactics {added.words or 'with no penalty'}.")
        context.forecast.targets.append(
            f"The difficulty averages {usual:.0f}. The chance below is of a difficulty above 0."
        )
        return added

    def apply(self, context: WuxiaContext, plan: SkillModifiers) -> None:
        piece, cells = context.actor, tuple(dict.fromkeys(self.cells))
        piece.free_constraint = False
        context.state.pending.append(Constraining(piece=piece.name, cells=cells, how=self.how))
        roll_skill(context, piece, "tactics", plan, self.river, sets_target=True)


class Describe(Action[WuxiaState]):
    """Say how you hold a constraint that you made without `how`."""

    path = "wuxia describe"
    when = "always"

    how: Annotated[str, HOW]
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: PlanContext[WuxiaState]) -> None:
        known = context.known
        makers = (held.piece for held in reversed(known.state.constraints) if not held.how)
        unexplained = [name for name in makers if context.controls(known.pieces[name])]
        name = self.piece or next(iter(unexplained), None)
        if name is None or context.controlled(name).name not in unexplained:
            raise Illegal("There is no constraint of yours left to describe in this round.")

    def apply(self, context: WuxiaContext, plan: None) -> None:
        name, constraints = context.actor.name, context.state.constraints
        held = next(each for each in reversed(constraints) if (each.piece, each.how) == (name, ""))
        constraints[constraints.index(held)] = held.model_copy(update={"how": self.how})
        context.say(f"{name} holds {listed(map(cell_name, held.cells))} ({self.how}).")


def in_sight(board: Board, a: Cell, b: Cell) -> bool:
    return not board.opaque.blocks(board.grid.centre(a), board.grid.centre(b))


def gap_to(tiles: Tiling, origin: Cell, cells: Sequence[Cell]) -> int:
    """The hexes between the origin and each separate group of the cells, summed."""
    ungrouped, gap = set(cells), 0
    while ungrouped:
        group = [ungrouped.pop()]
        for cell in group:
            joined = ungrouped.intersection(tiles.around(cell))
            ungrouped -= joined
            group.extend(joined)
        gap += max(0, min(tiles.steps(origin, cell) for cell in group) - 1)
    return gap


def impose(context: WuxiaContext, action: Constraining) -> None:
    piece, roll = context.state.pieces[action.piece], action.rolls[0]
    where = listed(map(cell_name, action.cells)) + (f" ({action.how})" if action.how else "")
    if roll.total <= 0:
        context.say(f"{piece.name} tries to constrain {where}, to no effect.", roll=roll.in_public)
        post_reports(context, [report_of(roll, "no effect")], piece)
        return
    context.state.constraints.append(
        Constraint(piece=piece.name, cells=action.cells, difficulty=roll.total, how=action.how)
    )
    outcome = "" if roll.private else f": difficulty {roll.total}"
    context.say(
        f"{piece.name} constrains {where}{outcome} until the round ends.", roll=roll.in_public
    )
    if piece.secret:
        context.say(f"It holds nobody back until {piece.name} is revealed.", style="note")
    if not action.how:
        context.say(f"How does {piece.name} do it? Say with `/wuxia describe`.", style="note")
    post_reports(context, [report_of(roll)], piece)
