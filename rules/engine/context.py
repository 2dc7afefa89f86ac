"""Carrying a command out: the context that does it, and the hooks that it calls in a system.

The two are in one module because each is handed the other.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

from rules.dice.modifiers import Modifiers
from rules.dice.source import Dice
from rules.engine.planning import Forecast, PlanContext
from rules.engine.reporting import Reporter
from rules.refusals import Illegal
from rules.ruleset import Ruleset
from rules.state.facts import Fact
from rules.state.pieces import Piece
from rules.state.position import Alert, AnyState, Question, State
from rules.state.seats import PUBLIC, Audience, Seat
from rules.visibility.known import Known
from rules.visibility.redaction import known_to, known_to_seat

S = TypeVar("S", bound=AnyState)
S_co = TypeVar("S_co", bound=AnyState, covariant=True)
P = TypeVar("P", bound=Piece)


class ActionContext(Reporter[S_co], Generic[S_co]):
    """One command being carried out on the true state, with dice.

    commanded: the piece that the command was given to.
    waived: whether the GM has let it through despite the rules.
    setback: a failure, in words, that stops the commands listed or queued after this one.
    queued: whether it was posted ahead, so that its sender is not there to be asked.
    """

    def __init__(
        self,
        system: "Hooks[Any, Any]",
        state: S_co,
        seat: Seat,
        dice: Dice,
        *,
        people: Mapping[str, str] | None = None,
        waived: bool = False,
        rehearsal: bool = False,
    ) -> None:
        super().__init__(state, system.seats, rehearsal=rehearsal)
        self.system, self.seat, self.dice = system, seat, dice
        self.people = people or {}
        self.waived = waived
        self.forecast = Forecast()
        self.facts: list[Fact] = []
        self.rolled = False
        self.commanded: Piece | None = None
        self.setback: str | None = None
        self.queued = False

    @property
    def known(self) -> Known[S_co]:
        """What the sender knows now."""
        return known_to_seat(self.system, self.state, self.seat)

    @property
    def actor(self: "ActionContext[State[P, Any, Any]]") -> P:
        """The true piece that the command's plan chose."""
        assert self.commanded is not None
        return self.state.pieces[self.commanded.name]

    def audience(self, *about: Piece) -> Audience | None:
        """A piece can be unknown yet not `secret`: prepared unseen, or in a secret transport."""
        state, audience = self.state, super().audience(*about)
        present = (piece for piece in about if piece.name in state.pieces)
        doubtful = [piece for piece in present if state.phase == "setup" or piece.at is None]
        if audience or not doubtful:
            return audience
        public = known_to(self.system, state, PUBLIC).state.pieces
        return next((self._seats.audience(p) for p in doubtful if p.name not in public), None)

    def planning(self) -> PlanContext[S_co]:
        """A context for reading and planning the sender's command."""
        game = self.system, self.known
        return PlanContext(
            self.seat, game, people=self.people, waived=self.waived, forecast=self.forecast
        )

    def command(self, name: str, *, uses_turn: bool = False) -> None:
        """Makes this the piece that the command is given to."""
        self.commanded = self.acting = self.state.pieces[name]
        if uses_turn and name in self.state.hidden_turns:
            self.state.hidden_turns.remove(name)
            self.commanded.missed_turns = 0

    def roll(self, sides: int) -> int:
        self.rolled = True
        self._dice_rolled += 1
        return self.dice.roll(sides)

    def d20(self, modifiers: Modifiers) -> tuple[int, int, str]:
        """The face, the total, and the sum written out."""
        face = self.roll(20)
        return face, face + modifiers.total, modifiers.after(f"d20 ({face})", face)

    def emit(self, fact: Fact) -> None:
        """Records a fact, and lets the system react to it at once."""
        self.facts.append(fact)
        self.system.react(self, fact)

    def ask(
        self,
        piece: Piece,
        kind: str,
        prompt: str,
        options: Sequence[str] = ("yes", "no"),
        *,
        default: str | None = None,
        for_gm: bool = False,
        advice: str | None = None,
        obvious: bool = False,
    ) -> Question:
        """A question to put on a pending step. It is already answered if standing orders settle it.

        `always` takes the first option and `never` the last. `default` is for the deadline.
        `advice` is the answer under `auto`. It is `obvious` if no other answer could do better, and
        then nobody is asked. A secret piece is never asked, since the wait would give it away.
        """
        reaction = self.system.reactions[kind]
        orders = {} if for_gm else piece.orders
        policy = orders.get(kind) or orders.get("all") or reaction.usual_policy(self.state.options)
        default = default or options[-1 if reaction.spends else 0]
        answer = {"always": options[0], "never": options[-1]}.get(policy)
        unasked = policy == "auto" and not self.is_present(piece, for_gm=for_gm)
        if answer is None and (obvious or (unasked and not piece.secret)):
            answer = advice or (options[0] if reaction.advised else default)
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

    def is_present(self, piece: Piece, *, for_gm: bool = False) -> bool:
        """Whether the person who would answer is playing now, so that asking delays nobody."""
        if self.queued:
            return False
        by_gm = self.seat.gm and bool(self.seat.id)
        if for_gm or not piece.owner:
            return by_gm
        if piece.owner == self.seat.id or (piece is self.commanded and by_gm):
            return True
        # Its own action may be going on after someone else's answer.
        started = self.state.pending[0].piece if self.state.pending else None
        return piece.name in self.state.active and (by_gm or started == piece.name)

    def call_gm(self, alert: Alert) -> None:
        """While exploring: asks the GM whether a fight begins."""
        if self.state.alert != "fight":
            self.state.alert = alert
            self.state.turn += 1
        self.setback = "The GM has been called."

    def finish(self, outcome: str) -> None:
        """The fight is decided, and nobody acts again."""
        self.state.outcome = outcome
        self.state.active = []
        self.state.pending = []
        self.announce(outcome)


