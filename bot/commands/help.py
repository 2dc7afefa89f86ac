"""`/help`, drawn from the declarations and the system's own topics."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Annotated

from bot.commands.base import CompletionContext, TableCommand
from bot.commands.slash_paths import MOVED
from bot.table.context import RequestContext
from bot.table.messages import Button
from rules.actions import COMMON_ACTIONS
from rules.commands.command import Command
from rules.commands.parameters import AnyParseContext, Completion, Text
from rules.commands.registry import CommandRegistry
from rules.engine.system import AnySystem
from rules.refusals import Unreadable
from rules.scenario.monsters import monster_names
from rules.state.pieces import Piece
from rules.state.stats import shown, stat_names
from rules.systems import SYSTEM_IDS, system_named
from rules.tactics.help import index
from rules.visibility.known import AnyKnown
from rules.words import fold, listed, quoted

FIRST_STEPS = """\
Gridmarshal runs a tactical fight in this channel.
GM: `/encounter start`, then `/encounter begin`.
Players: `/join`, and tap Act on your turn.
Look up any rule or command with `/help` and its name."""
GUIDES = {
    "playing": """\
`/join` takes a ready-made piece, and `/character` keeps one of your own.
You are pinged on your turn. Tap Act, or type `/move to:D4`, `/attack target:Orc` and `/end`.
`/preview` shows a command's odds first, and `/undo` takes a slip back.
Add `say:` to a move or an attack to narrate it, or use `/say` at any time.
`/queue` posts a turn ahead, `/orders` settles your reactions, and `/log` catches you up.""",
    "setup": """\
`/encounter start` gives you an empty board, or with `scenario:` a ready-made fight.
`/gm map` loads a map, and `/gm terrain` and `/gm wall` draw on it.
`/gm add` adds a piece, and `/gm roster` adds many. `/help sheet` lists their fields.
`/gm option` sets deadlines and house rules, which `/help options` lists.
Once the players have joined, `/encounter begin`, or see `/help exploring`.
`/help gm` lists every ruling.""",
    "exploring": """\
