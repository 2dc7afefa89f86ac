"""Autocomplete, drawn from the declarations and from what the sender may know."""

from collections.abc import Iterable
from dataclasses import replace

from bot.service.sitting import Sitting, TableCommand
from rules.core.command import Call
from rules.core.kinds import AnyScope, Suggestion
from rules.core.knowledge import known_to
from rules.core.seats import Viewer
from rules.core.syntax import assign
from rules.core.tokens import quote, split
from rules.words import clipped, fold

MOST_SUGGESTIONS = 25
LONGEST_SUGGESTION = 100


def suggest(sitting: Sitting, call: Call, option: str) -> list[tuple[str, str]]:
    found = _matching(sitting, call, option)
    fitting = {value: note for value, note in found if 0 < len(value) <= LONGEST_SUGGESTION}
    return [
        (value, clipped(f"{value} ({note})" if note else value, LONGEST_SUGGESTION))
        for value, note in list(fitting.items())[:MOST_SUGGESTIONS]
    ]


def _matching(sitting: Sitting, call: Call, option: str) -> list[tuple[str, str]]:
    command, typed = sitting.catalogue.find(call.path), call.options.get(option, "")
    parameter = next((p for p in command.parameters() if p.name == option), None)
    if parameter is None or (command.gm_only and not sitting.seat.gm):
        return []
    offered: Iterable[Suggestion] | None = None
    if issubclass(command, TableCommand):
        offered = command.suggestions(option, typed, sitting)
    if offered is None:
        offered = parameter.kind.suggest(typed, replace(_scope(sitting), typed=call.options))
    pairs = [(each, "") if isinstance(each, str) else each for each in offered]
    wanted = fold(typed)
    inside = [pair for pair in pairs if wanted in fold(pair[0])]
    return sorted(inside, key=lambda pair: not fold(pair[0]).startswith(wanted))


def _scope(sitting: Sitting) -> AnyScope:
    """Suggestions cannot be announced, so a GM's leave out what rival players keep secret."""
    scope = sitting.scope
    if not sitting.overlooks_rivals:
        return scope
    state = sitting.encounter.state
    unplayed = set(state.sides) - {piece.side for piece in state.pieces.values() if piece.owner}
    known = known_to(scope.system, state, Viewer(scope.seat.id, frozenset(unplayed)))
    return replace(scope, game=(scope.system, known))


def complete_command(sitting: Sitting, typed: str) -> list[Suggestion]:
    """For an option that holds commands as text: ways to finish the word being typed."""
    earlier, semicolon, last = typed.rpartition(";")
    lead, last = earlier + semicolon + " " * last.startswith(" "), last.lstrip()
    commands = sitting.catalogue.commands
    usable = [path for path, command in commands.items() if sitting.seat.gm or not command.gm_only]
    words = [path.removeprefix(f"{sitting.catalogue.prefix} ") for path in usable]
    if begun := [word for word in words if word.startswith(last.lower().removeprefix("/"))]:
        return [lead + word for word in begun]
    tokens = split(last + ("?" if last.endswith((" ", ":")) else ""))
    command, options = sitting.catalogue.locate(tokens)
    if not options:
        return []
    word = options[-1]
    given = assign(command, options)
    option = word.name or next(iter(given.keys() - assign(command, options[:-1]).keys()), "")
    given[option] = word.value.removesuffix("?")
    before = " ".join(token.written for token in tokens[:-1]) + (
        f" {word.name}:" if word.name else " "
    )
    found = _matching(sitting, Call(path=command.path, options=given), option)
    return [(lead + before + quote(value), note) for value, note in found]
