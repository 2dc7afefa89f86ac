"""Real bot processes on one database, the stand-in, and people to play."""

import asyncio
import os
import sys
import time
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from bot.service.pipeline import GameService
from bot.store.schema import outbox
from bot.store.store import Store
from bot.table.messages import Request
from renderers.narration import event_lines, markdown
from tests.process import payloads
from tests.process.stand_in import TOKEN, StandIn

ROOT = Path(__file__).parents[2]
# Only so that a test which has gone wrong comes to an end.
PATIENCE_SECONDS = 120
PEOPLE = {
    name: payloads.user(700_000_000_000_000_000 + number, name)
    for number, name in enumerate(("gm", "alice", "bob"))
}
SEATS = {"bridge": ("Aria", "Borin"), "river-crossing": ("red", "blue")}


class Bot:
    def __init__(self, process):
        self.process, self.log = process, ""
        self._reading = asyncio.create_task(self._read())

    async def _read(self):
        while written := await self.process.stdout.read(65536):
            self.log += written.decode(errors="replace")

    async def ended(self):
        await self._reading
        return await self.process.wait()

    def family(self):
        """The bot's process, and every process that it started."""
        own = psutil.Process(self.process.pid)
        return [own, *own.children(recursive=True)]

    def workers(self):
        """The children of its fork server."""
        helpers = psutil.Process(self.process.pid).children()
        return [worker for helper in helpers for worker in helper.children()]

    async def kill(self):
        """The workers share its output, so this returns only when they too have ended."""
        with suppress(ProcessLookupError):
            self.process.kill()
        await self.ended()


class Host:
    """A line is the GM's unless it starts with a name, as in `@alice move D4`."""

    def __init__(self, url, pace="hurried"):
        self.url, self.pace, self.bots = url, pace, []
        self._unseen = {}

    async def __aenter__(self):
        self._exits = AsyncExitStack()
        # An empty folder, so that no config.toml of a real bot is read.
        self._folder = self._exits.enter_context(TemporaryDirectory())
        self.store = Store(self.url)
        self._exits.callback(self.store.database.close)
        self.discord = await self._exits.enter_async_context(StandIn())
        return self

    async def __aexit__(self, *_):
        await self._exits.aclose()

    async def launch(self, **settings):
        settings = {
            "token": TOKEN,
            "database": self.url,
            "commands_per_minute": 10**6,
            "workers": 1,
        } | settings
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("GRIDMARSHAL_")}
        environment = {f"GRIDMARSHAL_{name.upper()}": str(v) for name, v in settings.items()}
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "tests.process.launcher"),
            *(str(self.discord.port), self.pace, "run"),
            cwd=self._folder,
            env=inherited | environment | {"PYTHONPATH": str(ROOT), "TMPDIR": self._folder},
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self.bots.append(bot := Bot(process))
        self._exits.push_async_callback(bot.kill)
        return bot

    async def start(self, **settings):
        """A new process, once it has connected."""
        sessions = self.discord.gateway.sessions
        before, bot = len(sessions), await self.launch(**settings)
        await self.until(lambda: len(sessions) > before or bot.process.returncode is not None)
        assert bot.process.returncode is None, bot.log
        return bot

    async def until(self, condition):
        give_up = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < give_up, self.bots[-1].log[-4000:]
            await asyncio.sleep(0.01)

    def fight(self, scenario="bridge", *lines, ago=0, **place):
        """A channel whose fight has begun and been announced, set up without any process."""
        channel = self.discord.channel(**place)
        with self.store.database.writing() as connection:
            # A running bot leaves a channel alone while one of its posts is waiting for a retry.
            waiting = {"post": "", "claimed_until": 0, "retry_at": 1e12, "attempts": 0}
            connection.execute(
                outbox.insert().values(channel=str(channel.id), guild=channel.guild), waiting
            )
        seats = zip(("alice", "bob"), SEATS[scenario], strict=True)
        joins = (f"@{name} join {seat}" for name, seat in seats)
        for line in (f"encounter start {scenario}", *joins, "encounter begin", *lines):
            self.store_command(channel, line, ago)
        self.store.outbox.discard(str(channel.id))
        self._unseen[channel.id] = self.record(channel).head
        return channel

    def store_command(self, channel, line, ago=0):
        sender, line = _sender_of(line)
        request = Request(str(channel.id), sender["id"], sender["username"], line, channel.guild)
        error = GameService(self.store, lambda: time.time() - ago).handle(request).error
        assert error is None, f"{line}: {error}"

    async def send(self, channel, line):
        sender, line = _sender_of(line)
        return await self.slash(channel, sender, "do", {"command": line})

    async def slash(self, channel, sender, path, options=None, **attachments):
        data = payloads.command(path, options or {}, attachments)
        return await self.discord.interact(payloads.COMMAND, data, sender, channel)

    async def suggest(self, channel, sender, path, option, typed):
        data = payloads.command(path, {option: typed}, {})
        data["options"][0]["focused"] = True
        return await self.discord.interact(payloads.AUTOCOMPLETE, data, sender, channel)

    async def click(self, channel, name, button):
        data = {"custom_id": button, "component_type": 2}
        return await self.discord.interact(payloads.CLICK, data, PEOPLE[name], channel)

    async def answer(self, exchange):
        await self.until(lambda: exchange.answer is not None)
        return exchange.answer

    async def do(self, channel, line):
        return await self.answer(await self.send(channel, line))

    def record(self, channel):
        return self.store.encounters.latest(str(channel.id))

    def entries(self, channel):
        """Those since the fight was set up."""
        after = self._unseen[channel.id]
        return list(self.store.encounters.entries(self.record(channel).id, after))

    async def delivered(self, channel):
        await self.until(lambda: not self.store.outbox.holds(str(channel.id)))

    async def check_announced(self, channel):
        """The channel has been told all that the journal holds, in order, once, and no more."""
        await self.delivered(channel)
        events = [e for entry in self.entries(channel) for e in entry.events if not e.audience]
        stored = "\n".join(markdown(event_lines(events, targets=True), 2000)).splitlines()
        prompts = ("<@", "The map cannot be shown")
        lines = (line for line in channel.text.splitlines() if not line.startswith(prompts))
        told = [line for line in lines if not line.endswith(" to act.")]
        assert told == stored, (told, stored)

    def check_logs(self, *secrets):
        seeds = [record.seed for c in self.discord.channels.values() if (record := self.record(c))]
        for bot in self.bots:
            for secret in (*TOKEN.split("."), "interaction-token", *seeds, *secrets):
                assert secret not in bot.log, bot.log


def _sender_of(line):
    name, line = line[1:].split(" ", 1) if line.startswith("@") else ("gm", line)
    return PEOPLE[name], line
