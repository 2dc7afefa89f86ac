"""Checking that an export's walks, conditions and numbers are ones that play could have made."""

from collections.abc import Iterator

from pydantic import BaseModel

from rules.geometry.board import Board
from rules.geometry.cells import Cell
from rules.refusals import Unreadable
from rules.scenario.conditions import check_added_dice, check_bonuses
from rules.state.pieces import Condition
from rules.state.position import AnyState
from rules.tactics.state import HIGHEST_ALTITUDE
from rules.tactics.steps import Walk

LARGEST_NUMBER = 10**9
# Far beyond any board, even in the fine steps of a gridless one.
FURTHEST_CELL = 10_000


def check_parts(state: AnyState) -> None:
    """The board is checked by itself."""
    fields = {name: value for name, value in state if name != "board"}
    for field, value in _parts(fields, ""):
        if isinstance(value, int | float):
            _check_number(field, value)
        elif isinstance(value, Cell) and max(map(abs, value)) > FURTHEST_CELL:
            raise Unreadable(f"a cell in `{field}` is far off the board.")
        elif isinstance(value, Condition):
            _check_condition(value)
        elif isinstance(value, Walk):
            _check_walk(value, state.board)


def _parts(value: object, field: str) -> Iterator[tuple[str, object]]:
    """The value and everything inside it, each with the name of the field that holds it."""
    yield field, value
    if isinstance(value, BaseModel):
        for name, inner in value:
            yield from _parts(inner, name)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _parts(inner, field or key)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _parts(inner, field)


def _check_number(field: str, number: float) -> None:
    is_height = field.endswith("altitude")
    least, most = (0, HIGHEST_ALTITUDE) if is_height else (-LARGEST_NUMBER, LARGEST_NUMBER)
    if not least <= number <= most:
        raise Unreadable(f"`{field}` must be from {least:,} to {most:,}.")


def _check_condition(held: Condition) -> None:
    check_bonuses(held)
    for dice in held.dice.values():
        check_added_dice(dice[1:])


def _check_walk(walk: Walk, board: Board) -> None:
    if not 0 <= walk.seen_from < len(walk.walked):
        raise Unreadable(f"{walk.piece}'s move has no start.")
    if not all(board.grid.fits(step.to) for step in (*walk.walked, *walk.steps)):
        raise Unreadable(f"{walk.piece}'s move leaves the board.")
