"""Turning a map's tokens into pieces."""

import math
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from bot.importers.maps.parsed_map import SIZE_SPANS, MapToken
from bot.importers.placing import Row, add_rows
from rules.engine.context import AnyContext
from rules.geometry.board import Board
from rules.geometry.cells import Cell, Point
from rules.state.pieces import MOST_SIDES
from rules.state.stats import allowed_values
from rules.words import fold, listed


def name_tokens(tokens: Sequence[MapToken]) -> dict[str, MapToken]:
    """Numbers repeated names. Hidden tokens come last, so no gap in the numbers gives one away."""
    named, taken = {}, set[str]()
    for token in sorted(tokens, key=lambda token: token.hidden):
        names = (f"{token.name}{number if number > 1 else ''}" for number in count(1))
        name = next(name for name in names if fold(name) not in taken)
        taken.add(fold(name))
        named[name] = token
    return named


def token_place(board: Board, token: MapToken) -> Cell:
    """The place at which a piece of the token's size covers the most of it."""
    if board.grid_kind == "gridless":
        return board.grid.at(token.centre)
    span, tiles = SIZE_SPANS.get(token.size or "", 1), board.tiles
    near = tiles.within(nearest_cell(board, token.centre), span)
    return min(near, key=lambda cell: math.dist(tiles.centre(cell, span), token.centre))


def nearest_cell(board: Board, point: Point) -> Cell:
    x, y = board.tiles.at(point)
    tile = Cell(min(max(x, 0), board.columns - 1), min(max(y, 0), board.rows - 1))
    return board.grid.at(board.tiles.centre(tile))


def add_tokens(context: AnyContext, named: dict[str, MapToken]) -> None:
    add_rows(context, list(_rows(context, named)), seated=False)
    context.whisper("Tokens have no stats, so each has the default sheet. `/gm set` changes it.")


def _rows(context: AnyContext, named: dict[str, MapToken]) -> Iterator[Row]:
    piece_type, sides = context.system.piece_type, [fold(side) for side in context.state.sides]
    sizes = allowed_values(piece_type, "size") if "size" in piece_type.model_fields else []
    if any(token.size not in (None, "medium", *sizes) for token in named.values()):
        context.whisper("Token sizes are left out: these rules do not have those sizes.")
    regrouped = []
    for name, token in named.items():
        side = token.side or context.system.seats.gm_side
        if side not in sides and len(sides) < MOST_SIDES:
            sides.append(side)
        if side not in sides:
            side = sides[-1]
            regrouped.append(name)
        fields: dict[str, Any] = {"name": name, "side": side, "hidden": token.hidden}
        fields |= {"size": token.size} if token.size in sizes else {}
        fields |= {"owner": "player"} if token.claimable else {}
        yield Row(f"Token {name}", fields, wanted=token_place(context.state.board, token))
    if regrouped:
        context.whisper(
            f"An encounter has {MOST_SIDES} sides at most, so the side {sides[-1]} also has "
            f"{listed(regrouped)}."
        )
