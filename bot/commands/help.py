"""`/help`, drawn from the declarations and the system's own topics."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from bot.commands.base import CompletionContext, TableCommand
from bot.table.context import RequestContext
from rules.commands.command import Command
from rules.commands.parameters import AnyParseContext, Completion, Text
from rules.commands.registry import CommandRegistry
from rules.engine.system import AnySystem
from rules.state.pieces import Piece
from rules.state.stats import shown, stat_names
from rules.systems import SYSTEM_IDS, system_named
from rules.visibility.known import AnyKnown
from rules.words import fold, pick

FIRST_STEPS = """\
Gridmarshal runs a tactical fight in this channel, one post at a time.
GM: `/encounter start` (try `scenario:toll-house`), then `/encounter begin`. `/help gm` has more.
Players: `/join`. On your turn, tap Act, or type `/move to:D4`, `/attack target:Orc` and `/end`.
`/preview` shows a command's odds first, and `/undo` takes a slip back.
`/queue` posts a turn ahead, `/orders` settles your reactions, and `/log` catches you up.
More: `/help commands`, `/help options`, `/help sheet`, `/help terrain`, or any command's name."""


def explain(command: type[Command]) -> str:
    paragraphs = (" ".join(part.split()) for part in command.explanation().split("\n\n"))
    options = (f"`{parameter.name}`: {parameter.type.help}" for parameter in command.parameters())
    return "\n".join([f"`{command.usage()}`", *paragraphs, *options])


def _index(commands: Iterable[type[Command]]) -> str:
    return "\n".join(f"`/{command.path}` {command.summary()}" for command in commands)


def _system_topics(system: AnySystem, known: AnyKnown | None) -> Mapping[str, str]:
    values = (known.state.options if known else system.options_type()).model_dump(mode="json")
    options = system.options_type.model_fields
    piece_type: type[Piece] = system.piece_type
    blank = piece_type(name="new", side="new").model_dump(mode="json")
    stats = (f"`{name}` {shown(blank[name])}" for name in stat_names(piece_type))
    return {
        "options": "\n".join(
            f"`{n}` {shown(values[n])}: {o.description}" for n, o in options.items()
        ),
        "sheet": f"A piece's fields, with their defaults: {', '.join(stats)}.",
        "terrain": "\n".join(f"`{kind}`: {effect}" for kind, effect in system.terrain.items())
        or "These rules have no terrain.",
        "reactions": "\n".join(
            f"`{k}` ({r.policy}): {r.help}" for k, r in system.reactions.items()
        ),
        **system.help_topics(known),
    }


def topics(registry: CommandRegistry, parsing: AnyParseContext) -> dict[str, str]:
    commands, known = registry.commands, parsing.known if parsing.game else None
    others = [system_named(name) for name in SYSTEM_IDS]
    system = system_named(known.state.system) if known else others[0]
    own = [c for c in commands.values() if c.path.split()[0] not in set(SYSTEM_IDS) - {system.id}]
    found = {
        name: text
        for other in others
        for name, text in other.help_topics(None).items()
        if known is None or name == other.id
    }
    found |= {path: explain(command) for path, command in commands.items()}
    found |= {c.path.removeprefix(f"{system.id} "): explain(c) for c in own}
    found |= {
        "commands": _index(c for c in own if not c.gm_only and not c.path.startswith("encounter")),
        "gm": _index(c for c in own if c.gm_only or c.path.startswith("encounter")),
    }
    for name, text in _system_topics(system, known).items():
        found[name] = (
            f"{text}\n{found[name]}"
            if name in commands or f"{system.id} {name}" in commands
            else text
        )
    return found


class Help(TableCommand):
    """How to play: any command, rule, option, unit or terrain."""

    path = "help"

    topic: Annotated[str | None, Text("A command or a rule", rest=True)] = None

    @classmethod
    def suggestions(cls, option: str, typed: str, context: CompletionContext) -> list[Completion]:
        first = ["commands", "gm", "options", "sheet", "terrain", *SYSTEM_IDS]
        return [*first, *topics(context.registry, context.parsing)]

    def run(self, context: RequestContext) -> None:
        if self.topic is None:
            rules = (
                f"\nThis fight's rules: `/help {context.loaded.system.id}`."
                if context.loaded
                else ""
            )
            context.reply.tell(FIRST_STEPS + rules)
            return
        texts = topics(context.registry, context.parse_context)
        wanted = self.topic.removeprefix("/")
        if fold(wanted) not in map(fold, texts):
            wanted = next((name for name in texts if name.endswith(f" {fold(wanted)}")), wanted)
        context.reply.tell(texts[pick(wanted, texts, "help on")])
