"""Checking that the state in an export makes sense, since anyone can edit the file."""

import zlib
from contextlib import suppress
from functools import partial

from bot.importers.limits import check_state_size
from bot.store.snapshots import state_bytes
from rules.actions.dispatch import operation_for
from rules.commands.command import Call
from rules.dice.source import SeededDice
from rules.engine.context import AnyContext
from rules.engine.execute import execute
from rules.engine.views import view_of
from rules.geometry.board import LONGEST_SIDE, Board
from rules.refusals import Refusal, Unreadable
from rules.scenario.amounts import read_amount
from rules.scenario.loading import check_piece_count, check_terrain_size, check_wall_count, within
from rules.scenario.zones import check_zone
from rules.state.pieces import MOST_SIDES
from rules.state.position import AnyState
from rules.state.seats import ALL_SEEING, PUBLIC, Seat
from rules.state.zones import MOST_ZONES
from rules.systems import system_named
from rules.visibility.fog import explored
from rules.words import quoted

SMALLEST_ART = 0.1
MOST_CONDITIONS = 100
MOST_STEPS = 5000
MOST_TRIAL_COMMANDS = 60
# What the rules raise on a state that they could not have made themselves.
SIGNS_OF_DAMAGE = (
    *(AssertionError, ArithmeticError, LookupError, RuntimeError),
    *(StopIteration, TypeError, ValueError, zlib.error),
)


def check_sizes(state: AnyState) -> None:
    check_state_size(state_bytes(state))
    conditions = max((len(piece.conditions) for piece in state.pieces.values()), default=0)
    turns = state.order, state.done, state.active, state.hidden_turns
    for what, count, limit in (
        ("sides", len(state.sides), MOST_SIDES),
        ("conditions on one piece", conditions, MOST_CONDITIONS),
        ("turns in a round", max(map(len, turns)), MOST_STEPS),
        ("zones", sum(not zone.hidden for zone in state.zones), MOST_ZONES),
        ("traps", sum(zone.hidden for zone in state.zones), MOST_ZONES),
        ("trails", len(state.trails), MOST_STEPS),
        ("unfinished steps", len(state.pending), MOST_STEPS),
    ):
        if count > limit:
            raise Unreadable(f"The export has {count:,} {what}, and the limit is {limit:,}.")


def check_board(board: Board) -> None:
    check_wall_count(len(board.walls))
    check_terrain_size(board.patches)
    for number, patch in enumerate(board.patches, 1):
        with within(f"terrain {number}"):
            board.tiles.read_many(patch.cells)
    for number, wall in enumerate(board.walls, 1):
        if wall.start == wall.end or not _near_the_board(*wall.start, *wall.end):
            raise Unreadable(f"wall {number} has no length, or lies far off the board.")
    if (art := board.art) and not (
        _near_the_board(art.left, art.top, art.right, art.bottom)
        and min(art.right - art.left, art.bottom - art.top) >= SMALLEST_ART
    ):
        raise Unreadable("its picture has no size, or lies far off the board.")


def _near_the_board(*coordinates: float) -> bool:
    return all(abs(coordinate) <= 5 * LONGEST_SIDE for coordinate in coordinates)


def check_position(state: AnyState) -> None:
    pieces, board = state.pieces, state.board
    named = {*state.order, *state.done, *state.active, *(trail.piece for trail in state.trails)}
    named |= {step.other for step in state.pending if step.other is not None}
    questions = [step.question for step in state.pending if step.question]
    named |= {*state.hidden_turns, *(step.piece for step in state.pending)}
    named |= {question.piece for question in questions}
    if strangers := named - pieces.keys():
        stranger = quoted(min(strangers))
        raise Unreadable(f"The export is damaged: {stranger} is not among its pieces.")
    if not all(question.options for question in questions):
        raise Unreadable("The export is damaged: a question has no options.")
    check_piece_count(len(pieces))
    for zone in state.zones:
        with within(f"The export is damaged: the zone {zone.name}"):
            check_zone(board, zone)
            if zone.damage:
                read_amount(zone.damage)
    _check_cells(state)
    if board.grid_kind not in system_named(state.system).grids:
        raise Unreadable(f"The export is damaged: {state.system} has no {board.grid_kind} grid.")
    for name, piece in pieces.items():
        if (
            name != piece.name
            or piece.side not in state.sides
            or (piece.at and not board.grid.fits(piece.at))
        ):
            raise Unreadable(f"The export is damaged: {piece.name}'s name, side or place is wrong.")
    if flaw := system_named(state.system).flaw(state):
        raise Unreadable(f"The export is damaged: {flaw}")
    try:
        explored(state)
        for viewer in (ALL_SEEING, PUBLIC):
            view_of(system_named(state.system), state, viewer)
    except SIGNS_OF_DAMAGE as error:
        raise Unreadable("The export is damaged: its position cannot be shown.") from error


def _check_cells(state: AnyState) -> None:
    board = state.board
    if not all(board.grid.fits(cell) for trail in state.trails for cell in trail.cells):
        raise Unreadable("The export is damaged: a trail leaves the board.")
    if not all(map(board.tiles.contains, state.start_area)):
        raise Unreadable("The export is damaged: its start area leaves the board.")


def check_pending(state: AnyState) -> None:
    """Plays any unfinished work on a copy, with the first answers and then with the last."""
    for choice in (0, -1):
        try:
            with suppress(Refusal):
                _play_out(state, choice)
        except SIGNS_OF_DAMAGE as error:
            raise Unreadable(
                "The export is damaged: its unfinished move cannot be played."
            ) from error


def _play_out(state: AnyState, choice: int) -> None:
    system, gm = system_named(state.system), Seat("", "GM", gm=True)
    answer, end = partial(_answer_all, choice=choice), operation_for(system, Call(path="end"))
    for number in range(MOST_TRIAL_COMMANDS):
        if not (state.pending or any(getattr(state, name) for name in state.deferred_fields)):
            break
        dice = SeededDice(f"trial {number}", 0)
        state = execute(system, state, gm, answer if state.pending else end, dice).state
        state = state.working_copy()


def _answer_all(action: AnyContext, choice: int) -> None:
    for question in action.state.waiting:
        question.answer = action.system.read_answer(
            action.known, question, question.options[choice]
        )
