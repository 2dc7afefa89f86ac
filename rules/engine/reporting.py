"""Reporting what a command does, each part to those who may know of it."""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from rules.geometry.cells import Cell
from rules.state.events import Event, EventStyle
from rules.state.pieces import Piece
from rules.state.position import AnyState, Trail, TrailStyle
from rules.state.seats import GM_ONLY, Audience
from rules.visibility.fog import explore, in_the_fog, in_view, is_foggy
from rules.visibility.seat_policy import SeatPolicy

S_co = TypeVar("S_co", bound=AnyState, covariant=True)


class Reporter(Generic[S_co]):
    """`state` is the true state, and a private copy: a refusal throws it away.

    acting: the piece whose command or pending step is being carried out.
    revealed: whether a secret has come out, which `/undo` cannot take back.

    Each report takes the dice rolled since the last one, and they are as secret as it is.
    So report a secret piece's roll before saying anything public.
    """

    def __init__(self, state: S_co, seats: SeatPolicy, *, rehearsal: bool) -> None:
        self.state = state
        self.rehearsal = rehearsal
        self.events: list[Event] = []
        self.acting: Piece | None = None
        self.revealed = False
        # The new name of each piece that has had to give up its own.
        self.renamed: dict[str, str] = {}
        self._seats = seats
        self._dice_rolled = self._dice_reported = 0
        self._traced: list[Trail] = []
        pieces = state.pieces.values() if is_foggy(state) else ()
        self._seen_at = {piece.name: piece.at for piece in pieces if not piece.secret}

    @property
    def unreported_dice(self) -> tuple[int, ...]:
        """The indexes of the dice rolled since the last report."""
        return tuple(range(self._dice_reported, self._dice_rolled))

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
        self._report(text, style, audience, roll, against)
        if audience is None and self.acting:
            others = (piece.name for piece in about if piece.name != self.acting.name)
            self._keep_in_view(others)

    def announce(self, text: str, style: EventStyle = "turn") -> None:
        """Reports to everyone, whoever is acting."""
        self._report(text, style, None)

    def whisper(self, text: str, audience: Audience = GM_ONLY, style: EventStyle = "note") -> None:
        self._report(text, style, audience)

    def rule(self, text: str, *about: Piece) -> None:
        """Logs a GM's ruling. Before the fight begins, only the GM sees it."""
        audience = GM_ONLY if self.state.phase == "setup" else self.audience(*about)
        self._report(text, "ruling", audience)

    def audience(self, *about: Piece) -> Audience | None:
        """Who may be told about all of these pieces. None means everyone."""
        for piece in about:
            self._lose_sight_of(piece)
        audiences = {self._seats.audience(piece) for piece in about if piece.secret}
        return GM_ONLY if len(audiences) > 1 else next(iter(audiences), None)

    def reveal(self, piece: Piece, why: str = "") -> None:
        """Makes a secret piece known to all. Do it before reporting what gave the piece away."""
        if piece.secret:
            piece.hidden = piece.fogged = False
            piece.missed_turns = 0
            self.revealed = True
            self._seen_at[piece.name] = piece.at
            where = f" at {self.state.board.grid.name(piece.at)}" if piece.at else ""
            self._report_sighting(f"{piece.name} is revealed{where}{why and ': '}{why}.", "result")

    def trace(
        self,
        piece: Piece,
        cells: Sequence[Cell],
        label: str = "",
        style: TrailStyle = "moved",
        *,
        keep: bool = False,
    ) -> None:
        """Draws a move on the map. Earlier commands' trails go, unless `keep` is set.

        A secret move never removes a public trail, since players would notice.
        """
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

    def update_fog(self) -> None:
        """Explores what the party now sees, and hides or reveals the GM's pieces to match."""
        state = self.state
        visible = in_view(state) if is_foggy(state) else frozenset()
        self.revealed |= explore(state, visible)
        for piece in state.pieces.values():
            unseen = in_the_fog(state, piece, visible)
            # A piece that attacked from the fog stays in view for the rest of its turn.
            if unseen and (piece.name not in state.active or piece.name in state.hidden_turns):
                piece.fogged = True
            elif piece.fogged and not unseen:
                if not piece.hidden and not (piece.uninvolved and piece.defeated):
                    self.reveal(piece)
                piece.fogged = False

    def _keep_in_view(self, names: Iterable[str]) -> None:
        """Marks pieces as this turn's targets, for the map to frame."""
        present = (name for name in names if name in self.state.pieces)
        targets = {name: Trail(piece=name, cells=(), style="target") for name in present}
        kept = (old for old in self.state.trails if old != targets.get(old.piece))
        self.state.trails = [*kept, *targets.values()]

    def _lose_sight_of(self, piece: Piece) -> None:
        """Hides a piece that has moved into the fog, before any report can say where it went."""
        if piece.secret or self.rehearsal or self._seen_at.get(piece.name, piece.at) == piece.at:
            return
        if self.state.phase == "playing" and in_the_fog(self.state, piece, in_view(self.state)):
            piece.fogged = True
            self._report_sighting(f"{piece.name} goes out of sight.", "action")

    def _report(
        self,
        text: str,
        style: EventStyle,
        audience: Audience | None,
        roll: str = "",
        against: str = "",
    ) -> None:
        dice, self._dice_reported = self.unreported_dice, self._dice_rolled
        self.events.append(
            Event(text=text, roll=roll, against=against, style=style, audience=audience, dice=dice)
        )

    def _report_sighting(self, text: str, style: EventStyle) -> None:
        """This can come between a roll and its report, so it takes no dice."""
        self.events.append(Event(text=text, style=style))
