"""Playing the turns, and answering the questions, of pieces that play themselves."""

import logging
import time
from contextlib import suppress
from functools import partial
from traceback import format_tb

from bot.scheduling.hidden_turns import yet_to_act
from bot.scheduling.spent_turns import AUTO, keeping_hidden_turns
from bot.scheduling.waits import Wait, awaited_names
from bot.store.autoplay import Hold
from bot.table.autoplay import answers, asked_by, autoplayer, is_asleep, is_handed_over, plays_turn
from bot.table.encounter import CLOCK, Encounter
from rules.actions.dispatch import operation_for
from rules.actions.reactions import answer_question
from rules.commands.command import Call
from rules.dice.source import ImpossibleFace
from rules.effort import TooMuchEffort, limited_effort
from rules.engine.context import AnyContext
from rules.refusals import Refusal
from rules.state.events import Event
from rules.state.pieces import Piece
from rules.state.position import Question
from rules.state.seats import Seat
from rules.tactics.autoplay.knowledge import GM
from rules.tactics.autoplay.player import ending
from rules.tactics.autoplay.simulation import MOST_COMMANDS
from rules.words import listed

UNATTENDED_ROUNDS = 3
# A step costs more with each piece, and stores a larger state, so a large fight gets fewer.
MOST_STEPS, FEWEST_STEPS, STEPS_TIMES_PIECES = 90, 4, 3000
# Each of the two allowances also ends after this much CPU time, well inside a worker's limit.
MOST_SECONDS = 0.8
UNATTENDED = (
    f"Nobody has played for {UNATTENDED_ROUNDS} rounds, so the encounter is paused. "
    "`/encounter resume` starts it again."
)
log = logging.getLogger(__name__)


class Allowance:
    def __init__(self, steps: int) -> None:
        self.steps, self.seconds = steps, MOST_SECONDS

    def __bool__(self) -> bool:
        return self.steps > 0 and self.seconds > 0

    def spend(self, seconds: float) -> None:
        self.steps, self.seconds = self.steps - 1, self.seconds - seconds


