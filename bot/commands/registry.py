"""Which commands there are: at one table, and in all."""

from contextlib import suppress
from functools import cache

from bot.commands import TABLE_COMMANDS
from bot.table.context import TableCommand
from bot.table.messages import Click
from rules.actions import COMMON_ACTIONS
from rules.commands.command import Call, Command
from rules.commands.registry import CommandRegistry
from rules.refusals import Refusal
from rules.systems import SYSTEM_IDS, system_named


@cache
def registry_for(system_id: str | None) -> CommandRegistry:
    """With no encounter, it has every system's commands, so that each can say what is missing."""
    systems = [system_id] if system_id else reversed(SYSTEM_IDS)
    own = [action for name in systems for action in system_named(name).actions]
    return CommandRegistry([*COMMON_ACTIONS, *own, *TABLE_COMMANDS], system_id or "")


@cache
def declarations() -> dict[str, list[type[Command]]]:
    """Each path with every class that declares it: systems have a `move` of their own each."""
    found: dict[str, list[type[Command]]] = {}
    own = [action for name in SYSTEM_IDS for action in system_named(name).actions]
    for command in (*COMMON_ACTIONS, *own, *TABLE_COMMANDS):
        found.setdefault(command.path, []).append(command)
    return found


def is_heavy(what: str | Call | Click) -> bool:
    """Whether a command may take seconds. One typed into `/do` is judged by its words."""
    if not isinstance(what, Call):
        return False
    if what.path == "do":
        with suppress(Refusal):
            what = registry_for(None).read(what.options.get("command", ""))
    declared = declarations().get(what.path, ())
    return any(issubclass(command, TableCommand) and command.heavy for command in declared)
