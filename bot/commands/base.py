"""The base class of commands about the table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar

from bot.store.library import Library
from bot.table.context import RequestContext
from bot.table.messages import Request
from rules.commands.command import Command
from rules.commands.parameters import AnyParseContext, Completion
from rules.commands.registry import CommandRegistry


@dataclass(frozen=True)
class CompletionContext:
    """All that autocomplete may use. It has no way to the true state.

    `recent_commands` gives the number and first line of each that the sender saw, newest first.
    """

    request: Request
    parsing: AnyParseContext
    registry: CommandRegistry
    library: Library
    recent_commands: Callable[[], Iterable[tuple[int, str]]]


class TableCommand(Command):
    """A command about the table rather than a move in the game.

    A `heavy` one may take seconds, so it has higher limits and runs on a worker of its own.
    """

    heavy: ClassVar[bool] = False

    def run(self, context: RequestContext) -> None:
        """Carries the command out. If it refuses, no change to the encounter is saved."""
        raise NotImplementedError

    @classmethod
    def suggestions(
        cls, option: str, typed: str, context: CompletionContext
    ) -> list[Completion] | None:
        """Autocomplete for one option. None leaves it to the option's parameter type."""
        return None
