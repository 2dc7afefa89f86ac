"""`/queue`: posting a turn ahead."""

from typing import Annotated

from bot.service.commands.batches import Batch, read_actions
from bot.service.queues import try_out
from bot.service.sitting import Sitting
from bot.store.records import Planned, Queued
from rules.core.command import Call
from rules.core.engine import rehearse
from rules.core.kinds import PieceName, Text
from rules.core.play import AnyPlay
from rules.core.state import AnyState
from rules.core.syntax import LONGEST_COMMAND
from rules.refusals import Ambiguous, Forbidden, Illegal, Unreadable
from rules.words import fold, listed


def planner(sitting: Sitting, named: str | None) -> str:
    """The sender's piece that a plan is for."""
    scope = sitting.scope
    if named:
        piece = scope.known.pieces[scope.piece(named)]
        if not scope.controls(piece):
            raise Forbidden(f"{piece.name} is not yours to command.")
        return piece.name
    owned = [p.name for p in scope.known.pieces.values() if p.owner == scope.seat.id and not p.out]
    if not owned:
        raise Forbidden(
            "You have no piece here. Take one with `/join`; a GM names one with `piece:`."
        )
    if len(owned) > 1 and not scope.system.rivals:
        raise Ambiguous(f"Say which piece, with `piece:` {listed(owned, 'or')}.")
    return next((name for name in owned if name in scope.known.active), owned[0])


def on_its_turn(sitting: Sitting, piece: str) -> AnyState:
    """The position as the sender knows it, but with that piece's next turn just begun."""
    encounter = sitting.encounter
    if encounter.state.phase != "playing":
        raise Illegal("The fight has not begun. The GM begins it with `/encounter begin`.")

    def jump(play: AnyPlay) -> None:
        play.state.frames = []
        play.system.give_turn(play, play.state.pieces[piece])

    return rehearse(encounter.system, encounter.state, sitting.seat, jump).state


class Queue(Batch):
    """Post your next turn ahead, privately. It plays by itself when your turn comes.

    The turn ends after its last command. If it has become illegal, or would provoke a foe that it
    did not before, the fallback is played; failing that, you are asked. `/queue` alone shows what
    you have queued, and `/queue clear` drops it.
    """

    path = "queue"

    command: Annotated[
        str, Text("Like: move Orc; attack Orc", rest=True, longest=LONGEST_COMMAND)
    ] = ""
    fallback: Annotated[
        str, Text("What to do if that no longer works; in text, in quotes", longest=LONGEST_COMMAND)
    ] = ""
    for_: Annotated[str | None, PieceName("Whose turn, if you have several", which="mine")] = None

    def run(self, sitting: Sitting) -> None:
        seating, seat = sitting.running.seating, sitting.seat.id
        if fold(self.command) in ("clear", "cancel", "none"):
            seating.queued = [
                q for q in seating.queued if q.seat != seat or self.for_ not in (None, q.piece)
            ]
        elif self.command:
            self._post(sitting)
        own = [queued for queued in seating.queued if queued.seat == seat]
        for queued in own:
            sitting.reply.tell(
                f"Queued for {queued.piece or 'your side'}: {_written(queued.plan) or '`end`'}"
            )
            if queued.fallback:
                sitting.reply.tell(f"Fallback: {_written(queued.fallback)}")
            if queued.failed:
                sitting.reply.tell(f"It was not played. {queued.failed}")
        if not own:
            sitting.reply.tell("You have nothing queued. Try `/queue move D4; attack Orc`.")

    def _post(self, sitting: Sitting) -> None:
        encounter, seat = sitting.encounter, sitting.seat
        calls = read_actions(sitting, self.command, "queued")
        spare = read_actions(sitting, self.fallback, "queued") if self.fallback else []
        for call in calls + spare:
            if sitting.catalogue.find(call.path).gm_only or call.path in ("join", "react"):
                raise Unreadable(f"`/{call.path}` is not part of a turn, so it cannot be queued.")
        named = (call.options["piece"] for call in calls if "piece" in call.options)
        lead = planner(sitting, self.for_ or next(named, None))
        piece = None if encounter.system.rivals else lead
        if piece and encounter.state.pieces[piece].secret:
            raise Illegal(f"{piece} is hidden, so it has no turn of its own to post ahead.")
        state = on_its_turn(sitting, lead)
        plan, fallback = (_planned(sitting, state, piece, each) for each in (calls, spare))
        others = [q for q in encounter.seating.queued if (q.piece or q.seat) != (piece or seat.id)]
        queued = Queued(
            seat=seat.id, piece=piece, plan=plan, fallback=fallback, turn=encounter.state.turn
        )
        encounter.seating.queued, encounter.seating.passed = [*others, queued], []


def _planned(
    sitting: Sitting, state: AnyState, piece: str | None, calls: list[Call]
) -> list[Planned]:
    for call in calls:
        command = sitting.catalogue.find(call.path)
        if piece and any(parameter.name == "piece" for parameter in command.parameters()):
            call.options.setdefault("piece", piece)
        command.read(call, sitting.scope)
    planned = []
    trials = try_out(sitting.encounter, state, sitting.seat, calls)
    for call, trial in zip(calls, trials, strict=True):
        if trial.refusal and trial.certain:
            sitting.reply.tell(f"As things stand, `{call}` would be refused: {trial.refusal}")
        if trial.provokes:
            sitting.reply.tell(f"`{call}` provokes {listed(trial.provokes)}.")
        planned.append(Planned(call=call, provokes=trial.provokes))
    return planned


def _written(plan: list[Planned]) -> str:
    return "; ".join(f"`{planned.call}`" for planned in plan)
