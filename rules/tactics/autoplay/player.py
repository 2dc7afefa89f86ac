"""The autoplayer: from a position to the next command, for one piece or for several."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby, islice

from rules.actions.dispatch import operation_for
from rules.commands.command import Call
from rules.engine.execute import execute, rehearse
from rules.engine.system import AnySystem
from rules.refusals import Refusal
from rules.state.pieces import Piece
from rules.state.position import AnyState, Question
from rules.tactics.autoplay.candidates import Choice
from rules.tactics.autoplay.knowledge import GM, known_to_piece, seat_of
from rules.tactics.autoplay.scoring import Scorer
from rules.tactics.autoplay.styles import DEFAULT_STYLE, STYLES, StyleName
from rules.tactics.autoplay.tactician import AnyTactician

# How many refused commands are tried before a piece gives up on its turn.
MOST_TRIES = 8
MOST_DESCRIBED = 6
NOTHING_TO_DO = "End the turn"
TIMES = {1: "", 2: " twice"}


@dataclass(frozen=True)
class Autoplayer:
    """It keeps nothing between calls, so the same known position gives the same choice.

    Its methods take the true state, and pass on only what the piece may know. Send each command
    from `seat_of` the piece, or as the GM. `styles` is by the piece's name.
    """

    system: AnySystem
    tactician_type: type[AnyTactician]
    styles: Mapping[str, StyleName] = field(default_factory=dict)

    def next_choice(self, state: AnyState, names: Collection[str]) -> Choice | None:
        """The next command for any of these pieces, or None if the game waits for none of them.

        A side that takes one turn for all its pieces ends it only if all are named.
        """
        if state.waiting:
            own = (q for q in state.waiting if q.piece in names and not q.for_gm)
            return next((self.answer(state, question) for question in own), None)
        ready = self.in_order(state, names)
        for piece in ready:
            if choice := self._first_legal(state, piece):
                return choice
            if self.system.seats.turn_piece(piece):
                return ending(piece)
        return ending(ready[0]) if ready and len(ready) == len(state.active) else None

    def describe(self, state: AnyState, name: str) -> str:
        """The turn that an active piece intends, like `Move to D4, attack Orc twice`.

        It is played out on what the piece knows, with middling dice.
        """
        state, labels = self.tactician(state, state.pieces[name]).state, list[str]()
        turn = state.turn
        while len(labels) < MOST_DESCRIBED and name in state.active and state.turn == turn:
            if state.waiting or not (choice := self._first_legal(state, state.pieces[name])):
                break
            labels.append(choice.label)
            state = self._imagine(state, choice.call)
        runs = [(label, len(list(same))) for label, same in groupby(labels)]
        line = ", ".join(label + TIMES.get(count, f" {count} times") for label, count in runs)
        return line[:1].upper() + line[1:] or NOTHING_TO_DO

    def choices(self, state: AnyState, piece: Piece) -> Iterator[Choice]:
        """Best first, and not yet checked against the rules. With none, its turn is done."""
        return self._choices(self.tactician(state, piece))

    def answer(self, state: AnyState, question: Question) -> Choice:
        tactician = self.tactician(state, state.pieces[question.piece])
        answer = tactician.answer(question)
        return Choice(question.piece, tactician.call("react", answer=answer), f"answer {answer}")

    def in_order(self, state: AnyState, names: Collection[str]) -> list[Piece]:
        """Those that can act. Secret ones go first, since a visible one's `end` ends theirs."""
        ready = (state.pieces[name] for name in state.active if name in names)
        return sorted(ready, key=lambda p: (not p.secret, self.tactician_type.priority(p)))

    def tactician(self, state: AnyState, piece: Piece) -> AnyTactician:
        known = known_to_piece(self.system, state, piece, self.tactician_type.stand_in)
        return self.tactician_type(self.system, known, known.pieces[piece.name])

    def _choices(self, tactician: AnyTactician) -> Iterator[Choice]:
        style = tactician.style = STYLES[self.styles.get(tactician.piece.name, DEFAULT_STYLE)]
        return islice(_distinct(Scorer(tactician, style).choices()), MOST_TRIES)

    def _first_legal(self, state: AnyState, piece: Piece) -> Choice | None:
        tactician = self.tactician(state, piece)
        for choice in self._choices(tactician):
            with suppress(Refusal):
                operation = operation_for(self.system, choice.call)
                rehearse(self.system, tactician.known, seat_of(piece), operation)
                return choice
        return None

    def _imagine(self, state: AnyState, call: Call) -> AnyState:
        """The position after the command, if every question gets its default answer."""
        for _ in range(4 * MOST_DESCRIBED):
            operation = operation_for(self.system, call)
            state = execute(self.system, state, GM, operation, _MiddlingDice()).state
            if not state.waiting:
                break
            asked = state.waiting[0]
            call = Call(path="react", options={"answer": asked.default, "piece": asked.piece})
        return state


def ending(piece: Piece) -> Choice:
    return Choice(piece.name, Call(path="end", options={"piece": piece.name}), "end the turn")


def _distinct(choices: Iterator[Choice]) -> Iterator[Choice]:
    seen: list[Call] = []
    for choice in choices:
        if choice.call not in seen:
            seen.append(choice.call)
            yield choice


class _MiddlingDice:
    def roll(self, sides: int) -> int:
        return (sides + 1) // 2
