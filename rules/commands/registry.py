"""The text form of a command: bare words fill its options in order, or `name:value` names one."""

from collections.abc import Iterable, Mapping
from itertools import takewhile

from rules.bestiary import Bestiary
from rules.commands.command import Call, Command, Parameter
from rules.commands.lexer import Word, split
from rules.commands.monster_names import with_names_joined
from rules.commands.narration import OPTION
from rules.commands.parameters import Fields, Flag, Text
from rules.refusals import Unreadable
from rules.words import fold, pick, quoted

LONGEST_COMMAND = 4000
# In words, for a name with no quotes.
LONGEST_NAME = 5


class CommandRegistry:
    """The commands of one table. `prefix`, the system's name, may be left off in text.

    `aliases` are other two-word names, each with the path that it stands for.
    """

    def __init__(
        self,
        commands: Iterable[type[Command]],
        prefix: str = "",
        aliases: Mapping[str, str] | None = None,
        bestiary: Bestiary | None = None,
    ) -> None:
        self.commands = {command.path: command for command in commands}
        self.prefix = prefix
        self.aliases = aliases or {}
        self.bestiary = bestiary

    def find(self, path: str) -> type[Command]:
        if path not in self.commands:
            rules = f"the {self.prefix} rules, which this encounter uses"
            raise Unreadable(f"`/{path}` is not part of {rules}. `/help` lists what is.")
        return self.commands[path]

    def read(self, text: str) -> Call:
        if len(text) > LONGEST_COMMAND:
            raise Unreadable(f"A command can be {LONGEST_COMMAND} characters long at most.")
        command, tokens = self.locate(split(text.strip().removeprefix("/")))
        if command.names_monster and self.bestiary:
            tokens = with_names_joined(tokens, self.bestiary)
        return Call(path=command.path, options=assign(command, tokens))

    def locate(self, tokens: list[Word]) -> tuple[type[Command], list[Word]]:
        """The command that the first words name, and the tokens after them."""
        if not tokens:
            raise Unreadable("Type a command, like `move D4`. `/help` lists them.")
        aliased = self.aliases.get(" ".join(token.written.lower() for token in tokens[:2]), "")
        if aliased in self.commands:
            return self.commands[aliased], tokens[2:]
        starts = {path.split()[0]: path.split()[0] for path in self.commands}
        for path in self.commands:
            group, _, name = path.partition(" ")
            if group == self.prefix:
                starts.setdefault(name, path)
        first = fold(tokens[0].written).replace(" ", "-")
        grouped = [path for path in self.commands if path.endswith(f" {first}")]
        if first not in starts and len(grouped) == 1:
            return self.commands[grouped[0]], tokens[1:]
        path = starts[pick(tokens[0].written, starts, "command")]
        if path in self.commands:
            return self.commands[path], tokens[1:]
        names = [p.removeprefix(f"{path} ") for p in self.commands if p.startswith(f"{path} ")]
        if len(tokens) < 2:
            raise Unreadable(f"`/{path}` needs one of {', '.join(names)}.")
        name = pick(tokens[1].written, names, f"{path} command")
        return self.commands[f"{path} {name}"], tokens[2:]


def assign(command: type[Command], tokens: list[Word]) -> dict[str, str]:
    parameters = {parameter.name: parameter for parameter in command.parameters()}
    rest = next((p for p in parameters.values() if isinstance(p.type, Text) and p.type.rest), None)
    extra = next((p for p in parameters.values() if isinstance(p.type, Fields)), None)
    options: dict[str, str] = {}
    bare: list[Word] = []
    pairs: list[str] = []
    narration: dict[str, str] = {}
    if parameters.pop(OPTION, None) or (command.narratable and not rest and not extra):
        narration, tokens = _take_narration(tokens)
    for token in tokens:
        if rest and token.name == rest.name and not any(t.name for t in bare):
            bare.append(Word(None, token.value, token.written[len(rest.name) + 1 :].lstrip()))
        elif extra and token.name == extra.name:
            pairs.append(token.value)
        elif token.name in options:
            raise Unreadable(f"{token.name} is given twice.")
        elif token.name in parameters:
            options[token.name] = token.value
        elif token.name and extra:
            pairs.append(token.written)
        elif token.name and not rest:
            raise Unreadable(f"There is no option {quoted(token.name)} in `{command.usage()}`.")
        else:
            bare.append(token)
    unfilled = [p for p in parameters.values() if p.name not in options and p is not extra]
    options |= _fill(command, unfilled, bare, rest)
    if extra and pairs:
        options[extra.name] = " ".join(pairs)
    return {name: options[name] for name in parameters if name in options} | narration


def _take_narration(tokens: list[Word]) -> tuple[dict[str, str], list[Word]]:
    """The `say:` option, and the other tokens. With no quotes, it runs to the next option."""
    places = [index for index, token in enumerate(tokens) if token.name == OPTION]
    # In a list of commands, each `say:` belongs to the command that it follows.
    in_a_list = any(token.written == ";" for token in tokens)
    if not places or (in_a_list and places[0] > 0):
        return {}, tokens
    if len(places) > 1 and not in_a_list:
        raise Unreadable(f"{OPTION} is given twice.")
    first, *after = tokens[places[0] :]
    unquoted = first.written.endswith(first.value) and not in_a_list
    more = list(takewhile(lambda token: unquoted and not token.name, after))
    words = " ".join([first.value, *(token.written for token in more)])
    return {OPTION: words}, [*tokens[: places[0]], *after[len(more) :]]


def _fill(
    command: type[Command], unfilled: list[Parameter], bare: list[Word], rest: Parameter | None
) -> dict[str, str]:
    options = {}
    # A flag's own name turns it on, as in `map private`.
    flags = {p.name: p for p in unfilled if isinstance(p.type, Flag)}
    needed = sum(parameter.required for parameter in unfilled)
    words = bare[:needed]
    for token in bare[needed:]:
        if flag := flags.pop(token.written.lower(), None):
            unfilled.remove(flag)
            options[flag.name] = "true"
        else:
            words.append(token)
    while words:
        token = words[0]
        if not unfilled:
            raise Unreadable(
                f"{quoted(token.written)} is one word too many for `{command.usage()}`. "
                "Put quotes around a name with spaces."
            )
        parameter = unfilled.pop(0)
        if parameter is rest and (len(words) > 1 or token.name):
            options[parameter.name] = " ".join(later.written for later in words)
            break
        count = _words_in_name(parameter, words)
        options[parameter.name] = " ".join(word.value for word in words[:count])
        del words[:count]
    return options


def _words_in_name(parameter: Parameter, words: list[Word]) -> int:
    is_name, values = parameter.type.is_name, [word.value for word in words[:LONGEST_NAME]]
    counts = range(len(values), 1, -1)
    return next((count for count in counts if is_name and is_name(" ".join(values[:count]))), 1)
