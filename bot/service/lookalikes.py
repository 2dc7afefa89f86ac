"""Finding users' text that looks like a command, so that it is never shown as one."""

import re

from bot.table.characters import character_shelf
from bot.table.context import RequestContext
from bot.table.saved_scenarios import saved_scenarios
from rules.systems import SYSTEM_IDS, system_named

# The word after a slash. `1/2` and `and/or` cannot be taken for commands.
AFTER_A_SLASH = re.compile(r"(?<!\w)/([\w-]+)")


def lookalikes(context: RequestContext, answer: str) -> frozenset[str]:
    """The words that follow a slash in any of the users' text that `answer` could be quoting."""
    if "`/" not in answer:
        return frozenset()
    request, encounter = context.request, context.loaded
    shelves = [character_shelf(request, system_named(name)) for name in SYSTEM_IDS]
    texts = [str(request.what), request.name, *request.people.values()]
    for shelf in (saved_scenarios(request), *shelves):
        texts += context.store.library.names(shelf)
    if encounter:
        state, seating = encounter.known(context.seat).state, encounter.seating
        texts += [state.model_dump_json(exclude={"board": {"walls"}}), *seating.names.values()]
        texts += (
            queued.model_dump_json() for queued in seating.queued if queued.seat == request.user
        )
    return frozenset(AFTER_A_SLASH.findall(" ".join(texts)))
