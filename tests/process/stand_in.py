"""A stand-in for Discord on 127.0.0.1: its REST API and files, with faults to order."""

import asyncio
import json
import time
from dataclasses import dataclass, field
from itertools import count

import discord
from aiohttp import web

from tests.process import payloads
from tests.process.gateway import Gateway

TOKEN = "OTAwMDAwMDAwMDAwMDAwMDAx.stand-in.not-a-real-token"
GUILDS = (2 << 22, 3 << 22)


@dataclass
class Fault:
    """Fails the next `times` requests to a handler whose body has `containing` in it.

    With `after`, a request takes effect first. With `until`, it is held up instead of failing.
    """

    handler: str
    status: int = 500
    code: int = 0
    times: float = 1
    containing: str = ""
    after: bool = False
    until: asyncio.Event | None = None
    retry_after: float = 0.05
    hits: int = 0


@dataclass
class Channel:
    """`messages` are bodies by id, and `sends` counts repeats of a nonce too."""

    id: int
    guild: int
    thread: bool = False
    private: bool = False
    upload_limit: int = 10 * 2**20
    archived: bool = False
    locked: bool = False
    deleted: bool = False
    permissions: discord.Permissions = field(
        default_factory=lambda: discord.Permissions(payloads.ALLOWED)
    )
    messages: dict[int, dict] = field(default_factory=dict)
    nonces: dict[str, int] = field(default_factory=dict)
    sends: int = 0
    posted_at: list[float] = field(default_factory=list)

    @property
    def text(self):
        return "\n".join(message["content"] for message in self.messages.values())

    @property
    def last(self):
        return next(reversed(self.messages.values()))

    def button(self, label):
        buttons = (button for row in self.last["components"] for button in row["components"])
        return next(button["custom_id"] for button in buttons if button["label"] == label)


@dataclass
class Exchange:
    """One interaction. Its `answer` is empty where the channel's post was the answer."""

    event: dict
    sent_at: float = field(default_factory=time.monotonic)
    acknowledged_at: float | None = None
    answered_at: float | None = None
    answer: str | None = None
    choices: list[str] | None = None


def _json(data, status=200):
    # discord.py wants this exact type, and takes a 429 with no Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)


def _error(status, code, retry_after=0):
    return _json({"code": code, "message": "Refused", "retry_after": retry_after}, status)


async def _body(request):
    if request.content_type != "multipart/form-data":
        return await request.json() if request.can_read_body else {}
    async for part in await request.multipart():
        if part.name == "payload_json":
            body = await part.json()
    return body


