"""What to tell a sender whose command failed, or whose post is held up."""

import discord
from sqlalchemy.exc import OperationalError

from bot.chat.error_codes import MISSING_ACCESS, SHUT_THREAD, TOO_MANY_THREADS
from bot.chat.message_parts import log_failure
from bot.chat.outbox_sender import StillWaiting
from bot.chat.permissions import missing
from bot.chat.rate_limit import TooFast
from bot.workers.errors import Busy, DatabaseFailed, OutcomeUnknown, Overrun, ResultLost
from rules.refusals import Refusal
from rules.words import listed

NOT_STORED = "The bot could not write to its database, so nothing happened. Tell whoever hosts it."
BROKEN = "Something went wrong inside the bot, so nothing happened. Tell whoever hosts it."
OVERRAN = (
    "That needed more than {}, so it was stopped and nothing happened. Try something smaller, "
    "such as fewer commands at once, a shorter move or a smaller file."
)
SAVED = "That is done and saved, but the bot lost its reply. `/log` shows what happened."
UNKNOWN = "The bot was interrupted, and cannot tell whether that was saved. Check `/log` first."
NOT_IN_THREAD = "the bot is not in this private thread. @mention the bot here to add it"


def explain(error: BaseException) -> str:
    """The message for the sender of a failed command. A fault in the bot is also logged."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, Overrun):
        return OVERRAN.format(error)
    log_failure("A command failed", error)
    if isinstance(error, ResultLost | OutcomeUnknown):
        return SAVED if isinstance(error, ResultLost) else UNKNOWN
    return NOT_STORED if isinstance(error, OperationalError | DatabaseFailed) else BROKEN


def outcome_of(error: Exception) -> str:
    """Its word in the minute's statistics."""
    words = {TooFast: "too fast", Busy: "too busy", Overrun: "overran", Refusal: "refused"}
    return next((word for kind, word in words.items() if isinstance(error, kind)), "failed")


def visible_obstacle(interaction: discord.Interaction) -> str | None:
    """Why the bot cannot post here, if the interaction itself shows it."""
    if isinstance(interaction.channel, discord.Thread) and interaction.channel.locked:
        return "this thread is locked"
    lacking = missing(interaction)
    if lacking and lacking != ["Attach Files"]:
        return f"the bot lacks the permission {listed(lacking)} here"
    return None


def why_undelivered(interaction: discord.Interaction, obstacle: Exception) -> str:
    channel = interaction.channel
    private = isinstance(channel, discord.Thread) and channel.is_private()
    if isinstance(obstacle, OperationalError | DatabaseFailed):
        return "the bot could not write to its database"
    if visible := visible_obstacle(interaction):
        return visible
    if isinstance(obstacle, StillWaiting):
        hint = ". If the bot is not in this private thread, @mention it here" if private else ""
        return f"the post is waiting its turn{hint}"
    if not isinstance(obstacle, discord.HTTPException) or obstacle.status >= 429:
        return "Discord is not taking messages just now"
    if obstacle.code in SHUT_THREAD:
        return f"this thread is {SHUT_THREAD[obstacle.code]}"
    if obstacle.code == TOO_MANY_THREADS:
        return "this server has too many active threads"
    return NOT_IN_THREAD if private and obstacle.code == MISSING_ACCESS else "Discord refused it"
