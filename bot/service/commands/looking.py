"""Commands that only look: the map, a piece's sheet, and a distance."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from bot.service.messages import Post
from bot.service.sitting import Sitting, TableCommand
from renderers.narration import Line
from rules.core.commands.gm_conditions import describe
from rules.core.fields import shown
from rules.core.kinds import AnyScope, Flag, PieceName, Suggestion, Text, piece_suggestions
from rules.core.pieces import Piece
from rules.core.places import PlaceOrPiece, Spot
from rules.core.view import Focus, Token
from rules.core.viewing import reads_sheet
from rules.geometry.cells import CELL_NAME, Cell
from rules.refusals import Forbidden, Illegal
from rules.words import fold

WHOLE = ("all", "whole")
MOST_LISTED = 80


def _focuses(scope: AnyScope) -> Iterable[Suggestion]:
    return [("all", "the whole board"), *piece_suggestions(scope)]


class ShowMap(TableCommand):
    """Show the map: framed on the fight, on a part that you name, or whole."""

    path = "map"

    focus: Annotated[
        str | None, Text("A piece, a cell, a block like C3:M12, or all", offers=_focuses)
    ] = None
    private: Annotated[bool, Flag("For your eyes only, with what you alone know")] = False
    reach: Annotated[str | None, PieceName("Shade where this piece can get to", which="mine")] = (
        None
    )

    def run(self, sitting: Sitting) -> None:
        encounter, scope = sitting.encounter, sitting.scope
        by_word = fold(self.focus or "") == "reach" and not scope.exactly("reach")
        reach = self.reach or (scope.likely_actor() if by_word else None)
        focus, secret = (Focus(), False) if by_word else self._focus(scope)
        if not (self.private or reach or secret or encounter.state.phase == "setup"):
            record = encounter.record
            line = Line(text=f"{sitting.seat.name} asked for the map.", style="note")
            sitting.posts.append(
                Post(lines=(line,), encounter=record.id, sequence=record.head, focus=focus)
            )
            return
        view = encounter.view(sitting.viewer)
        if reach:
            piece = scope.known.pieces[reach]
            if not reads_sheet(scope.system, piece, sitting.viewer):
                raise Forbidden(f"How far {reach} can go is for the GM to know.")
            zones = (*scope.system.movement(scope.known, piece), *view.overlay.zones)
            view = replace(view, overlay=replace(view.overlay, zones=zones))
        sitting.own_up_to_looking()
        sitting.show(view, focus)

    def _focus(self, scope: AnyScope) -> tuple[Focus, bool]:
        """And whether it is on something that the channel must not be shown."""
        if not self.focus or fold(self.focus) in WHOLE:
            return Focus(whole=bool(self.focus)), False
        board = scope.known.board
        if ":" in self.focus and CELL_NAME.match(self.focus):
            cells = board.tiles.read_many(self.focus)
            return Focus((board.tiles.centre(min(cells)), board.tiles.centre(max(cells)))), False
        spot = PlaceOrPiece("").read(self.focus, scope)
        piece = scope.known.pieces.get(spot.piece or "")
        at = piece.at if piece else spot.cell
        return Focus((board.grid.centre(at),) if at else ()), bool(piece and piece.secret)


class Status(TableCommand):
    """See privately how the encounter stands, or one piece's sheet."""

    path = "status"

    piece: Annotated[str | None, PieceName("One piece; by default the whole encounter")] = None

    def run(self, sitting: Sitting) -> None:
        if sitting.loaded is None:
            sitting.reply.tell("No encounter has been started here. `/encounter start` does that.")
            return
        encounter, known, reply = sitting.encounter, sitting.scope.known, sitting.reply
        view = encounter.view(sitting.viewer)
        tokens = {token.name: token for token in view.tokens}
        if any(token.hidden for token in view.tokens):
            sitting.own_up_to_looking()
        if self.piece:
            _sheet(sitting, known.pieces[self.piece], tokens[self.piece])
            return
        headline = view.overlay.headline
        reply.head(headline if known.phase == "setup" else f"{view.title}: {headline}")
        if encounter.seating.paused:
            reply.tell(f"Paused {encounter.seating.paused}.")
        names = list(dict.fromkeys([*known.order, *known.pieces]))
        for name in names[:MOST_LISTED]:
            mark = "▶ " if name in view.active else ""
            reply.lines.append(
                Line(
                    text=mark + _summary(sitting, known.pieces[name], tokens[name]), style="action"
                )
            )
        if len(names) > MOST_LISTED:
            reply.tell(f"And {len(names) - MOST_LISTED} more. `/status piece:` shows any one.")
        for row in view.overlay.rows[:MOST_LISTED]:
            who = f"{row.subject} over {row.target}" if row.target else row.subject
            text = " ".join([f"{who}:", row.text, *map(str, row.dice)])
            reply.lines.append(Line(text=text, detail=row.detail, style="action"))
        reply.tell(*(f"Waiting: {question.prompt}" for question in known.waiting))
        own = [p for p in known.pieces.values() if p.owner == sitting.seat.id]
        if len(own) == 1:
            reply.tell(*encounter.system.status(known, own[0]))


def _summary(sitting: Sitting, piece: Piece, token: Token) -> str:
    names = sitting.encounter.seating.names
    player = (
        names.get(piece.owner, piece.owner) if piece.owner else "free to join" * piece.claimable
    )
    timed = {held.name: describe(held) for held in piece.conditions}
    state = [token.health.words] if token.health else []
    state += [timed.get(name, name) for name in token.conditions if name not in state]
    state += ["hidden"] if token.hidden and "hidden" not in state else []
    label = token.label if token.label != token.name else ""
    who = ", ".join(part for part in (label, token.side, player) if part)
    where = f" at {token.at}" if token.at else ""
    return f"{token.name} ({who}){where}: {', '.join(state)}".removesuffix(": ")


def _sheet(sitting: Sitting, piece: Piece, token: Token) -> None:
    reply, system = sitting.reply, sitting.encounter.system
    reply.head(_summary(sitting, piece, token))
    stats = (f"{name} {shown(v)}" for name, v in token.stats.items() if v not in (None, [], ""))
    reply.lines.append(Line(text=" · ".join(stats), style="action"))
    if reads_sheet(system, piece, sitting.viewer):
        reply.tell(*system.status(sitting.scope.known, piece))


class Measure(TableCommand):
    """Measure privately between two cells or pieces."""

    path = "measure"

    from_: Annotated[Spot, PlaceOrPiece("A cell or a piece")]
    to: Annotated[Spot, PlaceOrPiece("A cell or a piece")]

    def run(self, sitting: Sitting) -> None:
        known = sitting.scope.known
        ends: list[Cell | Piece] = [
            s.cell or known.pieces[s.piece or ""] for s in (self.from_, self.to)
        ]
        if any(isinstance(end, Piece) and end.at is None for end in ends):
            raise Illegal("There is nothing to measure without a place on a map.")
        words, result = sitting.encounter.system.measure(known, *ends)
        start, end = (e.name if isinstance(e, Piece) else known.board.grid.name(e) for e in ends)
        sitting.reply.tell(f"{start} to {end}: {words}.")
        sitting.reply.result = result
