"""Writes `docs/commands.md` from the declarations: `make docs`."""

from collections.abc import Iterable, Iterator

from bot.commands.registry import TABLE_COMMANDS
from bot.commands.slash_paths import MOVED
from rules.actions import COMMON_ACTIONS
from rules.commands.command import Command
from rules.commands.parameters import Choice
from rules.state.options import Options
from rules.state.stats import shown
from rules.systems import SYSTEM_IDS, system_named

INTRODUCTION = """\
# Commands

`make docs` writes this page from the commands' declarations. `/help` shows the same in Discord.

Every command can also be typed, in `/do`, `/preview`, `/queue` and at the terminal. Give the values
in the order shown, or by name as `pace:full`, and quote any that has a space. A prefix is optional:
`maneuver Orc` is `/d20 maneuver target:Orc`. A true-or-false option is set by its bare name.
A piece answers to the start of its name or to its label, whatever the case or accents.

A server's picker has the common commands, and those of each system that it has an encounter of.
Where it has several systems, `/move` and `/attack` keep the options that they share, and
`/d20 move`, `/stances attack` and so on have the rest. A ruling that belongs to one system is in
that system's group: `gm advantage` is `/d20 advantage`.

| Place | Written |
|---|---|
| A cell | Column, then row: `A1` is the top left, and the 27th column is `AA` |
| Several cells | `C3,D4`, or `C3:E5` for the rectangle |
| A big piece's place | Its top-left cell |
| A point with no grid | Feet across and down: `12.5,30` |
| A wall | `B2-G2-G4`, which joins those cells' top-left corners |"""


def _commands(commands: Iterable[type[Command]]) -> Iterator[str]:
    for command in commands:
        yield f"### `{command.usage()}`"
        yield "GM only. " * command.gm_only + command.explanation()
        if picker := MOVED.get(command.path):
            yield f"Discord's picker has it as `/{picker}`."
        options = []
        for parameter in command.parameters():
            kind = parameter.type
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
