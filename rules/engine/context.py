"""One command being carried out: the state that it changes, its dice, and what it reports."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from rules.commands.parsing import ParseContext
from rules.dice.modifiers import Modifiers
from rules.dice.source import Dice
from rules.geometry.cells import Cell
from rules.refusals import Ambiguous, Forbidden, Illegal
from rules.state.events import Event, EventStyle
from rules.state.pieces import Piece
from rules.state.position import AnyState, Question, State, Trail
from rules.state.seats import GM_ONLY, Audience, Seat
from rules.visibility.fog import in_the_fog, in_view, is_foggy
from rules.visibility.redaction import audience_of, known_to, viewer_for
from rules.words import listed

if TYPE_CHECKING:
    from rules.engine.system import AnySystem

S_co = TypeVar("S_co", bound=AnyState, covariant=True)
P = TypeVar("P", bound=Piece)


@dataclass
class Forecast:
    """What `/preview` reports, filled in by an action before its first die.

    `chance` is worked out only when asked for. `notes` are further lines for the reader, and
    `targets` are lines that give a target number away, which the GM may have hidden.
    """

    cost: float | None = None
    path: list[Cell] | None = None
    provokes: list[str] | None = None
    chance: Callable[[], float] | None = None
    notes: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)


@dataclass(eq=False)
class ActionContext(Generic[S_co]):
    """`state` is the truth, and a private copy: a refusal throws it away."""

    system: "AnySystem"
    state: S_co
    seat: Seat
    dice: Dice
    people: Mapping[str, str] = field(default_factory=dict)
    waived: bool = False
    rehearsal: bool = False
    events: list[Event] = field(default_factory=list)
    forecast: Forecast = field(default_factory=Forecast)
    rolled: bool = False
    revealed: bool = False
    # The piece that the command was given to, and the one whose doings are being resolved.
    commanded: Piece | None = None
    acting: Piece | None = None
    _traced: list[Trail] = field(default_factory=list)

    def __post_init__(self) -> None:
        pieces = self.state.pieces.values() if is_foggy(self.state) else ()
        self._seen_at = {piece.name: piece.at for piece in pieces if not piece.secret}

    @property
    def known(self) -> S_co:
        """The state as the sender knows it. Plan and refuse on this; never change it."""
        return known_to(self.system, self.state, viewer_for(self.system, self.state, self.seat))

    @property
    def parse_context(self) -> ParseContext[S_co]:
        return ParseContext(self.seat, (self.system, self.known), people=self.people)

    def require(self, allowed: object, otherwise: str) -> None:
        """A rule that the GM can waive. Raise `Illegal` for what cannot be done at all."""
        if not allowed and not self.waived:
            raise Illegal(otherwise)

    def controlled(self: "ActionContext[State[P, Any, Any]]", name: str | None) -> P:
        """The sender's piece, whether or not it can act now."""
        context = self.parse_context
        owned = [p.name for p in context.known.pieces.values() if p.owner == self.seat.id]
        choices = [name] if name else context.ready() or owned
        if not choices and self.seat.gm:
            raise Ambiguous("Say which piece, with `piece:`.")
        if not choices:
            raise Forbidden("You have no piece in this encounter. Take one with `/join`.")
        if len(choices) > 1:
            raise Ambiguous(f"Say which piece, with `piece:` {listed(choices, 'or')}.")
        piece = self.state.pieces[choices[0]]
        if not context.controls(piece):
            raise Forbidden(f"{piece.name} is not yours to command.")
        self.commanded = self.acting = piece
        return piece

    def actor(self: "ActionContext[State[P, Any, Any]]", name: str | None) -> P:
        """The sender's piece, whose turn it must be."""
        piece = self.controlled(name)
        self.require(not piece.defeated, f"{piece.name} is out of the fight.")
        if piece.name not in self.state.active:
            known = self.known
            sides = dict.fromkeys(self.state.pieces[name].side for name in self.state.active)
            now = listed(sides if self.system.rivals else known.active) or "Nobody"
            ahead = "`/queue` posts a turn ahead."
            self.require(False, f"It is not {piece.name}'s turn: {now} can act now. {ahead}")
        if piece.name in self.state.hidden_turns:
            self.state.hidden_turns.remove(piece.name)
        return piece

    def roll(self, sides: int) -> int:
        self.rolled = True
        return self.dice.roll(sides)

    def d20(self, modifiers: Modifiers) -> tuple[int, int, str]:
        """The face, the total, and the sum written out."""
        face = self.roll(20)
        return face, face + modifiers.total, modifiers.after(f"d20 ({face})", face)

    def say(
        self,
        text: str,
        *about: Piece,
        roll: str = "",
        against: str = "",
        style: EventStyle = "action",
    ) -> None:
        """Reports in plain text. If a piece that it is `about` is secret, so is the report.

        With no pieces given, it is about the piece that is acting.
        """
        audience = self.audience(*(about or ([self.acting] if self.acting else [])))
        self.events.append(
            Event(text=text, roll=roll, against=against, style=style, audience=audience)
        )

    def announce(self, text: str, style: EventStyle = "turn") -> None:
        """Reports to everyone, whoever is acting."""
        self.events.append(Event(text=text, style=style))

    def whisper(self, text: str, audience: Audience = GM_ONLY, style: EventStyle = "note") -> None:
        self.events.append(Event(text=text, style=style, audience=audience))

    def rule(self, text: str, *about: Piece) -> None:
        """Logs a GM's ruling. Before the fight begins, the GM prepares unseen."""
        audience = GM_ONLY if self.state.phase == "setup" else self.audience(*about)
        self.events.append(Event(text=text, style="ruling", audience=audience))

    def audience(self, *about: Piece) -> Audience | None:
        for piece in about:
            self._lose_sight_of(piece)
        audiences = {audience_of(self.system, piece) for piece in about if piece.secret}
        return GM_ONLY if len(audiences) > 1 else next(iter(audiences), None)

    def _lose_sight_of(self, piece: Piece) -> None:
        """Where a piece has gone in the fog must not be told, even within the same command."""
        if piece.secret or self.rehearsal or self._seen_at.get(piece.name, piece.at) == piece.at:
            return
        if self.state.phase == "playing" and in_the_fog(
            self.system, self.state, piece, in_view(self.state)
        ):
            piece.fogged = True
            self.announce(f"{piece.name} goes out of sight.", "action")

    def reveal(self, piece: Piece, why: str = "") -> None:
        """Makes a secret piece known to all. Do it before reporting what gave the piece away."""
        if piece.secret:
            piece.hidden = piece.fogged = False
            self.revealed = True
            self._seen_at[piece.name] = piece.at
            where = f" at {self.state.board.grid.name(piece.at)}" if piece.at else ""
            self.announce(f"{piece.name} is revealed{where}{why and ': '}{why}.", "result")

    def ask(
        self,
        piece: Piece,
        kind: str,
        prompt: str,
        options: Sequence[str] = ("yes", "no"),
        *,
        default: str | None = None,
        for_gm: bool = False,
    ) -> Question:
        """A question to put on a frame; already answered if standing orders settle it.

        `always` takes the first option and `never` the last. `default` is for the deadline.
        A secret piece is never asked, since the wait would give it away.
        """
        reaction = self.system.reactions[kind]
        orders = {} if for_gm else piece.orders
        policy = orders.get(kind) or orders.get("all") or reaction.policy
        default = default or options[-1 if reaction.spends else 0]
        answer = {"always": options[0], "never": options[-1]}.get(policy)
        if answer is None and piece.secret:
            answer = default
        self.state.questions_asked += answer is None
        return Question(
            piece=piece.name,
            kind=kind,
            prompt=prompt,
            options=tuple(options),
            default=default,
            for_gm=for_gm,
            number=self.state.questions_asked if answer is None else 0,
            answer=answer,
        )

    def trace(
        self,
        piece: Piece,
        cells: Sequence[Cell],
        label: str = "",
        style: Literal["moved", "planned", "stopped"] = "moved",
        *,
        keep: bool = False,
    ) -> None:
        """Draws a move on the map, in place of earlier commands' unless they are to `keep`."""
        audience = self.audience(piece)
        trail = Trail(
            piece=piece.name, cells=tuple(cells), label=label, style=style, audience=audience
        )
        self.state.trails = [
            old
            for old in self.state.trails
            if (audience and not old.audience)
            or ((keep or old in self._traced) and (old.piece, old.style) != (piece.name, style))
        ]
        if len(cells) > 1:
            self.state.trails.append(trail)
            self._traced.append(trail)

    def finish(self, outcome: str) -> None:
        """The fight is decided, and nobody acts again."""
        self.state.outcome = outcome
        self.state.active = []
        self.state.pending = []
        self.announce(outcome)


AnyContext = ActionContext[AnyState]
