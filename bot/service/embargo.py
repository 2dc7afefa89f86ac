"""Keeping secrets from a GM until the channel has been told that the GM may see them."""

from contextlib import suppress

from pydantic import ValidationError

from bot.commands.seats import TakeOver
from bot.service.cost import ALWAYS_ALLOWED, cost_of
from bot.table.context import RequestContext
from bot.table.encounter import Encounter
from bot.table.gm_look import JOURNAL_COMMAND
from bot.table.messages import Post
from rules.refusals import Illegal

NOT_TOLD = (
    "The channel has yet to be told that you took over or looked at its secrets. "
    "Your commands will work once the bot has posted that."
)


def exposes_secrets(encounter: Encounter) -> bool:
    """Whether this request is a takeover, or a look that must be announced."""
    return any(entry.command in (TakeOver.path, JOURNAL_COMMAND) for entry, _ in encounter.entries)


def check_channel_told(context: RequestContext) -> None:
    request = context.request
    for stored in context.store.outbox.posts(request.channel) if context.seat.gm else ():
        with suppress(ValidationError):
            untold = Post.model_validate_json(stored).exposes_to == request.user
            if untold and cost_of(request.what).path not in ALWAYS_ALLOWED:
                raise Illegal(NOT_TOLD)