class AutoRun:
    """One request's share of automatic play. What does not fit is left for the scheduler.

    Pieces that nobody waits for have their own allowance, so that they never delay a post.
    """

    def __init__(self, encounter: Encounter) -> None:
        self._encounter = encounter
        seen = sum(not piece.secret for piece in encounter.state.pieces.values())
        steps = max(FEWEST_STEPS, min(MOST_STEPS, STEPS_TIMES_PIECES // max(1, seen)))
        self._awaited, self._unseen = Allowance(steps), Allowance(steps)

    def step(self) -> bool:
        """Plays one command, or finds that a piece has none. False if it can do no more now."""
        encounter, started = self._encounter, time.process_time()
        question, pieces = _question_due(encounter), _turns_due(encounter)
        is_awaited = encounter.system.seats.is_awaited
        pieces = [piece for piece in pieces if self._unseen or is_awaited(piece)]
        unseen = [piece for piece in pieces if not is_awaited(piece)]
        allowance = self._unseen if unseen else self._awaited
        if not (question or pieces) or not allowance:
            return False
        if pieces and not unseen and _is_unattended(encounter):
            encounter.seating.paused, encounter.seating.passed = "for silence", []
            encounter.announce(CLOCK, "encounter pause", UNATTENDED)
            return False
        try:
            if question:
                answer(encounter, question)
            else:
                _play(encounter, unseen or pieces)
        except ImpossibleFace:
            raise
        except Exception as error:
            # The command that led here must stand. The error's text could name a hidden piece.
            where = "".join(format_tb(error.__traceback__))
            log.error("Automatic play failed with %s:\n%s", type(error).__name__, where)
            hold(encounter, failed=True)
        allowance.spend(time.process_time() - started)
        return True


def is_due(encounter: Encounter) -> bool:
    """Whether the bot has a turn to play or a question to answer."""
    return bool(_question_due(encounter) or _turns_due(encounter))


def hold(encounter: Encounter, *, failed: bool = False) -> None:
    """Leaves this turn, and the questions that are open, to people."""
    autoplay, state = encounter.seating.autoplay, encounter.state
    autoplay.current = None
    if autoplay.in_use:
        autoplay.hold = Hold(turn=state.turn, question=state.questions_asked, failed=failed)


def stand_in(encounter: Encounter, wait: Wait, why: str) -> bool:
    """Plays for a player who has asked for that when out of time. False if it does not."""
    autoplay, state = encounter.seating.autoplay, encounter.state
    failed = autoplay.hold and autoplay.hold.failed and autoplay.hold.turn == state.turn
    if wait.seat is None or wait.seat not in autoplay.players or failed or state.outcome:
        return False
    text = f"{listed(awaited_names(encounter, wait))} {why}, so the bot plays."
    encounter.note(CLOCK, "auto", [Event(text=text, style="note")])
    if wait.question:
        answer(encounter, wait.question)
        return True
    play_turn_of(encounter, wait.seat)
    return True


def play_turn_of(encounter: Encounter, seat: str) -> None:
    """Has the bot play whichever of that player's pieces can act in this turn."""
    state = encounter.state
    turn = encounter.seating.autoplay.during(state.turn)
    for piece in (state.pieces[name] for name in state.active):
        if piece.owner == seat and encounter.system.seats.turn_piece(piece):
            turn.pieces[piece.name] = seat
        elif piece.owner == seat:
            turn.sides[piece.side] = seat


def answer(encounter: Encounter, question: Question) -> None:
    call = autoplayer(encounter).answer(encounter.state, question).call
    seat = _seat_for(encounter, encounter.state.pieces[question.piece])
    text = call.options["answer"]
    encounter.apply(
        seat, lambda action: answer_question(action, question.number, text), f"{call}{AUTO}"
    )


def _is_unattended(encounter: Encounter) -> bool:
    return encounter.state.round >= encounter.seating.autoplay.attended_round + UNATTENDED_ROUNDS


def _question_due(encounter: Encounter) -> Question | None:
    return next((q for q in encounter.state.waiting if answers(encounter, q)), None)


def _turns_due(encounter: Encounter) -> list[Piece]:
    """Where a side takes one turn, a piece that is done stays due only to end that turn."""
    state = encounter.state
    if state.waiting or not encounter.seating.autoplay.in_use or _waits_for_hidden(encounter):
        return []
    active = [state.pieces[name] for name in state.active]
    due = [
        piece
        for piece in active
        if plays_turn(encounter, piece)
        if asked_by(encounter, piece) or not is_asleep(encounter, piece)
    ]
    if not due or encounter.system.seats.turn_piece(due[0]):
        return due
    to_play = [piece for piece in due if not _is_done(encounter, piece)]
    return to_play or (due[:1] if len(due) == len(active) else [])


def _waits_for_hidden(encounter: Encounter) -> bool:
    """Whether a player's hidden piece would miss its turn, since no person has one in view."""
    state, away = encounter.state, encounter.seating.away
    played = [
        piece
        for piece in state.pieces.values()
        if piece.takes_turns and piece.owner not in away and not is_handed_over(encounter, piece)
    ]
    if any(map(encounter.system.seats.is_awaited, played)):
        return False
    return any(p.owner and p.name in state.active and not asked_by(encounter, p) for p in played)


def _is_done(encounter: Encounter, piece: Piece) -> bool:
    current = encounter.seating.autoplay.current
    if current is None or current.turn != encounter.state.turn:
        return False
    return current.commands.get(piece.name, 0) >= MOST_COMMANDS


def _play(encounter: Encounter, pieces: list[Piece]) -> None:
    """Asks one piece at a time, so that no idle piece is scored twice."""
    state, player = encounter.state, autoplayer(encounter)
    # If there are too many hidden pieces for one request, those that missed a turn go first.
    in_order = player.in_order(state, {piece.name for piece in pieces})
    piece = max(in_order, key=lambda piece: piece.missed_turns if piece.secret else 0)
    turn = encounter.seating.autoplay.during(state.turn)
    given, end = turn.commands, ending(piece).call
    if _is_done(encounter, piece):
        _send(encounter, piece, end)
        return
    given[piece.name], choice = given.get(piece.name, 0) + 1, None
    with suppress(TooMuchEffort), limited_effort():
        choice = player.next_choice(state, [piece.name])
    if choice and choice.call != end:
        try:
            _send(encounter, piece, choice.call)
            return
        except ImpossibleFace:
            raise
        except Refusal:
            pass
    given[piece.name] = MOST_COMMANDS
    if encounter.system.seats.turn_piece(piece):
        _send(encounter, piece, end)
    else:
        # Playing pieces one at a time never ends their side's turn.
        turn.pieces.pop(piece.name, None)


def _send(encounter: Encounter, piece: Piece, call: Call) -> None:
    operation = operation_for(encounter.system, call)
    if call.path == "end" and not (piece.secret or piece.owner or asked_by(encounter, piece)):
        # A line for each of thirty goblins' turns ending would bury what they did.
        operation = partial(_end_quietly, piece.name)
    if call.path == "end" and _would_skip_hidden(encounter, piece):
        operation = keeping_hidden_turns(operation, piece)
    encounter.apply(_seat_for(encounter, piece), operation, f"{call}{AUTO}")
    if not piece.secret:
        encounter.autoplayed.add(piece.name)


def _end_quietly(name: str, action: AnyContext) -> None:
    action.system.end(action, [action.state.pieces[name]])


def _would_skip_hidden(encounter: Encounter, piece: Piece) -> bool:
    """Whether the GM has a hidden piece to play by hand, whose turn would end with this one's."""
    if piece.secret or piece.owner or not encounter.system.seats.turn_piece(piece):
        return False
    return bool(yet_to_act(encounter, GM))


def _seat_for(encounter: Encounter, piece: Piece) -> Seat:
    """Its player's, or the GM's who asked, so that they can `/undo` a move with no dice in it."""
    if piece.owner:
        return Seat(piece.owner, encounter.seat(piece.owner).name)
    asker = asked_by(encounter, piece)
    # A GM who plays a side does not know another side's hidden pieces.
    if asker and encounter.viewer(encounter.seat(asker)).all_seeing:
        return encounter.seat(asker)
    return GM
