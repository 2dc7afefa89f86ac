"""One request being served: who asks, of which encounter, and what they will be told."""

from collections.abc import Callable
from dataclasses import dataclass, field

from bot.store.snapshots import content_hash
from bot.store.store import Store
from bot.table.encounter import Encounter
from bot.table.messages import Post, Reply, Request
from bot.table.storage import no_room
from rules.commands.parsing import HAS_ENDED, NO_ENCOUNTER, ParseContext
from rules.commands.registry import CommandRegistry
from rules.engine.context import AnyContext
from rules.engine.execute import Operation
from rules.refusals import Illegal
from rules.state.position import AnyState
from rules.state.seats import Seat, Viewer
from rules.view.model import Focus, View


@dataclass
class RequestContext:
    """`loaded` is the channel's latest encounter, if any. Commands add to `reply` and `posts`.

    `after_play` adds to the reply once queued turns and the like have been played on.
    """

    store: Store
    request: Request
    now: float
    registry: CommandRegistry
    quota_bytes: int
    loaded: Encounter | None
    reply: Reply = field(default_factory=Reply)
    posts: list[Post] = field(default_factory=list)
    after_play: Callable[[], None] | None = None

    @property
    def encounter(self) -> Encounter:
        if self.loaded is None:
            raise Illegal(NO_ENCOUNTER)
        return self.loaded

    @property
    def running(self) -> Encounter:
        """The encounter. Refuses if it has ended."""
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

    def act(self, operation: Operation, command: str) -> AnyContext:
        """Applies an operation. A visible move also ends the sender's absence or an idle pause."""
        encounter, seat = self.encounter, self.seat
        seating, before, position = encounter.seating, encounter.state, encounter.position
        action = encounter.apply(seat, operation, command)
        if encounter.position != position:
            self.check_not_paused()
        moved = (
            any(event.audience is None for event in action.events)
            or before.turn != action.state.turn
        )
        if moved:
            self.come_back()
        if seating.refused and seating.refused.seat == seat.id:
            seating.refused = None
        seating.passed = []
        return action

    def come_back(self) -> None:
        """Ends the sender's absence, and a pause for silence."""
        encounter, seat = self.encounter, self.seat
        if encounter.seating.paused == "for silence":
            encounter.seating.paused = None
            encounter.announce(seat, "encounter resume", "The encounter is running again.")
        if seat.id in encounter.seating.away:
            encounter.seating.away.remove(seat.id)

    def check_not_paused(self) -> None:
        if self.encounter.seating.paused == "by the GM" and not self.seat.gm:
            raise Illegal(
                "The encounter is paused. The GM can continue it with `/encounter resume`."
            )

    def show(self, view: View, focus: Focus | None = None) -> None:
        """Adds a map to the private reply."""
        self.reply.view, self.reply.encounter = view, self.encounter.record.id
        self.reply.focus = focus or Focus()

    def keep_picture(self, data: bytes) -> str:
        """Stores a picture with this encounter, and returns its hash."""
        self.check_quota(len(data) + sum(map(len, self.encounter.blobs.values())))
        self.encounter.blobs[name := content_hash(data)] = data
        return name

    def picture(self, name: str) -> bytes:
        encounter = self.encounter
        return encounter.blobs.get(name) or self.store.encounters.blob(encounter.record.id, name)

    def check_quota(self, more_bytes: int = 1) -> None:
        """Call before anything new is stored: an encounter, an upload or a saved item."""
        if self.store.quota.bytes_used(self.request.guild) + more_bytes > self.quota_bytes:
            raise no_room(self.quota_bytes)
