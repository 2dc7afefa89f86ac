"""The real bot under simcord, driven as people would drive it."""

import asyncio
import pickle
import re
from dataclasses import replace

import discord

from bot.chat.client import Gridmarshal
from bot.chat.slash import common_layout, slash_parameters
from bot.commands.registry import registry_for
from bot.commands.slash_paths import system_layout
from bot.service.pipeline import GameService
from bot.settings import Settings
from bot.store.store import Store
from bot.table.messages import Request
from bot.workers.pool import Workers
from bot.workers.runtime import job_error
from rules.commands.parameters import Choice, Flag, Number, Person, Upload
from rules.visibility.seat_policy import SideSeats
from tests.bot.desk import START, seats_in
from tests.plays import read_script


class RiggedService(GameService):
    """Discord has no way to set dice, so tests set them here, for the next command alone."""

    faces = ()

    def handle(self, request, **more):
        faces, self.faces = self.faces, ()
        return super().handle(replace(request, faces=faces), **more)


class ThreadWorker:
    """Stands in for a process, so that tests can set the clock and the dice. It has no limits."""

    cpu_seconds, killed = 0, False

    def __init__(self, service):
        self.service = service

    async def run(self, job, *_):
        try:
            result = await asyncio.to_thread(pickle.loads(pickle.dumps(job)), self.service)
        except Exception as error:
            raise job_error(error) from None
        return pickle.loads(pickle.dumps(result))

    def stop(self):
        pass


def as_read(markdown):
    """Roughly what a reader sees."""
    markdown = re.sub(
        r"<(/[\w -]+):\d+>(?: `([^`]+)`)?",
        lambda m: f"`{' '.join(filter(None, m.groups()))}`",
        markdown,
    )
    return re.sub(r"\\(.)|\*\*|^-# |\u200b", lambda m: m[1] or "", markdown, flags=re.MULTILINE)


