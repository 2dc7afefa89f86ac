"""What a request will cost, judged from its words alone, before it is queued."""

from contextlib import suppress
from typing import NamedTuple

from bot.commands.base import TableCommand
from bot.commands.batches import Batch, Do
from bot.commands.erasure import Forget, ForgetMe
from bot.commands.help import Help
from bot.commands.registry import declarations, registry_for
from bot.table.messages import Click
from rules.commands.command import Call
from rules.commands.lexer import split_commands
from rules.refusals import Refusal

# One more than `/do` accepts. Anything deeper is refused before it does any work.
DEEPEST_NESTING = 3
# These show nothing of a game, and nothing may stand in the way of erasure.
ALWAYS_ALLOWED = (Help.path, Forget.path, ForgetMe.path)


class Cost(NamedTuple):
    """`path` is the command's, or for a `/do`, that of the first command inside it."""

    path: str
    commands: int = 1
    heavy: bool = False


def cost_of(what: str | Call | Click) -> Cost:
    if isinstance(what, Click):
        # These buttons hold a whole command, which may be a heavy one.
        kind, _, command = [*what.id.split(":", 2), "", ""][:3]
        return cost_of(command) if kind in ("any", "era") else Cost("")
    call = what if isinstance(what, Call) else Call(path=Do.path, options={"command": what})
    commands = 1
    # A command that cannot be read here is either a system's own move, or will be refused.
    with suppress(Refusal):
        for _ in range(DEEPEST_NESTING):
            if not any(issubclass(kind, Batch) for kind in declarations().get(call.path, ())):
                break
            texts = [call.options.get(name, "") for name in ("command", "fallback")]
            commands = max(commands, sum(len(split_commands(text)) for text in texts))
            if call.path != Do.path:
                break
            # `/do` ignores a stray `;` before or after a single command.
            inner = split_commands(texts[0])
            call = registry_for(None).read(inner[0] if len(inner) == 1 else texts[0])
    declared = declarations().get(call.path, ())
    heavy = any(issubclass(kind, TableCommand) and kind.heavy for kind in declared)
    return Cost(call.path, commands, heavy)
