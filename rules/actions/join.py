"""A player taking a seat."""

from collections.abc import Iterable
from typing import Annotated

from rules.commands.parameters import AnyParseContext, Completion, Fields, Text
from rules.commands.places import Place
from rules.engine.action import Action
from rules.engine.context import AnyContext
from rules.engine.planning import AnyPlanContext
from rules.geometry.cells import Cell
from rules.refusals import Ambiguous, Forbidden, Illegal
from rules.scenario.arrival import arrival_place
from rules.scenario.monsters import refuse_monster
from rules.scenario.placement import check_room, fits, nearest_room
from rules.scenario.roster import PARTY, check_name, enter_piece, make_piece, spelt_as_known
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.state.stats import sheet_summary
from rules.words import counted, fold, listed, pick


def _open_seats(context: AnyParseContext) -> Iterable[Completion]:
    return context.system.seats.open_seats(context.known.state)


class JoinOptions(Action[AnyState, str | Piece]):
    """What `/join` takes, under every seat policy."""

    path = "join"
    when = "always"

    name: Annotated[
        str | None, Text("A free piece or side, or a new character's name", completer=_open_seats)
    ] = None
    at: Annotated[Cell | None, Place("Where a new character stands")] = None
    side: Annotated[str | None, Text("A side to play, or a new character's side")] = None
    stats: Annotated[dict[str, str], Fields("A new character's sheet, like melee:6 speed:30")] = {}

    def check_open(self, context: AnyPlanContext) -> None:
        context.require(
            context.seat.gm or context.known.state.options.joining == "open",
            "Joining is closed. The GM can `/gm assign` you a piece, or `/gm option joining open`.",
        )


class Join(JoinOptions):
    """Take a seat: claim a ready-made piece or side, or bring your own character.

    `/join` alone brings your `/character`, or else takes the first free piece. A new name makes a
    new piece, with any `stats` given.
    """

    @property
    def _described(self) -> bool:
        return bool(self.at or self.stats or self.side)

    def plan(self, context: AnyPlanContext) -> str | Piece:
        """The name of the piece to claim, or a new piece."""
        self.check_open(context)
        owned, most = context.owned(), context.known.state.options.pieces_per_player
        context.require(
            context.seat.gm or len(owned) < most,
            f"You already play {listed(owned)}, and a player can join with "
            f"{counted(most, 'piece')}. The GM can `/gm assign` more.",
        )
        if owned and not self.name:
            raise Illegal(f"You already play {listed(owned)}. To add a piece, give its name.")
        if name := self.name and context.exactly(self.name):
            if not context.known.pieces[name].claimable:
                raise Forbidden(f"{name} is already played. The GM can `/gm assign` it.")
            if self._described:
                raise Ambiguous(f"{name} is ready-made. Join with its name alone, or a new name.")
            return name
        free = context.system.seats.open_seats(context.known.state)
        begun = [name for name in free if fold(name).startswith(fold(self.name or ""))]
        if begun and not self._described:
            return pick(self.name, begun, "piece") if self.name else begun[0]
        return self._new_piece(context)

    def _new_piece(self, context: AnyPlanContext) -> Piece:
        known = context.known
        if "hidden" in self.stats or "initiative" in self.stats:
            raise Forbidden("Only the GM hides a piece or fixes its initiative.")
        refuse_monster(context.system, self.stats)
        party = (piece.side for piece in known.pieces.values() if piece.in_party)
        side = spelt_as_known(known, self.side or next(party, PARTY))
        name = self.name or context.seat.name
        piece = make_piece(context.system, name, {**self.stats, "side": side})
        check_name(known, piece.name)
        piece.owner, piece.at = context.seat.id, self.at
        # Before a fight under fog, a player may know of no ground at all. `apply` then finds room.
        blind = known.board.fog and known.state.phase == "setup"
        if self.at and not (blind and known.board.in_fog(self.at, piece.span)):
            check_room(context.system, known, piece)
        return piece

    def apply(self, context: AnyContext, plan: str | Piece) -> None:
        pieces = context.state.pieces
        # A piece that was hidden when its encounter was saved can be claimed by its exact name.
        named = (
            p for p in pieces.values() if p.claimable and fold(p.name) == fold(self.name or "")
        )
        claimed = None if self._described else next(named, None)
        if claimed is None and isinstance(plan, Piece):
            self._bring(context, plan)
            return
        piece = claimed or pieces[str(plan)]
        piece.owner, piece.claimable = context.seat.id, False
        context.say(f"{context.seat.name} plays {piece.name}.", piece)

    def _bring(self, context: AnyContext, piece: Piece) -> None:
        state, system = context.state, context.system
        # Secret pieces move aside, so check only the true terrain and the pieces that are known.
        ground = state.model_copy(update={"pieces": dict(context.known.pieces)})
        if piece.at is None and state.board.grid_kind != "none":
            piece.at = arrival_place(system, state, piece)
        if piece.at and not fits(system, ground, piece):
            piece.at = nearest_room(system, ground, piece, piece.at)
        enter_piece(context, piece)
        # Forbid `/undo`, or a player could join at one cell after another to see under the fog.
        context.revealed |= self.at is not None
        where = f" at {state.board.grid.name(piece.at)}" if piece.at else ""
        context.say(f"{context.seat.name} joins as {piece.name}{where}.", piece)
        if sheet := sheet_summary(piece):
            context.say(f"{piece.name}'s sheet: {sheet}", piece, style="note")
        system.added(context, piece)


class JoinSide(JoinOptions):
    """Take a side that nobody plays. `/join` alone takes the first free one."""

    def plan(self, context: AnyPlanContext) -> str:
        self.check_open(context)
        known = context.known
        if owned := context.owned():
            side = known.pieces[owned[0]].side
            raise Illegal(f"You already play {side}, and sides keep secrets from each other.")
        free = context.system.seats.open_seats(known.state)
        if not free:
            raise Illegal(
                "No side is free. The GM can start one with `/gm add`, or `/gm assign` one."
            )
        wanted = self.name or self.side
        return pick(wanted, free, "free side") if wanted else free[0]

    def apply(self, context: AnyContext, plan: str | Piece) -> None:
        for piece in context.state.pieces.values():
            if piece.side == plan:
                piece.owner, piece.claimable = context.seat.id, False
        # The player now sees the side's secrets, so they cannot undo this and join another.
        context.revealed = True
        context.announce(f"{context.seat.name} plays {plan}.", "action")
