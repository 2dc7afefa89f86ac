"""The GM's rulings on pieces."""

from collections.abc import Iterable
from typing import Annotated

from rules.bestiary import MONSTER
from rules.commands.parameters import (
    PIECES,
    AnyParseContext,
    Fields,
    Flag,
    Number,
    Person,
    PieceName,
    Text,
)
from rules.commands.places import Place, Places
from rules.engine.action import Ruling
from rules.engine.context import AnyContext
from rules.geometry.cells import Cell
from rules.refusals import Illegal, Unreadable
from rules.scenario.monsters import monster_names, report_monsters, with_monster
from rules.scenario.naming import lettered, numbered
from rules.scenario.placement import check_room, gathering_place, nearest_room
from rules.scenario.roster import (
    PARTY,
    add_pieces,
    drop_pending,
    make_piece,
    make_way,
    remove_piece,
    settable,
    spelt_as_known,
    start_side,
)
from rules.state.icons import ICONS
from rules.state.pieces import Piece, Pooled
from rules.state.position import AnyState
from rules.state.seats import PUBLIC
from rules.state.stats import (
    allowed_values,
    changed_by,
    field_name,
    running_names,
    shown_field,
    with_field,
)
from rules.visibility.fog import is_foggy, mark_fogged
from rules.words import listed

PIECE = PieceName("Which piece")
MOST_AT_ONCE = 50


class Add(Ruling[AnyState]):
    """Add a piece, or several at once.

    `/gm add name:Goblin at:D4,E4` makes Goblin1 and Goblin2, or Gob1 and Gob2 for short.
    `count` makes that many around one cell. Any field of the sheet can follow, like `melee:3`.
    Where the rules have a bestiary, a monster's name fills the sheet, and `at` can be left out.
    """

    path = "gm add"
    names_monster = True

    name: Annotated[str, Text("Its name; several are numbered", completer=monster_names)]
    at: Annotated[tuple[Cell, ...], Places("A cell, or one for each", most=MOST_AT_ONCE)] = ()
    side: Annotated[
        str | None,
        Text(
            "Its side; by default foes, or heroes with an owner",
            completer=lambda s: s.known.state.sides,
        ),
    ] = None
    count: Annotated[int | None, Number("How many", 1, MOST_AT_ONCE)] = None
    hidden: Annotated[bool, Flag("Keep it from the players")] = False
    owner: Annotated[str | None, Person("The player who commands it")] = None
    stats: Annotated[dict[str, str], Fields("Its sheet, like melee:3 defense:2")] = {}

    def run(self, context: AnyContext) -> None:
        sheet = with_monster(context.system, self.name, self.stats, in_party=bool(self.owner))
        mapped = context.state.board.grid_kind != "none"
        bestiary = context.system.bestiary
        if mapped and not self.at and MONSTER not in sheet:
            unknown = f" {bestiary.lacks(self.name)}" if bestiary and not self.stats else ""
            raise Unreadable(f"Say where it stands, like `at:D4`.{unknown * (not self.owner)}")
        number = self.count or len(self.at) or 1
        if number < len(self.at):
            raise Unreadable(f"That is {len(self.at)} cells for a count of {number}.")
        side = self.side or (PARTY if self.owner else context.system.seats.gm_side)
        # Four "Wolves" are Wolf1 to Wolf4.
        stem = (bestiary and MONSTER in sheet and bestiary.singular(self.name)) or self.name
        if self.hidden or (is_foggy(context.state) and not self.owner):
            names = lettered(context, stem, number, salt=self.model_dump_json())
        else:
            names = numbered(context, stem, number)
        fields = {**sheet, "side": side, "hidden": self.hidden}
        pieces = [make_piece(context.system, name, fields) for name in names]
        known = context.known
        sketch = known.state.model_copy(update={"pieces": dict(known.pieces)})
        for index, piece in enumerate(pieces):
            piece.owner = self.owner
            if index < len(self.at):
                piece.at = self.at[index]
            elif mapped:
                near = self.at[-1] if self.at else gathering_place(sketch, piece)
                piece.at = nearest_room(context.system, sketch, piece, near)
            sketch.pieces[piece.name] = piece
        mark_fogged(context.state, *pieces)
        name = context.state.board.grid.name
        placed = (f"{p.name} at {name(p.at)}" if p.at else p.name for p in pieces)
        context.rule(f"Added to {pieces[0].side}: {listed(placed)}.", *pieces)
        report_monsters(context, pieces)
        add_pieces(context, *pieces)


class Remove(Ruling[AnyState]):
    """Take pieces out of the encounter."""

    path = "gm remove"

    piece: Annotated[tuple[str, ...], PIECES]

    def run(self, context: AnyContext) -> None:
        for name in self.piece:
            if piece := context.state.pieces.get(name):
                context.rule(f"{name} is removed.", piece)
                remove_piece(context, piece)


class PlacePiece(Ruling[AnyState]):
    """Put a piece anywhere, at no cost and provoking nothing."""

    path = "gm place"

    piece: Annotated[str, PIECE]
    to: Annotated[Cell, Place("Its new cell")]

    def run(self, context: AnyContext) -> None:
        piece = context.state.pieces[self.piece]
        piece.at = self.to
        context.system.changed(context, piece, "at")
        check_room(context.system, context.known, piece)
        make_way(context, piece)
        drop_pending(context.state, piece)
        mark_fogged(context.state, piece)
        context.state.trails = [
            trail for trail in context.state.trails if trail.piece != piece.name
        ]
        context.rule(f"{piece.name} is placed at {context.state.board.grid.name(self.to)}.", piece)


