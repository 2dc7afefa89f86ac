"""A player taking a seat."""

from collections.abc import Iterable
from typing import Annotated

from rules.commands.command import Action
from rules.commands.parameters import AnyParseContext, Completion, Fields, Text
from rules.commands.places import Place
from rules.engine.context import AnyContext
from rules.geometry.cells import Cell
from rules.refusals import Ambiguous, Forbidden, Illegal
from rules.scenario.naming import free_name
from rules.scenario.roster import add_piece, check_room, make_piece, nearest_room
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.view.model import NEUTRAL
from rules.visibility.fog import in_party
from rules.words import fold, listed, pick

PARTY = "heroes"


def open_seats(context: AnyParseContext) -> list[str]:
    """The sides that nobody plays, among rivals; otherwise the pieces that are there to claim."""
    pieces = context.known.pieces.values()
    if context.system.rivals:
        taken = {piece.side for piece in pieces if piece.owner} | {NEUTRAL}
        return [side for side in context.known.sides if side not in taken]
    return [piece.name for piece in pieces if piece.claimable]


def _suggest_seats(context: AnyParseContext) -> Iterable[Completion]:
    return open_seats(context)


class Join(Action[AnyState]):
    """Take a seat: claim a ready-made piece or side, or bring your own character.

    `/join` alone takes the first free one. A new name makes a new piece, with any `stats` given.
    """

    path = "join"
    when = "always"

    name: Annotated[
        str | None,
        Text("A free piece or side, or a new character's name", completer=_suggest_seats),
    ] = None
    at: Annotated[Cell | None, Place("Where a new character stands")] = None
    side: Annotated[str | None, Text("A side to play, or a new character's side")] = None
    stats: Annotated[dict[str, str], Fields("A new character's sheet, like melee:6 speed:30")] = {}

    def run(self, context: AnyContext) -> None:
        free = open_seats(context.parse_context)
        if context.system.rivals:
            self._take_side(context, free)
            return
        owned = [p.name for p in context.known.pieces.values() if p.owner == context.seat.id]
        if owned and not self.name:
            raise Illegal(f"You already play {listed(owned)}. To add a piece, give its name.")
        described = self.at or self.stats or self.side
        # One that was hidden when its encounter was saved is still there for whoever knows it.
        unseen = {fold(p.name): p.name for p in context.state.pieces.values() if p.claimable}
        exact = self.name and (
            context.parse_context.exactly(self.name) or unseen.get(fold(self.name))
        )
        begun = [name for name in free if fold(name).startswith(fold(self.name or ""))]
        if exact or (begun and not described):
            name = exact or (pick(self.name, begun, "piece") if self.name else begun[0])
            self._claim(context, context.state.pieces[name])
        else:
            self._create(context)

    def _take_side(self, context: AnyContext, free: list[str]) -> None:
        if mine := [p.side for p in context.state.pieces.values() if p.owner == context.seat.id]:
            raise Illegal(f"You already play {mine[0]}, and sides keep secrets from each other.")
        if not free:
            raise Illegal(
                "No side is free. The GM can start one with `/gm add`, or `/gm assign` one."
            )
        wanted = self.name or self.side
        side = pick(wanted, free, "free side") if wanted else free[0]
        for piece in context.state.pieces.values():
            if piece.side == side:
                piece.owner, piece.claimable = context.seat.id, False
        context.revealed = True
        context.announce(f"{context.seat.name} plays {side}.", "action")

    def _claim(self, context: AnyContext, piece: Piece) -> None:
        if not piece.claimable:
            raise Forbidden(f"{piece.name} is already played. The GM can `/gm assign` it.")
        if self.at or self.stats or self.side:
            raise Ambiguous(f"{piece.name} is ready-made. Join with its name alone, or a new name.")
        piece.owner, piece.claimable = context.seat.id, False
        context.say(f"{context.seat.name} plays {piece.name}.", piece)

    def _create(self, context: AnyContext) -> None:
        known = context.known
        party = [piece for piece in known.pieces.values() if in_party(piece)]
        side = self.side or (party[0].side if party else PARTY)
        if "hidden" in self.stats or "initiative" in self.stats:
            raise Forbidden("Only the GM hides a piece or fixes its initiative.")
        piece = make_piece(
            context.system, self.name or context.seat.name, {**self.stats, "side": side}
        )
        piece.owner, piece.at = context.seat.id, self.at
        board = known.board
        if not self.at and board.grid_kind != "none":
            edge = board.grid.at(board.tiles.centre(Cell(0, board.rows // 2)))
            near = next((friend.at for friend in party if friend.at), edge)
            # Under fog, those who join before the fight may know of no ground at all.
            blind = board.fog and known.phase == "setup"
            piece.at = nearest_room(context.system, context.state if blind else known, piece, near)
        if known.phase == "playing":
            check_room(context, piece)
        free_name(context, piece.name)
        mark = len(context.events)
        add_piece(context, piece)
        # Whether the place was free may be news, so a chosen one cannot be tried and undone.
        context.revealed = self.at is not None
        where = f" at {board.grid.name(piece.at)}" if piece.at else ""
        context.say(f"{context.seat.name} joins as {piece.name}{where}.", piece)
        context.events.insert(mark, context.events.pop())