`/encounter explore` starts play with no turns. Tap Act, or use `/move` and `/door` at any time.
`/lead` takes the whole party along, and `/follow mode:off` keeps your piece out of that.
A foe in sight or an attack stops the party, and the GM is called.
The GM then uses `/encounter begin` for a fight, or `/encounter explore` to let the party go on.""",
    "systems": "\n".join(f"`/help {name}` {system_named(name).summary}" for name in SYSTEM_IDS),
}
NEAR_TOPICS = 5
HELP_BUTTON = "any::help "


def explain(command: type[Command]) -> str:
    paragraphs = (" ".join(part.split()) for part in command.explanation().split("\n\n"))
    options = (f"`{parameter.name}`: {parameter.type.help}" for parameter in command.parameters())
    return "\n".join([f"`{command.usage()}`", *paragraphs, *options])


def _command_list(commands: Iterable[type[Command]]) -> str:
    return "\n".join(f"`/{command.path}` {command.summary()}" for command in commands)


def _system_topics(system: AnySystem, known: AnyKnown | None) -> Mapping[str, str]:
    values = (known.state.options if known else system.options_type()).model_dump(mode="json")
    options = system.options_type.model_fields
    piece_type: type[Piece] = system.piece_type
    blank = piece_type(name="new", side="new").model_dump(mode="json")
    stats = (f"`{name}` {shown(blank[name])}" for name in stat_names(piece_type))
    settings = {
        name: f"`{name}` {shown(values[name])}: {o.description}" for name, o in options.items()
    }
    reactions = {kind: f"`{kind}` ({r.policy}): {r.help}" for kind, r in system.reactions.items()}
    return {
        **{name: f"An option, which `/gm option` sets.\n{text}" for name, text in settings.items()},
        **{
            kind: f"A reaction, which `/orders` answers ahead.\n{text}"
            for kind, text in reactions.items()
        },
        **{
            kind: f"{kind.capitalize()} terrain: {effect}."
            for kind, effect in system.terrain.items()
        },
        "options": "\n".join(settings.values()),
        "sheet": f"A piece's fields, with their defaults: {', '.join(stats)}.",
        "terrain": index(system.terrain) or "These rules have no terrain.",
        "reactions": "\n".join(reactions.values()) or "These rules have no reactions.",
        **system.help_topics(known),
    }


def _commands_under(system: AnySystem, registry: CommandRegistry) -> list[type[Command]]:
    table = [c for c in registry.commands.values() if issubclass(c, TableCommand)]
    return list({c.path: c for c in (*COMMON_ACTIONS, *system.actions, *table)}.values())


def _action_list(system: AnySystem, texts: Mapping[str, str]) -> str:
    """The commands of a turn, each with the cost that its own topic gives."""
    lines = []
    for action in (a for a in system.actions if not a.gm_only):
        text = texts[action.path.removeprefix(f"{system.id} ")]
        cost = [line for line in text.splitlines() if line.startswith("Cost: ")][:1]
        lines.append(" ".join([f"`/{action.path}` {action.summary()}", *cost]))
    return "\n".join(lines)


def topics(
    system: AnySystem, registry: CommandRegistry, parsing: AnyParseContext
) -> dict[str, str]:
    """Every topic under one system's rules, with the encounter's figures if it uses them."""
    known = parsing.known if parsing.game and parsing.known.state.system == system.id else None
    commands = _commands_under(system, registry)
    for_gms = [c for c in commands if c.gm_only or c.path.startswith("encounter")]
    found = {c.path.removeprefix(f"{system.id} "): explain(c) for c in commands}
    for name, text in _system_topics(system, known).items():
        found[name] = f"{text}\n{found[name]}" if name in found else text
        if f"gm {name}" in found:
            found[name] += f"\nFor the GM's command, see `/help gm {name}`."
    return {
        **GUIDES,
        "commands": _command_list(c for c in commands if c not in for_gms),
        "gm": _command_list(for_gms),
        "actions": _action_list(system, found),
        **found,
        **{slash: found[path] for path, slash in MOVED.items() if path in found},
    }


def _names_for(wanted: str, texts: Mapping[str, str]) -> list[str]:
    """The topics that the words are, or else end, or else begin. Of synonyms, only one."""
    wanted, names = fold(wanted), {fold(name): name for name in texts}
    found = (
        [name for name in (wanted, wanted.removesuffix("s"), f"{wanted}s") if name in names][:1]
        or [name for name in names if " " in names[name] and name.endswith(f" {wanted}")]
        or [name for name in names if name.startswith(wanted)]
    )
    return list({texts[names[name]]: names[name] for name in found}.values())


def _near(wanted: str, texts: Mapping[str, str]) -> list[str]:
    """Topics that are spelt like it or share a word, then the shortest whose text uses it."""
    wanted = fold(wanted)
    spelt = get_close_matches(wanted, texts, NEAR_TOPICS, cutoff=0.7)
    named = [name for name in texts if set(fold(name).split()) & set(wanted.split())]
    using = sorted((n for n in texts if wanted in fold(texts[n])), key=lambda n: len(texts[n]))
    return list(dict.fromkeys([*spelt, *named, *using]))[:NEAR_TOPICS]


def _systems_for(parsing: AnyParseContext) -> list[AnySystem]:
    ids = [parsing.known.state.system] if parsing.game else SYSTEM_IDS
    return [system_named(name) for name in ids]


def _look_up(wanted: str, registry: CommandRegistry, parsing: AnyParseContext) -> list[str]:
    systems, prefix = _systems_for(parsing), ""
    first, _, rest = wanted.partition(" ")
    if (named := first.lower()) in SYSTEM_IDS:
        systems, wanted, prefix = [system_named(named)], rest or named, f"{named} "
    books = {system.id: topics(system, registry, parsing) for system in systems}
    texts = {name: text for book in reversed(books.values()) for name, text in book.items()}
    names = _names_for(wanted, texts)
    exact = len(names) == 1 and (len(systems) > 1 or fold(names[0]) == fold(wanted))
    for bestiary in filter(None, (system.bestiary for system in systems)):
        if exact and len(systems) > 1:
            break
        if text := bestiary.describe(wanted, gm=parsing.seat.gm):
            # A spell can share its name with a rule, as Slow does with a mastery.
            return [texts[names[0]], text] if exact else [text]
    if len(names) != 1:
        known = texts | dict(monster_names(parsing))
        near = [f"`/help {prefix}{name}`" for name in names or _near(wanted, known)]
        where = f" in the {systems[0].id} rules" if len(systems) == 1 else ""
        overview = f"`/help {systems[0].id if where else 'systems'}` or `/help commands`"
        problem = f"There is no help on {quoted(wanted)}{where}"
        if names:
            problem = f"{quoted(wanted)} could mean several things"
        raise Unreadable(f"{problem}. Try {listed(near, 'or') or overview}.")
    name = names[0]
    having = [system for system, book in books.items() if name in book]
    others = [f"`/help {s} {name}`" for s in having if books[s][name] != texts[name]]
    if name in SYSTEM_IDS or (len(having) == len(books) and not others):
        return [texts[name]]
    # With no encounter to choose the rules, say whose these are, and where the others' are.
    also = f" For others: {listed(others, 'or')}." if others else ""
    return [texts[name], f"That is under the {having[0]} rules.{also}"]


class Help(TableCommand):
    """How to play: any command, rule, option, unit or terrain.

    A topic is looked up in this encounter's rules. For another system's, put its name first, as in
    `wars artillery`.
    """

    path = "help"

    topic: Annotated[str | None, Text("A command or a rule", rest=True)] = None

    @classmethod
    def suggestions(cls, option: str, typed: str, context: CompletionContext) -> list[Completion]:
        first = [*GUIDES, "actions", "commands", "gm", "options", "sheet", "terrain", *SYSTEM_IDS]
        systems = _systems_for(context.parsing)
        names = (n for s in systems for n in topics(s, context.registry, context.parsing))
        return [*first, *names, *(monster_names(context.parsing) if typed else ())]

    def run(self, context: RequestContext) -> None:
        if wanted := (self.topic or "").strip("/ "):
            context.reply.tell(*_look_up(wanted, context.registry, context.parse_context))
            return
        rules = context.loaded.system.id if context.loaded else "systems"
        pages = {
            "Playing": "playing",
            "Being the GM": "setup",
            "The rules": rules,
            "Commands": "commands",
        }
        context.reply.tell(FIRST_STEPS)
        if context.request.seated:
            # The terminal has no buttons.
            context.reply.tell(f"More: {listed(f'`/help {topic}`' for topic in pages.values())}.")
        context.reply.rows.append(
            tuple(Button(id=HELP_BUTTON + topic, label=label) for label, topic in pages.items())
        )
