"""The slash commands, derived from the declarations."""

import inspect
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import discord
from discord import app_commands

from bot.commands.registry import declarations
from bot.commands.slash_paths import MOVED, Layout, own_actions, shared_options, system_layout
from rules.commands.command import Command, Parameter
from rules.commands.narration import NARRATION
from rules.commands.parameters import Choice, Flag, Number, Person, Text, Upload
from rules.systems import SYSTEM_IDS, system_named
from rules.words import clipped

MOST_CHOICES = 25
GROUPS = {"encounter": "Start, run and end this channel's encounter", "gm": "The GM's rulings"}
# For the options whose meaning differs from one system to the next.
SHARED_HELP = {
    "to": "A place, or a piece to go next to",
    "pace": "How to move",
    "target": "Whom to attack",
    "with": "Which attack",
    "also": "Further targets",
}
SHARED_SUMMARIES = {"move": "Move a piece.", "attack": "Attack a foe."}
Run = Callable[[discord.Interaction, str, dict[str, Any]], Coroutine[Any, Any, None]]
Suggest = Callable[
    [discord.Interaction, str, str], Coroutine[Any, Any, list[app_commands.Choice[str]]]
]


def slash_parameters(declared: Sequence[type[Command]]) -> list[Parameter]:
    """The options of all systems' versions of a command. One whose type differs becomes text."""
    merged = []
    for name in dict.fromkeys(p.name for command in declared for p in command.parameters()):
        having = {c: p for c in declared for p in c.parameters() if p.name == name}
        first, *others = having.values()
        agreed = all(
            _annotation(o) == _annotation(first) and _choices(o) == _choices(first) for o in others
        )
        differs = any(other.type.help != first.type.help for other in others)
        wording = SHARED_HELP.get(name, first.type.help) if differs else first.type.help
        kind = replace(first.type, help=wording) if agreed else Text(wording)
        if len(having) < len(declared):
            systems = (s for s in SYSTEM_IDS if having.keys() & set(system_named(s).actions))
            kind = replace(kind, help=f"{', '.join(systems)}: {kind.help}")
        required = len(having) == len(declared) and all(p.required for p in having.values())
        merged.append(replace(first, required=required, type=kind))
    return sorted(merged, key=lambda p: (not p.required, p.type == NARRATION))


def _annotation(parameter: Parameter) -> Any:
    kind = parameter.type
    if isinstance(kind, Number) and not kind.completer:
        # To mypy, `Range` is `Annotated`, which cannot take values known only at run time.
        bounded: Any = app_commands.Range
        return bounded[int, kind.low, kind.high]
    typed = {Flag: bool, Person: discord.User, Upload: discord.Attachment}
    return typed.get(type(kind), str)


def _choices(parameter: Parameter) -> Sequence[str]:
    kind = parameter.type
    if not isinstance(kind, Choice) or kind.completer or callable(kind.among):
        return ()
    return kind.among if len(kind.among) <= MOST_CHOICES else ()


def _command(
    name: str, summary: str, path: str, options: Sequence[Parameter], run: Run, suggest: Suggest
) -> app_commands.Command[Any, ..., None]:
    # Options such as `with` and `from` cannot be Python parameters under their own names.
    parameters = {f"{parameter.name}_": parameter for parameter in options}

    async def callback(interaction: discord.Interaction, **given: Any) -> None:
        options = {parameters[key].name: value for key, value in given.items() if value is not None}
        await run(interaction, path, options)

    signature = [inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
    for key, parameter in parameters.items():
        default = inspect.Parameter.empty if parameter.required else None
        signature.append(
            inspect.Parameter(
                key,
                inspect.Parameter.KEYWORD_ONLY,
                default=default,
                annotation=_annotation(parameter),
            )
        )
    callback.__signature__ = inspect.Signature(signature)  # type: ignore[attr-defined]
    app_commands.rename(**{key: p.name for key, p in parameters.items()})(callback)
    app_commands.describe(**{key: clipped(p.type.help, 100) for key, p in parameters.items()})(
        callback
    )
    fixed = {key: _choices(p) for key, p in parameters.items() if _choices(p)}
    choices = {
        key: [app_commands.Choice(name=w, value=w) for w in words] for key, words in fixed.items()
    }
    app_commands.choices(**choices)(callback)
    command: app_commands.Command[Any, ..., None] = app_commands.Command(
        name=name, description=summary, callback=callback
    )
    for key, parameter in parameters.items():
        if _annotation(parameter) is str and key not in fixed:
            command.autocomplete(key)(_autocomplete(path, parameter.name, suggest))
    return command


def _autocomplete(
    path: str, option: str, suggest: Suggest
) -> Callable[[discord.Interaction, str], Coroutine[Any, Any, list[app_commands.Choice[str]]]]:
    async def complete(
        interaction: discord.Interaction, _typed: str
    ) -> list[app_commands.Choice[str]]:
        return await suggest(interaction, path, option)

    return complete


@cache
def common_layout() -> Layout:
    """The commands that every server has."""
    own = {action.path for system in SYSTEM_IDS for action in own_actions(system)}
    return {
        MOVED.get(path, path): found for path, found in declarations().items() if path not in own
    }


def _summary(path: str, layout: Layout) -> str:
    declared = layout[path]
    if len(declared) == 1 or path in common_layout():
        return declared[0].summary()
    summary = SHARED_SUMMARIES.get(path, declared[0].summary())
    fuller = [f"/{system} {path}" for system in SYSTEM_IDS if f"{system} {path}" in layout]
    return clipped(f"{summary} More options: {', '.join(fuller)}", 100) if fuller else summary


def _top_level(
    layout: Layout, run: Run, suggest: Suggest, *, every_option: bool
) -> list[app_commands.Command[Any, ..., None] | app_commands.Group]:
    summaries = GROUPS | {name: clipped(system_named(name).summary, 100) for name in SYSTEM_IDS}
    commands: list[app_commands.Command[Any, ..., None]] = []
    groups: dict[str, app_commands.Group] = {}
    for path, declared in layout.items():
        options = slash_parameters(declared)
        if not every_option and path not in common_layout():
            options = [option for option in options if option.name in shared_options(declared)]
        group, _, name = path.rpartition(" ")
        command = _command(name, _summary(path, layout), declared[0].path, options, run, suggest)
        if not group:
            commands.append(command)
            continue
        if group not in groups:
            groups[group] = app_commands.Group(name=group, description=summaries[group])
        groups[group].add_command(command)
    return [*commands, *groups.values()]


def build_tree(tree: app_commands.CommandTree[Any], run: Run, suggest: Suggest) -> None:
    """The tree answers every command that any server may have. It is never synced as it is."""
    layout = common_layout() | system_layout(SYSTEM_IDS)
    for command in _top_level(layout, run, suggest, every_option=True):
        tree.add_command(command)


async def _never_called(*_: object) -> Any:
    raise NotImplementedError


def payload(tree: app_commands.CommandTree[Any], layout: Layout) -> list[dict[str, Any]]:
    """The commands as Discord's API takes them."""
    commands = _top_level(layout, _never_called, _never_called, every_option=False)
    return [command.to_dict(tree) for command in commands]