class Server:
    """One server with a channel, a GM, and the players alice, bob, carol and dave."""

    def __init__(self, url):
        self.url, self.now, self.files, self.stores = url, START, {}, []
        self.settings = Settings(
            shard_count=1, commands_per_minute=10_000, workers=1, requests_per_second=10_000
        )
        self.bot = self._new_bot()

    def _new_bot(self):
        self.stores.append(Store(self.url))
        service = RiggedService(self.stores[-1], lambda: self.now)
        workers = Workers(self.settings, service.store.receipts, lambda *_: ThreadWorker(service))
        return Gridmarshal(self.settings, service, workers)

    async def open(self, env):
        self.env, self.guild = env, env.create_guild()
        self.channel = self.guild.create_text_channel("fight")
        names = ("gm", "alice", "bob", "carol", "dave")
        self.people = {name: self.guild.add_member(env.create_user(name)) for name in names}
        await env.settle()

    async def restart(self):
        self.bot = self._new_bot()
        await self.env.restart_bot(self.bot)

    async def sweep(self, seconds=0):
        """Lets time pass while the bot is up, then runs its timer loop once."""
        self.now += seconds
        self.bot.service.store.database.remember("heartbeat 0/1", str(self.now))
        await self.env.advance_time(10)

    async def type(self, line, *faces, channel=None):
        """Sends a line, as typed at the terminal, as the slash command that it stands for.

        An upload is named by its key in `files`.
        """
        who, channel = "gm", channel or self.channel
        if line.startswith("@"):
            who, line = line[1:].split(" ", 1)
        record = self.bot.service.store.encounters.latest(str(channel.id))
        system = record and self.bot.service.store.encounters.state(record.id, 1).system
        call = registry_for(system).read(line)
        path, declared = self.slash_command(call, system)
        kinds = {p.name: p.type for p in slash_parameters(declared)}
        options = {name: self._value(kinds[name], text) for name, text in call.options.items()}
        self.bot.service.faces = faces
        return self.answered(await self.people[who].slash(channel, path, **options))

    def slash_command(self, call, system):
        """The slash path that this server has for a call, and the commands that it stands for."""
        synced = self.bot.command_sync.synced.get(self.guild.id)
        layout = common_layout() | system_layout(synced.systems if synced else ())
        own = f"{system} {call.path.split()[-1]}"
        places = [path for path, declared in layout.items() if declared[0].path == call.path]
        path = own if own in places else places[0]
        return path, layout[path]

    def _value(self, kind, text):
        if isinstance(kind, Person):
            return self.people[text]
        if isinstance(kind, Upload):
            return text, self.files[text]
        typed = isinstance(kind, Flag) or (isinstance(kind, Number | Choice) and not kind.completer)
        return kind.read(text, None) if typed and not callable(getattr(kind, "among", 0)) else text

    def answered(self, result, tapped_privately=False):
        """No interaction may be left hanging, or be answered where others can read it."""
        assert result.acknowledged
        assert result.modal or result.ephemeral or tapped_privately
        assert all(followup.ephemeral for followup in result.followups)
        assert not result.response or result.response.content or result.response.attachments
        return result

    async def click(self, who, label, message=None, faces=()):
        self.bot.service.faces = faces
        message = message or self.posts[-1]
        result = await self.people[who].click(message, label=label)
        return self.answered(result, message.id not in [post.id for post in self.posts])

    def private(self, who):
        """The private messages that one person has in the channel."""
        history = self.channel.history(viewer=self.people[who])
        return [message for message in history if message.flags.ephemeral]

    async def tap(self, who, label, faces=()):
        """Taps a button of the person's newest private message, or a choice in one of its menus."""
        panel = self.private(who)[-1]
        for item in (item for row in panel.components for item in row.children):
            for option in getattr(item, "options", ()):
                if option.label == label:
                    self.bot.service.faces = faces
                    chosen = self.people[who].select(
                        panel, [option.value], custom_id=item.custom_id
                    )
                    return self.answered(await chosen, tapped_privately=True)
        return await self.click(who, label, panel, faces)

    async def start(self, scenario):
        """Starts a bundled scenario, with each seat's pieces claimed by that player."""
        await self.type(f"encounter start {scenario}")
        seats = self.bot.service.context(self.request("gm")).encounter.system.seats
        for seat, pieces in seats_in(scenario).items():
            for name in (
                [pieces[0]["side"]]
                if isinstance(seats, SideSeats)
                else [piece["name"] for piece in pieces]
            ):
                assert not said(await self.type(f'@{seat} join "{name}"'))

    async def play(self, script, after_each=None):
        for line, faces, expected in read_script(script):
            before = {post.id: post.content for post in self.posts}
            result = await self.type(line, *faces)
            new = (post.content.removeprefix(before.get(post.id, "")) for post in self.posts)
            told = " ".join(as_read("\n".join(new)).split())
            for words in expected:
                # The script has a roll and its target side by side; Discord puts a word between.
                assert words in told or words in told.replace(" against ", " "), (
                    line,
                    said(result),
                )
            if after_each:
                await after_each(line)

    def request(self, who, line=""):
        return Request(str(self.channel.id), str(self.people[who].id), who, line, self.guild.id)

    def view(self, who="gm"):
        return self.bot.service.view_for(str(self.channel.id), str(self.people[who].id))

    def __getitem__(self, name):
        return {token.name: token for token in self.view().tokens}[name]

    @property
    def posts(self):
        """What everyone in the channel sees."""
        return [message for message in self.channel.history() if not message.flags.ephemeral]

    @property
    def last(self):
        return as_read(self.posts[-1].content)

    def deny(self, *permissions):
        """A channel in which the bot lacks these permissions."""
        overwrite = discord.PermissionOverwrite(**dict.fromkeys(permissions, False))
        return self.guild.create_text_channel("shut", overwrites={self.bot.user: overwrite})


def said(result):
    """The private answer to an interaction."""
    messages = [result.response, *result.followups]
    return as_read("\n".join(message.content for message in messages if message))
