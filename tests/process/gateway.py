"""Discord's gateway: sessions, shards and resuming."""

from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from tests.process import payloads

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 10, 11


@dataclass
class Session:
    """It keeps its events, so that a client which resumes is sent those that it missed."""

    shard: int
    shard_count: int
    socket: web.WebSocketResponse
    events: list[dict] = field(default_factory=list)
    resumes: int = 0

    def holds(self, guild):
        return (guild >> 22) % self.shard_count == self.shard

    async def dispatch(self, name, data):
        self.events.append({"op": DISPATCH, "t": name, "s": len(self.events) + 1, "d": data})
        with suppress(ConnectionError):
            await self.socket.send_json(self.events[-1])


class Gateway:
    def __init__(self, guilds):
        self.guilds = guilds
        self.sessions = []

    def session_for(self, guild):
        return next(session for session in reversed(self.sessions) if session.holds(guild))

    async def serve(self, request):
        socket = web.WebSocketResponse()
        with suppress(ConnectionError):
            await socket.prepare(request)
            await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41_250}})
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._hear(socket, frame.json(), f"ws://{request.host}/gateway")
        return socket

    async def _hear(self, socket, said, address):
        if said["op"] == HEARTBEAT:
            await socket.send_json({"op": HEARTBEAT_ACK})
        elif said["op"] == IDENTIFY:
            session = Session(*said["d"]["shard"], socket)
            self.sessions.append(session)
            ready = {
                "user": payloads.BOT,
                "guilds": [{"id": g, "unavailable": True} for g in self.guilds if session.holds(g)],
                "session_id": str(len(self.sessions) - 1),
                "resume_gateway_url": address,
                "shard": said["d"]["shard"],
            }
            await session.dispatch("READY", ready)
        elif said["op"] == RESUME:
            session = self.sessions[int(said["d"]["session_id"])]
            missed, session.socket = session.events[said["d"]["seq"] :], socket
            for event in missed:
                await socket.send_json(event)
            session.resumes += 1
            await session.dispatch("RESUMED", {})
