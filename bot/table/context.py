"""One request being served: who asks, of which encounter, and what they will be told."""

from dataclasses import dataclass, field
from typing import ClassVar

from bot.importers.limits import MEGABYTE
from bot.store.records import Refused
from bot.store.snapshots import content_hash
from bot.store.store import Store
from bot.table.characters import with_character
from bot.table.encounter import Encounter
from bot.table.messages import Post, Reply, Request
from renderers.narration import Line
from rules.actions.dispatch import operation_for
from rules.commands.command import Call, Command
from rules.commands.parameters import Completion, Person
from rules.commands.parsing import HAS_ENDED, NO_ENCOUNTER, ParseContext
from rules.commands.registry import CommandRegistry
from rules.engine.context import AnyContext
from rules.engine.execute import Operation
from rules.refusals import Illegal
from rules.state.position import AnyState
from rules.state.seats import Seat, Viewer
from rules.view.model import Focus, View


class TableCommand(Command):
    """A command about the table rather than a move in the game.

    A `heavy` one may take seconds, and is run apart so that other channels do not wait.
    """

    heavy: ClassVar[bool] = False

    def run(self, context: "RequestContext") -> None:
        raise NotImplementedError

    @classmethod
    def suggestions(
        cls, option: str, typed: str, context: "RequestContext"
    ) -> list[Completion] | None:
        """For an option whose suggestions need more than a `ParseContext`; None for any other."""
        return None


@dataclass
class RequestContext:
    """`calls` are lines that the channel's next post must carry, such as a reminder."""

    store: Store
    request: Request
    now: float
    registry: CommandRegistry
    quota_bytes: int
    loaded: Encounter | None
    reply: Reply = field(default_factory=Reply)
    posts: list[Post] = field(default_factory=list)
    calls: list[Line] = field(default_factory=list)
    refused: Refused | None = None
    rewound: bool = False

    @property
    def encounter(self) -> Encounter:
        if self.loaded is None:
            raise Illegal(NO_ENCOUNTER)
        return self.loaded

    @property
    def running(self) -> Encounter:
        if self.encounter.state.phase == "ended":
            raise Illegal(HAS_ENDED)
        return self.encounter

    @property
    def seat(self) -> Seat:
        gm = self.loaded is not None and self.request.user in self.loaded.seating.gms
        return Seat(self.request.user, self.request.name, gm)

    @property
    def viewer(self) -> Viewer:
        return self.encounter.viewer(self.seat)

    @property
    def parse_context(self) -> ParseContext[AnyState]:
        return self.loaded.parse_context(self.seat) if self.loaded else ParseContext(self.seat)

    def perform(self, call: Call) -> None:
        if self.loaded is None and call.path not in self.registry.commands:
            raise Illegal(NO_ENCOUNTER)
        command = self.registry.find(call.path)
        if self.loaded and self.request.seated:
            call = self._seat_those_named(command, call)
        if issubclass(command, TableCommand):
            if command.gm_only and self.loaded is None:
                raise Illegal(NO_ENCOUNTER)
            command.read(call, self.parse_context).run(self)
            return
        if call.path == "join":
            call = with_character(self.store, self.request, self.encounter.system, call)
        try:
            self.act(operation_for(self.encounter.system, call), str(call))
        except Illegal:
            if not command.gm_only:
                self.refused = Refused(seat=self.seat.id, call=call, turn=self.encounter.state.turn)
            raise

    def act(self, step: Operation, command: str) -> AnyContext:
        """Plays the sender's command, which also shows that they are at the table."""
        encounter, seat = self.encounter, self.seat
        seating, before, position = encounter.seating, encounter.state, encounter.position
        context = encounter.apply(seat, step, command)
        if encounter.position != position:
            self.check_not_paused()
        moved = (
            any(event.audience is None for event in context.events)
            or before.turn != context.state.turn
        )
        if seating.paused == "for silence" and moved:
            seating.paused = None
            encounter.announce(seat, "encounter resume", "The encounter is running again.")
        if seat.id in seating.away and moved:
            seating.away.remove(seat.id)
        if seating.refused and seating.refused.seat == seat.id:
            seating.refused = None
        seating.passed = []
        return context

    def check_not_paused(self) -> None:
        if self.encounter.seating.paused == "by the GM" and not self.seat.gm:
            raise Illegal("The encounter is paused. The GM goes on with `/encounter resume`.")

    def show(self, view: View, focus: Focus | None = None) -> None:
        """Adds a map to the private reply."""
        self.reply.view, self.reply.encounter = view, self.encounter.record.id
        self.reply.focus = focus or Focus()

    @property
    def overlooks_rivals(self) -> bool:
        """Whether the sender is a GM who could see what rival players keep from each other."""
        if self.loaded is None or not self.viewer.all_seeing:
            return False
        return self.loaded.system.seats.announces_looks(self.loaded.state)

    @property
    def look_notice(self) -> str:
        return f"{self.seat.name}, as GM, looked at every side's secrets."

    def announce_gm_look(self) -> None:
        encounter = self.encounter
        if self.overlooks_rivals and all(entry.command != "look" for entry, _ in encounter.entries):
            encounter.announce(self.seat, "look", self.look_notice)

    def tells_a_rivals_secret(self, text: str) -> bool:
        pieces = self.encounter.state.pieces.values() if self.overlooks_rivals else ()
        return any(piece.secret and piece.owner and piece.name in text for piece in pieces)

    def keep_picture(self, data: bytes) -> str:
        """Stores it with this encounter, and returns its hash."""
        self.check_quota(len(data) + sum(map(len, self.encounter.blobs.values())))
        self.encounter.blobs[name := content_hash(data)] = data
        return name

    def picture(self, name: str) -> bytes:
        encounter = self.encounter
        return encounter.blobs.get(name) or self.store.encounters.blob(encounter.record.id, name)

    def check_quota(self, more_bytes: int) -> None:
        if self.store.library.bytes_used(self.request.guild) + more_bytes > self.quota_bytes:
            raise Illegal(
                f"This server has used its {self.quota_bytes // MEGABYTE} MB for pictures and "
                "saved things. `/encounter forget` in a finished channel frees some."
            )

    def _seat_those_named(self, command: type[Command], call: Call) -> Call:
        people = [p.name for p in command.parameters() if isinstance(p.type, Person)]
        seats = {
            name: call.options[name].lstrip("@").casefold()
            for name in people
            if name in call.options
        }
        self.encounter.meet(
            {seat: seat for seat in seats.values() if seat not in self.encounter.seating.names}
        )
        return Call(path=call.path, options=call.options | seats)
