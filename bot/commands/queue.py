"""`/queue`: posting a turn ahead."""

from typing import Annotated

from bot.commands.batches import Batch, read_actions
from bot.scheduling.queues import try_out
from bot.store.records import Planned, Queued
from bot.table.context import RequestContext
from rules.commands.command import Call
from rules.commands.parameters import PieceName, Text
from rules.commands.registry import LONGEST_COMMAND
from rules.engine.context import AnyContext
from rules.engine.execute import rehearse
from rules.refusals import Ambiguous, Forbidden, Illegal, Unreadable
from rules.visibility.known import AnyKnown
from rules.words import fold, listed


def planner(context: RequestContext, named: str | None) -> str:
    """The sender's piece that a plan is for."""
    parsing = context.parse_context
    if named:
        piece = parsing.known.pieces[parsing.piece(named)]
        if not parsing.controls(piece):
            raise Forbidden(f"{piece.name} is not yours to command.")
        return piece.name
    owned = [
        p.name
        for p in parsing.known.pieces.values()
        if p.owner == parsing.seat.id and not p.defeated
    ]
    if not owned:
        raise Forbidden(
            "You have no piece here. Take one with `/join`; a GM names one with `piece:`."
        )
    if len(owned) > 1 and parsing.system.seats.turn_piece(parsing.known.pieces[owned[0]]):
        raise Ambiguous(f"Say which piece, with `piece:` {listed(owned, 'or')}.")
    return next((name for name in owned if name in parsing.known.state.active), owned[0])


def on_its_turn(context: RequestContext, piece: str) -> AnyKnown:
    """The position as the sender knows it, but with that piece's next turn just begun."""
    encounter = context.encounter
    if encounter.state.phase != "playing":
        raise Illegal("The fight has not begun. The GM begins it with `/encounter begin`.")

    def jump(game: AnyContext) -> None:
        game.state.pending = []
        game.system.give_turn(game, game.state.pieces[piece])

    return rehearse(encounter.system, encounter.known(context.seat), context.seat, jump).known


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

    def run(self, context: RequestContext) -> None:
        seating, seat = context.running.seating, context.seat.id
        if fold(self.command) in ("clear", "cancel", "none"):
            seating.queued = [
                q for q in seating.queued if q.seat != seat or self.for_ not in (None, q.piece)
            ]
        elif self.command:
            self._post(context)
        own = [queued for queued in seating.queued if queued.seat == seat]
        for queued in own:
            context.reply.tell(
                f"Queued for {queued.piece or 'your side'}: {_written(queued.plan) or '`end`'}"
            )
            if queued.fallback:
                context.reply.tell(f"Fallback: {_written(queued.fallback)}")
            if queued.failed:
                context.reply.tell(f"It was not played. {queued.failed}")
        if not own:
            context.reply.tell("You have nothing queued. Try `/queue move D4; attack Orc`.")

    def _post(self, context: RequestContext) -> None:
        encounter, seat = context.encounter, context.seat
        calls = read_actions(context, self.command, "queued")
        spare = read_actions(context, self.fallback, "queued") if self.fallback else []
        for call in calls + spare:
            if context.registry.find(call.path).gm_only or call.path in ("join", "react"):
                raise Unreadable(f"`/{call.path}` is not part of a turn, so it cannot be queued.")
        named = (call.options["piece"] for call in calls if "piece" in call.options)
        lead = planner(context, self.for_ or next(named, None))
        piece = encounter.system.seats.turn_piece(encounter.known(seat).pieces[lead])
        if piece and encounter.known(seat).pieces[piece].secret:
            raise Illegal(f"{piece} is hidden, so it has no turn of its own to post ahead.")
        known = on_its_turn(context, lead)
        plan, fallback = (_planned(context, known, piece, each) for each in (calls, spare))
        others = [q for q in encounter.seating.queued if (q.piece or q.seat) != (piece or seat.id)]
        queued = Queued(
            seat=seat.id, piece=piece, plan=plan, fallback=fallback, turn=encounter.state.turn
        )
        encounter.seating.queued, encounter.seating.passed = [*others, queued], []


def _planned(
    context: RequestContext, known: AnyKnown, piece: str | None, calls: list[Call]
) -> list[Planned]:
    for call in calls:
        command = context.registry.find(call.path)
        if piece and any(parameter.name == "piece" for parameter in command.parameters()):
            call.options.setdefault("piece", piece)
        command.read(call, context.parse_context)
    planned = []
    trials = try_out(context.encounter, known, context.seat, calls)
    for call, trial in zip(calls, trials, strict=True):
        if trial.refusal and trial.certain:
            context.reply.tell(f"As things stand, `{call}` would be refused: {trial.refusal}")
        if trial.provokes:
            context.reply.tell(f"`{call}` provokes {listed(trial.provokes)}.")
        planned.append(Planned(call=call, provokes=trial.provokes))
    return planned


def _written(plan: list[Planned]) -> str:
    return "; ".join(f"`{planned.call}`" for planned in plan)