def _stat_values(context: AnyParseContext) -> Iterable[str]:
    stat = context.typed.get("stat", "")
    if stat == "icon":
        return ICONS
    return (
        allowed_values(context.system.piece_type, stat) if stat in settable(context.system) else []
    )


def _new_value(piece: Piece, stat: str, text: str) -> int | str:
    field, _, key = stat.partition(".")
    if Pooled not in type(piece).model_fields[field].metadata:
        return text
    if key:
        return changed_by(getattr(piece, field).get(key, 0), text)
    change = changed_by(0, text)
    if isinstance(change, str):
        return text
    if getattr(piece, field) is None:
        piece.fill_pools()
    return max(0, (getattr(piece, field) or 0) + change)


class Set(Ruling[AnyState]):
    """Change one of a piece's stats.

    For a pool such as hit points, `+5` or `-5` is a change, and `5` is the new value.
    """

    path = "gm set"

    piece: Annotated[str, PIECE]
    stat: Annotated[str, Text("Which stat", completer=lambda context: settable(context.system))]
    value: Annotated[str, Text("Its new value", rest=True, longest=2000, completer=_stat_values)]

    def run(self, context: AnyContext) -> None:
        old = context.state.pieces[self.piece]
        stat = field_name(self.stat, settable(context.system), "stat", type(old))
        field = stat.partition(".")[0]
        if field == MONSTER:
            raise Illegal(f"To make {old.name} another monster, `/gm remove` it and add it again.")
        piece = with_field(old, stat, _new_value(old, stat, self.value), old.name)
        if field == "hidden":
            (_hide if piece.hidden else _reveal)(context, old)
            return
        piece.side = spelt_as_known(context.known, piece.side)
        context.state.pieces[piece.name] = piece
        start_side(context.state, piece.side)
        value = shown_field(piece, field)
        ruling = f"{piece.name}'s {field} is now {value}."
        is_open = field in (*running_names(type(piece)), "side", "initiative", "icon")
        if is_open or context.system.seats.reads_sheet(piece, PUBLIC):
            context.rule(ruling, piece)
        else:
            context.rule(f"{piece.name}'s {field} is changed.", piece)
            context.whisper(ruling)
        context.system.changed(context, piece, field)
        board = context.state.board
        if (piece.tiles(board), piece.span) != (old.tiles(board), old.span):
            check_room(context.system, context.known, piece)
            make_way(context, piece)


class Assign(Ruling[AnyState]):
    """Hand pieces to a player, or with no player take them back.

    Where players are rival sides, the piece's whole side changes hands.
    """

    path = "gm assign"

    piece: Annotated[tuple[str, ...], PIECES]
    player: Annotated[str | None, Person("Who commands it from now on")] = None

    def run(self, context: AnyContext) -> None:
        who = context.people[self.player] if self.player else "the GM"
        seats = context.system.seats
        for named in map(context.state.pieces.__getitem__, self.piece):
            for piece in seats.owned_together(context.state, named):
                piece.owner, piece.claimable = self.player, False
            text = f"{seats.seat_name(named)} is now played by {who}."
            if not seats.turn_piece(named):
                # The text names only the side, so a secret piece does not make it secret.
                context.announce(text, "ruling")
            elif self.player:
                context.say(text, named, style="ruling")
            else:
                context.rule(text, named)


def _hide(context: AnyContext, piece: Piece) -> None:
    if piece.hidden:
        raise Illegal(f"{piece.name} is already hidden.")
    context.rule(f"{piece.name} is hidden.", piece)
    piece.hidden = True
    # An open question would go on naming the piece in the channel, so it takes its default.
    for pending in context.state.pending:
        if (
            pending.question
            and pending.answer is None
            and piece.name in (pending.piece, pending.other)
        ):
            pending.question.answer = pending.question.default


def _reveal(context: AnyContext, piece: Piece) -> None:
    if not piece.hidden:
        raise Illegal(f"{piece.name} is not hidden.")
    mark_fogged(context.state, piece)
    if context.state.phase == "setup" or piece.fogged:
        piece.hidden = False
        context.rule(f"{piece.name} is no longer hidden.", piece)
    else:
        context.reveal(piece)


class Hide(Ruling[AnyState]):
    """Hide pieces from the players: from the map, the turn order and everything else."""

    path = "gm hide"

    piece: Annotated[tuple[str, ...], PIECES]

    def run(self, context: AnyContext) -> None:
        for name in self.piece:
            _hide(context, context.state.pieces[name])


class Reveal(Ruling[AnyState]):
    """Show hidden pieces to everyone."""

    path = "gm reveal"

    piece: Annotated[tuple[str, ...], PIECES]

    def run(self, context: AnyContext) -> None:
        for name in self.piece:
            _reveal(context, context.state.pieces[name])


class Turn(Ruling[AnyState]):
    """Make it a piece's turn now. Whatever was half done is dropped."""

    path = "gm turn"

    piece: Annotated[str, PIECE]

    def run(self, context: AnyContext) -> None:
        if context.state.phase != "playing":
            raise Illegal("The fight has not begun. Begin it with `/encounter begin`.")
        piece = context.state.pieces[self.piece]
        if not piece.secret:
            context.state.pending = []
        context.rule(f"It is now {piece.name}'s turn.", piece)
        context.system.give_turn(context, piece)
