"""The service with a clock that tests move, and with no Discord and no pictures."""

from dataclasses import dataclass

from bot.importers.scenarios import bundled_scenarios, read_toml
from bot.service.pipeline import GameService
from bot.store.store import Store
from bot.table.messages import Click, Post, Reply, Request
from renderers.narration import plain
from rules.state.options import seconds

START = 1_800_000_000.0


def seats_in(scenario):
    """The scenario's seats, each with the pieces that it owns, as the file gives them."""
    owned = {}
    for piece in read_toml(bundled_scenarios()[scenario].file.read_bytes())["pieces"]:
        if "owner" in piece:
            owned.setdefault(piece["owner"], []).append(piece)
    return owned


@dataclass
class Heard:
    reply: Reply
    posts: list[Post]

    @property
    def channel(self):
        return plain((line for post in self.posts for line in post.lines), {})

    @property
    def private(self):
        return plain(self.reply.lines, {})

    def button(self, label):
        rows = [*self.reply.rows, *(row for post in self.posts for row in post.rows)]
        return Click(next(b.id for row in rows for b in row if b.label == label))


class Desk:
    """A line is the GM's unless it starts with a seat, as in `@alice move D4`."""

    def __init__(self, url, channel="1"):
        self.url, self.channel, self.now, self.files = url, channel, START, {}
        self.service = GameService(Store(url), lambda: self.now)

    def restart(self):
        self.close()
        self.service = GameService(Store(self.url), lambda: self.now)

    def close(self):
        self.service.store.database.close()

    def start(self, scenario, *faces, begin=True):
        """By a bundled name, or from the text of a file."""
        self.files["it"] = scenario.encode()
        opening = self.do(f"encounter start {'file:it' if '=' in scenario else scenario}")
        return self.do("encounter begin", *faces) if begin else opening

    def request(self, seat, what, **more):
        files = self.files.__getitem__
        return Request(self.channel, seat, seat, what, read_file=files, seated=True, **more)

    def send(self, line, *faces, seat="gm", **more):
        if isinstance(line, str) and line.startswith("@"):
            seat, line = line[1:].split(" ", 1)
        return Heard(
            self.service.handle(self.request(seat, line, faces=faces, **more)), self.drain()
        )

    def do(self, line, *faces, **more):
        heard = self.send(line, *faces, **more)
        assert heard.reply.error is None, f"{line}: {heard.reply.error}"
        return heard

    def refused(self, line, **more):
        """Returns the refusal, having checked that it changed nothing and told nobody else."""
        before = self.record.head, self.record.dice_used
        heard = self.send(line, **more)
        assert heard.reply.error, f"{line} was allowed"
        assert (self.record.head, self.record.dice_used, heard.posts) == (*before, [])
        return heard.reply.error

    def drain(self):
        outbox, posts = self.service.store.outbox, []
        while claim := outbox.claim(self.channel, self.now):
            posts.append(Post.model_validate_json(claim.post))
            outbox.delivered(claim)
        return posts

    def wait(self, duration):
        until, posts = self.now + seconds(duration), []
        while (wake := self.service.store.encounters.next_wake(self.channel)) and wake <= until:
            self.now = max(self.now, wake)
            self.service.tick(self.channel)
            posts += self.drain()
        self.now = until
        return Heard(Reply(), posts)

    def view(self, seat="gm"):
        return self.service.view_for(self.channel, seat)

    def __getitem__(self, name):
        return {token.name: token for token in self.view().tokens}[name]

    @property
    def active(self):
        return list(self.view().active)

    @property
    def record(self):
        return self.service.store.encounters.latest(self.channel)

    @property
    def state(self):
        return self.service.store.encounters.state(self.record.id, self.record.head)