class StandIn:
    def __init__(self):
        self.gateway = Gateway(list(GUILDS))
        self.channels, self.exchanges, self.files = {}, {}, {}
        self.faults, self.downloads, self.syncs = [], 0, 0
        self.synced_guilds = set()
        self.ids = count(10**18)

    async def __aenter__(self):
        app = web.Application(client_max_size=2**26)
        app.router.add_get("/gateway", self.gateway.serve)
        original = "/api/webhooks/{application}/{token}/messages/@original"
        for method, path, handler in (
            ("GET", "/api/users/@me", self.log_in),
            ("GET", "/api/users/@me/guilds", self.list_guilds),
            ("GET", "/api/channels/{channel}", self.look_up),
            ("GET", "/api/oauth2/applications/@me", self.application),
            ("GET", "/api/gateway/bot", self.find_gateway),
            ("PUT", "/api/applications/{application}/commands", self.sync),
            ("PUT", "/api/applications/{application}/guilds/{guild}/commands", self.sync_guild),
            ("POST", "/api/interactions/{id}/{token}/callback", self.acknowledge),
            ("PATCH", original, self.answer),
            ("DELETE", original, self.answer),
            ("POST", "/api/webhooks/{application}/{token}", self.answer),
            ("POST", "/api/channels/{channel}/messages", self.post),
            ("PATCH", "/api/channels/{channel}/messages/{message}", self.edit),
            ("DELETE", "/api/channels/{channel}/messages/{message}", self.delete),
            ("GET", "/cdn/{file:.*}", self.download),
        ):
            app.router.add_route(method, path, self._with_faults(handler))
        self._runner = web.AppRunner(app, shutdown_timeout=0.1, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def channel(self, guild=GUILDS[0], **more):
        channel = Channel(next(self.ids), guild, **more)
        self.channels[channel.id] = channel
        return channel

    def fail(self, *arguments, **more):
        self.faults.append(Fault(*arguments, **more))
        return self.faults[-1]

    def attachment(self, name, data, size=None):
        number = str(next(self.ids))
        self.files[number], url = data, f"http://127.0.0.1:{self.port}/cdn/{number}"
        size = size or len(data)
        return {"id": number, "filename": name, "size": size, "url": url, "proxy_url": url}

    async def interact(self, kind, data, sender, channel):
        return await self.dispatch(
            payloads.interaction(next(self.ids), kind, data, sender, channel)
        )

    async def dispatch(self, event):
        exchange = self.exchanges[event["token"]] = Exchange(event)
        await self.gateway.session_for(int(event["guild_id"])).dispatch("INTERACTION_CREATE", event)
        return exchange

    def _with_faults(self, handler):
        async def handle(request):
            try:
                body = await _body(request)
            except ConnectionError:
                return _error(400, 0)
            for fault in self.faults:
                wanted = fault.handler == handler.__name__ and fault.containing in json.dumps(body)
                if wanted and fault.hits < fault.times:
                    fault.hits += 1
                    made = handler(request, body) if fault.after else None
                    if not fault.until:
                        return _error(fault.status, fault.code, fault.retry_after)
                    await fault.until.wait()
                    return made if fault.after else handler(request, body)
            return handler(request, body)

        return handle

    def log_in(self, request, _):
        known = request.headers["Authorization"] == f"Bot {TOKEN}"
        return _json(payloads.BOT) if known else _error(401, 0)

    def list_guilds(self, request, _):
        after, limit = int(request.query.get("after", 0)), int(request.query["limit"])
        guilds = sorted(guild for guild in self.gateway.guilds if guild > after)[:limit]
        return _json([{"id": str(guild), "name": "server"} for guild in guilds])

    def look_up(self, request, _):
        deleted = self.channels[int(request.match_info["channel"])].deleted
        return _error(404, 10003) if deleted else _error(403, 50001)

    def application(self, *_):
        return _json(payloads.APPLICATION_INFO)

    def find_gateway(self, request, _):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        address = f"ws://{request.host}/gateway"
        return _json({"url": address, "shards": 1, "session_start_limit": limit})

    def sync(self, *_):
        self.syncs += 1
        return _json([])

    def sync_guild(self, request, _):
        self.synced_guilds.add(int(request.match_info["guild"]))
        return _json([])

    def download(self, request, _):
        self.downloads += 1
        data = self.files.get(request.match_info["file"])
        return _error(404, 0) if data is None else web.Response(body=data)

    def acknowledge(self, request, body):
        exchange = self.exchanges[request.match_info["token"]]
        if exchange.acknowledged_at:
            return _error(400, 40060)
        exchange.acknowledged_at = time.monotonic()
        if "choices" in body.get("data", {}):
            exchange.choices = [choice["value"] for choice in body["data"]["choices"]]
        if "content" in body.get("data", {}):
            self.answer(request, body["data"])
        return _json({"interaction": {"id": exchange.event["id"], "type": exchange.event["type"]}})

    def answer(self, request, body):
        exchange = self.exchanges[request.match_info["token"]]
        exchange.answer = (exchange.answer or "") + (body.get("content") or "")
        exchange.answered_at = time.monotonic()
        return _json(payloads.message(next(self.ids), exchange.event["channel"]["id"], body))

    def post(self, request, body):
        channel = self.channels[int(request.match_info["channel"])]
        if channel.deleted:
            return _error(404, 10003)
        if channel.locked:
            return _error(403, 160005)
        held = channel.permissions
        if not held.send_messages or (body.get("attachments") and not held.attach_files):
            return _error(403, 50013)
        if len(body["content"]) > 2000 or len(body["nonce"]) > 25:
            return _error(400, 50035)
        channel.archived, channel.sends = False, channel.sends + 1
        number = channel.nonces.get(body["nonce"]) if body.get("enforce_nonce") else None
        if number is None:
            number = channel.nonces[body["nonce"]] = next(self.ids)
            channel.messages[number] = body
            channel.posted_at.append(time.monotonic())
        return _json(payloads.message(number, channel.id, channel.messages[number]))

    def edit(self, request, body):
        channel = self.channels[int(request.match_info["channel"])]
        number = int(request.match_info["message"])
        if channel.archived:
            return _error(400, 50083)
        if channel.deleted or number not in channel.messages:
            return _error(404, 10003 if channel.deleted else 10008)
        channel.messages[number] |= body
        return _json(payloads.message(number, channel.id, body))

    def delete(self, request, _):
        channel = self.channels[int(request.match_info["channel"])]
        gone = channel.messages.pop(int(request.match_info["message"]), None) is None
        return _error(404, 10008) if gone else web.Response(status=204)
