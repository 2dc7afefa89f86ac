"""Walking a planned route one step at a time, on the true state."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Generic, TypeVar

from rules.engine.context import ActionContext
from rules.geometry.cells import Stand
from rules.state.facts import Damaged, Entered
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.tactics.battlefield import Battlefield
from rules.tactics.reactions import offer_opportunities
from rules.tactics.steps import Step, Walk, corners
from rules.tactics.zones import enter, entered

S = TypeVar("S", bound=AnyState)
P = TypeVar("P", bound=Piece)


class Walker(Generic[S, P]):
    """It deals with hidden pieces, pauses for reactions, and never leaves two pieces in one place.

    A system overrides the hooks where its rules differ. A hook that pushes a pending step pauses
    the walk, which goes on once that step is done.
    """

    battlefield_type: type[Battlefield[S, P]] = Battlefield

    def __init__(self, context: ActionContext[S], walk: Walk) -> None:
        self.context, self.walk = context, walk
        self.battlefield = self.battlefield_type(context.state)
        self.mover = self.battlefield.pieces[walk.piece]
        # Where the move's report goes among the events: before those of the first zone entered.
        self.report_at: int | None = None

    # Hooks

    def read_position(self) -> None:
        """Catches up with the state: when the walk starts or goes on, and after every step."""
        self.battlefield = self.battlefield_type(self.context.state)

    def can_go_on(self) -> bool:
        """Whether the mover is still able to move, after whatever has happened to it."""
        mover = self.mover
        hurt = (fact for fact in self.context.facts if isinstance(fact, Damaged))
        fell = mover.defeated and any(fact.piece is mover for fact in hurt)
        return mover.takes_turns and not fell

    def provoked(self, step: Step) -> Sequence[P]:
        """The foes that may react before this step. Each does so once in a move."""
        return self.battlefield.provoked(self.mover, self.mover.stand, step.stand(self.mover))

    def provoke(self, foes: Sequence[P]) -> None:
        """Gives those foes their reactions. By default, an opportunity attack."""
        offer_opportunities(self.context, self.mover, foes)

    def can_take(self, step: Step) -> bool:
        """Whether the way is still open. The GM may have changed it while a question was open."""
        return not self.battlefield.space.walled_off(self.mover.stand.at, step.to)

    def take(self, step: Step) -> None:
        """Moves the piece one step. Override it to add what a step sets off."""
        self.mover.move_to(step.stand(self.mover))

    def report_pause(self) -> None:
        """Shows how far the mover has got, before others react."""
        walk, mover = self.walk, self.mover
        self.draw(stopped=False)
        if walk.steps and not walk.paused:
            reached = f", and reaches {self.place(mover.stand)}" if len(walk.walked) > 1 else ""
            goal = self.context.state.board.grid.name(walk.steps[-1].to)
            self.context.say(f"{mover.name} sets off for {goal}{self.manner()}{reached}.", mover)

    def report_arrival(self, *, stopped: bool) -> None:
        """Tells where the move ended. It is `stopped` if that is short of its goal."""
        mover, end = self.mover, self.place(self.mover.stand)
        self.draw(stopped=stopped)
        if stopped:
            self.context.say(f"{mover.name}'s move ends early, at {end}.", mover, style="result")
            return
        start = self.context.state.board.grid.name(self.shown[0].to)
        text = f"{mover.name} moves from {start} to {end}: {self.spent()}{self.manner()}."
        self.context.say(text, mover)

    def after_arrival(self) -> None:
        """Called once the move is over and has been reported."""

    def manner(self) -> str:
        """Words for the reports about how it moves, with a space first: ` at full pace`."""
        return ""

    def draw(self, *, stopped: bool) -> None:
        """Puts the move so far on the map."""
        cells = corners(self.context.state.board, [step.to for step in self.shown])
        self.context.trace(self.mover, cells, self.spent(), "stopped" if stopped else "moved")

    # Walking

    @property
    def shown(self) -> list[Step]:
        """The part of the move that those who can see the mover may be shown."""
        return self.walk.walked[0 if self.mover.secret else self.walk.seen_from :]

    def spent(self) -> str:
        """The cost of the part that is shown."""
        cost = round(self.shown[-1].spent - self.shown[0].spent, 1)
        return self.context.system.units(self.context.state).describe(cost)

    def place(self, stand: Stand) -> str:
        name = self.context.state.board.grid.name(stand.at)
        return f"{name}, {stand.altitude} ft up" if stand.altitude else name

    def run(self) -> None:
        """Takes steps until the move ends, or something else must be resolved first."""
        context, walk = self.context, self.walk
        self.read_position()
        while walk.steps and not walk.trapped and self.can_go_on():
            step, depth, told = walk.steps[0], len(context.state.pending), len(context.events)
            if blocker := self._secret_blocker(step):
                run_into(self.context, self.mover, blocker)
                break
            if foes := self._newly_provoked(step):
                self.provoke(foes)
            elif self.can_take(step):
                self._advance()
            else:
                break
            if len(context.state.pending) > depth:
                self._pause(depth, told)
                return
        self._arrive()

    def _secret_blocker(self, step: Step) -> P | None:
        """A secret ally is passed like any other, and is in the way only where the move ends."""
        battlefield, mover = self.battlefield, self.mover
        if not any(piece.secret for piece in battlefield.pieces.values()):
            return None
        allows = battlefield.may_share if len(self.walk.steps) == 1 else battlefield.may_pass
        others = battlefield.occupants(mover, step.stand(mover))
        return next((other for other in others if other.secret and not allows(mover, other)), None)

    def _newly_provoked(self, step: Step) -> list[P]:
        # Nobody reacts to a piece that they do not know is there.
        foes = () if self.mover.secret else self.provoked(step)
        new = [foe for foe in foes if foe.name not in self.walk.provoked]
        self.walk.provoked += [foe.name for foe in new]
        return new

    def _advance(self) -> None:
        walk, here = self.walk, self.mover.stand
        walk.walked.append(walk.steps.pop(0))
        if self.mover.secret:
            walk.seen_from = len(walk.walked) - 1
        self.take(walk.walked[-1])
        self.context.emit(Entered(self.mover, walk.walked[-1].to))
        there = walk.walked[-1].stand(self.mover)
        for zone in entered(self.context.state, self.battlefield.space, here, there):
            walk.trapped |= zone.hidden
            if self.report_at is None:
                self.report_at = len(self.context.events)
            enter(self.context, self.mover, zone)
        self.read_position()

    def _pause(self, depth: int, told: int) -> None:
        """Puts the walk under the new pending steps, and its report before theirs."""
        context = self.context
        reacting = [context.state.pieces[step.piece] for step in context.state.pending[depth:]]
        context.state.pending.insert(depth, self.walk)
        # A pause for secret pieces alone is not shown, since it would give them away.
        if not all(piece.secret for piece in reacting):
            with self._reported_first(told):
                self.report_pause()
            self.walk.paused = True

    @contextmanager
    def _reported_first(self, told: int) -> Iterator[None]:
        """Puts the move's report after `told` events, or before those of any zone on its way."""
        context, earlier = self.context, len(self.context.events)
        yield
        # One that has gone out of sight was seen in the zones first.
        if self.report_at is not None and not self.mover.secret:
            told = self.report_at
        events = context.events
        context.events = events[:told] + events[earlier:] + events[told:earlier]

    def _arrive(self) -> None:
        walk, mover = self.walk, self.mover
        stopped = bool(walk.steps)
        # Nobody stops on another piece, so it falls back to the last free place on its way.
        while len(walk.walked) > 1:
            other = self.battlefield.in_the_way(mover, mover.stand)
            if not other and not self.battlefield.bad_ground(mover, mover.stand):
                break
            self.step_back()
            stopped = True
            if other and other.secret:
                run_into(self.context, self.mover, other)
        if stopped and walk.trapped:
            _interrupt(self.context, mover)
        with self._reported_first(len(self.context.events)):
            self.report_arrival(stopped=stopped)
        self.after_arrival()

    def step_back(self) -> None:
        """Takes the last step back."""
        walk = self.walk
        walk.walked.pop()
        walk.seen_from = min(walk.seen_from, len(walk.walked) - 1)
        self.mover.move_to(walk.walked[-1].stand(self.mover))


def run_into(context: ActionContext[S], mover: Piece, other: Piece) -> None:
    """A piece has met a secret one. Both are revealed, unless one person hides both."""
    audience = context.system.seats.audience
    if mover.secret and audience(mover) == audience(other):
        return
    context.reveal(mover)
    context.reveal(other, f"{mover.name} runs into it")
    _interrupt(context, mover)


def _interrupt(context: ActionContext[S], mover: Piece) -> None:
    """After a surprise, whoever can still act gets to think again about the rest of their list."""
    if mover.takes_turns:
        context.setback = "The move was cut short."
