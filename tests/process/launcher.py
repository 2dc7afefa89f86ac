"""`python -m tests.process.launcher PORT PACE ARGUMENTS`: the real program, facing the stand-in.

A PACE of `hurried` shortens the timer loop and the retries, so that tests need not wait for them.
"""

import sys

import discord
import yarl

from bot.chat.scheduler import Scheduler
from bot.cli.main import app
from bot.store import outbox

HOST = "127.0.0.1"


def confine(port):
    """Should any address have been missed, the attempt to reach it ends the process."""

    def check(event, arguments):
        if event not in ("socket.connect", "socket.getaddrinfo"):
            return
        address = arguments[1] if event == "socket.connect" else arguments
        if tuple(address[:2]) != (HOST, port):
            raise SystemExit(f"Refused to reach {address[:2]}, which is not the stand-in.")

    sys.addaudithook(check)


def main(port, pace, *arguments):
    confine(int(port))
    # The stand-in itself hands out the gateway, resume and attachment addresses.
    discord.http.Route.BASE = f"http://{HOST}:{port}/api"
    discord.Asset.BASE = f"http://{HOST}:{port}/cdn"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{HOST}:{port}/gateway")
    if pace == "hurried":
        Scheduler.loop.change_interval(seconds=0.2)
        outbox.FIRST_RETRY_SECONDS = outbox.LONGEST_RETRY_SECONDS = 0.2
    app(arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
