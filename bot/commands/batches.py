"""Commands that hold other commands as text."""

import re
from typing import Annotated

from bot.commands.autocomplete import complete_command
from bot.commands.base import CompletionContext, TableCommand
from bot.commands.dispatch import Waivable, perform
from bot.commands.say import Say
from bot.scheduling.follow_ups import actor_after, drop_follow_up, keep_follow_up, lost_actor
from bot.table.context import RequestContext
from rules.actions.reactions import React, answerable
from rules.commands.command import Call
from rules.commands.lexer import split_commands
from rules.commands.narration import NARRATION, OPTION
from rules.commands.parameters import Completion, Text
from rules.commands.registry import LONGEST_COMMAND, CommandRegistry
from rules.engine.action import GameCommand
from rules.refusals import Refusal, Unreadable

MOST_IN_A_BATCH = 60
PROSE = re.compile(r"\s*/?say\s+(?!.*piece[:=])(?P<words>.+)", re.IGNORECASE | re.DOTALL)


class Batch(TableCommand):
    """A command whose options hold other commands."""

    @classmethod
    def suggestions(
        cls, option: str, typed: str, context: CompletionContext
    ) -> list[Completion] | None:
        return complete_command(context, typed) if option in ("command", "fallback") else None


def read_calls(registry: CommandRegistry, text: str) -> list[Call]:
    try:
        return _fold_narration(_read_list(registry, text))
    except Unreadable:
        # Prose has semicolons and stray quotes. If it is not a list of commands, it is all prose.
        if not (prose := PROSE.fullmatch(text)):
            raise
        return [Call(path=Say.path, options={"text": prose["words"]})]


def with_narration(calls: list[Call], words: str) -> list[Call]:
    """The calls, with these words put before any narration that the first has."""
    return [_narrated(calls[0], words, calls[0].options.get(OPTION, "")), *calls[1:]]


def _narrated(call: Call, *paragraphs: str) -> Call:
    words = "\n".join(filter(None, paragraphs))
    return Call(path=call.path, options=call.options | {OPTION: words}) if words else call


def _fold_narration(calls: list[Call]) -> list[Call]:
    """Makes each `say` in a list the narration of the next command, or else of the last."""
    folded, words = [], []
    for call in calls:
        if call.path == Say.path and call.options.keys() == {"text"}:
            words.append(call.options["text"])
        else:
            folded.append(_narrated(call, *words, call.options.get(OPTION, "")))
            words = []
    if not folded:
        return [Call(path=Say.path, options={"text": "\n".join(words)})]
    return [*folded[:-1], _narrated(folded[-1], folded[-1].options.get(OPTION, ""), *words)]


def _read_list(registry: CommandRegistry, text: str) -> list[Call]:
    texts = split_commands(text)
    if len(texts) > MOST_IN_A_BATCH:
        raise Unreadable(f"That is {len(texts)} commands. Send {MOST_IN_A_BATCH} at most at once.")
    first = registry.read(texts[0] if texts else "")
    if issubclass(registry.find(first.path), Batch):
        # The semicolons belong to the inner command, as in `queue move D4; end`.
        return [registry.read(text)]
    return [first, *map(registry.read, texts[1:])]


def read_actions(registry: CommandRegistry, text: str, purpose: str) -> list[Call]:
    calls = read_calls(registry, text)
    for call in calls:
        if not issubclass(registry.find(call.path), GameCommand):
            raise Unreadable(
                f"`/{call.path}` is not a move in the game, so it cannot be {purpose}."
            )
    return calls


class Do(Batch):
    """Type any command as text, or several with ; between them.

    If one of several is refused, none of them happens, unless dice have been rolled or a secret
    has come out by then: in that case those before it stand. The list also stops at a failed
    order that the rest relied on, and where a trap or a hidden piece cuts a move short.
    If a question comes up, the rest waits and goes on once that is answered.
    """

    path = "do"

    command: Annotated[
        str, Text("Like: move D4; attack Orc; end", rest=True, longest=LONGEST_COMMAND)
    ]
    say: Annotated[str, NARRATION] = ""

    def run(self, context: RequestContext) -> None:
        calls, words = read_calls(context.registry, self.command), self.say
        if calls[0].path == self.path:
            inner = calls[0].options.get("command", "")
            words = f"{words}\n{calls[0].options.get(OPTION, '')}".strip()
            calls = read_calls(context.registry, inner)
        if any(call.path == self.path for call in calls):
            raise Unreadable("`/do` cannot hold another `/do`.")
        calls = with_narration(calls, words)
        if len(calls) == 1:
            perform(context, calls[0])
            return
        for call in calls:
            if not issubclass(context.registry.find(call.path), GameCommand):
                raise Unreadable(f"`/{call.path}` must be sent by itself, not in a list with ;.")
        _perform_each(context, calls)


def _takes_a_turn(context: RequestContext, call: Call) -> bool:
    command = context.registry.find(call.path)
    return issubclass(command, GameCommand) and command.when == "turn"


def _must_wait(context: RequestContext, call: Call) -> bool:
    """Whether the call cannot be made until the open questions are answered."""
    if call.path == React.path:
        return not answerable(context.encounter.parse_context(context.seat))
    return _takes_a_turn(context, call)


def _perform_each(context: RequestContext, calls: list[Call]) -> None:
    encounter = context.encounter
    actor: str | None = None
    for index, call in enumerate(calls):
        head, question_open = encounter.record.head, bool(encounter.state.waiting)
        irreversible = any(entry.barrier for entry, _ in encounter.entries)
        if call.path == React.path and irreversible and not question_open:
            # The sender answered ahead of the dice, and the question did not come up.
            continue
        if _takes_a_turn(context, call) and (lost := lost_actor(encounter, actor, call)):
            context.reply.tell(f"{lost} Not done: `{'; '.join(map(str, calls[index:]))}`")
            return
        if index and question_open and _must_wait(context, call):
            keep_follow_up(encounter, context.seat, calls[index:], actor)
            left = "; ".join(map(str, calls[index:]))
            context.reply.tell(f"Kept for when the question is answered: `{left}`")
            return
        if index and _takes_a_turn(context, call):
            # As in `react yes; end`: these replace what the sender had left waiting.
            drop_follow_up(encounter, context.seat.id)
        try:
            setback = perform(context, call)
        except Refusal as refusal:
            refused = refusal.refused if isinstance(refusal, Waivable) else None
            irreversible = any(entry.barrier for entry, _ in encounter.entries)
            earlier_calls_stand = irreversible or (index > 0 and question_open)
            if earlier_calls_stand and encounter.record.head == head:
                encounter.seating.keep_refused(refused)
                left = "; ".join(map(str, calls[index:]))
                context.reply.tell(f"Stopped at `{call}`: {refusal}", f"Not done: `{left}`")
                return
            reason = f"`{call}`: {refusal} Nothing was done."
            # Only the first call can be waived: the rest depend on calls that are now cancelled.
            if refused and index == 0:
                raise Waivable(reason, refused) from refusal
            raise Refusal(reason) from refusal
        if _takes_a_turn(context, call):
            actor = actor_after(encounter, call, actor)
        if setback and (left := "; ".join(map(str, calls[index + 1 :]))):
            context.reply.tell(f"Stopped after `{call}`: {setback}", f"Not done: `{left}`")
            return
