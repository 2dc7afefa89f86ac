"""The slash commands, derived from the declarations."""

import inspect
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import replace
from typing import Any

import discord
from discord import app_commands

from bot.commands.registry import declarations
from rules.commands.command import Command, Parameter
from rules.commands.parameters import Choice, Flag, Number, Person, Text, Upload
from rules.systems import SYSTEM_IDS, system_named
from rules.words import clipped

MOST_CHOICES = 25
GROUPS = {"encounter": "Start, pause and end this channel's encounter", "gm": "The GM's rulings"}
# For the options whose meaning differs from one system to the next.
SHARED_HELP = {"pace": "How to move", "also": "Further targets"}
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
        wording = SHARED_HELP.get(name, first.type.help) if others else first.type.help
        kind = replace(first.type, help=wording) if agreed else Text(wording)
        if len(having) < len(declared):
            systems = (s for s in SYSTEM_IDS if having.keys() & set(system_named(s).actions))
            kind = replace(kind, help=f"{', '.join(systems)}: {kind.help}")
        required = len(having) == len(declared) and all(p.required for p in having.values())
        merged.append(replace(first, required=required, type=kind))
    return sorted(merged, key=lambda parameter: not parameter.required)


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
    path: str, declared: Sequence[type[Command]], run: Run, suggest: Suggest
) -> app_commands.Command[Any, ..., None]:
    # Options such as `with` and `from` cannot be Python parameters under their own names.
    parameters = {f"{parameter.name}_": parameter for parameter in slash_parameters(declared)}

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
        name=path.split()[-1], description=declared[0].summary(), callback=callback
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


def build_tree(tree: app_commands.CommandTree[Any], run: Run, suggest: Suggest) -> None:
    summaries = GROUPS | {name: clipped(system_named(name).summary, 100) for name in SYSTEM_IDS}
    groups: dict[str, app_commands.Group] = {}
    for path, declared in declarations().items():
        command = _command(path, declared, run, suggest)
        group, space, _ = path.partition(" ")
        if not space:
            tree.add_command(command)
            continue
        if group not in groups:
            groups[group] = app_commands.Group(name=group, description=summaries[group])
            tree.add_command(groups[group])
        groups[group].add_command(command)
