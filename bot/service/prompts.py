"""The lines that call on people to act: one for each question, and one for all who share a turn."""

from typing import NamedTuple

from bot.scheduling.deadlines import deadline_for
from bot.scheduling.waits import Wait, seats_to_ping, to_act, turn_waits, waits
from bot.store.snapshots import content_hash
from bot.table.autoplay import is_handed_over
from bot.table.encounter import Encounter
from renderers.narration import Line
from rules.state.position import AnyState
from rules.view.turn_order import by_side


class Prompt(NamedTuple):
    """A later prompt with the same key replaces it in the turn's message."""

    key: str
    line: Line


class Prompts:
    """For one request. `earlier` is the state before it, and `told` the keys of its waits."""

    def __init__(
        self, encounter: Encounter, sender: str, earlier: AnyState | None, told: set[str]
    ) -> None:
        self._encounter, self._sender, self._earlier, self._told = encounter, sender, earlier, told
        self.awaited = [] if encounter.seating.paused else waits(encounter)
        self._questions = [wait for wait in self.awaited if wait.question]
        self._turns = [wait for wait in self.awaited if not wait.question]
        # A side's players keep their ping while one of them answers a question.
        held_up = turn_waits(encounter) if self._questions and by_side(encounter.state) else []
        self._others = [wait for wait in self._turns or held_up if not self._is_own(wait)]
        # Deciding the fight changes what the turn's prompt should say.
        decided = earlier is not None and earlier.outcome != encounter.state.outcome
        self.news = [w for w in self.awaited if w.key not in told or (decided and not w.question)]

    def new(self) -> list[Prompt]:
        prompts = [self._question(wait) for wait in self.news if wait.question]
        if any(not wait.question for wait in self.news) and not self._side_goes_on():
            prompts.append(self._turn())
        elif self._turns and (self.news or self._someone_finished()):
            text = f"Still to act: {to_act(self._encounter, self._turns)}."
            prompts.append(Prompt(self._turn_key("left"), Line(text=text, style="action")))
        return prompts

    def for_notice(self, notice: Line) -> Prompt | None:
        """A notice to people who are awaited, such as a reminder, stays on show until they act."""
        for wait in self._questions:
            if seats_to_ping(self._encounter, wait) == notice.seats:
                return Prompt(_key(wait.key), notice)
        seats = set(seats_to_ping(self._encounter, *self._turns))
        return Prompt(self._turn_key(), notice) if set(notice.seats) == seats and seats else None

    def standing(self, *, moved: bool) -> tuple[str, ...]:
        """The keys of the prompts that stay. Someone who has begun their turn needs none."""
        keys = [_key(wait.key) for wait in self._questions]
        if self._others or (self._turns and not moved):
            keys.append(self._turn_key())
            keys += [] if self._turn_key() in dict(self.new()) else [self._turn_key("left")]
        return tuple(keys)

    def all_reached(self, pinged: set[str]) -> bool:
        """Whether everyone who is awaited is either the sender or among the pinged."""
        others = [wait for wait in (*self._questions, *self._others) if not self._is_own(wait)]
        return all(pinged & set(seats_to_ping(self._encounter, wait)) for wait in others)

    def _is_own(self, wait: Wait) -> bool:
        return self._sender in seats_to_ping(self._encounter, wait)

    def _same_turn(self) -> bool:
        return self._earlier is not None and self._earlier.turn == self._encounter.state.turn

    def _someone_finished(self) -> bool:
        before = sum(key.startswith("turn ") for key in self._told)
        return self._same_turn() and len(self._turns) < before

    def _side_goes_on(self) -> bool:
        """Whether one of a side's players has only answered a question in their own turn."""
        earlier = self._earlier
        if not (earlier and earlier.waiting and self._told and self._same_turn()):
            return False
        acting = (earlier.pieces[name].owner for name in earlier.active)
        return by_side(earlier) and bool(self._others) and self._sender in acting

    def _turn_key(self, part: str = "") -> str:
        return _key(f"turn {self._encounter.state.turn} {part}")

    def _question(self, wait: Wait) -> Prompt:
        assert wait.question
        deadline = deadline_for(self._encounter, wait)
        default = f" With no answer: {wait.question.default}." if deadline else ""
        return Prompt(_key(wait.key), self._line(wait.question.prompt + default, [wait], [wait]))

    def _turn(self) -> Prompt:
        text, called = f"{to_act(self._encounter, self._turns)} to act.", self.news
        if self._encounter.state.outcome:
            text += " The fight is decided, but turns go on until the GM moves on."
            called = [wait for wait in called if not self._is_absent(wait)]
        return Prompt(self._turn_key(), self._line(text, self._turns, called))

    def _is_absent(self, wait: Wait) -> bool:
        """Whether it is for a player who is away, or whose pieces are all left to the bot."""
        encounter = self._encounter
        pieces = (encounter.state.pieces[name] for name in wait.pieces)
        handed_over = all(is_handed_over(encounter, piece) for piece in pieces)
        return wait.seat is not None and (handed_over or wait.seat in encounter.seating.away)

    def _line(self, text: str, about: list[Wait], called: list[Wait]) -> Line:
        deadlines = filter(None, (deadline_for(self._encounter, wait) for wait in about))
        seats = seats_to_ping(self._encounter, *(w for w in called if not self._is_own(w)))
        due = min((deadline.due for deadline in deadlines), default=None)
        return Line(text=text, style="action", seats=seats, due=due)


def _key(text: str) -> str:
    return content_hash(text.encode())[:12]
