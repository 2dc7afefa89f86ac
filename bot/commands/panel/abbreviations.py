"""Fitting commands into a button's id, by writing long names as short codes.

A code is a hash of a piece's name or of one of the option's completions. It is looked up among
those again when the button is tapped, so nothing has to be stored.
"""

import base64
import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from rules.commands.command import Call, Parameter
from rules.commands.lexer import split_commands
from rules.commands.parameters import AnyParseContext, Choice, Text
from rules.commands.registry import CommandRegistry

MARK = "§"
CODE_LENGTH = 7


def written(calls: Sequence[Call]) -> str:
    return "; ".join(map(str, calls))


def _code(name: str) -> str:
    digest = base64.b64encode(hashlib.sha256(name.encode()).digest()).decode()
    return (MARK + digest)[:CODE_LENGTH]


class Abbreviations:
    def __init__(self, registry: CommandRegistry, parsing: AnyParseContext) -> None:
        self._registry, self._parsing = registry, parsing
        self._completions: dict[tuple[str, str, str | None], list[str]] = {}

    def shorten(self, calls: Sequence[Call]) -> str:
        def coded(part: str, names: Iterator[str]) -> str:
            is_long = len(part.encode("utf-16-le")) > 2 * CODE_LENGTH
            return _code(part) if is_long and part in names else part

        return written([self._rewritten(call, coded) for call in calls])

    def expand(self, text: str) -> list[Call]:
        def named(part: str, names: Iterator[str]) -> str:
            found = (name for name in names if _code(name) == part)
            return next(found, part) if part.startswith(MARK) else part

        calls = map(self._registry.read, split_commands(text) or [""])
        return [self._rewritten(call, named) for call in calls]

    def _rewritten(self, call: Call, rewrite: Callable[[str, Iterator[str]], str]) -> Call:
        options = dict(call.options)
        parameters = self._registry.find(call.path).parameters()
        # The piece goes first, since the other options' completions depend on it.
        piece = options.get("piece")
        for parameter in sorted(parameters, key=lambda each: each.name != "piece"):
            if (value := options.get(parameter.name)) is None:
                continue
            whole = rewrite(value, self._names(call.path, parameter, piece))
            parts = (rewrite(p, self._names(call.path, parameter, piece)) for p in value.split(","))
            options[parameter.name] = whole if whole != value else ",".join(parts)
            if parameter.name == "piece" and value.startswith(MARK):
                piece = whole
        return Call(path=call.path, options=options)

    def _names(self, path: str, parameter: Parameter, piece: str | None) -> Iterator[str]:
        yield from self._parsing.known.pieces
        if not isinstance(parameter.type, Text | Choice):
            return
        if (key := (path, parameter.name, piece)) not in self._completions:
            parsing = replace(self._parsing, typed={"piece": piece} if piece else {})
            offered = parameter.type.suggest("", parsing)
            self._completions[key] = [o if isinstance(o, str) else o[0] for o in offered]
        yield from self._completions[key]
