"""What is stored about an encounter, apart from its states."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

from bot.store.autoplay import Autoplay
from rules.commands.command import Call
from rules.dice.source import Die
from rules.model import Frozen, Model
from rules.state.events import Event
from rules.state.seats import Viewer


class Entry(Frozen):
    """One line of the journal. If it changes the state, the whole state is stored beside it.

    A `command` makes a new position, and `basis` is the position that it was given. Any other
    kind leaves or restores an earlier position, and `basis` is that one. A position is known by
    the sequence number of the command that made it. `seat` is None if a deadline caused it.

    `question_dice` indexes the dice that no event reports, because a question about them is open.
    `barrier` marks a command that `/undo` cannot take back.
    """

    sequence: int
    kind: Literal["command", "note", "undo", "rewind"]
    basis: int
    seat: str | None
    command: str
    events: tuple[Event, ...]
    dice: tuple[Die, ...] = ()
    question_dice: tuple[int, ...] = ()
    barrier: bool = False
    at: float

    @property
    def position(self) -> int:
        return self.sequence if self.kind == "command" else self.basis

    @property
    def public(self) -> bool:
        return any(event.audience is None for event in self.events)

    def heard_by(self, viewer: Viewer) -> list[Event]:
        return [event for event in self.events if viewer.hears(event.audience)]


class Deadline(Model):
    """Outages before `counted_to` have already been added to `due`.

    `stopped_at` is when a question stopped its clock, for one in `Seating.stopped_deadlines`.
    """

    key: str
    seat: str | None
    due: float
    remind_at: float | None
    counted_to: float
    stopped_at: float | None = None


class Planned(Frozen):
    """A queued command, with the foes that it would have provoked when it was queued."""

    call: Call
    provokes: tuple[str, ...] = ()


class Queued(Model):
    """A turn posted ahead, for a piece or, with none, for the seat's whole side.

    `turn` is when it was posted, `begun` is the epoch and turn in which it began to play, and
    `failed` is why it was not played.
    """

    seat: str
    piece: str | None
    plan: list[Planned]
    fallback: list[Planned] = []
    turn: int
    begun: tuple[int, int] | None = None
    failed: str | None = None


class FollowUp(Frozen):
    """The rest of a `/do` or of a button's commands, which waits until no question is open.

    A `secret` one is for a hidden piece. One `from_button` stops rather than harm an ally.
    `piece` is the last that it commanded. `failed` is why it stopped, kept for `/queue` to show.
    """

    seat: str
    calls: list[Call]
    epoch: int
    turn: int
    secret: bool = False
    from_button: bool = False
    piece: str | None = None
    failed: str | None = None


class Refused(Frozen):
    """The last command that the rules refused, kept for `/gm waive`.

    A `held` one was an attack while exploring, and the GM has been asked about it.
    """

    seat: str
    call: Call
    turn: int
    held: bool = False


class Seating(Model):
    """The people at the table and their arrangements. A rewind does not restore any of it.

    `epoch` counts rewinds, so that buttons from before one go stale. `passed` names those whose
    turns were passed since a person last gave a command. `last_posts` is the sequence number of
    each person's last public command. `kicked` has the `kick_code` of each person put out.
    """

    gms: list[str]
    names: dict[str, str] = {}
    last_posts: dict[str, int] = {}
    away: list[str] = []
    paused: Literal["by the GM", "for silence"] | None = None
    epoch: int = 0
    deadlines: list[Deadline] = []
    stopped_deadlines: list[Deadline] = []
    passed: list[str] = []
    queued: list[Queued] = []
    follow_up: FollowUp | None = None
    refused: Refused | None = None
    kicked: list[str] = []
    autoplay: Autoplay = Autoplay()

    @property
    def wake_at(self) -> float | None:
        """When the scheduler next has something to do."""
        times = [deadline.remind_at or deadline.due for deadline in self.deadlines]
        return min((at for at in (*times, self.autoplay.wake_at) if at is not None), default=None)

    def held_in(self, turn: int) -> bool:
        return bool(self.refused and self.refused.held and self.refused.turn == turn)

    def keep_refused(self, refused: Refused | None) -> None:
        """A held command stays, so that the GM allows the one that they were asked about."""
        if not (refused and self.held_in(refused.turn)):
            self.refused = refused

    def drop_arrangements(self, seat: str) -> None:
        """For someone who leaves: their absence, deadlines and queued turns go."""
        self.away = [away for away in self.away if away != seat]
        self.deadlines = [deadline for deadline in self.deadlines if deadline.seat != seat]
        self.stopped_deadlines = [d for d in self.stopped_deadlines if d.seat != seat]
        self.queued = [queued for queued in self.queued if queued.seat != seat]
        self.refused = None
        self.autoplay.drop_player(seat)
        if self.follow_up and self.follow_up.seat == seat:
            self.follow_up = None


@dataclass
class Record:
    id: str
    channel: str
    number: int
    guild: int
    version: int
    head: int
    seed: str
    dice_used: int
    seating: Seating

    def kick_code(self, seat: str) -> str:
        """Stands for a person in this encounter alone, so a kick can outlast `/forget-me`."""
        return sha256(f"{self.id} {seat}".encode()).hexdigest()
