"""Autocomplete, drawn from the declarations and from what the sender may know."""

from collections.abc import Iterable
from dataclasses import replace

from bot.commands.base import CompletionContext, TableCommand
from rules.commands.command import Call
from rules.commands.lexer import quote, split
from rules.commands.parameters import Completion
from rules.commands.registry import assign
from rules.words import clipped, fold

MOST_SUGGESTIONS = 25
LONGEST_SUGGESTION = 100


def suggest(context: CompletionContext, call: Call, option: str) -> list[tuple[str, str]]:
    found = _matching(context, call, option)
    fitting = {value: note for value, note in found if 0 < len(value) <= LONGEST_SUGGESTION}
    return [
        (value, clipped(f"{value} ({note})" if note else value, LONGEST_SUGGESTION))
        for value, note in list(fitting.items())[:MOST_SUGGESTIONS]
    ]


def _matching(context: CompletionContext, call: Call, option: str) -> list[tuple[str, str]]:
    command, typed = context.registry.find(call.path), call.options.get(option, "")
    parameter = next((p for p in command.parameters() if p.name == option), None)
    if parameter is None or (command.gm_only and not context.parsing.seat.gm):
        return []
    offered: Iterable[Completion] | None = None
    if issubclass(command, TableCommand):
        offered = command.suggestions(option, typed, context)
    if offered is None:
        offered = parameter.type.suggest(typed, replace(context.parsing, typed=call.options))
    pairs = [(each, "") if isinstance(each, str) else each for each in offered]
    wanted = fold(typed)
    inside = [pair for pair in pairs if wanted in fold(pair[0])]
    return sorted(inside, key=lambda pair: not fold(pair[0]).startswith(wanted))


def complete_command(context: CompletionContext, typed: str) -> list[Completion]:
    """For an option that holds commands as text: ways to finish the word being typed."""
    earlier, semicolon, last = typed.rpartition(";")
    lead, last = earlier + semicolon + " " * last.startswith(" "), last.lstrip()
    commands = context.registry.commands
    usable = [
        path for path, command in commands.items() if context.parsing.seat.gm or not command.gm_only
    ]
    words = [path.removeprefix(f"{context.registry.prefix} ") for path in usable]
    if begun := [word for word in words if word.startswith(last.lower().removeprefix("/"))]:
        return [lead + word for word in begun]
    parts = split(last + ("?" if last.endswith((" ", ":")) else ""))
    command, options = context.registry.locate(parts)
    if not options:
        return []
    word = options[-1]
    given = assign(command, options)
    option = word.name or next(iter(given.keys() - assign(command, options[:-1]).keys()), "")
    given[option] = word.value.removesuffix("?")
    before = " ".join(each.written for each in parts[:-1]) + (
        f" {word.name}:" if word.name else " "
    )
    found = _matching(context, Call(path=command.path, options=given), option)
    return [(lead + before + quote(value), note) for value, note in found]
