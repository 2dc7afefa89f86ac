"""Writes `docs/commands.md` from the declarations: `make docs`."""

from collections.abc import Iterable, Iterator

from bot.service.commands import TABLE_COMMANDS
from rules.core.command import Command
from rules.core.commands import COMMON_ACTIONS
from rules.core.fields import shown
from rules.core.kinds import Choice
from rules.core.options import Options
from rules.systems import SYSTEM_IDS, system_named

INTRODUCTION = """\
# Commands

`make docs` writes this page from the commands' declarations. `/help` shows the same in Discord.

Every command also has a text form, for `/do`, `/preview`, `/queue` and the terminal. Bare words
fill the options in the order shown, any option can be given as `name:value`, and quotes go around
spaces. A prefix is optional: `maneuver Orc` is `/d20 maneuver target:Orc`. A true-or-false
option is switched on by its bare name. Names match without regard to case or accents, by unique
prefix, or by the label on the token.

Cells are `A1` at the top left, with `AA` after `Z`. `C3:E5` is a block and `C3,D4` a list. A big
piece is addressed by its top-left cell. Gridless points are feet from the top left, like `12.5,30`.
A wall runs between the top-left corners of the cells that it names."""


def _commands(commands: Iterable[type[Command]]) -> Iterator[str]:
    for command in commands:
        yield f"### `{command.usage()}`"
        yield "GM only. " * command.gm_only + command.explanation()
        options = []
        for parameter in command.parameters():
            kind = parameter.kind
            fixed = kind.among if isinstance(kind, Choice) and not callable(kind.among) else ()
            among = f" ({', '.join(f'`{word}`' for word in fixed)})" if fixed else ""
            options.append(f"- `{parameter.name}`: {kind.help}{among}")
        if options:
            yield "\n".join(options)


def _options(options: type[Options], names: Iterable[str]) -> str:
    defaults, fields = options().model_dump(mode="json"), options.model_fields
    rows = (
        f"| `{name}` | {shown(defaults[name])} | {fields[name].description} |" for name in names
    )
    return "\n".join(["| Option | Default | Meaning |", "|---|---|---|", *rows])


def reference() -> str:
    shared = (*COMMON_ACTIONS, *TABLE_COMMANDS)
    parts = [INTRODUCTION]
    for title, group in (("Everyone", ""), ("The encounter", "encounter"), ("The GM", "gm")):
        parts += [
            f"## {title}",
            *_commands(c for c in shared if c.path.rpartition(" ")[0] == group),
        ]
    parts += ["### Options in every system", _options(Options, Options.model_fields)]
    for system in map(system_named, SYSTEM_IDS):
        parts += [
            f"## {system.id}",
            f"{system.summary}. The rules are in [{system.id}.md]({system.id}.md).",
        ]
        parts += _commands(system.actions)
        own = [
            name for name in system.options_type.model_fields if name not in Options.model_fields
        ]
        parts += [f"### Options in {system.id}", _options(system.options_type, own)] if own else []
    return "\n\n".join(parts)


if __name__ == "__main__":
    print(reference())