AnyContext = ActionContext[AnyState]


class Hooks(Ruleset[S, P], Generic[S, P]):
    """The second part of a rule system: how play goes on.

    Only the hooks that a GM's command calls may refuse: `begin`, `explore`, `close_fight`,
    `give_turn`, `added` and `changed`.
    """

    @abstractmethod
    def begin(self, context: ActionContext[S]) -> None:
        """Rolls initiative and opens round 1."""

    @abstractmethod
    def end(self, context: ActionContext[S], pieces: Sequence[P]) -> None:
        """Ends the turn of these active pieces, by `/end` or because their time ran out."""

    @abstractmethod
    def give_turn(self, context: ActionContext[S], piece: P) -> None:
        """The GM says that it is this piece's turn now."""

    @abstractmethod
    def resume(self, context: ActionContext[S], pending: Any) -> None:
        """Carries out a pending step. It is off the stack, and its question is answered."""

    @abstractmethod
    def settle(self, context: ActionContext[S]) -> None:
        """Called whenever nothing is pending: moves the turn on, and notices a victory."""

    @abstractmethod
    def hurt(
        self,
        context: ActionContext[S],
        piece: P,
        amount: int,
        kind: str = "",
        source: P | None = None,
    ) -> None:
        """Deals damage that needs no attack roll, from the GM or a zone, and reports it."""

    @abstractmethod
    def heal(self, context: ActionContext[S], piece: P, amount: int) -> None:
        """Gives health back, up to the piece's full health, and reports it."""

    def rest(self, context: ActionContext[S], pieces: Sequence[P], kind: str) -> None:
        """The party recovers, by one of the system's `rests`. It reports what each regains."""
        raise NotImplementedError

    def explore(self, context: ActionContext[S]) -> None:
        """Starts play with no turns, or lets it go on after an alert."""
        raise Illegal(
            f"The {self.id} rules have no exploring, since moving is part of their turns. "
            "`/encounter begin` starts a fight."
        )

    def close_fight(self, context: ActionContext[S]) -> None:
        """Forgets all that lasts for one fight only, before exploring or another fight."""
        raise Illegal(
            f"This {self.id} game is decided, and cannot be begun again. "
            "Start another with `/encounter start`."
        )

    def lapsed(self, state: S, pending: Any) -> bool:
        """Whether a pending step no longer applies. If so, it is dropped with its question."""
        return False

    def react(self, context: ActionContext[S], fact: Fact) -> None:
        """Called for each fact as it happens. It may change the state and push pending steps."""
        return

    def added(self, context: ActionContext[S], piece: P) -> None:
        """A piece has come from a scenario, `/join` or the GM, before or during the fight."""
        return

    def carried_over(self, state: S, piece: P, earlier: S) -> None:
        """A piece has come from an earlier encounter. Bring along whatever it needs of that one."""
        return

    def changed(self, context: ActionContext[S], piece: P, stat: str) -> None:
        """The GM has set a piece's `at`, its `conditions` or one of its stats."""
        return

    def options_changed(self, context: ActionContext[S], before: Any) -> None:
        """The GM has set an option. `before` is the options as they were."""
        return

    def removed(self, context: ActionContext[S], piece: P) -> None:
        """A piece has left the state. Drop whatever the system keeps that names it."""
        return
