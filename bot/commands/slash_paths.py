"""Where each command is in Discord's picker. Its text form is always its own path."""

from collections.abc import Iterable, Sequence
from functools import cache

from rules.actions import COMMON_ACTIONS
from rules.commands.command import Command
from rules.systems import system_named

# Discord allows a group 25 commands, and the GM has more than that.
MOVED = {f"gm {name}": f"encounter {name}" for name in ("party", "simulate", "kick")}
# By slash path, every class that the slash command stands for.
Layout = dict[str, list[type[Command]]]


@cache
def own_actions(system_id: str) -> tuple[type[Command], ...]:
    """The system's commands, less its versions of those that every system has."""
    common = {action.path for action in COMMON_ACTIONS}
    return tuple(a for a in system_named(system_id).actions if a.path not in common)


def grouped_path(system_id: str, command: type[Command]) -> str:
    """The command's place in its system's group, such as `d20 move` or `d20 advantage`."""
    return f"{system_id} {command.path.split()[-1]}"


def shared_options(declared: Iterable[type[Command]]) -> set[str]:
    return set.intersection(*({p.name for p in command.parameters()} for command in declared))


def system_layout(system_ids: Sequence[str]) -> Layout:
    """The commands that a server has because it plays these systems.

    `/move` has only the options that they all share. A system with more has its `move` repeated in
    its own group.
    """
    owned = [(system, action) for system in system_ids for action in own_actions(system)]
    layout: Layout = {}
    for _, action in owned:
        if " " not in action.path:
            layout.setdefault(action.path, []).append(action)
    for system, action in owned:
        versions = layout.get(action.path) if " " not in action.path else None
        if not versions or shared_options([action]) != shared_options(versions):
            layout[grouped_path(system, action)] = [action]
    return layout


def aliases(system_ids: Iterable[str]) -> dict[str, str]:
    """Each slash path that differs from its command's own path, so that it can be typed too."""
    grouped = {
        grouped_path(s, action): action.path for s in system_ids for action in own_actions(s)
    }
    found = {slash: path for path, slash in MOVED.items()} | grouped
    return {slash: path for slash, path in found.items() if slash != path}
