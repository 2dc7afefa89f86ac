"""Commands that only look: the map, a piece's sheet, a distance, and what one can do."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Annotated

from bot.service.clicks import BUTTONS_IN_A_ROW, command_button, position_stamp
from bot.service.messages import Post
from bot.service.sitting import Sitting, TableCommand
from bot.service.waits import acting_name, waits
from renderers.narration import Line
from rules.core.command import Call, Offer
from rules.core.commands.gm_conditions import describe
from rules.core.fields import shown
from rules.core.kinds import MINE, AnyScope, Flag, PieceName, Suggestion, Text, piece_suggestions
from rules.core.labels import labels
from rules.core.pieces import Piece
from rules.core.places import PlaceOrPiece, Spot
from rules.core.preview import legal_offers
from rules.core.view import Focus, Token
from rules.core.viewing import reads_sheet
from rules.geometry.cells import CELL_NAME, Cell
from rules.refusals import Forbidden, Illegal
from rules.words import fold, listed

WHOLE = ("all", "whole")
MOST_OFFERS = 19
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
        reply.head(f"{view.title}: {view.overlay.headline}")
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
            reply.lines.append(Line(text=f"{who}: {row.text}", detail=row.detail, style="action"))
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
    state += ["hidden"] if token.hidden else []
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


class Panel(TableCommand):
    """Open private buttons for what your piece can do now."""

    path = "panel"

    piece: Annotated[str | None, MINE] = None

    def run(self, sitting: Sitting) -> None:
        encounter, scope, reply = sitting.running, sitting.scope, sitting.reply
        ready = [self.piece] if self.piece else scope.ready()
        mine = [
            n for n in ready if n in scope.known.active and scope.controls(scope.known.pieces[n])
        ]
        if not mine or encounter.state.waiting:
            awaited = listed(n for wait in waits(encounter) for n in acting_name(encounter, wait))
            raise Illegal(
                f"It is not your turn: the game is waiting for {awaited or 'the GM'}. "
                "`/queue` posts a turn ahead."
            )
        short = labels(scope.known.pieces.values())
        if len(mine) > 1:
            reply.head("Which piece?")
            able = (
                n
                for n in mine
                if any(legal_offers(encounter.system, encounter.state, scope.seat, n))
            )
            offers = (Offer(n, str(Call(path="panel", options={"piece": short[n]}))) for n in able)
        else:
            reply.head(f"{mine[0]} can:")
            offers = (
                offer
                for offer in legal_offers(encounter.system, encounter.state, scope.seat, mine[0])
            )
        whose = {"piece": short[mine[0]]} if len(mine) == 1 and not encounter.system.rivals else {}
        chosen = {command: label for label, command in islice(offers, MOST_OFFERS)}
        chosen[str(Call(path="end", options=whose))] = "End turn"
        stamp = position_stamp(encounter, scope.seat)
        made = {command: command_button(stamp, label, command) for command, label in chosen.items()}
        buttons = [button for button in made.values() if button]
        reply.rows += (
            tuple(buttons[i : i + BUTTONS_IN_A_ROW])
            for i in range(0, len(buttons), BUTTONS_IN_A_ROW)
        )
        typed = (
            command for command, button in made.items() if sitting.request.seated or not button
        )
        reply.tell(*(f"{chosen[command]}: `{command}`" for command in typed))
