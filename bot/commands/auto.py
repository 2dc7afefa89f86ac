"""`/auto` and `/gm auto`: having the bot play one turn, or handing pieces over to it."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, cast

from bot.commands.base import TableCommand
from bot.commands.panel.command import reopen_panel
from bot.scheduling.auto_turns import answer
from bot.store.autoplay import Setting
from bot.table.autoplay import autoplayer, is_asleep, is_handed_over
from bot.table.context import RequestContext
from bot.table.messages import Click
from renderers.narration import Line
from rules.actions.reactions import answerable
from rules.commands.parameters import (
    AnyParseContext,
    Choice,
    Completion,
    PieceName,
    Text,
    piece_completions,
)
from rules.commands.parsing import NO_TURNS, NOT_BEGUN
from rules.refusals import Ambiguous, Forbidden, Illegal, Unreadable
from rules.state.pieces import Piece
from rules.tactics.autoplay.styles import STYLES
from rules.tactics.hidden_turns import some_names
from rules.words import fold, listed, pick

ALL = "all"


class Auto(TableCommand):
    """Have the bot play this turn for you, and end it.

    Without `piece`, it plays all of yours that can act. If you have been asked a question, it
    answers that. `/away auto:true` has it play whenever you are away or out of time.
    """

    path = "auto"

    piece: Annotated[
        str | None, PieceName("Which of your pieces; by default all that can act", which="mine")
    ] = None

    def run(self, context: RequestContext) -> None:
        encounter, parsing = context.running, context.parse_context
        _check_can_play(context)
        seating, state = encounter.seating, encounter.state
        asked = [q for q in answerable(parsing) if self.piece in (None, q.piece)]
        if state.waiting and not asked:
            who = listed(dict.fromkeys("the GM" if q.for_gm else q.piece for q in state.waiting))
            raise Illegal(f"The game is waiting for {who} to answer, by button or `/react`.")
        pieces = [] if asked else self._pieces(context, parsing)
        context.come_back()
        seating.passed, seating.autoplay.attended_round = [], state.round
        seating.last_posts[context.seat.id] = encounter.record.head
        if not (self.piece and pieces):
            seating.autoplay.hold = None
        if asked:
            answer(encounter, asked[0])
            return
        turn = seating.autoplay.during(state.turn)
        for piece in pieces:
            turn.commands.pop(piece.name, None)
            if self.piece or encounter.system.seats.turn_piece(piece):
                turn.pieces[piece.name] = context.seat.id
            else:
                turn.sides[piece.side] = context.seat.id
        context.after_play = partial(self._report, context, encounter.record.head)

    def _pieces(self, context: RequestContext, parsing: AnyParseContext) -> list[Piece]:
        state = parsing.known.state
        if self.piece:
            if not parsing.controls(state.pieces[self.piece]):
                raise Forbidden(f"{self.piece} is not yours to command.")
            if self.piece not in state.active:
                raise Illegal(f"It is not {self.piece}'s turn.")
            return [state.pieces[self.piece]]
        ready = [state.pieces[name] for name in parsing.ready()]
        if not ready:
            raise Illegal("It is not your turn. `/away auto:true` has the bot play it when it is.")
        owners = {piece.owner for piece in ready}
        if len(owners) > 1 and not owners <= {None, context.seat.id}:
            raise Ambiguous(f"Say whose turn to play, with `piece:` {some_names(ready)}.")
        active = (state.pieces[name] for name in state.active)
        return [p for p in active if p.owner in owners and not is_asleep(context.encounter, p)]

    def _report(self, context: RequestContext, head: int) -> None:
        encounter = context.encounter
        if self.piece and encounter.record.head == head and not encounter.seating.autoplay.wake_at:
            context.reply.lines.append(
                Line(text=f"{self.piece} has nothing to do.", style="action")
            )
        if isinstance(context.request.what, Click):
            reopen_panel(context, None)


def _check_can_play(context: RequestContext) -> None:
    encounter = context.encounter
    autoplayer(encounter)
    if encounter.state.phase == "setup":
        raise Illegal(NOT_BEGUN)
    if encounter.state.exploring:
        raise Illegal(NO_TURNS)
    if encounter.state.outcome:
        raise Illegal("The fight is decided, so the bot has nothing to play.")
    if encounter.seating.paused == "by the GM":
        raise Illegal("The encounter is paused. The GM can continue it with `/encounter resume`.")


def _pieces_and_sides(parsing: AnyParseContext) -> Iterable[Completion]:
    sides = [(side, "the whole side") for side in parsing.known.state.sides]
    return [(ALL, "every piece that no player plays"), *sides, *piece_completions(parsing)]


class HandOver(TableCommand):
    """Have pieces, or a whole side, play their turns and answer their questions by themselves.

    A side includes its later arrivals, and `all` is every piece that no player plays. Their turns
    are posted with the next player's ping. To overrule one, `/queue` its turn, or `/gm rewind`.
    """

    path = "gm auto"
    gm_only = True

    piece: Annotated[
        str, Text("Pieces with commas, a side, or all", longest=1000, completer=_pieces_and_sides)
    ]
    # A style is read here too, so that `gm auto foes guard` works.
    mode: Annotated[
        str,
        Choice(
            "on (the default) or off",
            ("on", "off", *STYLES),
            "mode",
            completer=lambda _: ("on", "off"),
        ),
    ] = "on"
    style: Annotated[str | None, Choice("How they play", tuple(STYLES), "style")] = None

    def run(self, context: RequestContext) -> None:
        encounter, parsing = context.running, context.parse_context
        autoplayer(encounter)
        if self.style and self.mode not in ("on", self.style):
            raise Unreadable(f"A style goes with `mode:on`, not with `{self.mode}`.")
        setting = cast(Setting, self.style or self.mode)
        autoplay, pieces = encounter.seating.autoplay, encounter.state.pieces
        players = [piece for piece in pieces.values() if piece.owner]
        before = {piece.name: is_handed_over(encounter, piece) for piece in players}
        autoplay.pieces = {name: each for name, each in autoplay.pieces.items() if name in pieces}
        whole = parsing.exactly(self.piece) or self.piece in parsing.known.state.sides
        parts = [self.piece] if whole else [p.strip() for p in self.piece.split(",") if p.strip()]
        if not parts:
            raise Unreadable(f"Name a piece, a side, or `{ALL}`.")
        named = [_set(context, parsing, part, setting) for part in parts]
        encounter.seating.passed, autoplay.attended_round = [], encounter.state.round
        how = f", in the {setting} style" if setting in STYLES else ""
        text = f"The bot {'no longer' if setting == 'off' else 'now'} plays {listed(named)}{how}."
        context.reply.lines.append(Line(text=text, style="action"))
        if setting != "off":
            autoplay.hold = None
            if encounter.seating.paused:
                context.reply.tell("The encounter is paused. `/encounter resume` continues it.")
        # Players are told only about their own pieces, since the GM's may be secret.
        seats = encounter.system.seats
        changed = (p for p in players if before[p.name] != is_handed_over(encounter, p))
        if shown := dict.fromkeys(seats.seat_name(p) for p in changed if not p.secret):
            verb = "takes {} back from" if setting == "off" else "hands {} over to"
            text = f"The GM {verb.format(listed(shown))} the bot."
            encounter.announce(context.seat, self.path, text)


def _set(context: RequestContext, parsing: AnyParseContext, text: str, setting: Setting) -> str:
    """Returns what the text named. A wider setting replaces the narrower ones that it covers."""
    autoplay, pieces = context.encounter.seating.autoplay, context.encounter.state.pieces
    known = parsing.known.state
    sides = {fold(side): side for side in known.sides}
    if text in known.pieces:
        name = text
    elif fold(text) == ALL and ALL not in sides:
        owned = [piece for piece in pieces.values() if piece.owner and setting != "off"]
        names, played = {p.name for p in owned}, {fold(p.side) for p in owned}
        autoplay.pieces = {name: each for name, each in autoplay.pieces.items() if name in names}
        autoplay.sides = {side: each for side, each in autoplay.sides.items() if side in played}
        autoplay.sides = {side: each for side, each in autoplay.sides.items() if each != "off"}
        autoplay.unowned = setting
        return "any piece" if setting == "off" else "every piece that no player plays"
    else:
        exact = sides.get(fold(text)) or parsing.exactly(text)
        name = exact or pick(text, [*known.sides, *known.pieces], "piece or side called")
    if name in known.pieces and (text == name or fold(name) not in sides):
        autoplay.pieces[name] = setting
        return name
    autoplay.pieces = {n: each for n, each in autoplay.pieces.items() if pieces[n].side != name}
    autoplay.sides[fold(name)] = setting
    return f"the side {name}"
