"""Commands that hold other commands as text."""

from typing import Annotated

from bot.service.sitting import Sitting, TableCommand
from bot.service.suggesting import complete_command
from rules.core.command import Action, Call
from rules.core.kinds import Suggestion, Text
from rules.core.syntax import LONGEST_COMMAND
from rules.core.tokens import split_commands
from rules.refusals import Refusal, Unreadable

MOST_IN_A_BATCH = 60


class Batch(TableCommand):
    @classmethod
    def suggestions(cls, option: str, typed: str, sitting: Sitting) -> list[Suggestion] | None:
        return complete_command(sitting, typed) if option in ("command", "fallback") else None


def read_calls(sitting: Sitting, text: str) -> list[Call]:
    texts = split_commands(text)
    if len(texts) > MOST_IN_A_BATCH:
        raise Unreadable(f"That is {len(texts)} commands. Send {MOST_IN_A_BATCH} at most at once.")
    first = sitting.catalogue.read(texts[0] if texts else "")
    if issubclass(sitting.catalogue.find(first.path), Batch):
        # The semicolons belong to the inner command, as in `queue move D4; end`.
        return [sitting.catalogue.read(text)]
    return [first, *map(sitting.catalogue.read, texts[1:])]


def read_actions(sitting: Sitting, text: str, purpose: str) -> list[Call]:
    calls = read_calls(sitting, text)
    for call in calls:
        if not issubclass(sitting.catalogue.find(call.path), Action):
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

    def run(self, sitting: Sitting) -> None:
        calls = read_calls(sitting, self.command)
        if calls[0].path == self.path:
            inner = calls[0].options.get("command", "")
            calls = read_calls(sitting, inner)
        if any(call.path == self.path for call in calls):
            raise Unreadable("`/do` cannot hold another `/do`.")
        if len(calls) == 1:
            sitting.perform(calls[0])
            return
        for call in calls:
            if not issubclass(sitting.catalogue.find(call.path), Action):
                raise Unreadable(f"`/{call.path}` must be sent by itself, not in a list with ;.")
        for index, call in enumerate(calls):
            encounter = sitting.encounter
            before = encounter.state, encounter.position, encounter.record.head
            try:
                sitting.perform(call)
            except Refusal as refusal:
                settled = any(entry.barrier for entry, _ in encounter.entries)
                if encounter.record.head != before[2] or not (
                    settled or (index and before[0].waiting)
                ):
                    sitting.refused = None if index else sitting.refused
                    raise type(refusal)(f"`{call}`: {refusal} Nothing was done.") from refusal
                encounter.seating.refused = sitting.refused
                left = "; ".join(map(str, calls[index:]))
                sitting.reply.tell(f"Stopped at `{call}`: {refusal}", f"Not done: `{left}`")
                return
