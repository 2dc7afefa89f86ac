"""The GM's rulings on pieces."""

from collections.abc import Iterable
from typing import Annotated

from rules.core.command import Ruling
from rules.core.commands.join import PARTY
from rules.core.fields import allowed_values, field_name, running_names, shown, with_field
from rules.core.fog import is_foggy, shroud
from rules.core.kinds import AnyScope, Fields, Flag, Number, Person, PieceName, PieceNames, Text
from rules.core.naming import lettered, numbered
from rules.core.pieces import Piece
from rules.core.places import Place, Places
from rules.core.play import AnyPlay
from rules.core.roster import (
    add_piece,
    check_room,
    drop_frames,
    enlist,
    make_piece,
    nearest_room,
    remove_piece,
    settable,
)
from rules.core.seats import PUBLIC
from rules.core.state import AnyState
from rules.core.viewing import reads_sheet
from rules.geometry.cells import Cell
from rules.refusals import Illegal, Unreadable
from rules.words import listed

PIECE = PieceName("Which piece")
PIECES = PieceNames("Which piece, or several with commas")
MOST_AT_ONCE = 50


class Add(Ruling[AnyState]):
    """Add a piece, or several at once.

    `/gm add name:Goblin at:D4,E4` makes Goblin1 and Goblin2, labelled GO1 and GO2.
    `count` makes that many around one cell. Any field of the sheet can follow, like `melee:3`.
    """

    path = "gm add"

    name: Annotated[str, Text("Its name; several are numbered")]
    at: Annotated[tuple[Cell, ...], Places("A cell, or one for each", most=MOST_AT_ONCE)] = ()
    side: Annotated[
        str | None,
        Text("Its side; by default foes, or heroes with an owner", offers=lambda s: s.known.sides),
    ] = None
    count: Annotated[int | None, Number("How many", 1, MOST_AT_ONCE)] = None
    hidden: Annotated[bool, Flag("Keep it from the players")] = False
    owner: Annotated[str | None, Person("The player who commands it")] = None
    stats: Annotated[dict[str, str], Fields("Its sheet, like melee:3 defense:2")] = {}

    def run(self, play: AnyPlay) -> None:
        if not self.at and play.state.board.grid_kind != "none":
            raise Unreadable("Say where it stands, like `at:D4`.")
        number = self.count or len(self.at) or 1
        if number < len(self.at):
            raise Unreadable(f"That is {len(self.at)} cells for a count of {number}.")
        side = self.side or (PARTY if self.owner else play.system.gm_side)
        if self.hidden or (is_foggy(play.state) and not self.owner):
            names = lettered(play, self.name, number, salt=self.model_dump_json())
        else:
            names = numbered(play, self.name, number)
        fields = {**self.stats, "side": side, "hidden": self.hidden}
        pieces = [make_piece(play.system, name, fields) for name in names]
        sketch = play.known.model_copy(update={"pieces": dict(play.known.pieces)})
        for index, piece in enumerate(pieces):
            piece.owner = self.owner
            if index < len(self.at):
                piece.at = self.at[index]
            elif self.at:
                piece.at = nearest_room(play.system, sketch, piece, self.at[-1])
            sketch.pieces[piece.name] = piece
        shroud(play, *pieces)
        name = play.state.board.grid.name
        placed = (f"{p.name} at {name(p.at)}" if p.at else p.name for p in pieces)
        play.rule(f"Added to {pieces[0].side}: {listed(placed)}.", *pieces)
        add_piece(play, *pieces)


class Remove(Ruling[AnyState]):
    """Take pieces out of the encounter."""

    path = "gm remove"

    piece: Annotated[tuple[str, ...], PIECES]

    def run(self, play: AnyPlay) -> None:
        for name in self.piece:
            if piece := play.state.pieces.get(name):
                play.rule(f"{name} is removed.", piece)
                remove_piece(play, piece)


class PlacePiece(Ruling[AnyState]):
    """Put a piece anywhere, at no cost and provoking nothing."""

    path = "gm place"

    piece: Annotated[str, PIECE]
    to: Annotated[Cell, Place("Its new cell")]

    def run(self, play: AnyPlay) -> None:
        piece = play.state.pieces[self.piece]
        piece.at = self.to
        play.system.changed(play, piece, "at")
        check_room(play, piece)
        drop_frames(play.state, piece)
        shroud(play, piece)
        play.state.trails = [trail for trail in play.state.trails if trail.piece != piece.name]
        play.rule(f"{piece.name} is placed at {play.state.board.grid.name(self.to)}.", piece)


