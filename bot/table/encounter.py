"""One encounter, loaded for the length of one request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

from bot.store.encounters import Encounters
from bot.store.records import Entry, Record, Seating
from rules.commands.parsing import ParseContext
from rules.dice.source import SeededDice
from rules.engine.context import AnyContext
from rules.engine.execute import Operation, execute
from rules.engine.marks import keep_trails
from rules.engine.system import AnySystem
from rules.engine.views import view_of
from rules.state.events import Event
from rules.state.position import AnyState
from rules.state.seats import Seat, Viewer
from rules.systems import system_named
from rules.view.model import View
from rules.visibility.known import AnyKnown
from rules.visibility.redaction import known_to_seat

CLOCK = Seat("", "The clock", gm=True)


def with_orders_of(latest: AnyState, state: AnyState) -> AnyState:
    """`state` with the standing orders of `latest`. Orders are not moves, so undo keeps them."""
    pieces = dict(state.pieces)
    for name, piece in latest.pieces.items():
        if name in pieces and pieces[name].orders != piece.orders:
            pieces[name] = pieces[name].model_copy(update={"orders": piece.orders})
    return state.model_copy(update={"pieces": pieces})


@dataclass
class Encounter:
    """Changes collect in `entries` and `blobs` until the service commits them.

    `setback` and `commanded` are those of the last operation applied, if it had them.
    `autoplayed` names the pieces that the bot has played. One map shows all their moves.
    """

    record: Record
    state: AnyState
    position: int
    now: float
    faces: Sequence[int] = ()
    entries: list[tuple[Entry, AnyState | None]] = field(default_factory=list)
    blobs: dict[str, bytes] = field(default_factory=dict)
    setback: str | None = None
    commanded: str | None = None
    autoplayed: set[str] = field(default_factory=set)

    @classmethod
    def load(cls, store: Encounters, record: Record, now: float, faces: Sequence[int] = ()) -> Self:
        position = store.entry(record.id, record.head).position
        return cls(record, store.state(record.id, record.head), position, now, faces)

    @property
    def system(self) -> AnySystem:
        return system_named(self.state.system)

    @property
    def seating(self) -> Seating:
        return self.record.seating

    def seat(self, user: str) -> Seat:
        return Seat(user, self.seating.names.get(user, user), gm=user in self.seating.gms)

    def kicks_in_force(self) -> set[str]:
        """Their codes. A kick lasts until the person is given a piece, or is made a GM."""
        if not self.seating.kicked:
            return set()
        seated = {*self.seating.gms, *(piece.owner for piece in self.state.pieces.values())}
        return set(self.seating.kicked) - set(map(self.record.kick_code, filter(None, seated)))

    def is_kicked(self, user: str) -> bool:
        return self.record.kick_code(user) in self.kicks_in_force()

    def viewer(self, seat: Seat) -> Viewer:
        return self.system.seats.viewer(self.state, seat)

    def known(self, seat: Seat) -> AnyKnown:
        return known_to_seat(self.system, self.state, seat)

    def view(self, viewer: Viewer) -> View:
        return view_of(self.system, self.state, viewer)

    def parse_context(self, seat: Seat) -> ParseContext[AnyState]:
        return ParseContext(seat, (self.system, self.known(seat)), people=self.seating.names)

    def shows_targets(self, viewer: Viewer) -> bool:
        return viewer.all_seeing or not self.state.options.hide_targets

    def dice(self) -> SeededDice:
        """The coming dice. Rolls count as used only once an entry is logged with them."""
        return SeededDice(self.record.seed, self.record.dice_used, self.faces)

    def open(self, seat: Seat) -> None:
        """Logs the journal's first entry."""
        self._append("command", seat, "encounter start", [], self.dice(), barrier=True)

    def apply(
        self, seat: Seat, operation: Operation, command: str, *, waived: bool = False
    ) -> AnyContext:
        dice, people = self.dice(), self.seating.names
        context = execute(
            self.system, self.state, seat, operation, dice, people=people, waived=waived
        )
        self.setback = context.setback
        self.commanded = context.commanded.name if context.commanded else None
        keep_trails(self.state, context.state, self.autoplayed)
        unmoved = with_orders_of(context.state, self.state) == context.state and not context.rolled
        if unmoved and context.state == self.state:
            self.note(seat, command, context.events, dice)
            return context
        if self.seating.autoplay.in_use:
            self.seating.autoplay.follow_pieces(
                self.state.pieces,
                context.state.pieces,
                context.renamed,
                whole_sides=not self.system.seats.has_party,
            )
        self.state = context.state
        if unmoved:
            # Only standing orders have changed. They are stored, but make no new position.
            self._append("note", seat, command, context.events, dice, barrier=False)
        else:
            barrier = context.rolled or context.revealed
            asked = context.unreported_dice if self.state.waiting else ()
            self._append("command", seat, command, context.events, dice, barrier, asked)
        return context

    def note(
        self, seat: Seat, command: str, events: Sequence[Event], dice: SeededDice | None = None
    ) -> None:
        """Logs something that leaves the state as it is, so no state is stored with it."""
        dice = dice or self.dice()
        self._append("note", seat, command, events, dice, barrier=False, changed=False)

    def announce(self, seat: Seat, command: str, text: str) -> None:
        self.note(seat, command, [Event(text=text)])

    def restore(
        self,
        seat: Seat,
        kind: Literal["undo", "rewind"],
        position: int,
        state: AnyState,
        event: Event,
    ) -> None:
        self.position, self.state = position, with_orders_of(self.state, state)
        self._append(kind, seat, kind, [event], self.dice(), barrier=False)

    def add_people(self, people: Mapping[str, str]) -> None:
        """Records display names, by seat id."""
        self.seating.names |= people

    def _append(
        self,
        kind: Literal["command", "note", "undo", "rewind"],
        seat: Seat,
        command: str,
        events: Sequence[Event],
        dice: SeededDice,
        barrier: bool,
        question_dice: tuple[int, ...] = (),
        changed: bool = True,
    ) -> None:
        self.record.head += 1
        self.record.dice_used, self.faces = dice.counter, dice.queued
        entry = Entry(
            sequence=self.record.head,
            kind=kind,
            basis=self.position,
            seat=seat.id or None,
            command=command,
            events=tuple(events),
            dice=tuple(dice.fallen),
            question_dice=question_dice,
            barrier=barrier,
            at=self.now,
        )
        self.position = entry.position
        self.entries.append((entry, self.state if changed else None))
