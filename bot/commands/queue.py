"""`/queue`: posting a turn ahead."""

from typing import Annotated

from bot.commands.batches import Batch, read_actions, with_narration
from bot.scheduling.follow_ups import drop_follow_up
from bot.scheduling.lookahead import on_its_turn, piece_to_plan_for, try_out
from bot.scheduling.queues import is_held_up
from bot.store.records import Planned, Queued
from bot.table.context import RequestContext
from rules.commands.command import Call
from rules.commands.narration import NARRATION
from rules.commands.parameters import AnyParseContext, PieceName, Text
from rules.commands.registry import LONGEST_COMMAND, CommandRegistry
from rules.effort import spend
from rules.engine.system import AnySystem
from rules.refusals import Illegal, Unreadable
from rules.state.seats import Seat
from rules.visibility.known import AnyKnown
from rules.words import fold, listed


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
    say: Annotated[str, NARRATION] = ""

    def run(self, context: RequestContext) -> None:
        seating, seat = context.running.seating, context.seat.id
        if fold(self.command) in ("clear", "cancel", "none"):
            seating.queued = [
                q for q in seating.queued if q.seat != seat or self.for_ not in (None, q.piece)
            ]
            drop_follow_up(context.encounter, seat)
        elif self.command:
            self._post(context)
        elif self.say:
            raise Unreadable("`say:` needs a turn to go with. Try `/queue command:end say:...`.")
        own = [queued for queued in seating.queued if queued.seat == seat]
        for queued in own:
            context.reply.tell(
                f"Queued for {queued.piece or 'your side'}: {_written(queued.plan) or '`end`'}"
            )
            if queued.fallback:
                context.reply.tell(f"Fallback: {_written(queued.fallback)}")
            if queued.failed:
                context.reply.tell(f"It was not played. {queued.failed}")
        if (rest := seating.follow_up) and rest.seat == seat:
            calls = "; ".join(map(str, rest.calls))
            told = f"{rest.failed} Not done" if rest.failed else "Waiting for an answer"
            context.reply.tell(f"{told}: `{calls}`")
        elif not own:
            context.reply.tell("You have nothing queued. Try `/queue move D4; attack Orc`.")

    def _post(self, context: RequestContext) -> None:
        encounter = context.encounter
        queued, warnings = self._check(encounter.system, context.registry, context.parse_context)
        context.reply.tell(*warnings)
        if is_held_up(encounter, queued.piece):
            queued.turn = -1
            context.reply.tell("It plays in this turn, as soon as the question is answered.")
        replaced = queued.piece or queued.seat
        others = [q for q in encounter.seating.queued if (q.piece or q.seat) != replaced]
        encounter.seating.queued, encounter.seating.passed = [*others, queued], []

    def _check(
        self, system: AnySystem, registry: CommandRegistry, parsing: AnyParseContext
    ) -> tuple[Queued, list[str]]:
        """The turn to queue, and warnings about how it would go as things stand."""
        calls = read_actions(registry, self.command, "queued")
        spare = read_actions(registry, self.fallback, "queued") if self.fallback else []
        calls = with_narration(calls, self.say)
        for call in calls + spare:
            if registry.find(call.path).gm_only or call.path in ("join", "react"):
                raise Unreadable(f"`/{call.path}` is not part of a turn, so it cannot be queued.")
        named = (call.options["piece"] for call in calls if "piece" in call.options)
        lead = piece_to_plan_for(parsing, self.for_ or next(named, None))
        piece, seat = system.seats.turn_piece(lead), parsing.seat
        if piece and lead.secret:
            raise Illegal(f"{piece} is hidden, so it has no turn of its own to post ahead.")
        ahead = on_its_turn(system, parsing.known, seat, lead.name)
        for call in calls + spare:
            command = registry.find(call.path)
            if piece and any(parameter.name == "piece" for parameter in command.parameters()):
                call.options.setdefault("piece", piece)
            command.read(call, parsing)
        plan, warnings = _plan(system, ahead, seat, calls)
        fallback, more_warnings = _plan(system, ahead, seat, spare)
        turn = parsing.known.state.turn
        queued = Queued(seat=seat.id, piece=piece, plan=plan, fallback=fallback, turn=turn)
        return queued, warnings + more_warnings


def _plan(
    system: AnySystem, known: AnyKnown, seat: Seat, calls: list[Call]
) -> tuple[list[Planned], list[str]]:
    plan, warnings = [], []
    for call, trial in zip(calls, try_out(system, known, seat, calls), strict=True):
        # Refuses if the trials have used up the request's effort.
        spend(0)
        if trial.refusal and trial.certain:
            warnings.append(f"As things stand, `{call}` would be refused: {trial.refusal}")
        if trial.provokes:
            warnings.append(f"`{call}` provokes {listed(trial.provokes)}.")
        plan.append(Planned(call=call, provokes=trial.provokes))
    return plan, warnings


def _written(plan: list[Planned]) -> str:
    return "; ".join(f"`{planned.call}`" for planned in plan)
