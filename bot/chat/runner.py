"""Running the bot until it is stopped."""

import asyncio
import gc
import logging
import signal
from contextlib import suppress

import aiohttp
import discord

from bot.chat.client import Gridmarshal
from bot.service.pipeline import GameService
from bot.settings import Settings
from bot.workers.errors import WorkerDied
from bot.workers.pool import Workers
from rules.refusals import Unreadable


def run_bot(settings: Settings, service: GameService, token: str) -> None:
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    # Objects loaded by now are never freed, so spare the garbage collector from scanning them.
    gc.freeze()
    logging.getLogger("alembic").setLevel(logging.WARNING)
    logging.basicConfig(
        level=settings.log_level, format="%(asctime)s %(levelname)s %(name)s: %(message)s"
    )
    workers = Workers(settings, service.store.receipts)
    try:
        with suppress(KeyboardInterrupt, asyncio.CancelledError):
            asyncio.run(_serve(Gridmarshal(settings, service, workers), token))
    except WorkerDied as error:
        raise Unreadable(f"A worker process died {error}.") from None
    except discord.LoginFailure:
        raise Unreadable(
            "Discord refused the token. Reset it on the Bot page, and try again."
        ) from None
    except discord.ConnectionClosed as error:
        raise Unreadable(f"Discord closed the connection for good, with {error.code}.") from None
    except (aiohttp.ClientError, discord.HTTPException, discord.GatewayNotFound) as error:
        raise Unreadable(f"Discord cannot be reached: {type(error).__name__}.") from None
    finally:
        service.store.database.close()


async def _serve(bot: Gridmarshal, token: str) -> None:
    async with bot:
        connection = asyncio.gather(bot.workers.start(), bot.start(token))
        # Treat SIGTERM like Ctrl-C, which lets the commands in progress finish.
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, connection.cancel)
        await connection
