"""`python -m tests.process.launcher PORT PACE ARGUMENTS`: the real program, facing the stand-in.

A PACE of `hurried` shortens the timers and the retries, so that tests need not wait for them.
Each worker imports this module too, as `__mp_main__`.
"""

import os
import sys
from multiprocessing.util import get_temp_dir

from tests.process.planted import plant

HOST = "127.0.0.1"


def confine(port):
    """Should any address have been missed, the attempt to reach it ends the process."""

    def check(event, arguments):
        if event not in ("socket.connect", "socket.getaddrinfo"):
            return
        address = arguments[1] if event == "socket.connect" else arguments
        # The bot's own fork server listens on a file in the bot's temporary folder.
        own = isinstance(address, str) and address.startswith(get_temp_dir())
        if not own and tuple(address[:2]) != (HOST, port):
            raise SystemExit(f"Refused to reach {address[:2]}, which is not the stand-in.")

    sys.addaudithook(check)


def main(port, pace, *arguments):
    # Imported here, since the workers have no use for them.
    import discord
    import yarl

    from bot.chat import scheduler, statistics
    from bot.cli.main import app
    from bot.store import outbox
    from bot.workers import process

    confine(int(port))
    # The stand-in itself hands out the gateway, resume and attachment addresses.
    discord.http.Route.BASE = f"http://{HOST}:{port}/api"
    discord.Asset.BASE = f"http://{HOST}:{port}/cdn"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{HOST}:{port}/gateway")
    if pace == "hurried":
        scheduler.Scheduler.loop.change_interval(seconds=0.2)
        statistics.Statistics.loop.change_interval(seconds=1)
        outbox.FIRST_RETRY_SECONDS = outbox.LONGEST_RETRY_SECONDS = 0.2
    if method := os.environ.get("GRIDMARSHAL_TEST_START_METHOD"):
        process.start_method = lambda: method
    app(arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
elif __name__ == "__mp_main__":
    confine(None)
    plant()
