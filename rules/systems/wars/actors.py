"""Which piece or side a command is for, and checks on what it is aimed at."""

from collections.abc import Callable

from rules.geometry.cells import Cell, cell_name
from rules.refusals import Ambiguous, Forbidden, Illegal
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.budget import has_standard, require_standard
from rules.systems.wars.piece import Unit
from rules.systems.wars.state import WarsPlanContext
from rules.systems.wars.tables import Ability, kinds_with
from rules.tactics.sides import is_neutral
from rules.words import listed

Filter = Callable[[Unit], object]


def choose_piece(
    context: WarsPlanContext, name: str | None, *filters: Filter, aboard: bool = False
) -> Unit:
    """The named piece, or else the only one of the acting side that the filters leave.

    A filter that would leave none is skipped. `aboard` allows a passenger.
    """
    if name is None:
        pieces = list(filter(context.controls, context.known.pieces.values()))
        if pieces:
            _require_turn(context, {piece.side for piece in pieces})
        acting = context.known.state.side_to_act
        for suits in (lambda p: p.side == acting, *filters):
            pieces = [piece for piece in pieces if suits(piece)] or pieces
        name = only_one(pieces)
    piece = context.controlled(name)
    _require_turn(context, {piece.side})
    if piece.aboard and not aboard:
        raise Illegal(f"{piece.name} is aboard {piece.aboard}. `/wars unload` lands it.")
    return piece


def only_one(pieces: list[Unit]) -> str | None:
    """The name of the one piece, if there is any. Refuses if there are several."""
    if len(pieces) > 1:
        names = listed((piece.name for piece in pieces), "or")
        raise Ambiguous(f"Say which piece, with `piece:` {names}.")
    return pieces[0].name if pieces else None


def choose_specialist(
    context: WarsPlanContext, name: str | None, ability: Ability, *filters: Filter
) -> Unit:
    """As `choose_piece`, for a standard action that only kinds with this ability can take."""
    kinds = listed(kinds_with(ability), "or")
    needs = f"{ability.replace('-', ' ')}: that takes {kinds}."
    own = list(filter(context.controls, context.known.pieces.values()))
    if name is None and own and not any(piece.can(ability) for piece in own):
        raise Illegal(f"None of your pieces can {needs}")
    piece = choose_piece(context, name, lambda p: p.can(ability), has_standard, *filters)
    context.require(piece.can(ability), f"{piece.name} cannot {needs}")
    require_standard(context, piece)
    return piece


def choose_side(context: WarsPlanContext, named: str | None) -> str:
    """The sender's side. A GM names one, or means the one whose turn it is."""
    state = context.known.state
    owned = {state.pieces[name].side for name in context.owned()}
    own = [side for side in state.playing_sides if side in owned]
    if not own and not context.seat.gm:
        raise Forbidden("You play no side in this encounter. Take one with `/join`.")
    if named and named not in own and not context.seat.gm:
        raise Forbidden(f"You play {listed(own)}, not {named}.")
    choices = [named] if named else own or state.playing_sides
    if state.side_to_act in choices:
        return state.side_to_act
    if not choices:
        raise Illegal("There is no side yet. Start one with `/wars buy headquarters B2 side:red`.")
    if len(choices) > 1:
        raise Ambiguous(f"Say which side, with `side:` {listed(choices, 'or')}.")
    return choices[0]


def _require_turn(context: WarsPlanContext, sides: set[str]) -> None:
    now = context.known.state.side_to_act
    if all(map(is_neutral, sides)):
        context.require(False, "Neutral pieces take no turns. `/gm set` can give one a side.")
    context.require(now in sides, f"It is {now or 'nobody'}'s turn. `/queue` posts orders ahead.")


def near(context: WarsPlanContext, place: str | Cell | None) -> Filter:
    """A filter for `choose_piece`: being on or next to a piece or a square."""
    cell = context.known.pieces[place].at if isinstance(place, str) else place
    steps = context.known.board.tiles.steps
    return lambda p: p.name != place and p.at and cell and steps(p.at, cell) <= 1


def target_of(context: WarsPlanContext, actor: Unit, name: str) -> Unit:
    """A piece on the board that the actor's side knows of, even when the GM gives the command."""
    target = context.known.as_seen_by(actor).pieces.get(name)
    if name == actor.name:
        raise Illegal(f"{actor.name} cannot do that to itself. Name another piece.")
    if target is None:
        raise Illegal(f"{actor.side} does not know of {name}. `/gm reveal` shows it to them.")
    if target.aboard:
        raise Illegal(f"{name} is aboard {target.aboard}, and out of reach.")
    return target


def require_explored(context: WarsPlanContext, cell: Cell) -> None:
    if context.known.board.in_fog(cell):
        raise Illegal(f"{cell_name(cell)} is under the fog, and must be explored first.")


def require_beside(context: WarsPlanContext, piece: Unit, cell: Cell, what: str = "") -> None:
    touches = WarsBattlefield(context.known.state).touches(piece.square, cell)
    context.require(touches, f"{what or cell_name(cell)} is not next to {piece.name}, and must be.")


def require_way(context: WarsPlanContext, unit: Unit, start: Cell, end: Cell) -> None:
    """For a unit that boards, lands or comes out of a building: built walls stop it too."""
    is_open = start == end or WarsBattlefield(context.known.state).slips_by(unit, start, end)
    between = f"between {cell_name(start)} and {cell_name(end)}"
    context.require(is_open, f"Two walls meet {between}, and nobody slips between them.")
