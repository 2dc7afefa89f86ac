"""Autocomplete, drawn from the declarations and from what the sender may know."""

from collections.abc import Iterable
from dataclasses import replace

from bot.table.context import RequestContext, TableCommand
from rules.commands.command import Call
from rules.commands.lexer import quote, split
from rules.commands.parameters import AnyParseContext, Completion
from rules.commands.registry import assign
from rules.state.seats import Viewer
from rules.visibility.redaction import known_to
from rules.words import clipped, fold

MOST_SUGGESTIONS = 25
LONGEST_SUGGESTION = 100


def suggest(context: RequestContext, call: Call, option: str) -> list[tuple[str, str]]:
    found = _matching(context, call, option)
    fitting = {value: note for value, note in found if 0 < len(value) <= LONGEST_SUGGESTION}
    return [
        (value, clipped(f"{value} ({note})" if note else value, LONGEST_SUGGESTION))
        for value, note in list(fitting.items())[:MOST_SUGGESTIONS]
    ]


def _matching(context: RequestContext, call: Call, option: str) -> list[tuple[str, str]]:
    command, typed = context.registry.find(call.path), call.options.get(option, "")
    parameter = next((p for p in command.parameters() if p.name == option), None)
    if parameter is None or (command.gm_only and not context.seat.gm):
        return []
    offered: Iterable[Completion] | None = None
    if issubclass(command, TableCommand):
        offered = command.suggestions(option, typed, context)
    if offered is None:
        offered = parameter.type.suggest(typed, replace(_scope(context), typed=call.options))
    pairs = [(each, "") if isinstance(each, str) else each for each in offered]
    wanted = fold(typed)
    inside = [pair for pair in pairs if wanted in fold(pair[0])]
    return sorted(inside, key=lambda pair: not fold(pair[0]).startswith(wanted))


def _scope(context: RequestContext) -> AnyParseContext:
    """Suggestions cannot be announced, so a GM's leave out what rival players keep secret."""
    parsing = context.parse_context
    if not context.overlooks_rivals:
        return parsing
    state = context.encounter.state
    unplayed = set(state.sides) - {piece.side for piece in state.pieces.values() if piece.owner}
    known = known_to(parsing.system, state, Viewer(parsing.seat.id, frozenset(unplayed)))
    return replace(parsing, game=(parsing.system, known))


def complete_command(context: RequestContext, typed: str) -> list[Completion]:
    """For an option that holds commands as text: ways to finish the word being typed."""
    earlier, semicolon, last = typed.rpartition(";")
    lead, last = earlier + semicolon + " " * last.startswith(" "), last.lstrip()
    commands = context.registry.commands
    usable = [path for path, command in commands.items() if context.seat.gm or not command.gm_only]
    words = [path.removeprefix(f"{context.registry.prefix} ") for path in usable]
    if begun := [word for word in words if word.startswith(last.lower().removeprefix("/"))]:
        return [lead + word for word in begun]
    tokens = split(last + ("?" if last.endswith((" ", ":")) else ""))
    command, options = context.registry.locate(tokens)
    if not options:
        return []
    word = options[-1]
    given = assign(command, options)
    option = word.name or next(iter(given.keys() - assign(command, options[:-1]).keys()), "")
    given[option] = word.value.removesuffix("?")
    before = " ".join(token.written for token in tokens[:-1]) + (
        f" {word.name}:" if word.name else " "
    )
    found = _matching(context, Call(path=command.path, options=given), option)
    return [(lead + before + quote(value), note) for value, note in found]