def _stat_values(scope: AnyScope) -> Iterable[str]:
    stat = scope.typed.get("stat", "")
    return allowed_values(scope.system.piece_type, stat) if stat in settable(scope.system) else []


class Set(Ruling[AnyState]):
    """Change one of a piece's stats."""

    path = "gm set"

    piece: Annotated[str, PIECE]
    stat: Annotated[str, Text("Which stat", offers=lambda scope: settable(scope.system))]
    value: Annotated[str, Text("Its new value", rest=True, offers=_stat_values)]

    def run(self, play: AnyPlay) -> None:
        old = play.state.pieces[self.piece]
        stat = field_name(self.stat, settable(play.system), "stat")
        field = stat.partition(".")[0]
        piece = with_field(old, stat, self.value, old.name)
        if field == "hidden":
            (_hide if piece.hidden else _reveal)(play, old)
            return
        play.state.pieces[piece.name] = piece
        enlist(play.state, piece)
        value = shown(piece.model_dump(mode="json", include={field})[field])
        ruling = f"{piece.name}'s {field} is now {value}."
        is_open = field in (*running_names(type(piece)), "side", "initiative")
        if is_open or reads_sheet(play.system, piece, PUBLIC):
            play.rule(ruling, piece)
        else:
            play.rule(f"{piece.name}'s {field} is changed.", piece)
            play.whisper(ruling)
        play.system.changed(play, piece, field)
        if play.system.cells(play.state, piece) != play.system.cells(play.state, old) or (
            piece.span != old.span
        ):
            check_room(play, piece)


class Assign(Ruling[AnyState]):
    """Hand pieces to a player, or with no player take them back.

    Where players are rival sides, the piece's whole side changes hands.
    """

    path = "gm assign"

    piece: Annotated[tuple[str, ...], PIECES]
    player: Annotated[str | None, Person("Who commands it from now on")] = None

    def run(self, play: AnyPlay) -> None:
        who = play.people[self.player] if self.player else "the GM"
        for name in self.piece:
            named = play.state.pieces[name]
            same_side = [p for p in play.state.pieces.values() if p.side == named.side]
            for piece in same_side if play.system.rivals else [named]:
                piece.owner, piece.claimable = self.player, False
            if play.system.rivals:
                play.announce(f"{named.side} is now played by {who}.", "ruling")
            elif self.player:
                play.say(f"{name} is now played by {who}.", named, style="ruling")
            else:
                play.rule(f"{name} is now played by the GM.", named)


def _hide(play: AnyPlay, piece: Piece) -> None:
    if piece.hidden:
        raise Illegal(f"{piece.name} is already hidden.")
    play.rule(f"{piece.name} is hidden.", piece)
    piece.hidden = True
    # A question by it or about it would go on naming it in the channel.
    for frame in play.state.frames:
        if frame.question and frame.answer is None and piece.name in (frame.piece, frame.other):
            frame.question.answer = frame.question.default


def _reveal(play: AnyPlay, piece: Piece) -> None:
    if not piece.hidden:
        raise Illegal(f"{piece.name} is not hidden.")
    shroud(play, piece)
    if play.state.phase == "setup" or piece.fogged:
        piece.hidden = False
        play.rule(f"{piece.name} is no longer hidden.", piece)
    else:
        play.reveal(piece)


class Hide(Ruling[AnyState]):
    """Hide pieces from the players: from the map, the turn order and everything else."""

    path = "gm hide"

    piece: Annotated[tuple[str, ...], PIECES]

    def run(self, play: AnyPlay) -> None:
        for name in self.piece:
            _hide(play, play.state.pieces[name])


class Reveal(Ruling[AnyState]):
    """Show hidden pieces to everyone."""

    path = "gm reveal"

    piece: Annotated[tuple[str, ...], PIECES]

    def run(self, play: AnyPlay) -> None:
        for name in self.piece:
            _reveal(play, play.state.pieces[name])


class Turn(Ruling[AnyState]):
    """Make it a piece's turn now. Whatever was half done is dropped."""

    path = "gm turn"

    piece: Annotated[str, PIECE]

    def run(self, play: AnyPlay) -> None:
        if play.state.phase != "playing":
            raise Illegal("The fight has not begun. Begin it with `/encounter begin`.")
        piece = play.state.pieces[self.piece]
        if not piece.secret:
            play.state.frames = []
        play.rule(f"It is now {piece.name}'s turn.", piece)
        play.system.give_turn(play, piece)
