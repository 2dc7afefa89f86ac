"""Autocomplete, drawn from the declarations and from what the sender may know."""

import re
from collections.abc import Iterable
from dataclasses import replace

from bot.commands.base import CompletionContext, TableCommand
from rules.commands.command import Call
from rules.commands.lexer import quote, split
from rules.commands.parameters import Completion
from rules.commands.registry import assign
from rules.refusals import Refusal
from rules.words import clipped, fold

MOST_SUGGESTIONS = 25
LONGEST_SUGGESTION = 100
# The parts of a note that can change between a suggestion and its use: cells and numbers.
CHANGEABLE = re.compile(r"[A-Z]*\d+(?:[.,]\d+)*")


def suggest(context: CompletionContext, call: Call, option: str) -> list[tuple[str, str]]:
    found = _matching(context, without_labels(context, call), option)
    fitting = {value: note for value, note in found if 0 < len(value) <= LONGEST_SUGGESTION}
    return [
        (value, _label(value, note)) for value, note in list(fitting.items())[:MOST_SUGGESTIONS]
    ]


def _label(value: str, note: str) -> str:
    room = LONGEST_SUGGESTION - len(f"{value} ()")
    return f"{value} ({clipped(note, room)})" if note and room > 1 else value


def may_hold_labels(call: Call) -> bool:
    return any(" (" in text for text in call.options.values())


def without_labels(context: CompletionContext, call: Call) -> Call:
    """Discord's clients may send a suggestion's label, `Orc (foes, G5)`, in place of its value."""
    options = dict(call.options)
    # Twice, because what one option suggests can depend on the others.
    for option in [*options] * 2:
        while (shorter := _without_first_note(context, call.path, options, option)) is not None:
            options[option] = shorter
    return Call(path=call.path, options=options)


def _without_first_note(
    context: CompletionContext, path: str, options: dict[str, str], option: str
) -> str | None:
    """None if the option's text does not start with a label. More may be typed after one."""
    text = options[option]
    for bracket in re.finditer(r" \(", text[:LONGEST_SUGGESTION]):
        value, rest = text[: bracket.start()], text[bracket.start() :]
        # In a list of pieces, only the last one before the bracket was suggested.
        for typed in dict.fromkeys([value, value.rpartition(",")[2].strip()]):
            try:
                offered = dict(
                    _matching(context, Call(path=path, options=options | {option: typed}), option)
                )
            except Refusal:
                continue
            # A name may itself end in brackets, as in `Orc (archer)`.
            is_a_value = any(
                each.startswith(f"{typed} (") and (typed + rest).startswith(each)
                for each in offered
            )
            note = _label(typed, offered.get(typed, "")).removeprefix(typed)
            pattern = CHANGEABLE.pattern.join(map(re.escape, CHANGEABLE.split(note)))
            if note and not is_a_value and (found := re.match(pattern, rest)):
                return value + rest[found.end() :]
    return None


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
