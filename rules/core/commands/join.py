"""A player taking a seat."""

from collections.abc import Iterable
from typing import Annotated

from rules.core.command import Action
from rules.core.fog import in_party
from rules.core.kinds import AnyScope, Fields, Suggestion, Text
from rules.core.naming import free_name
from rules.core.pieces import Piece
from rules.core.places import Place
from rules.core.play import AnyPlay
from rules.core.roster import add_piece, check_room, make_piece, nearest_room
from rules.core.state import AnyState
from rules.core.view import NEUTRAL
from rules.geometry.cells import Cell
from rules.refusals import Ambiguous, Forbidden, Illegal
from rules.words import fold, listed, pick

PARTY = "heroes"


def open_seats(scope: AnyScope) -> list[str]:
    """The sides that nobody plays, among rivals; otherwise the pieces that are there to claim."""
    pieces = scope.known.pieces.values()
    if scope.system.rivals:
        taken = {piece.side for piece in pieces if piece.owner} | {NEUTRAL}
        return [side for side in scope.known.sides if side not in taken]
    return [piece.name for piece in pieces if piece.claimable]


def _suggest_seats(scope: AnyScope) -> Iterable[Suggestion]:
    return open_seats(scope)


class Join(Action[AnyState]):
    """Take a seat: claim a ready-made piece or side, or bring your own character.

    `/join` alone takes the first free one. A new name makes a new piece, with any `stats` given.
    """

    path = "join"
    when = "always"

    name: Annotated[
        str | None, Text("A free piece or side, or a new character's name", offers=_suggest_seats)
    ] = None
    at: Annotated[Cell | None, Place("Where a new character stands")] = None
    side: Annotated[str | None, Text("A side to play, or a new character's side")] = None
    stats: Annotated[dict[str, str], Fields("A new character's sheet, like melee:6 speed:30")] = {}

    def run(self, play: AnyPlay) -> None:
        free = open_seats(play.scope)
        if play.system.rivals:
            self._take_side(play, free)
            return
        owned = [p.name for p in play.known.pieces.values() if p.owner == play.seat.id]
        if owned and not self.name:
            raise Illegal(f"You already play {listed(owned)}. To add a piece, give its name.")
        described = self.at or self.stats or self.side
        # One that was hidden when its encounter was saved is still there for whoever knows it.
        unseen = {fold(p.name): p.name for p in play.state.pieces.values() if p.claimable}
        exact = self.name and (play.scope.exactly(self.name) or unseen.get(fold(self.name)))
        begun = [name for name in free if fold(name).startswith(fold(self.name or ""))]
        if exact or (begun and not described):
            name = exact or (pick(self.name, begun, "piece") if self.name else begun[0])
            self._claim(play, play.state.pieces[name])
        else:
            self._create(play)

    def _take_side(self, play: AnyPlay, free: list[str]) -> None:
        if mine := [p.side for p in play.state.pieces.values() if p.owner == play.seat.id]:
            raise Illegal(f"You already play {mine[0]}, and sides keep secrets from each other.")
        if not free:
            raise Illegal(
                "No side is free. The GM can start one with `/gm add`, or `/gm assign` one."
            )
        wanted = self.name or self.side
        side = pick(wanted, free, "free side") if wanted else free[0]
        for piece in play.state.pieces.values():
            if piece.side == side:
                piece.owner, piece.claimable = play.seat.id, False
        play.revealed = True
        play.announce(f"{play.seat.name} plays {side}.", "action")

    def _claim(self, play: AnyPlay, piece: Piece) -> None:
        if not piece.claimable:
            raise Forbidden(f"{piece.name} is already played. The GM can `/gm assign` it.")
        if self.at or self.stats or self.side:
            raise Ambiguous(f"{piece.name} is ready-made. Join with its name alone, or a new name.")
        piece.owner, piece.claimable = play.seat.id, False
        play.say(f"{play.seat.name} plays {piece.name}.", piece)

    def _create(self, play: AnyPlay) -> None:
        known = play.known
        party = [piece for piece in known.pieces.values() if in_party(piece)]
        side = self.side or (party[0].side if party else PARTY)
        if "hidden" in self.stats or "initiative" in self.stats:
            raise Forbidden("Only the GM hides a piece or fixes its initiative.")
        piece = make_piece(play.system, self.name or play.seat.name, {**self.stats, "side": side})
        piece.owner, piece.at = play.seat.id, self.at
        board = known.board
        if not self.at and board.grid_kind != "none":
            edge = board.grid.at(board.tiles.centre(Cell(0, board.rows // 2)))
            near = next((friend.at for friend in party if friend.at), edge)
            # Under fog, those who join before the fight may know of no ground at all.
            blind = board.fog and known.phase == "setup"
            piece.at = nearest_room(play.system, play.state if blind else known, piece, near)
        if known.phase == "playing":
            check_room(play, piece)
        free_name(play, piece.name)
        mark = len(play.events)
        add_piece(play, piece)
        # Whether the place was free may be news, so a chosen one cannot be tried and undone.
        play.revealed = self.at is not None
        where = f" at {board.grid.name(piece.at)}" if piece.at else ""
        play.say(f"{play.seat.name} joins as {piece.name}{where}.", piece)
        play.events.insert(mark, play.events.pop())
