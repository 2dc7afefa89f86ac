"""Which piece or side an order is for, and what the order takes out of its turn."""

from collections.abc import Callable

from rules.engine.context import ActionContext
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Ambiguous, Forbidden, Illegal
from rules.systems.wars.battlefield import Battlefield
from rules.systems.wars.piece import ACTIONS, Unit
from rules.systems.wars.state import WarsState, is_neutral
from rules.systems.wars.tables import KINDS, Ability
from rules.words import listed

WarsContext = ActionContext[WarsState]
Test = Callable[[Unit], object]


def ordered(context: WarsContext, name: str | None, *suits: Test, aboard: bool = False) -> Unit:
    """The named piece or, of those whose turn it is, the one left by each test in turn."""
    if name is None:
        parsing = context.parse_context
        pieces = [p for p in parsing.known.pieces.values() if parsing.controls(p)]
        if pieces and not context.waived:
            _require_turn(context, {piece.side for piece in pieces})
        for test in (lambda p: p.side == context.state.side_to_act, *suits):
            pieces = [piece for piece in pieces if test(piece)] or pieces
        if len(pieces) > 1:
            names = listed((piece.name for piece in pieces), "or")
            raise Ambiguous(f"Say which piece, with `piece:` {names}.")
        name = pieces[0].name if pieces else None
    piece = context.controlled(name)
    _require_turn(context, {piece.side})
    if piece.aboard and not aboard:
        raise Illegal(f"{piece.name} is aboard {piece.aboard}. `/wars unload` lands it.")
    return piece


def specialist(context: WarsContext, name: str | None, ability: Ability, *suits: Test) -> Unit:
    """As `ordered`, for a standard action that only some kinds have. It spends the action."""
    kinds = listed((kind for kind, row in KINDS.items() if ability in row.abilities), "or")
    needs = f"{ability.replace('-', ' ')}: that takes {kinds}."
    parsing = context.parse_context
    mine = [piece for piece in parsing.known.pieces.values() if parsing.controls(piece)]
    if name is None and mine and not any(piece.can(ability) for piece in mine):
        raise Illegal(f"None of your pieces can {needs}")
    piece = ordered(context, name, lambda p: p.can(ability), fresh, *suits)
    context.require(piece.can(ability), f"{piece.name} cannot {needs}")
    spend_standard(context, piece)
    return piece


def commanded_side(context: WarsContext, named: str | None) -> str:
    """The sender's side. A GM names one, or means the one whose turn it is."""
    known = context.known
    owned = {piece.side for piece in known.pieces.values() if piece.owner == context.seat.id}
    mine = [side for side in known.rivals if side in owned]
    if not mine and not context.seat.gm:
        raise Forbidden("You play no side in this encounter. Take one with `/join`.")
    if named and named not in mine and not context.seat.gm:
        raise Forbidden(f"You play {listed(mine)}, not {named}.")
    choices = [named] if named else mine or known.rivals
    if known.side_to_act in choices:
        return known.side_to_act
    if not choices:
        raise Illegal("There is no side yet. Start one with `/wars buy headquarters B2 side:red`.")
    if len(choices) > 1:
        raise Ambiguous(f"Say which side, with `side:` {listed(choices, 'or')}.")
    return choices[0]


def _require_turn(context: WarsContext, sides: set[str]) -> None:
    now = context.state.side_to_act
    if all(map(is_neutral, sides)):
        context.require(False, "Neutral pieces take no turns. `/gm set` can give one a side.")
    context.require(now in sides, f"It is {now or 'nobody'}'s turn. `/queue` posts orders ahead.")


def fresh(piece: Unit) -> bool:
    """Whether it still has its standard action."""
    return piece.actions > 0 and not piece.acted


def spend_move(context: WarsContext, piece: Unit) -> None:
    context.require(piece.actions, f"{piece.name} has no action left until its side's next turn.")
    piece.actions = max(0, piece.actions - 1)


def spend_standard(context: WarsContext, piece: Unit) -> None:
    if piece.actions and not piece.building:
        context.require(not piece.acted, f"{piece.name} has had its standard action. It can move.")
    spend_move(context, piece)
    piece.acted = True
    if piece.building:
        piece.actions = 0


def spend_turn(context: WarsContext, piece: Unit, doing: str) -> None:
    if piece.actions:
        used = f"{doing} takes a whole turn, and {piece.name} has already moved or acted."
        context.require(piece.actions == ACTIONS, used)
    spend_move(context, piece)
    piece.actions, piece.acted = 0, True


def target_of(context: WarsContext, actor: Unit, name: str) -> Unit:
    """A piece on the board that the actor's side knows of, even when the GM gives the order."""
    target = context.state.pieces[name]
    if target is actor:
        raise Illegal(f"{actor.name} cannot do that to itself. Name another piece.")
    if target.secret and target.side != actor.side:
        raise Illegal(f"{actor.side} does not know of {name}. `/gm reveal` shows it to them.")
    if target.aboard:
        raise Illegal(f"{name} is aboard {target.aboard}, and out of reach.")
    return target


def with_transport(context: WarsContext, piece: Unit) -> list[Unit]:
    """Whom a report on this piece is about: a secret transport's passengers are secret too."""
    return [piece, context.state.pieces[piece.aboard]] if piece.aboard else [piece]


def charted(context: WarsContext, side: str) -> Battlefield:
    """The field to plan and refuse on: the side's pieces, and the ground that the sender knows."""
    return Battlefield(context.state, side, context.known.board)


def require_explored(context: WarsContext, cell: Cell) -> None:
    if context.known.board.in_fog(cell):
        raise Illegal(f"{cell_name(cell)} is under the fog, and must be explored first.")


def require_beside(context: WarsContext, piece: Unit, cell: Cell, what: str = "") -> None:
    near = charted(context, piece.side).touches(piece.square, cell)
    context.require(near, f"{what or cell_name(cell)} is not next to {piece.name}, and must be.")


def near(context: WarsContext, place: str | Cell | None) -> Test:
    """A test for `ordered`: being on or next to a piece or a square."""
    cell = context.state.pieces[place].at if isinstance(place, str) else place
    steps = context.state.board.tiles.steps
    return lambda p: p.name != place and p.at and cell and steps(p.at, cell) <= 1
