"""Commands that hold other commands as text."""

from typing import Annotated

from bot.commands.autocomplete import complete_command
from bot.table.context import RequestContext, TableCommand
from rules.commands.command import Call
from rules.commands.lexer import split_commands
from rules.commands.parameters import Completion, Text
from rules.commands.registry import LONGEST_COMMAND
from rules.engine.action import GameCommand
from rules.refusals import Refusal, Unreadable

MOST_IN_A_BATCH = 60


class Batch(TableCommand):
    @classmethod
    def suggestions(
        cls, option: str, typed: str, context: RequestContext
    ) -> list[Completion] | None:
        return complete_command(context, typed) if option in ("command", "fallback") else None


def read_calls(context: RequestContext, text: str) -> list[Call]:
    texts = split_commands(text)
    if len(texts) > MOST_IN_A_BATCH:
        raise Unreadable(f"That is {len(texts)} commands. Send {MOST_IN_A_BATCH} at most at once.")
    first = context.registry.read(texts[0] if texts else "")
    if issubclass(context.registry.find(first.path), Batch):
        # The semicolons belong to the inner command, as in `queue move D4; end`.
        return [context.registry.read(text)]
    return [first, *map(context.registry.read, texts[1:])]


def read_actions(context: RequestContext, text: str, purpose: str) -> list[Call]:
    calls = read_calls(context, text)
    for call in calls:
        if not issubclass(context.registry.find(call.path), GameCommand):
            raise Unreadable(
                f"`/{call.path}` is not a move in the game, so it cannot be {purpose}."
            )
    return calls


class Do(Batch):
    """Type any command as text, or several with ; between them.

    If one of several is refused, none of them happens, unless dice have been rolled or a secret
    has come out by then: in that case those before it stand.
    """

    path = "do"

    command: Annotated[
        str, Text("Like: move D4; attack Orc; end", rest=True, longest=LONGEST_COMMAND)
    ]

    def run(self, context: RequestContext) -> None:
        calls = read_calls(context, self.command)
        if calls[0].path == self.path:
            inner = calls[0].options.get("command", "")
            calls = read_calls(context, inner)
        if any(call.path == self.path for call in calls):
            raise Unreadable("`/do` cannot hold another `/do`.")
        if len(calls) == 1:
            context.perform(calls[0])
            return
        for call in calls:
            if not issubclass(context.registry.find(call.path), GameCommand):
                raise Unreadable(f"`/{call.path}` must be sent by itself, not in a list with ;.")
        for index, call in enumerate(calls):
            encounter = context.encounter
            before = encounter.state, encounter.position, encounter.record.head
            try:
                context.perform(call)
            except Refusal as refusal:
                settled = any(entry.barrier for entry, _ in encounter.entries)
                if encounter.record.head != before[2] or not (
                    settled or (index and before[0].waiting)
                ):
                    context.refused = None if index else context.refused
                    raise type(refusal)(f"`{call}`: {refusal} Nothing was done.") from refusal
                encounter.seating.refused = context.refused
                left = "; ".join(map(str, calls[index:]))
                context.reply.tell(f"Stopped at `{call}`: {refusal}", f"Not done: `{left}`")
                return
