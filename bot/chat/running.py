"""Running the bot until it is stopped."""

import logging
import signal

import aiohttp
import discord

from bot.chat.client import Gridmarshal
from bot.service.table import Table
from bot.settings import Settings
from rules.refusals import Unreadable


def run_bot(settings: Settings, table: Table, token: str) -> None:
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    logging.getLogger("alembic").setLevel(logging.WARNING)
    # A service manager's stop is treated as Ctrl-C, which closes the connection cleanly.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    level = logging.getLevelNamesMapping()[settings.log_level]
    try:
        Gridmarshal(settings, table).run(token, log_level=level, root_logger=True)
    except discord.LoginFailure:
        raise Unreadable(
            "Discord refused the token. Reset it on the Bot page, and try again."
        ) from None
    except aiohttp.ClientError as error:
        raise Unreadable(f"Discord cannot be reached: {type(error).__name__}.") from None
