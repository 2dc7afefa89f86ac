"""Pricing, placing and naming a new piece, for each command that pays for one."""

from collections.abc import Collection, Iterable
from itertools import count
from typing import NamedTuple

from rules.geometry.cells import Cell, Stand, cell_name
from rules.refusals import Illegal
from rules.scenario.roster import enter_piece
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.piece import Unit
from rules.systems.wars.state import WarsContext, WarsPlanContext, WarsState
from rules.systems.wars.tables import DEFAULT_FEAT, KINDS
from rules.tactics.battlefield import visible
from rules.tactics.sides import is_neutral
from rules.words import fold


class Purchase(NamedTuple):
    """`piece` is new, and not yet named or placed. `squares` are where it may go, best first."""

    piece: Unit
    price: int
    squares: list[Cell]


def draft(kind: str, side: str, feat: str | None = None) -> Unit:
    piece = Unit(name=f"new {kind}", side=side, kind=kind, feat=feat)
    if feat and piece.building:
        raise Illegal("Only a unit takes a feat. Leave `feat:` out.")
    if piece.may_choose_feat:
        piece.feat, piece.feat_unchosen = DEFAULT_FEAT, True
    return piece


def bad_site(battlefield: WarsBattlefield, piece: Unit, cell: Cell) -> str | None:
    """Why the terrain does not take the new piece, as a clause."""
    if piece.building and battlefield.terrain(cell).sailable:
        return "the square is aquatic, and a building needs land or a river"
    return battlefield.bad_terrain(piece, cell)


def _obstacle(
    battlefield: WarsBattlefield, piece: Unit, cell: Cell, despite_fog: Collection[Cell]
) -> str | None:
    unseen = cell in despite_fog and battlefield.board.in_fog(cell)
    if unseen and not battlefield.in_the_way(piece, Stand(cell)):
        return None
    return battlefield.no_room(piece, cell) or bad_site(battlefield, piece, cell)


def free_squares(
    battlefield: WarsBattlefield,
    piece: Unit,
    cells: Iterable[Cell],
    home: Cell,
    where: str,
    despite_fog: Collection[Cell] = (),
) -> list[Cell]:
    """Those of the cells with room for the piece, nearest to `home` first. Refuses if none has."""
    free = [cell for cell in cells if not _obstacle(battlefield, piece, cell, despite_fog)]
    if not free:
        ground = "aquatic square" if piece.can("naval") else "square that it can stand on"
        raise Illegal(f"There is no room for {piece.kind} {where}: it needs a free {ground}.")
    return sorted(free, key=lambda cell: (battlefield.space.cells_between(home, cell), cell))


def plan_purchase(
    context: WarsPlanContext,
    battlefield: WarsBattlefield,
    piece: Unit,
    squares: list[Cell],
    despite_fog: Collection[Cell] = (),
) -> Purchase:
    """Checks the funds and the first square. Those in `despite_fog` need not be explored."""
    state, side = battlefield.state, piece.side
    if is_neutral(side):
        raise Illegal("Neutral pieces have no funds. `/gm add` brings in a piece for nothing.")
    price, funds = _price(state, piece), state.funds_of(side)
    context.require(price <= funds, f"{side} has {funds} in funds, and {piece.kind} costs {price}.")
    if problem := _obstacle(battlefield, piece, squares[0], despite_fog):
        raise Illegal(f"There is no room for {piece.kind}: {problem}.")
    context.forecast.notes.append(f"It costs {price}, with {max(0, funds - price)} left.")
    return Purchase(piece, price, squares)


def _price(state: WarsState, piece: Unit) -> int:
    has_headquarters = any(p.can("command") for p in visible(state.forces(piece.side)))
    is_free = piece.can("command") and state.phase == "setup" and not has_headquarters
    return 0 if is_free else state.figures.cost[piece.kind]


def complete_purchase(context: WarsContext, purchase: Purchase, at: Cell, opening: str) -> None:
    """Pays for the piece, names it and puts it on the board. `opening` starts the public report."""
    state, piece, price = context.state, purchase.piece, purchase.price
    piece.name, piece.at = _next_name(state, piece.kind), at
    enter_piece(context, piece)
    state.set_funds(piece.side, state.funds_of(piece.side) - price)
    what = f"{piece.name} ({piece.kind}{f', {piece.feat}' if piece.feat else ''})"
    paid = f"for {price}: {state.funds_of(piece.side)} left"
    context.announce(f"{opening} {what} at {cell_name(at)} {paid}.", "action")
    if piece.feat_unchosen:
        offer = f"Until {piece.name} first acts, `/wars feat` swaps {piece.feat} for another feat."
        context.announce(offer, "note")
    context.system.added(context, piece)
    piece.actions = 0


def _next_name(state: WarsState, kind: str) -> str:
    """Such as Inf3. A number is never used twice, and is skipped only if a public piece has it."""
    tag, pieces = KINDS[kind].tag, state.pieces.values()
    taken = {fold(p.name) for p in pieces if not any(q.secret for q in state.with_transport(p))}
    numbers = count(state.serials.get(kind, 0) + 1)
    state.serials[kind] = next(n for n in numbers if fold(f"{tag}{n}") not in taken)
    return f"{tag}{state.serials[kind]}"
