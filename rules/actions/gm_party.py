"""The GM's rulings on the whole party: resting, and where it starts."""

from typing import Annotated

from rules.actions.gm_board import require_map
from rules.commands.parameters import PIECES, Text
from rules.engine.action import Ruling
from rules.engine.context import AnyContext
from rules.refusals import Illegal, Unreadable
from rules.scenario.arrival import gather
from rules.state.position import LARGEST_START_AREA, AnyState
from rules.words import fold, listed, pick


class Rest(Ruling[AnyState]):
    """Let the players' pieces recover, by the system's rules."""

    path = "gm rest"

    kind: Annotated[
        str | None, Text("The kind of rest", completer=lambda c: c.system.rests.items())
    ] = None
    piece: Annotated[tuple[str, ...], PIECES] = ()

    def run(self, context: AnyContext) -> None:
        state, system = context.state, context.system
        if not system.rests:
            raise Illegal(f"The {system.id} rules have no rests. `/gm heal` restores a piece.")
        kind = pick(self.kind, system.rests, "rest") if self.kind else next(iter(system.rests))
        if state.pending:
            raise Illegal("A question is open. Rest once it has been answered.")
        party = [piece for piece in state.pieces.values() if piece.in_party]
        pieces = [state.pieces[name] for name in self.piece] or party
        if not pieces:
            raise Illegal("No player has a piece here yet. Name those who rest, with `piece:`.")
        pieces.sort(key=lambda piece: piece.secret)
        if not self.piece:
            context.announce(f"The party takes a {kind} rest.", "ruling")
        for piece in pieces if self.piece else ():
            context.say(f"{piece.name} takes a {kind} rest.", piece, style="ruling")
        system.rest(context, pieces, kind)


class SetStart(Ruling[AnyState]):
    """Say where players stand when they join. Before play begins, the party moves there too.

    With `none`, they stand beside the party.
    """

    path = "gm start"

    cells: Annotated[str, Text("A cell, a block like B2:D4, a list, or none", longest=2000)]

    def run(self, context: AnyContext) -> None:
        state, board = context.state, require_map(context.state.board)
        if fold(self.cells) == "none":
            state.start_area = []
            context.whisper("Joiners now stand beside the party.", style="ruling")
            return
        tiles = board.tiles.read_many(self.cells)
        if not 0 < len(tiles) <= LARGEST_START_AREA:
            raise Unreadable(f"A start area has 1 to {LARGEST_START_AREA} cells, not {len(tiles)}.")
        state.start_area = list(tiles)
        context.whisper(f"Joiners now stand in {self.cells.upper()}.", style="ruling")
        party = [piece for piece in state.pieces.values() if piece.in_party and piece.at]
        if state.phase != "setup" or not context.system.seats.has_party:
            return
        if moved := gather(context, party):
            places = (f"{piece.name} to {board.grid.name(piece.stand.at)}" for piece in moved)
            context.whisper(f"Moved: {listed(places)}.", style="ruling")
